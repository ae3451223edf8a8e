// NVIDIA GPUs: finding them, their properties, and their memory.
#include "drivers/nvidia/module.h"
#include "drivers/nvidia/queue.h"
#include "drivers/nvidia/sharing.h"

namespace sateen::driver {
namespace nvidia {
namespace {

constexpr unsigned kPortableAndMapped = 3;

/// The numbers are those of CUdevice_attribute.
constexpr std::array<std::pair<int, int Properties::*>, 16> kAttributes{{
    {13, &Properties::clock_khz},
    {16, &Properties::processors},
    {33, &Properties::pci_bus},
    {34, &Properties::pci_device},
    {36, &Properties::memory_clock_khz},
    {37, &Properties::memory_bus_bits},
    {38, &Properties::l2_bytes},
    {39, &Properties::threads_per_processor},
    {40, &Properties::copy_engines},
    {50, &Properties::pci_domain},
    {75, &Properties::major},
    {76, &Properties::minor},
    {81, &Properties::shared_per_processor},
    {97, &Properties::shared_per_block_optin},
    {106, &Properties::blocks_per_processor},
    {111, &Properties::reserved_shared_per_block},
}};

Properties read_properties(const Library& library, int device) {
  Properties properties;
  std::array<char, 256> name{};
  check(library.cuDeviceGetName(name.data(), name.size() - 1, device));
  properties.name = name.data();
  check(library.cuDeviceGetUuid_v2(properties.uuid.data(), device));
  check(library.cuDeviceTotalMem_v2(&properties.memory_bytes, device));
  for (const auto& [attribute, member] : kAttributes)
    check(library.cuDeviceGetAttribute(&(properties.*member), attribute, device));
  const auto has = [&](int attribute) {
    int value = 0;
    check(library.cuDeviceGetAttribute(&value, attribute, device));
    return value != 0;
  };
  constexpr int kEccEnabled = 32, kPinsInPlace = 91, kCompression = 107, kClusters = 120, kTensorMaps = 127;
  constexpr int kConcurrentManagedAccess = 89;
  properties.shares_managed_memory = has(kConcurrentManagedAccess);
  properties.ecc = has(kEccEnabled);
  properties.pins_in_place = has(kPinsInPlace);
  properties.compresses_memory = has(kCompression);
  properties.has_tensor_cores = true;
  properties.has_clusters = library.cuLaunchKernelEx && has(kClusters);
  properties.has_tensor_maps = library.cuTensorMapEncodeTiled && has(kTensorMaps);
  // Asking for the range would start the device. The library clamps a priority that a GPU lacks.
  properties.highest_priority = -5;
  properties.orders_queues = true;
  properties.dlpack_kind = 2, properties.dlpack_number = device;
  properties.runs_ptx = true;
  return properties;
}

class NvidiaDevice final : public Device {
 public:
  NvidiaDevice(const Library& library, int device)
      : context_(library, device), properties_(read_properties(library, device)) {}

  const Properties& properties() const override { return properties_; }

  size_t free_memory() override {
    size_t available = 0, total = 0;
    check(context_.enter().cuMemGetInfo_v2(&available, &total));
    return available;
  }

  std::byte* allocate(size_t bytes, MemoryKind kind) override {
    const Library& library = context_.enter();
    constexpr unsigned kAttachGlobal = 1;
    std::byte* address = nullptr;
    if (kind == MemoryKind::kPinned)
      check(library.cuMemHostAlloc(&address, bytes, kPortableAndMapped));
    else if (kind == MemoryKind::kManaged)
      check(library.cuMemAllocManaged(&address, bytes, kAttachGlobal));
    else
      check(library.cuMemAlloc_v2(&address, bytes));
    return address;
  }

  std::byte* pin(std::byte* host, size_t bytes) override {
    const Library& library = context_.enter();
    check(library.cuMemHostRegister_v2(host, bytes, kPortableAndMapped));
    std::byte* address = nullptr;
    const Result result = library.cuMemHostGetDevicePointer_v2(&address, host, 0);
    if (result != 0) library.cuMemHostUnregister(host);
    check(result);
    return address;
  }

