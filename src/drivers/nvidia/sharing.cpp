#include "drivers/nvidia/sharing.h"

#include "drivers/nvidia/queue.h"

namespace sateen::driver::nvidia {
namespace {

constexpr int kAsDescriptor = 1;

struct NvidiaPages final : Pages {
  NvidiaPages(Context& context, PagesHandle handle) : context(context), handle(handle) {}
  ~NvidiaPages() override { context.enter_quietly().cuMemRelease(handle); }

  Descriptor share() override {
    int descriptor = -1;
    check(context.enter().cuMemExportToShareableHandle(&descriptor, handle, kAsDescriptor, 0));
    return Descriptor(descriptor);
  }

  Options options() override {
    PagesProperties granted;
    check(context.enter().cuMemGetAllocationPropertiesFromHandle(&granted, handle));
    return {(granted.handle_types & kAsDescriptor) != 0, granted.flags[0] != 0};
  }

  Context& context;
  const PagesHandle handle;
};

class NvidiaAddressSpace final : public AddressSpace {
 public:
  explicit NvidiaAddressSpace(Context& context) : context_(context) {}

  std::byte* reserve(size_t bytes, size_t alignment, std::byte* wanted) override {
    std::byte* address = nullptr;
    check(context_.enter().cuMemAddressReserve(&address, bytes, alignment, wanted, 0));
    return address;
  }
  void give_back(std::byte* address, size_t bytes) override {
    check(context_.enter().cuMemAddressFree(address, bytes));
  }

  std::unique_ptr<Pages> create(size_t bytes, Pages::Options options) override {
    const PagesProperties properties{.handle_types = options.shareable ? kAsDescriptor : 0,
                                     .device = context_.device(),
                                     .flags = {options.compressed}};
    PagesHandle handle = 0;
    check(context_.enter().cuMemCreate(&handle, bytes, &properties, 0));
    return std::make_unique<NvidiaPages>(context_, handle);
  }

  std::unique_ptr<Pages> adopt(int descriptor) override {
    PagesHandle handle = 0;
    check(context_.enter().cuMemImportFromShareableHandle(&handle, descriptor, kAsDescriptor));
    return std::make_unique<NvidiaPages>(context_, handle);
  }

  void map(std::byte* address, size_t bytes, Pages& pages) override {
    check(context_.enter().cuMemMap(address, bytes, 0, static_cast<NvidiaPages&>(pages).handle, 0));
  }
  void unmap(std::byte* address, size_t bytes) override { check(context_.enter().cuMemUnmap(address, bytes)); }

  void allow(std::byte* address, size_t bytes, Access own, Access /*any*/) override {
    const AccessGrant grant{.device = context_.device(), .access = static_cast<int>(own)};
    check(context_.enter().cuMemSetAccess(address, bytes, &grant, 1));
  }

 private:
  Context& context_;
};

class NvidiaSharedEvent final : public SharedEvent {
 public:
  NvidiaSharedEvent(Context& context, Object event) : context_(context), event_(event) {}
  ~NvidiaSharedEvent() override { context_.enter_quietly().cuEventDestroy_v2(event_); }

  SharingKey key() override {
    SharingKey key{};
    check(context_.enter().cuIpcGetEventHandle(&key, event_));
    return key;
  }
  bool done() override { return ready(context_.enter().cuEventQuery(event_)); }
  void synchronize() override { check(context_.enter().cuEventSynchronize(event_)); }
  void record(Queue& queue) override { check(context_.enter().cuEventRecord(event_, stream_of(queue))); }
  // The queue may be another GPU's, and the default one is that of the current context.
  void hold_back(Queue& queue) override { wait_for_event(queue, event_); }

 private:
  Context& context_;
  const Object event_;
};

class NvidiaSharing final : public Sharing {
 public:
  explicit NvidiaSharing(Context& context) : context_(context) {}

  SharingKey share(std::byte* address, size_t /*bytes*/) override {
    SharingKey key{};
    check(context_.enter().cuIpcGetMemHandle(&key, address));
    return key;
  }

  std::span<std::byte> open(const SharingKey& key) override {
    constexpr unsigned kEnablePeerAccess = 1;
    std::byte *address = nullptr, *base = nullptr;
    size_t bytes = 0;
    check(context_.enter().cuIpcOpenMemHandle_v2(&address, key, kEnablePeerAccess));
    check(context_.enter().cuMemGetAddressRange_v2(&base, &bytes, address));
    return {address, base + bytes};
  }
  void close(std::span<std::byte> memory) noexcept override {
    context_.enter_quietly().cuIpcCloseMemHandle(memory.data());
  }

  std::unique_ptr<SharedEvent> create_event(EventOptions options) override {
    constexpr unsigned kBlocking = 1, kUntimedAndShared = 6;
    Object event = nullptr;
    check(context_.enter().cuEventCreate(&event, kUntimedAndShared | (options.blocking ? kBlocking : 0)));
    return std::make_unique<NvidiaSharedEvent>(context_, event);
  }

  std::unique_ptr<SharedEvent> open_event(const SharingKey& key) override {
    Object event = nullptr;
    check(context_.enter().cuIpcOpenEventHandle(&event, key));
    return std::make_unique<NvidiaSharedEvent>(context_, event);
  }

 private:
  Context& context_;
};

}  // namespace

std::unique_ptr<AddressSpace> make_address_space(Context& context) {
  return std::make_unique<NvidiaAddressSpace>(context);
}

std::unique_ptr<Sharing> make_sharing(Context& context) { return std::make_unique<NvidiaSharing>(context); }

}  // namespace sateen::driver::nvidia
