#include <cstring>

#include "vision/augment/resampling.h"
#include "vision/image/pixels.cuh"

namespace sateen::vision::augment {
namespace {

/// A thread makes the few rounded sums of the first pass that its pixel needs, and so nothing is stored between the
/// passes.
__global__ void __launch_bounds__(libs::kBlock)
    resample_kernel(const unsigned char* sent, const Resampler::Entry* entries, int width, int height, uchar3* batch) {
  constexpr int kHalf = 1 << (kWeightBits - 1);
  const int pixel = blockIdx.x * libs::kBlock + threadIdx.x, x = pixel % width, y = pixel / width;
  if (y >= height) return;
  const Resampler::Entry entry = entries[blockIdx.y];
  const bool is_turned = entry.starts_down;
  const int32_t *inner = reinterpret_cast<const int32_t*>(sent + entry.tables[0]) + (is_turned ? y : x),
                *outer = reinterpret_cast<const int32_t*>(sent + entry.tables[1]) + (is_turned ? x : y);
  const int inner_step = is_turned ? entry.width : 1, outer_step = is_turned ? 1 : entry.width;
  const uchar3* line = reinterpret_cast<const uchar3*>(sent + entry.pixels) + *outer * outer_step + *inner * inner_step;
  int3 sum{kHalf, kHalf, kHalf};
  for (int i = 1; i <= entry.taps[1]; ++i, line += outer_step) {
    int3 part{kHalf, kHalf, kHalf};
    for (int j = 0; j < entry.taps[0]; ++j) {
      const int weight = inner[(j + 1) * (is_turned ? height : width)];
      const uchar3 bytes = line[j * inner_step];
      part.x += bytes.x * weight, part.y += bytes.y * weight, part.z += bytes.z * weight;
    }
    const int weight = outer[i * (is_turned ? width : height)];
    sum.x += (part.x >> kWeightBits) * weight, sum.y += (part.y >> kWeightBits) * weight,
        sum.z += (part.z >> kWeightBits) * weight;
  }
  batch[int64_t{blockIdx.y} * width * height + pixel] =
      make_uchar3(sum.x >> kWeightBits, sum.y >> kWeightBits, sum.z >> kWeightBits);
}

}  // namespace

void Resampler::start() {
  is_on_host_ = Work(device_).context().device->host_may_compute;
  used_ = 0, entries_.clear();
}

int64_t Resampler::keep(const void* bytes, size_t count) {
  used_ = libs::divide_up(used_, 8) * 8;
  std::memcpy(room(count), bytes, count);
  return std::exchange(used_, used_ + count);
}

void Resampler::add(Decoder& decoder, const Framing& framing) {
  const Box box = framing.needed;
  const size_t bytes = size_t{3} * box.width * box.height;
  size_ = framing.size();
  if (is_on_host_) {
    if (decoded_.size() <= bytes) decoded_.resize(bytes + 1);
    decoder.read(box, 3, decoded_.data());
    resample_on_host(decoded_.data(), framing, between_, room(3 * size_.width * size_.height));
    used_ += 3 * size_.width * size_.height, entries_.emplace_back();
    return;
  }
  decoder.read(box, 3, room(bytes));
  const auto table = [&](const Taps& taps) {
    std::vector<int32_t> words;
    taps.append_to(words, true);
    return keep(words.data(), words.size() * sizeof(int32_t));
  };
  const int64_t pixels = std::exchange(used_, used_ + bytes);
  const Taps &first = framing.starts_down ? framing.down : framing.across,
             &second = framing.starts_down ? framing.across : framing.down;
  entries_.push_back(
      {pixels, {table(first), table(second)}, {first.count, second.count}, box.width, framing.starts_down});
}

Array Resampler::finish() {
  const Dims shape{std::ssize(entries_), size_.height, size_.width, 3};
  if (is_on_host_) return *libs::array::view_as(staging_.send(used_), shape);
  const int64_t entries = keep(entries_.data(), entries_.size() * sizeof(Entry));
  const Work work(device_);
  const Array sent = staging_.send(used_), batch = work.make(shape, Type::kUint8);
  const auto* bytes = work.read<unsigned char>(sent);
  libs::launch(resample_kernel,
               {dim3(libs::divide_up(size_.width * size_.height, libs::kBlock), shape[0]), libs::kBlock},
               work.context(), bytes, reinterpret_cast<const Entry*>(bytes + entries), size_.width, size_.height,
               work.write<uchar3>(batch));
  return batch;
}

}  // namespace sateen::vision::augment
