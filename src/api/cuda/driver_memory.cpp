// The driver API's memory, pools, copies and fills.
#include "api/cuda/driver_edge.h"
#include "runtime/pool.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

/// Unlike the runtime API, this one refuses to allocate nothing.
template <class Allocate>
cudaError_t allocate_into(CUdeviceptr* pointer, size_t bytes, Allocate allocate) {
  if (!pointer || !bytes) return cudaErrorInvalidValue;
  void* address = nullptr;
  const cudaError_t error = allocate(&address);
  *pointer = as<CUdeviceptr>(address);
  return error;
}

cudaError_t fill(const sateen::driver::Fill& rows, CUstream stream, Timing timing) {
  return entry([&] { submit(*stream_of(stream), check_fill(rows), timing); });
}

cudaError_t copy_peer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes,
                      CUstream stream, Timing timing) {
  return entry([&] {
    device_of(to_context);
    device_of(from_context);
    submit(*stream_of(stream), linear_copy(at(to), at(from), bytes, cudaMemcpyDeviceToDevice), timing);
  });
}

Allocation allocation_at(CUdeviceptr pointer, Status missing) {
  const auto allocation = find_allocation(at(pointer));
  if (!allocation) fail(missing);
  return *allocation;
}

/// With no allocation, gives nothing for each attribute.
void describe(void* value, CUpointer_attribute attribute, CUdeviceptr pointer, const std::optional<Allocation>& found) {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): CUDA gives a memory type of 0 there.
  const auto give = [&]<class T>(T answer) { need(static_cast<T*>(value)) = found ? answer : T(); };
  const Allocation allocation = found.value_or(Allocation{});
  const bool managed = allocation.kind == MemoryKind::kManaged, on_device = allocation.kind == MemoryKind::kDevice;
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return give(found ? primary_context(*allocation.device) : nullptr);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return give(managed || on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return give(pointer + (allocation.device_address - allocation.address));
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      return give(on_device ? nullptr : at(pointer));
    case CU_POINTER_ATTRIBUTE_BUFFER_ID:
      return give(allocation.id);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return give(unsigned{managed});
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      need(static_cast<int*>(value)) = found ? allocation.device->ordinal() : cudaInvalidDeviceId;
      return;
    case CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE:
      return give(on_device && allocation.owner == Owner::kProgram);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return give(allocation.address);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return give(allocation.bytes);
    case CU_POINTER_ATTRIBUTE_MAPPED:
      return give(true);
    case CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE:
      return give(allocation.owner == Owner::kPool ? Pool::lender_of(allocation.address)->handle() : nullptr);
  }
  fail(Status::kInvalidValue);
}

}  // namespace

CUresult cuMemGetAddressRange(CUdeviceptr* base, size_t* bytes, CUdeviceptr pointer) {
  return driver_entry([&] {
    const Allocation allocation = allocation_at(pointer, Status::kNotFound);
    put_optional(base, as<CUdeviceptr>(allocation.address));
    put_optional(bytes, allocation.bytes);
  });
}

