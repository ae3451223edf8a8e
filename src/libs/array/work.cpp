#include "libs/array/work.h"

#include <map>
#include <utility>

#include "libs/array/devices.h"
#include "libs/array/failure.h"

namespace sateen::libs::array {
namespace {

thread_local Work* innermost_work = nullptr;

struct FreeWords {
  std::mutex mutex;
  std::map<int, std::vector<int64_t*>> by_device;
};
FreeWords& free_words = *new FreeWords;

const std::shared_ptr<Stream>& usable_stream(int device) {
  device_at(device);
  if (!innermost_work) Memory::drop_finished_owners();
  return Stream::current(device);
}

}  // namespace

Work::Work(int device)
    : stream_(usable_stream(device)),
      scope_(device),
      context_{stream_->handle()},
      outer_(std::exchange(innermost_work, this)) {}

Work::~Work() noexcept(false) {
  innermost_work = outer_;
  if (!must_finish_ || std::uncaught_exceptions() != exceptions_) return;
  if (outer_ && outer_->stream_ == stream_)
    outer_->must_finish_ = true;
  else
    stream_->wait();
}

Array Work::make(const Dims& shape, Type type) const {
  const int64_t size = checked_size(shape);
  auto memory = std::make_shared<Memory>(size * size_of(type), stream_);
  stream_->note_work(size);
  char* data = static_cast<char*>(memory->block());
  return {.memory = std::move(memory), .data = data, .type = type, .shape = shape, .strides = dense_strides(shape)};
}

char* Work::use(const Array& x, bool writes) const {
  if (!x.memory) return nullptr;
  if (const int here = stream_->device(); x.device() != here)
    fail(Cause::kValue, "one array is on device {} ({}) and another on device {} ({}): move one with to_device", here,
         device_at(here).name, x.device(), device_at(x.device()).name);
  if (writes && !x.is_writable) fail(Cause::kValue, "the array is read-only");
  writes ? x.memory->write_on(stream_) : x.memory->read_on(stream_);
  stream_->note_work(x.size());
  must_finish_ |= x.memory->is_shared_with_host();
  return x.data;
}

Mailbox::Mailbox(const Work& work) : stream_(work.stream()) {
  constexpr int kWordsAtOnce = 512;
  const std::scoped_lock lock(free_words.mutex);
  std::vector<int64_t*>& words = free_words.by_device[stream_->device()];
  if (words.empty()) {
    void* page = nullptr;
    ensure(cudaMallocHost(&page, kWordsAtOnce * sizeof *word_));
    for (int each = 0; each < kWordsAtOnce; ++each) words.push_back(static_cast<int64_t*>(page) + each);
  }
  word_ = words.back(), words.pop_back();
  *word_ = 0;
}

Mailbox::~Mailbox() {
  // After an interrupted wait a kernel may yet write it, so it is not used again.
  const std::scoped_lock lock(free_words.mutex);
  if (is_collected_) free_words.by_device[stream_->device()].push_back(word_);
}

int64_t Mailbox::collect() {
  stream_->wait();
  is_collected_ = true;
  return *word_;
}

}  // namespace sateen::libs::array
