#include "runtime/check/device.h"

#include <bit>
#include <set>

#include "runtime/check/block.h"
#include "runtime/check/queue.h"
#include "runtime/check/transfers.h"
#include "support/demangle.h"

namespace sateen::check {
namespace {

using driver::MemoryKind;

/// A report may name a kernel whose module is gone.
const std::string& lasting_name(const std::string& symbol) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  return *immortal<std::set<std::string>>().insert(demangle(symbol)).first;
}

class WatchedModule final : public driver::Module {
 public:
  WatchedModule(std::unique_ptr<driver::Module> inner, const image::Image& image)
      : inner_(std::move(inner)), image_(image) {}

  driver::Kernel& kernel(size_t index) override {
    return kernels_.emplace_back(inner_->kernel(index), lasting_name(image_.kernels()[index].name));
  }

  std::byte* variable(size_t index) override {
    const image::Variable& variable = image_.variables()[index];
    std::byte* const address = inner_->variable(index);
    const size_t bytes = variable.kind == image::VariableKind::kManaged ? sizeof(void*) : variable.size;
    if (bytes != 0) regions->enter(Region::Kind::kVariable, address, bytes, demangle(variable.name));
    return address;
  }

 private:
  const std::unique_ptr<driver::Module> inner_;
  const image::Image& image_;
  std::deque<WatchedKernel> kernels_;
};

class WatchedSharing final : public driver::Sharing {
 public:
  WatchedSharing(driver::Sharing& inner, const void* device) : inner_(inner), device_(device) {}

  driver::SharingKey share(std::byte* address, size_t bytes) override {
    if (Region* region = regions->find(address)) region->is_exported = true, region->has_unset = false;
    return inner_.share(real_address(address, bytes, false), bytes);
  }
  void withdraw(std::byte* address, size_t bytes) noexcept override {
    inner_.withdraw(real_address(address, bytes, false), bytes);
  }
  std::span<std::byte> open(const driver::SharingKey& key) override { return inner_.open(key); }
  void close(std::span<std::byte> memory) noexcept override { inner_.close(memory); }
  std::unique_ptr<driver::SharedEvent> create_event(driver::EventOptions options) override {
    return watch_event(inner_.create_event(options), device_);
  }
  std::unique_ptr<driver::SharedEvent> open_event(const driver::SharingKey& key) override {
    return watch_event(inner_.open_event(key), device_);
  }

 private:
  driver::Sharing& inner_;
  const void* const device_;
};

class WatchedDevice final : public driver::Device {
 public:
  explicit WatchedDevice(std::unique_ptr<driver::Device> inner) : inner_(std::move(inner)) {}

  const driver::Properties& properties() const override { return inner_->properties(); }
  size_t free_memory() override { return inner_->free_memory(); }
  std::byte* pin(std::byte* host, size_t bytes) override { return inner_->pin(host, bytes); }
  void set_limit(driver::Limit limit, size_t value) override { inner_->set_limit(limit, value); }
  driver::AddressSpace* address_space() override { return inner_->address_space(); }
  driver::Sharing* sharing() override { return &sharing_; }

  std::byte* allocate(size_t bytes, MemoryKind kind) override {
    using enum Region::Kind;
    std::byte* const block = inner_->allocate(bytes, kind);
    try {
      const Region::Kind own = kind == MemoryKind::kDevice ? kDevice : kind == MemoryKind::kPinned ? kPinned : kManaged;
      return std::bit_cast<std::byte*>(regions->allocate(own, block, bytes, {capture_backtrace()}).begin);
    } catch (const driver::Error&) {
      inner_->release(block, bytes, kind);
      throw;
    }
  }

  void release(std::byte* address, size_t bytes, MemoryKind kind) override {
    if (kind == MemoryKind::kRegistered) return inner_->release(address, bytes, kind);
    Region& region = *regions->find(address);
    std::byte* const block = region.drivers_block;
    regions->release(region, {capture_backtrace()});
    inner_->release(block, bytes, kind);
  }

  std::unique_ptr<driver::Queue> create_queue(driver::QueueOptions options) override {
    return std::make_unique<WatchedQueue>(inner_->create_queue(options), this, options.is_default);
  }
  std::unique_ptr<driver::Event> create_event(driver::EventOptions options) override {
    return watch_event(inner_->create_event(options), this);
  }
  std::unique_ptr<driver::Module> load(const image::Image& image) override {
    return std::make_unique<WatchedModule>(inner_->load(image), image);
  }

  void reset() override {
    for (Block* block : Block::all())
      if (block->live != 0 && block->work->device == this) block->live = 0;
    timeline->abandon(this);
    for (Region* region : regions->live())
      if (region->kind == Region::Kind::kHeap && region->device == this)
        regions->release(*region, {capture_backtrace()});
    inner_->reset();
  }

 private:
  const std::unique_ptr<driver::Device> inner_;
  WatchedSharing sharing_{*inner_->sharing(), this};
};

}  // namespace

std::unique_ptr<driver::Device> watch_device(std::unique_ptr<driver::Device> inner) {
  return std::make_unique<WatchedDevice>(std::move(inner));
}

}  // namespace sateen::check