CUresult cuPointerGetAttribute(void* value, CUpointer_attribute attribute, CUdeviceptr pointer) {
  return driver_entry([&] {
    const Allocation allocation = allocation_at(pointer, Status::kInvalidValue);
    require(attribute != CU_POINTER_ATTRIBUTE_HOST_POINTER || allocation.kind != MemoryKind::kDevice);
    describe(value, attribute, pointer, allocation);
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* attributes, void** values, CUdeviceptr pointer) {
  return driver_entry([&] {
    require(count != 0 && attributes && values);
    const auto allocation = find_allocation(at(pointer));
    for (unsigned index = 0; index < count; ++index) describe(values[index], attributes[index], pointer, allocation);
  });
}

// clang-format off
#define SATEEN_ALLOCATE(name, bytes, call, ...) \
  SATEEN_FORWARD(name, allocate_into(pointer, bytes, [&](void** out) { return call; }), CUdeviceptr* pointer, __VA_ARGS__)
SATEEN_ALLOCATE(cuMemAlloc, bytes, cudaMalloc(out, bytes), size_t bytes)
SATEEN_ALLOCATE(cuMemAllocManaged, bytes, cudaMallocManaged(out, bytes, flags), size_t bytes, unsigned flags)
SATEEN_ALLOCATE(cuMemAllocAsync, 1, cudaMallocAsync(out, bytes, stream), size_t bytes, CUstream stream)
SATEEN_ALLOCATE(cuMemAllocFromPoolAsync, 1, cudaMallocFromPoolAsync(out, bytes, pool, stream),
                size_t bytes, CUmemoryPool pool, CUstream stream)
SATEEN_ALLOCATE(cuIpcOpenMemHandle, 1, cudaIpcOpenMemHandle(out, std::bit_cast<cudaIpcMemHandle_t>(handle), flags),
                CUipcMemHandle handle, unsigned flags)
SATEEN_ALLOCATE(cuMemPoolImportPointer, 1, cudaMemPoolImportPointer(out, pool, twin<cudaMemPoolPtrExportData>(data)),
                CUmemoryPool pool, CUmemPoolPtrExportData* data)
SATEEN_ALLOCATE(cuMemAllocPitch, width && height, cudaMallocPitch(out, pitch, width, height),
                size_t* pitch, size_t width, size_t height, unsigned /*element_bytes*/)
SATEEN_ALLOCATE(cuMemHostGetDevicePointer, 1, cudaHostGetDevicePointer(out, host, flags), void* host, unsigned flags)

SATEEN_FORWARD(cuMemGetInfo, cudaMemGetInfo(available, total), size_t* available, size_t* total)
SATEEN_FORWARD(cuMemFree, cudaFree(at(pointer)), CUdeviceptr pointer)
SATEEN_FORWARD(cuMemFreeAsync, cudaFreeAsync(at(pointer), stream), CUdeviceptr pointer, CUstream stream)
SATEEN_FORWARD(cuMemAllocHost, cudaMallocHost(pointer, bytes), void** pointer, size_t bytes)
SATEEN_FORWARD(cuMemHostAlloc, cudaHostAlloc(pointer, bytes, flags), void** pointer, size_t bytes, unsigned flags)
SATEEN_FORWARD(cuMemFreeHost, cudaFreeHost(pointer), void* pointer)
SATEEN_FORWARD(cuMemHostRegister, cudaHostRegister(pointer, bytes, flags), void* pointer, size_t bytes, unsigned flags)
SATEEN_FORWARD(cuMemHostUnregister, cudaHostUnregister(pointer), void* pointer)
SATEEN_FORWARD(cuMemHostGetFlags, cudaHostGetFlags(flags, host), unsigned* flags, void* host)
SATEEN_FORWARD(cuMemAdvise,
               cudaMemAdvise(at(pointer), bytes, static_cast<cudaMemoryAdvise>(advice),
               std::bit_cast<cudaMemLocation>(location)),
               CUdeviceptr pointer, size_t bytes, CUmem_advise advice, CUmemLocation location)
SATEEN_FORWARD(cuMemPrefetchAsync,
               cudaMemPrefetchAsync(at(pointer), bytes, std::bit_cast<cudaMemLocation>(location), flags, stream),
               CUdeviceptr pointer, size_t bytes, CUmemLocation location, unsigned flags, CUstream stream)
SATEEN_FORWARD(cuStreamAttachMemAsync, cudaStreamAttachMemAsync(stream, at(pointer), bytes, flags),
               CUstream stream, CUdeviceptr pointer, size_t bytes, unsigned flags)

SATEEN_FORWARD(cuDeviceGetDefaultMemPool, cudaDeviceGetDefaultMemPool(pool, device),
               CUmemoryPool* pool, CUdevice device)
SATEEN_FORWARD(cuDeviceGetMemPool, cudaDeviceGetMemPool(pool, device), CUmemoryPool* pool, CUdevice device)
SATEEN_FORWARD(cuDeviceSetMemPool, cudaDeviceSetMemPool(device, pool), CUdevice device, CUmemoryPool pool)
SATEEN_FORWARD(cuMemPoolCreate, cudaMemPoolCreate(pool, twin<const cudaMemPoolProps>(properties)),
               CUmemoryPool* pool, const CUmemPoolProps* properties)
SATEEN_FORWARD(cuMemPoolDestroy, cudaMemPoolDestroy(pool), CUmemoryPool pool)
SATEEN_FORWARD(cuMemPoolTrimTo, cudaMemPoolTrimTo(pool, keep), CUmemoryPool pool, size_t keep)
SATEEN_FORWARD(cuMemPoolSetAttribute, cudaMemPoolSetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), value),
               CUmemoryPool pool, CUmemPool_attribute attribute, void* value)
SATEEN_FORWARD(cuMemPoolGetAttribute, cudaMemPoolGetAttribute(pool, static_cast<cudaMemPoolAttr>(attribute), value),
               CUmemoryPool pool, CUmemPool_attribute attribute, void* value)