  void release(std::byte* address, size_t /*bytes*/, MemoryKind kind) override {
    const Library& library = context_.enter_quietly();
    if (kind == MemoryKind::kRegistered)
      library.cuMemHostUnregister(address);
    else if (kind == MemoryKind::kPinned)
      library.cuMemFreeHost(address);
    else
      library.cuMemFree_v2(address);
  }

  std::unique_ptr<Queue> create_queue(QueueOptions options) override { return make_queue(context_, gates_, options); }
  std::unique_ptr<Event> create_event(EventOptions options) override { return make_event(context_, options); }

  std::unique_ptr<Module> load(const image::Image& image) override {
    return load_module(context_, image, properties_.major * 100 + properties_.minor * 10);
  }

  void set_limit(Limit limit, size_t value) override {
    check(context_.enter().cuCtxSetLimit(static_cast<int>(limit), value));
  }

  std::unique_ptr<Recording> record(const std::function<void(Queue&)>& commands) override {
    return make_recording(context_, gates_, commands);
  }

  void reset() override {
    gates_.reset();
    context_.reset();
  }

  void prefetch(Queue& queue, const std::byte* address, size_t bytes, bool to_host) override {
    constexpr int kHost = -1;
    // Other GPUs, as under WSL, refuse the hint.
    if (!properties_.shares_managed_memory) return;
    check(context_.enter().cuMemPrefetchAsync(address, bytes, to_host ? kHost : context_.device(), stream_of(queue)));
  }

  bool is_foreign_memory(const std::byte* address) override {
    constexpr int kMemoryType = 2;
    unsigned type = 0;
    return context_.enter().cuPointerGetAttribute(&type, kMemoryType, address) == 0;
  }

  bool reach(Device& peer, bool enable) override {
    Context& other = static_cast<NvidiaDevice&>(peer).context_;
    int possible = 0;
    check(context_.library().cuDeviceCanAccessPeer(&possible, context_.device(), other.device()));
    if (possible && enable) {
      const Result result = context_.enter().cuCtxEnablePeerAccess(other.object(), 0);
      if (static_cast<Status>(result) != Status::kPeerAlreadyEnabled) check(result);
    }
    return possible != 0;
  }

  void observe_from_this_thread() override {
    int relaxed = 2;
    check(context_.library().cuThreadExchangeStreamCaptureMode(&relaxed));
  }

  void encode(void* map, const Tensor& t) override {
    check(context_.enter().cuTensorMapEncodeTiled(map, t.type, t.rank, t.address, t.extents, t.strides, t.box, t.steps,
                                                  t.interleave, t.swizzle, t.promotion, t.fill));
  }

  void move_tensor_map(void* map, void* address) override {
    check(context_.enter().cuTensorMapReplaceAddress(map, address));
  }

  AddressSpace* address_space() override { return address_space_.get(); }
  Sharing* sharing() override { return sharing_.get(); }

 private:
  Context context_;
  Gates gates_{context_};
  const std::unique_ptr<AddressSpace> address_space_ = make_address_space(context_);
  const std::unique_ptr<Sharing> sharing_ = make_sharing(context_);
  const Properties properties_;
};

}  // namespace
}  // namespace nvidia

Discovery discover_nvidia() {
  using nvidia::check;
  Discovery discovery;
  try {
    const nvidia::Library& library = nvidia::open_library();
    int count = 0;
    check(library.cuDeviceGetCount(&count));
    for (int ordinal = 0; ordinal < count; ++ordinal) {
      int device = 0;
      check(library.cuDeviceGet(&device, ordinal));
      discovery.devices.push_back(std::make_unique<nvidia::NvidiaDevice>(library, device));
    }
    if (!count) discovery.advice = "NVIDIA's driver sees no GPU";
  } catch (const UserError& error) {
    discovery.advice = error.what();
  } catch (const Error& error) {
    discovery.advice = fmt::format("NVIDIA's driver failed with error {}", static_cast<int>(error.status()));
  }
  return discovery;
}

}  // namespace sateen::driver
