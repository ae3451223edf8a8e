// The interface between the runtime and a kind of device. A driver has in-order queues and nothing cleverer: checking
// arguments, the legacy stream's ordering, graphs, pools, arrays and tracing are the runtime's, written once.
//
// Every function may be called from many threads at once, and fails by throwing Error. All memory lies in the
// process's one address space. A device outlives its queues, events and modules, and is itself never destroyed in a
// user's program, which may exit with work in flight.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <latch>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "drivers/partition.h"
#include "drivers/status.h"
#include "image/image.h"

namespace sateen::driver {

using Triple = std::array<uint32_t, 3>;

/// What a device is. The defaults are the limits of compute capability 8.0, which programs take for granted.
struct Properties {
  std::string name;
  std::array<uint8_t, 16> uuid{};
  int major = 8, minor = 0;
  int processors = 1;  ///< Multiprocessors, or worker threads.
  int clock_khz = 1'000'000, memory_clock_khz = 1'000'000, memory_bus_bits = 64, l2_bytes = 0;
  int threads_per_processor = 2048, blocks_per_processor = 32;
  int shared_per_block_optin = 163 * 1024, shared_per_processor = 164 * 1024, reserved_shared_per_block = 0;
  int copy_engines = 1;
  int highest_priority = 0;  ///< Queue priorities run from 0 down to this.
  int pci_domain = 0, pci_bus = 0, pci_device = 0;
  bool ecc = false;
  bool compresses_memory = false;
  bool shares_managed_memory = true;  ///< The host may use managed memory while kernels run.
  bool has_clusters = false, has_tensor_maps = false;
  bool has_tensor_cores = false;  ///< PTX's matrix instructions run on hardware. Elsewhere they are slow.
  bool host_memory = false;       ///< All of the device's memory is the host's, and kernels can use any host address.
  size_t memory_bytes = 0;
  bool orders_queues = false;    ///< The driver honours QueueOptions::is_blocking, so the runtime need not.
  bool fills_intervals = false;  ///< Otherwise a command's `interval` is ignored, and only events can time it.
  bool pins_in_place = false;    ///< After Device::pin, kernels and queued copies use the memory at the host's address.
  /// How DLPack names the device. The default is its kind for devices that no other library knows.
  int dlpack_kind = 12, dlpack_number = 0;
  bool runs_ptx = false;             ///< It loads an image's PTX, and has no use for the portable IR.
  bool has_other_platform = false;   ///< It is reached through an OpenCL platform, which programs can use themselves.
  std::vector<int> host_processors;  ///< The system's numbers of those that a part of the CPU has.
};

/// When a command ran, in nanoseconds of CLOCK_MONOTONIC. Each is 0 until it happens, and any thread may write it.
struct Interval {
  uint64_t start, end;
};

enum class MemoryKind : uint8_t {
  kDevice,
  kPinned,      ///< Host memory that kernels can use, at the same address.
  kManaged,     ///< Memory that the host and the device both use.
  kRegistered,  ///< The caller's own host memory, given to Device::pin.
};

/// `depth` slices of `height` rows of `width` bytes. Either side is host memory or that of a device of this driver.
struct Copy {
  std::byte* to;
  const std::byte* from;
  size_t width, height = 1, depth = 1;
  size_t to_pitch = 0, from_pitch = 0;  ///< Bytes between rows; unused if there is one row in all.
  size_t to_slice = 0, from_slice = 0;  ///< Bytes between slices, a multiple of the pitch; unused if depth is 1.
  Interval* interval = nullptr;
};

/// What must hold when Queue::copy returns.
enum class Completion : uint8_t {
  kQueued,
  kSourceRead,  ///< The source, which is pageable, has been read. The call should not wait for earlier work.
  kDone,        ///< As after Queue::synchronize.
};

/// `height` rows of `width` elements, each the low `element_bytes` (1, 2 or 4) bytes of `value`.
struct Fill {
  std::byte* to;
  uint32_t value, element_bytes;
  size_t width, height = 1, pitch = 0;
  Interval* interval = nullptr;
};

/// An array and the box that one copy takes of it. The fields and their values are cuTensorMapEncodeTiled's.
struct Tensor {
  void* address;
  uint32_t type, rank;
  const uint64_t *extents, *strides;
  const uint32_t *box, *steps;
  uint32_t interleave, swizzle, promotion, fill;
};

struct Launch;

/// A kernel on one device. Its module owns it.
class Kernel {
 public:
  struct Resources {
    int max_threads = 1024, registers = 32;
    size_t static_shared_bytes = 0, local_bytes = 0;
    int architecture = 0;  ///< The __CUDA_ARCH__ of the code that was loaded.
  };
  enum class Setting : uint8_t { kMaxDynamicShared, kSharedCarveout, kLargeClusters };

