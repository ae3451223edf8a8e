#include "libs/array/pool.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "libs/array/devices.h"
#include "libs/array/failure.h"
#include "libs/common/runtime_scopes.h"

namespace sateen::libs::array {
namespace {

constexpr size_t kLargestSpare = size_t{16} << 20, kMostSpareBytes = size_t{256} << 20, kMostSpares = 4096;

/// A small block has one of eight sizes to each doubling, as the runtime's have.
size_t counted_size(size_t bytes) {
  if (bytes > kLargestSpare) return bytes;
  const size_t step = std::max<size_t>(std::bit_floor(bytes) / 8, 512);
  return (bytes + step - 1) / step * step;
}

}  // namespace

Pool& Pool::of(int device) {
  struct Place {
    std::once_flag made;
    Pool* pool = nullptr;
  };
  static auto& places = *new std::vector<Place>(devices().size());
  device_at(device);
  std::call_once(places[device].made, [&] { places[device].pool = new Pool(device); });
  return *places[device].pool;
}

Pool::Pool(int device)
    : device_(device), is_exact_(device_at(device).is_checked), kept_(device_at(device).memory_bytes / 8) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  ensure(cudaMemPoolCreate(&source_, &properties));
  uint64_t threshold = kept_;
  ensure(cudaMemPoolSetAttribute(source_, cudaMemPoolAttrReleaseThreshold, &threshold));
}

void* Pool::take_spare(size_t bytes, const Stream& stream) {
  constexpr size_t kMostLooks = 16;
  const auto found = spares_.find(bytes);
  if (found == spares_.end()) return nullptr;
  std::vector<Spare>& list = found->second;
  for (size_t back = 1; back <= std::min(list.size(), kMostLooks); ++back) {
    const auto spare = list.end() - back;
    if (spare->stream.get() != &stream) continue;
    void* block = spare->block;
    list.erase(spare);
    spare_bytes_ -= bytes, --spare_count_;
    return block;
  }
  return nullptr;
}

void* Pool::take(size_t& bytes, const std::shared_ptr<Stream>& stream) {
  if (!is_exact_) bytes = counted_size(bytes);
  std::unique_lock lock(mutex_);
  if (limit_ && (bytes > *limit_ || used_ > *limit_ - bytes))
    fail(Cause::kMemory, "cannot allocate {} bytes on device {}: arrays use {} already, and the pool's limit is {}",
         bytes, device_, used_, *limit_);
  void* block = take_spare(bytes, *stream);
  if (!block) {
    if (limit_ && used_ + spare_bytes_ + bytes > *limit_) drop_spares();
    cudaError_t result = cudaMallocFromPoolAsync(&block, bytes, source_, stream->handle());
    if (result == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      lock.unlock(), release(), lock.lock();
      result = cudaMallocFromPoolAsync(&block, bytes, source_, stream->handle());
    }
    if (result == cudaErrorMemoryAllocation) {
      cudaGetLastError();
      fail(Cause::kMemory, "cannot allocate {} bytes on device {}, which has {}, of which arrays use {}", bytes,
           device_, device_at(device_).memory_bytes, used_);
    }
    ensure(result);
    if (limit_) ensure(cudaMemPoolTrimTo(source_, *limit_));
  }
  used_ += bytes;
  return block;
}

void Pool::give(void* block, size_t bytes, const std::shared_ptr<Stream>& stream) {
  const std::scoped_lock lock(mutex_);
  used_ -= bytes;
  if (is_exact_ || bytes > kLargestSpare) {
    const OnDevice scope(device_);
    ensure(cudaFreeAsync(block, stream->handle()));
    return trim();
  }
  if (spare_count_ == kMostSpares || spare_bytes_ + bytes > kMostSpareBytes) drop_spares(), trim();
  spares_[bytes].push_back({block, stream});
  spare_bytes_ += bytes, ++spare_count_;
}

void Pool::drop_spares() {
  const OnDevice scope(device_);
  spare_bytes_ = spare_count_ = 0;
  for (const auto& [bytes, list] : std::exchange(spares_, {}))
    for (const Spare& spare : list) ensure(cudaFreeAsync(spare.block, spare.stream->handle()));
}

void Pool::trim() {
  // The runtime's blocks are up to an eighth larger than what is counted.
  ensure(cudaMemPoolTrimTo(source_, std::min(used_ + used_ / 8 + kept_, limit_.value_or(SIZE_MAX))));
}

size_t Pool::used() {
  const std::scoped_lock lock(mutex_);
  return used_;
}

size_t Pool::reserved() {
  uint64_t bytes = 0;
  ensure(cudaMemPoolGetAttribute(source_, cudaMemPoolAttrReservedMemCurrent, &bytes));
  return bytes;
}

std::optional<size_t> Pool::limit() {
  const std::scoped_lock lock(mutex_);
  return limit_;
}

void Pool::set_limit(std::optional<size_t> limit) {
  std::unique_lock lock(mutex_);
  limit_ = limit;
  lock.unlock();
  if (limit && reserved() > *limit) release();
}

void Pool::release() {
  std::unique_lock lock(mutex_);
  drop_spares();
  lock.unlock();
  wait_for_device(device_);
  ensure(cudaMemPoolTrimTo(source_, 0));
}

}  // namespace sateen::libs::array