SATEEN_FORWARD(cuMemPoolSetAccess, cudaMemPoolSetAccess(pool, twin<const cudaMemAccessDesc>(list), count),
               CUmemoryPool pool, const CUmemAccessDesc* list, size_t count)
SATEEN_FORWARD(cuMemPoolGetAccess,
               cudaMemPoolGetAccess(twin<cudaMemAccessFlags>(flags), pool, twin<cudaMemLocation>(location)),
               CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location)

SATEEN_FORWARD(cuIpcGetMemHandle, cudaIpcGetMemHandle(twin<cudaIpcMemHandle_t>(handle), at(pointer)),
               CUipcMemHandle* handle, CUdeviceptr pointer)
SATEEN_FORWARD(cuIpcCloseMemHandle, cudaIpcCloseMemHandle(at(pointer)), CUdeviceptr pointer)
SATEEN_FORWARD(cuIpcGetEventHandle, cudaIpcGetEventHandle(twin<cudaIpcEventHandle_t>(handle), event),
               CUipcEventHandle* handle, CUevent event)
SATEEN_FORWARD(cuIpcOpenEventHandle, cudaIpcOpenEventHandle(event, std::bit_cast<cudaIpcEventHandle_t>(handle)),
               CUevent* event, CUipcEventHandle handle)
SATEEN_FORWARD(cuMemPoolExportToShareableHandle,
               cudaMemPoolExportToShareableHandle(shared, pool, static_cast<cudaMemAllocationHandleType>(type),
               flags != 0),
               void* shared, CUmemoryPool pool, CUmemAllocationHandleType type, unsigned long long flags)
SATEEN_FORWARD(cuMemPoolImportFromShareableHandle,
               cudaMemPoolImportFromShareableHandle(pool, shared, static_cast<cudaMemAllocationHandleType>(type),
               flags != 0),
               CUmemoryPool* pool, void* shared, CUmemAllocationHandleType type, unsigned long long flags)
SATEEN_FORWARD(cuMemPoolExportPointer, cudaMemPoolExportPointer(twin<cudaMemPoolPtrExportData>(data), at(pointer)),
               CUmemPoolPtrExportData* data, CUdeviceptr pointer)

SATEEN_FORWARD(cuMemcpyPeer, copy_peer(to, to_context, from, from_context, bytes, nullptr, Timing::kBlocking),
               CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes)
SATEEN_FORWARD(cuMemcpyPeerAsync, copy_peer(to, to_context, from, from_context, bytes, stream, Timing::kAsynchronous),
               CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes,
               CUstream stream)

#define SATEEN_COPY(name, To, From, kind)                                                          \
  SATEEN_FORWARD(name, cudaMemcpy(at(to), at(from), bytes, kind), To to, From from, size_t bytes)  \
  SATEEN_FORWARD(name##Async, cudaMemcpyAsync(at(to), at(from), bytes, kind, stream),              \
                 To to, From from, size_t bytes, CUstream stream)
SATEEN_COPY(cuMemcpy, CUdeviceptr, CUdeviceptr, cudaMemcpyDefault)
SATEEN_COPY(cuMemcpyHtoD, CUdeviceptr, const void*, cudaMemcpyHostToDevice)
SATEEN_COPY(cuMemcpyDtoH, void*, CUdeviceptr, cudaMemcpyDeviceToHost)
SATEEN_COPY(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr, cudaMemcpyDeviceToDevice)

#define SATEEN_FILL_FORMS(name, rows, ...)                                                                            \
  SATEEN_FORWARD(name, fill(sateen::driver::Fill rows, nullptr, Timing::kBlocking), __VA_ARGS__)                      \
  SATEEN_FORWARD(name##Async, fill(sateen::driver::Fill rows, stream, Timing::kAsynchronous), __VA_ARGS__,            \
                 CUstream stream)
#define SATEEN_FILL(bits, T)                                                                                          \
  SATEEN_FILL_FORMS(cuMemsetD##bits, (at(to), value, sizeof(T), count), CUdeviceptr to, T value, size_t count)        \
  SATEEN_FILL_FORMS(cuMemsetD2D##bits, (at(to), value, sizeof(T), width, height, pitch), CUdeviceptr to,              \
                    size_t pitch, T value, size_t width, size_t height)
SATEEN_FILL(8, unsigned char)
SATEEN_FILL(16, unsigned short)
SATEEN_FILL(32, unsigned)
// clang-format on
