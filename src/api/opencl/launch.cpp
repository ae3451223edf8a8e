// A range of work-items becomes one grid, or several where it passes a grid's limits.
#include "runtime/launch.h"

#include <algorithm>
#include <cstring>

#include "api/opencl/kernel.h"
#include "api/opencl/queue.h"
#include "runtime/tracing.h"

namespace sateen::opencl {
namespace {

constexpr size_t kUsualGroup = 256, kSmallGroup = 32;

struct Range {
  cl_uint dimensions;
  Triple offset{0, 0, 0}, global{1, 1, 1}, local{1, 1, 1};
};

/// Whole warps are worth more than a large group.
size_t best_divisor(size_t items, size_t most) {
  size_t best = 1;
  for (size_t size = 1; size <= std::min(items, most); ++size)
    if (items % size == 0 && (size % 32 == 0 || best % 32 != 0)) best = size;
  return best;
}

/// The CPU compiles a kernel for each shape of group. So where the groups need not divide the range, there are few
/// shapes, and a range of a prime size still fills the vector units.
Triple choose_group(const Triple& global, size_t most, bool ignores_group) {
  Triple local{};
  local[0] = ignores_group ? std::min(std::bit_ceil(global[0]), std::bit_floor(most)) : best_divisor(global[0], most);
  if (ignores_group && global[1] * global[2] == 1 && global[0] > 1) local[0] = std::bit_floor(most);
  local[1] = best_divisor(global[1], most / local[0]);
  local[2] = best_divisor(global[2], std::min<size_t>(most / local[0] / local[1], runtime::kMaxBlock[2]));
  return local;
}

/// A range of few groups would leave processors idle. A kernel that can tell may count on getting a small range whole.
size_t usual_group(const Triple& global, const Device& device, bool ignores_group) {
  const double items = static_cast<double>(global[0]) * global[1] * global[2];
  return ignores_group && items < kUsualGroup * device.runtime.properties().processors ? kSmallGroup : kUsualGroup;
}

Range read_range(const Entry& entry, Device& device, cl_uint dimensions, const size_t* offset, const size_t* global,
                 const size_t* local) {
  require(dimensions >= 1 && dimensions <= 3, CL_INVALID_WORK_DIMENSION);
  Range range{dimensions};
  range.global[0] = 0;  // Since OpenCL 2.1, no range is an empty one.
  if (global) std::copy_n(global, dimensions, range.global.begin());
  if (offset) std::copy_n(offset, dimensions, range.offset.begin());
  for (size_t axis = 0; axis < 3; ++axis)
    require(runtime::fits(range.offset[axis], range.global[axis], SIZE_MAX), CL_INVALID_GLOBAL_OFFSET);

  const auto& required = entry.facts->required_size;
  const size_t largest = largest_group(entry, device);
  if (!local && required[0] == 0) {
    const bool ignores_group = entry.facts->ignores_group;
    const size_t most = std::min(usual_group(range.global, device, ignores_group), largest);
    if (std::ranges::count(range.global, 0) == 0) range.local = choose_group(range.global, most, ignores_group);
    return range;
  }
  local ? void(std::copy_n(local, dimensions, range.local.begin()))
        : void(std::ranges::copy(required, range.local.begin()));
  require(required[0] == 0 || std::ranges::equal(required, range.local), CL_INVALID_WORK_GROUP_SIZE);
  for (size_t axis = 0; axis < 3; ++axis)
    require(range.local[axis] <= runtime::kMaxBlock[axis], CL_INVALID_WORK_ITEM_SIZE);
  require(range.local[0] * range.local[1] * range.local[2] - 1 < largest, CL_INVALID_WORK_GROUP_SIZE);
  for (size_t axis = 0; axis < 3; ++axis)
    require(range.global[axis] % range.local[axis] == 0, CL_INVALID_WORK_GROUP_SIZE);
  return range;
}

void launch_grids(runtime::Stream& stream, runtime::KernelCall& call, const Range& range, driver::Interval* interval) {
  const Triple most{(size_t{1} << 30) / range.local[0], runtime::kMaxGrid[1], runtime::kMaxGrid[2]};
  Triple groups, first;
  for (size_t axis = 0; axis < 3; ++axis)
    groups[axis] = range.global[axis] / range.local[axis] + (range.global[axis] % range.local[axis] != 0);
  const auto launch = [&] {
    uint64_t words[kSateenLaunchWords];
    for (size_t axis = 0; axis < 3; ++axis) {
      call.shape.block[axis] = range.local[axis];
      call.shape.grid[axis] = std::min(most[axis], groups[axis] - first[axis]);
      words[kSateenFirstItem + axis] = range.offset[axis] + first[axis] * range.local[axis];
      words[kSateenGlobalOffset + axis] = range.offset[axis];
      words[kSateenGlobalSize + axis] = range.global[axis];
      words[kSateenFirstGroup + axis] = first[axis];
      words[kSateenOtherGroups + axis] = groups[axis] - call.shape.grid[axis];
      if (call.shape.grid[axis] != groups[axis]) interval = nullptr;
    }
    words[kSateenDimensions] = range.dimensions;
    words[kSateenItemsAlongX] = std::min(range.global[0] - first[0] * range.local[0], most[0] * range.local[0]);
    std::memcpy(&call.arguments[call.arguments.size() - sizeof words], words, sizeof words);
    driver::Launch ready = runtime::launch_of(runtime::check_call(stream.device(), call), call);
    ready.interval = interval;
    runtime::enqueue(stream, ready, call.function->name());
  };
  for (first[2] = 0; first[2] < groups[2]; first[2] += most[2])
    for (first[1] = 0; first[1] < groups[1]; first[1] += most[1])
      for (first[0] = 0; first[0] < groups[0]; first[0] += most[0]) launch();
}

void enqueue_kernel(cl_command_queue handle, cl_command_type type, cl_kernel which, cl_uint dimensions,
                    const size_t* offset, const size_t* global, const size_t* local, const Waits& waits) {
  Queue& queue = Queue::of(handle);
  const Kernel& kernel = Kernel::of(which);
  require(kernel.program->context == queue.context, CL_INVALID_CONTEXT);
  const Entry& entry = kernel.on(queue.device->handle(), CL_INVALID_PROGRAM_EXECUTABLE);
  std::vector<std::shared_ptr<Memory>> used;
  for (const Kernel::Argument& argument : kernel.arguments) {
    require(argument.is_set, CL_INVALID_KERNEL_ARGS);
    if (argument.is_memory) require(used.emplace_back(argument.memory.lock()) != nullptr, CL_INVALID_KERNEL_ARGS);
  }
  const Range range = read_range(entry, *queue.device, dimensions, offset, global, local);
  runtime::KernelCall call{entry.function, {}, kernel.values};
  call.shape.dynamic_shared = kernel.lay_out_local(call.arguments.data());
  require(entry.layout->static_shared_bytes + call.shape.dynamic_shared <= kLocalBytes, CL_OUT_OF_RESOURCES);
  queue.enqueue(type, waits,
                [call = std::move(call), range, used = std::move(used), binary = entry.binary](
                    auto& stream, auto* interval) mutable { launch_grids(stream, call, range, interval); });
}

}  // namespace
}  // namespace sateen::opencl