  virtual ~Kernel() = default;
  virtual Resources resources() = 0;
  /// How many blocks one processor holds at once. Times `processors`, it is the largest cooperative grid.
  virtual int resident_blocks(uint32_t threads, size_t dynamic_shared) = 0;
  /// How many of the launch's clusters the device holds at once. For a device that has clusters.
  virtual int resident_clusters(const Launch& /*launch*/) { throw Error(Status::kNotSupported); }
  virtual void set(Setting /*setting*/, int /*value*/) {}
};

/// The runtime has checked the shape and the shared memory against the device's and the kernel's limits.
struct Launch {
  Kernel* kernel;
  Triple grid, block;
  uint32_t dynamic_shared;
  bool cooperative;                      ///< All blocks must be resident at once.
  std::span<const std::byte> arguments;  ///< Laid out as image::Kernel says. Valid during the call alone.
  Interval* interval = nullptr;
  Triple cluster{1, 1, 1};  ///< Or the size that the kernel itself states, if this is one block.
};

/// An image on one device, with its own copy of the variables. It is destroyed only when none of its work is queued.
class Module {
 public:
  virtual ~Module() = default;
  /// Indices are into the image's tables. The runtime asks once for each.
  virtual Kernel& kernel(size_t index) = 0;
  virtual std::byte* variable(size_t index) = 0;
};

/// A point in a queue: the latest Queue::record. One that was never recorded is done. It may be destroyed while
/// pending.
class Event {
 public:
  virtual ~Event() = default;
  virtual bool done() = 0;
  virtual void synchronize() = 0;
  /// Both events are timed, recorded, done, and of one device.
  virtual float milliseconds_since(Event& start) = 0;
};

/// Runs commands in order, apart from the caller and from other queues. It is destroyed only when idle.
///
/// After a kernel faults, the driver prints the cause, and the device skips launches, copies and fills. Events and
/// calls still complete. Whatever waits or asks (`synchronize`, `idle`, `done`) throws the fault's status, until
/// Device::reset.
class Queue {
 public:
  virtual ~Queue() = default;
  virtual void launch(const Launch& launch) = 0;
  virtual void copy(const Copy& copy, Completion completion) = 0;
  virtual void fill(const Fill& fill) = 0;
  /// Calls `function` on a thread of the driver's, with the device's fault or kSuccess. Later commands wait for it.
  /// It may block for as long as it likes, and holds up no other queue.
  virtual void call(std::function<void(Status)> function) = 0;
  /// The same for a function that never blocks or calls the driver, which a thread that waits for the queue may run.
  virtual void compute(std::function<void(Status)> function) { call(std::move(function)); }
  /// Calls `function` as soon as earlier commands are done or skipped, on any thread. It is brief, and calls no driver
  /// other than through a result of `hold`. Nothing need wait for it.
  virtual void notify(std::function<void()> function) {
    call([function = std::move(function)](Status) { function(); });
  }
  /// Later commands wait until the result has been called, which any thread must do exactly once.
  virtual std::function<void()> hold() {
    const auto opened = std::make_shared<std::latch>(1);
    call([opened](Status) { opened->wait(); });
    return [opened] { opened->count_down(); };
  }
  /// The event is of this device.
  virtual void record(Event& event) = 0;
  /// Later commands wait for the record that is the event's latest now. The event is of any device of this driver.
  virtual void wait(Event& event) = 0;
  /// Makes a stream that another user of the vendor's library owns wait for this queue's work, or the other way round.
  virtual void order_with_foreign(void* /*stream*/, bool /*goes_first*/) { throw Error(Status::kNotSupported); }
  virtual bool idle() = 0;
  /// Also flushes what the finished kernels printed.
  virtual void synchronize() = 0;
};

struct QueueOptions {
  int priority = 0;
  bool is_default = false;   ///< Stands for the legacy stream, which a vendor's runtime in the process may share.
  bool is_blocking = false;  ///< Its work and the default queue's wait for each other.
};

struct EventOptions {
  bool timed = false;
  bool blocking = false;  ///< A waiting thread sleeps and does not spin.
};

/// Commands in a form that the device runs faster than it would take them one by one. It may be destroyed while
/// pending.
class Recording {
 public:
  virtual ~Recording() = default;
  virtual void run(Queue& queue) = 0;
};

enum class Limit : uint8_t { kStackBytes, kPrintfBytes, kHeapBytes };

class AddressSpace;
class Sharing;

class Device {
 public:
  virtual ~Device() = default;
  /// Cheap: a device starts its threads or its context on the first call of any other function.
  virtual const Properties& properties() const = 0;
  virtual size_t free_memory() = 0;
  /// `bytes` is not 0. The result is aligned to 512.
  virtual std::byte* allocate(size_t bytes, MemoryKind kind) = 0;
  /// Lets kernels use the caller's host memory, and returns its address for them.
  virtual std::byte* pin(std::byte* host, size_t bytes) = 0;
  /// Undoes `allocate` or `pin`. No queued work uses the memory. Never throws.
  virtual void release(std::byte* address, size_t bytes, MemoryKind kind) = 0;
  virtual std::unique_ptr<Queue> create_queue(QueueOptions options) = 0;
  virtual std::unique_ptr<Event> create_event(EventOptions options) = 0;
  /// The image outlives the module.
  virtual std::unique_ptr<Module> load(const image::Image& image) = 0;
  virtual void set_limit(Limit limit, size_t value) = 0;
  /// Forgets the fault and the limits. All queues, events, modules and memory of the device are gone by now.
  virtual void reset() = 0;

