#include "libs/array/memory.h"

#include <algorithm>
#include <list>

#include "libs/array/devices.h"
#include "libs/array/pool.h"

namespace sateen::libs::array {
namespace {

struct Lent {
  std::unique_ptr<Event> last_use;
  std::shared_ptr<void> owner;
};

struct Owners {
  std::atomic<bool> are_any = false;
  std::mutex mutex;
  std::list<Lent> waiting;
};
Owners& owners = *new Owners;

void drop_after(const Stream& stream, std::shared_ptr<void> owner) {
  if (stream.is_idle()) return;
  auto last_use = std::make_unique<Event>(stream.device(), false);
  last_use->record(stream);
  const std::scoped_lock lock(owners.mutex);
  owners.waiting.push_back({std::move(last_use), std::move(owner)});
  owners.are_any = true;
}

}  // namespace

Memory::Memory(size_t bytes, std::shared_ptr<Stream> stream)
    : device_(stream->device()), bytes_(bytes), writer_(std::move(stream)) {
  if (bytes_ != 0) block_ = Pool::of(device_).take(bytes_, writer_);
}

Memory::Memory(int device, std::shared_ptr<void> owner)
    : device_(device), owner_(std::move(owner)), writer_(Stream::legacy(device)) {}

Memory::~Memory() {
  if (is_forked()) return;
  try {
    for (const auto& reader : readers_) writer_->follow(*reader);
    if (block_) Pool::of(device_).give(block_, bytes_, writer_);
    if (owner_) drop_after(*writer_, std::move(owner_));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the device has failed, as its next use will say.
  }
}

void Memory::read_on(const std::shared_ptr<Stream>& stream) {
  // A stream that has gone out of use would stay in the list for good.
  constexpr size_t kMostReaders = 32;
  const std::scoped_lock lock(mutex_);
  if (stream == writer_ || std::ranges::find(readers_, stream) != readers_.end()) return;
  stream->follow(*writer_);
  if (readers_.size() >= kMostReaders)
    std::erase_if(readers_, [](const auto& reader) { return reader.use_count() == 1 && reader->is_idle(); });
  readers_.push_back(stream);
}

void Memory::write_on(const std::shared_ptr<Stream>& stream) {
  const std::scoped_lock lock(mutex_);
  for (const auto& reader : readers_) stream->follow(*reader);
  readers_.clear();
  if (stream == writer_) return;
  stream->follow(*writer_);
  writer_ = stream;
}

void Memory::drop_finished_owners() {
  if (!owners.are_any.load(std::memory_order_relaxed)) return;
  // An owner may run any code as it goes, so the lock is given up first.
  std::list<Lent> finished;
  const std::scoped_lock lock(owners.mutex);
  while (!owners.waiting.empty() && owners.waiting.front().last_use->is_done())
    finished.splice(finished.end(), owners.waiting, owners.waiting.begin());
  owners.are_any = !owners.waiting.empty();
}

}  // namespace sateen::libs::array