using namespace sateen::opencl;

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                              const size_t* global, const size_t* local, cl_uint count, const cl_event* events,
                              cl_event* own) {
  return entry([&] {
    enqueue_kernel(queue, CL_COMMAND_NDRANGE_KERNEL, kernel, dimensions, offset, global, local, {count, events, own});
  });
}

cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count, const cl_event* events, cl_event* own) {
  const size_t one = 1;
  return entry([&] { enqueue_kernel(queue, CL_COMMAND_TASK, kernel, 1, nullptr, &one, &one, {count, events, own}); });
}

cl_int clEnqueueNativeKernel(cl_command_queue handle, void (*function)(void*), void* arguments, size_t bytes,
                             cl_uint buffer_count, const cl_mem* buffers, const void** places, cl_uint count,
                             const cl_event* events, cl_event* own) {
  return entry([&] {
    Queue& queue = Queue::of(handle);
    require(queue.device->is_cpu(), CL_INVALID_OPERATION);
    require(function);
    const auto given = list_of(static_cast<const std::byte*>(arguments), bytes);
    std::vector copy(given.begin(), given.end());
    std::vector<std::shared_ptr<Memory>> used;
    list_of(places, buffer_count);
    for (cl_mem buffer : list_of(buffers, buffer_count)) {
      const std::byte* const address = used.emplace_back(Memory::buffer_in(*queue.context, buffer).shared())->address();
      const size_t offset = static_cast<const std::byte*>(*places++) - given.data();
      require(sateen::runtime::fits(offset, sizeof address, bytes));
      std::memcpy(&copy[offset], static_cast<const void*>(&address), sizeof address);
    }
    queue.enqueue(CL_COMMAND_NATIVE_KERNEL, {count, events, own}, [function, copy, used](auto& stream, auto*) mutable {
      sateen::runtime::enqueue(stream, [function, data = copy.data()](sateen::runtime::Status status) {
        if (status == sateen::runtime::Status::kSuccess) function(data);
      });
    });
  });
}
