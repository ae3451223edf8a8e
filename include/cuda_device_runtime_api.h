// The runtime that kernels call: conditions of graphs, and dynamic parallelism, which needs relocatable device code.
//
// A kernel only writes down what it launches. The host starts that work when the grid has ended, one piece after
// another. That is an order which every stream and event allows, so those need no state here.
#pragma once
#include "cuda_runtime.h"

#if defined(__CUDACC__) && defined(__CUDA__)
/// The handle is the address of the condition's value.
static __device__ inline void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *reinterpret_cast<unsigned*>(handle) = value;
}

// A kernel never starts before the one ahead of it in its stream has ended, which is more than these two ask for.
static __device__ inline void cudaGridDependencySynchronize() {}
static __device__ inline void cudaTriggerProgrammaticLaunchCompletion() {}
#endif

#if defined(__CUDACC_RDC__) && defined(__CUDA__)
#include "sateen/api/launch_queue.h"

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

/// The device link defines it, if any kernel needs it.
extern "C" __device__ __sateen::LaunchQueue __sateen_launch_queue;

namespace __sateen {

__device__ inline unsigned long long thread_in_grid() {
  const unsigned long long block = (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  return block * 1024 + (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x + 1;
}

/// Null if the calling thread has had no error.
__device__ inline LaunchQueue::Error* own_error() {
  LaunchQueue& queue = __sateen_launch_queue;
  const unsigned long long count = queue.counts.errors;
  for (unsigned i = 0; i < count && i < LaunchQueue::kErrors; ++i)
    if (queue.errors[i].thread == thread_in_grid()) return &queue.errors[i];
  return nullptr;
}

__device__ inline cudaError_t remember(cudaError_t code) {
  LaunchQueue& queue = __sateen_launch_queue;
  if (LaunchQueue::Error* error = own_error())
    error->code = code;
  else if (const unsigned long long i = atomicAdd(&queue.counts.errors, 1); i < LaunchQueue::kErrors)
    queue.errors[i] = {thread_in_grid(), code};
  return code;
}

__device__ inline bool within(dim3 size, dim3 limit) {
  return size.x - 1 < limit.x && size.y - 1 < limit.y && size.z - 1 < limit.z;
}

__device__ inline QueuedWork& head_of(void* arguments) { return static_cast<QueuedWork*>(arguments)[-1]; }

}  // namespace __sateen

// What `<<<...>>>` calls in device code.
extern "C" __device__ inline void* cudaGetParameterBuffer(size_t /*alignment*/, size_t bytes) {
  using __sateen::QueuedWork;
  const size_t size = (bytes + 2 * sizeof(QueuedWork) - 1) / sizeof(QueuedWork) * sizeof(QueuedWork);
  const unsigned long long offset = atomicAdd(&__sateen_launch_queue.counts.bytes, size);
  if (offset + size > __sateen::LaunchQueue::kBytes) {
    __sateen::remember(cudaErrorLaunchPendingCountExceeded);
    return nullptr;
  }
  auto* head = reinterpret_cast<QueuedWork*>(&__sateen_launch_queue.records[offset]);
  head->what = QueuedWork::kNothing;
  head->bytes = size;
  head->is_tail = false;
  return head + 1;
}

extern "C" __device__ inline cudaError_t cudaLaunchDevice(void* kernel, void* arguments, dim3 grid, dim3 block,
                                                          unsigned shared = 0, cudaStream_t stream = 0) {
  if (!__sateen::within(grid, {0x7fffffff, 65535, 65535}) || !__sateen::within(block, {1024, 1024, 64}) ||
      block.x * block.y * block.z > 1024)
    return __sateen::remember(cudaErrorInvalidConfiguration);
  // A kernel with no parameters may be given no buffer.
  if (!arguments && !(arguments = cudaGetParameterBuffer(1, 0))) return cudaErrorLaunchPendingCountExceeded;
  __sateen::QueuedWork& head = __sateen::head_of(arguments);
  head = {reinterpret_cast<unsigned long long>(kernel),
          head.bytes,
          stream == cudaStreamTailLaunch,
          {grid.x, grid.y, grid.z},
          {block.x, block.y, block.z},
          shared};
  return cudaSuccess;
}

namespace __sateen {

__device__ inline cudaError_t queue_transfer(unsigned long long what, QueuedTransfer transfer, cudaStream_t stream) {
  void* arguments = cudaGetParameterBuffer(alignof(QueuedTransfer), sizeof transfer);
  if (!arguments) return cudaErrorLaunchPendingCountExceeded;
  *static_cast<QueuedTransfer*>(arguments) = transfer;
  head_of(arguments).what = what;
  head_of(arguments).is_tail = stream == cudaStreamTailLaunch;
  return cudaSuccess;
}

}  // namespace __sateen

// Each of these is an overload of the host's function.
#define SATEEN_DEVICE_API static __device__ inline

SATEEN_DEVICE_API cudaError_t cudaPeekAtLastError() {
  const __sateen::LaunchQueue::Error* error = __sateen::own_error();
  return error ? static_cast<cudaError_t>(error->code) : cudaSuccess;
}

SATEEN_DEVICE_API cudaError_t cudaGetLastError() {
  const cudaError_t code = cudaPeekAtLastError();
  if (code != cudaSuccess) __sateen::remember(cudaSuccess);
  return code;
}

SATEEN_DEVICE_API const char* cudaGetErrorName(cudaError_t error) {
#define SATEEN_RUNTIME_ERROR(code, name, text) \
  if (error == code) return "cudaError" #name;
#define SATEEN_ERROR(code, name, driver_name, text) SATEEN_RUNTIME_ERROR(code, name, text)
#include "sateen/api/errors.inc"
  return error == cudaSuccess ? "cudaSuccess" : "unrecognized error code";
}

SATEEN_DEVICE_API const char* cudaGetErrorString(cudaError_t error) {
#define SATEEN_RUNTIME_ERROR(code, name, text) \
  if (error == code) return text;
#define SATEEN_ERROR(code, name, driver_name, text) SATEEN_RUNTIME_ERROR(code, name, text)
#include "sateen/api/errors.inc"
  return error == cudaSuccess ? "no error" : "unrecognized error code";
}

SATEEN_DEVICE_API cudaError_t cudaMalloc(void** pointer, size_t bytes) {
  *pointer = malloc(bytes);
  return *pointer || bytes == 0 ? cudaSuccess : __sateen::remember(cudaErrorMemoryAllocation);
}

template <class T>
SATEEN_DEVICE_API cudaError_t cudaMalloc(T** pointer, size_t bytes) {
  return cudaMalloc((void**)pointer, bytes);
}

SATEEN_DEVICE_API cudaError_t cudaFree(void* pointer) {
  free(pointer);
  return cudaSuccess;
}

SATEEN_DEVICE_API cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                                              cudaStream_t stream = 0) {
  if (kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return __sateen::remember(cudaErrorInvalidMemcpyDirection);
  return __sateen::queue_transfer(__sateen::QueuedWork::kCopy, {to, from, bytes, 0}, stream);
}

SATEEN_DEVICE_API cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream = 0) {
  return __sateen::queue_transfer(__sateen::QueuedWork::kFill, {to, nullptr, bytes, unsigned(value)}, stream);
}

SATEEN_DEVICE_API cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  if (flags != cudaStreamNonBlocking) return __sateen::remember(cudaErrorInvalidValue);
  *stream = cudaStreamFireAndForget;
  return cudaSuccess;
}

SATEEN_DEVICE_API cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  if (flags != cudaEventDisableTiming) return __sateen::remember(cudaErrorInvalidValue);
  *event = reinterpret_cast<cudaEvent_t>(1);
  return cudaSuccess;
}

SATEEN_DEVICE_API cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
SATEEN_DEVICE_API cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
SATEEN_DEVICE_API cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
SATEEN_DEVICE_API cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }

#undef SATEEN_DEVICE_API
#endif
