#include "drivers/opencl/context.h"

#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>

#include "drivers/common/device_services.h"

namespace sateen::driver::opencl {
namespace {

struct Allocation {
  void* start;  ///< As it was given, aligned to 128 bytes at most.
  size_t bytes;
  MemoryKind kind;
  Context* context;
};

struct Allocations {
  std::mutex mutex;
  std::map<const std::byte*, Allocation, std::greater<>> by_address;
};

/// Never destroyed: programs free memory from their own destructors.
Allocations& allocations() {
  static auto* const all = new Allocations;
  return *all;
}

std::optional<Allocation> allocation_at(const std::byte* address) {
  const std::scoped_lock lock(allocations().mutex);
  const auto found = allocations().by_address.lower_bound(address);
  if (found == allocations().by_address.end() || address >= found->first + found->second.bytes) return std::nullopt;
  return found->second;
}

OwnedQueue open_queue(cl_context context, cl_device_id device) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_int result = CL_SUCCESS;
  OwnedQueue queue(cl().clCreateCommandQueueWithProperties(context, device, properties, &result));
  check(result, "make a queue");
  return queue;
}

}  // namespace

cl_context Context::handle() {
  std::call_once(started_, [&] {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                reinterpret_cast<cl_context_properties>(hardware_.platform), 0};
    cl_int result = CL_SUCCESS;
    handle_ = cl().clCreateContext(properties, 1, &hardware_.id, nullptr, nullptr, &result);
    check(result, "make a context");
    own_queue_ = open_queue(handle_, hardware_.id);
  });
  return handle_;
}

OwnedQueue Context::create_queue() { return open_queue(handle(), hardware_.id); }

std::byte* Context::allocate(size_t bytes, MemoryKind kind, size_t alignment) {
  const size_t counted = kind == MemoryKind::kPinned ? 0 : bytes;
  if (bytes > hardware_.largest_allocation - alignment || in_use_ + counted > hardware_.properties.memory_bytes)
    throw Error(Status::kOutOfMemory);
  size_t padded = bytes + alignment;
  const Usm* usm = hardware_.usm.get();
  void* start = nullptr;
  // A kernel reaches the system's memory unannounced, but would have to be told of each buffer from clSVMAlloc.
  if (!usm)
    start = std::malloc(padded);
  else if (kind == MemoryKind::kDevice)
    start = usm->clDeviceMemAllocINTEL(handle(), hardware_.id, nullptr, padded, 0, nullptr);
  else if (kind == MemoryKind::kManaged)
    start = usm->clSharedMemAllocINTEL(handle(), hardware_.id, nullptr, padded, 0, nullptr);
  else
    start = usm->clHostMemAllocINTEL(handle(), nullptr, padded, 0, nullptr);
  if (!start) throw Error(Status::kOutOfMemory);

  void* aligned = start;
  auto* const address = static_cast<std::byte*>(std::align(alignment, bytes, aligned, padded));
  const std::scoped_lock lock(allocations().mutex);
  allocations().by_address[address] = {start, bytes, kind, this};
  in_use_ += counted;
  return address;
}

void Context::release(std::byte* address) {
  std::unique_lock lock(allocations().mutex);
  const Allocation allocation = allocations().by_address.extract(address).mapped();
  lock.unlock();
  if (allocation.kind != MemoryKind::kPinned) in_use_ -= allocation.bytes;
  if (hardware_.usm)
    hardware_.usm->clMemFreeINTEL(handle_, allocation.start);
  else
    std::free(allocation.start);
}

Context::Block Context::allocate_block(size_t bytes, size_t alignment) {
  return {allocate(std::max<size_t>(bytes, 1), MemoryKind::kDevice, alignment),
          [this](std::byte* block) { release(block); }};
}

Context* Context::owner_of(const std::byte* address) {
  const std::optional<Allocation> found = allocation_at(address);
  return found && found->kind == MemoryKind::kDevice ? found->context : nullptr;
}

bool Context::has_made(const std::byte* address) const {
  const std::optional<Allocation> found = allocation_at(address);
  return found && found->context == this;
}

bool Context::is_anothers(const std::byte* address) const {
  const std::optional<Allocation> found = allocation_at(address);
  return found && found->context != this;
}

void Context::copy(cl_command_queue queue, void* to, const void* from, size_t bytes) const {
  const auto enqueue = hardware_.usm ? hardware_.usm->clEnqueueMemcpyINTEL : cl().clEnqueueSVMMemcpy;
  check(enqueue(queue, CL_FALSE, to, from, bytes, 0, nullptr, nullptr), "copy memory");
}

void Context::fill(cl_command_queue queue, void* to, uint32_t value, size_t element_bytes, size_t bytes) const {
  const auto enqueue = hardware_.usm ? hardware_.usm->clEnqueueMemFillINTEL : cl().clEnqueueSVMMemFill;
  check(enqueue(queue, to, &value, element_bytes, bytes, 0, nullptr, nullptr), "fill memory");
}

void Context::copy_now(void* to, const void* from, size_t bytes) {
  handle();
  copy(own_queue_.get(), to, from, bytes);
  check(cl().clFinish(own_queue_.get()), "finish a copy");
}

void Context::clear_now(void* to, size_t bytes) {
  handle();
  fill(own_queue_.get(), to, 0, 1, bytes);
  check(cl().clFinish(own_queue_.get()), "finish a fill");
}

std::byte* Context::heap() {
  const std::scoped_lock lock(heap_mutex_);
  if (!heap_) {
    const services::Heap head = empty_heap(limit(Limit::kHeapBytes));
    Block block = allocate_block(heap_bytes(head));
    clear_now(block.get(), heap_bookkeeping_bytes(head));
    copy_now(block.get(), &head, sizeof head);
    heap_ = std::move(block);
  }
  return heap_.get();
}

void Context::throw_fault() const {
  if (const Status fault = fault_; fault != Status::kSuccess) throw Error(fault);
}

void Context::fail(const Error& error) {
  Status none = Status::kSuccess;
  if (fault_.compare_exchange_strong(none, is_fault(error.status()) ? error.status() : Status::kLaunchFailure))
    fmt::print(stderr, "sateen: {}\n",
               *error.what() != '\0' ? error.what() : "a queued command found too little memory");
}

void Context::fail_command(cl_int result) {
  fail(Error(Status::kLaunchFailure, "OpenCL could not finish a queue's work: error {}", result));
}

bool Context::is_over(cl_event event) {
  cl_int status = CL_COMPLETE;
  if (const cl_int result =
          cl().clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr))
    status = result;
  if (status < CL_COMPLETE) fail_command(status);
  return status <= CL_COMPLETE;
}

void Context::reset() {
  const std::scoped_lock lock(heap_mutex_);
  heap_.reset();
  set_limit(Limit::kStackBytes, 1024);
  set_limit(Limit::kPrintfBytes, size_t{1} << 20);
  set_limit(Limit::kHeapBytes, size_t{8} << 20);
  fault_ = Status::kSuccess;
}

}  // namespace sateen::driver::opencl