  /// Records the launches, fills and queued copies that `commands` gives to a queue. Null if that would gain nothing.
  virtual std::unique_ptr<Recording> record(const std::function<void(Queue&)>& /*commands*/) { return nullptr; }
  /// A hint that managed memory is about to be used by this device, or by the host. The queue is this device's.
  virtual void prefetch(Queue& /*queue*/, const std::byte* /*address*/, size_t /*bytes*/, bool /*to_host*/) {}
  /// Whether this is device memory that another user of the vendor's library allocated.
  virtual bool is_foreign_memory(const std::byte* /*address*/) { return false; }
  /// Whether kernels can use the memory of `peer`, a device of this driver. With `enable`, makes it so.
  virtual bool reach(Device& /*peer*/, bool /*enable*/) { return properties().host_memory; }
  /// The calling thread is a tool's, and its calls must not disturb a capture that a vendor's runtime has under way.
  virtual void observe_from_this_thread() {}
  /// For a device that has tensor maps. The driver checks the tensor.
  virtual void encode(void* /*map*/, const Tensor& /*tensor*/) { throw Error(Status::kNotSupported); }
  virtual void move_tensor_map(void* /*map*/, void* /*address*/) { throw Error(Status::kNotSupported); }
  /// New devices, made of this one's processors, whose memory also counts against this one's. They can be divided in
  /// turn, and may outlive it.
  virtual std::vector<std::unique_ptr<Device>> partition(const Partition& /*how*/) {
    throw Error(Status::kNotSupported);
  }
  /// Null if the driver lacks that part of sharing.h.
  virtual AddressSpace* address_space() { return nullptr; }
  virtual Sharing* sharing() { return nullptr; }
};

/// What a driver finds on this machine.
struct Discovery {
  std::vector<std::unique_ptr<Device>> devices;
  std::string advice;            ///< Why there is no device, if there is none.
  size_t by_default = SIZE_MAX;  ///< How many of the first devices a program may get without naming them.
};

/// Runs `sateen-lower TARGET --image FILE --output FILE ARGUMENTS...`, or finds its result in the kernel cache, and
/// returns a path to the output that stays readable while the process lives. Throws UserError with the helper's words.
using Lower = std::function<std::string(const image::Image& image, std::string_view target,
                                        std::span<const std::string> arguments)>;

/// One device, or the parts that SATEEN_CPU_DEVICES asks for. Throws UserError if a setting in the environment is bad.
Discovery discover_cpu(Lower lower);
Discovery discover_opencl(const Lower& lower);
/// Whether there is a card that OpenCL alone may serve. It takes microseconds, where starting OpenCL takes tenths of a
/// second.
bool may_have_opencl_card();
Discovery discover_nvidia();
Discovery discover_amd(const Lower& lower);
/// Whether that would find a card of the architecture, as far as can be told without waking one.
bool serves_amd_card(std::string_view architecture);

}  // namespace sateen::driver
