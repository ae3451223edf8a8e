// The driver API's memory, copies and fills.
#include "api/cuda/commands.h"
#include "api/cuda/driver_edge.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

void* at(CUdeviceptr address) { return std::bit_cast<void*>(address); }
void* at(const void* address) { return bytes_at(address); }

/// Unlike the runtime API, this one refuses to allocate nothing.
template <class Allocate>
cudaError_t allocate_into(CUdeviceptr* pointer, size_t bytes, Allocate allocate) {
  if (!pointer || !bytes) return cudaErrorInvalidValue;
  void* address = nullptr;
  const cudaError_t error = allocate(&address);
  *pointer = as<CUdeviceptr>(address);
  return error;
}

cudaError_t fill(CUdeviceptr to, uint32_t value, uint32_t element_bytes, size_t count, CUstream stream, Timing timing) {
  return entry(
      [&] { submit(*stream_of(stream), check_fill({bytes_at(at(to)), value, element_bytes, count}), timing); });
}

Allocation allocation_at(CUdeviceptr pointer, Status missing) {
  const auto allocation = find_allocation(at(pointer));
  if (!allocation) fail(missing);
  return *allocation;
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
    const auto give = [&]<class T>(T answer) { need(static_cast<T*>(value)) = answer; };
    const bool managed = allocation.kind == MemoryKind::kManaged, on_device = allocation.kind == MemoryKind::kDevice;
    switch (attribute) {
      case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        return give(managed || on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
      case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
        return give(pointer + (allocation.device_address - allocation.address));
      case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        require(!on_device);
        return give(at(pointer));
      case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        return give(unsigned{managed});
      case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
        return give(allocation.device->ordinal());
    }
    fail(Status::kInvalidValue);
  });
}

// clang-format off
#define SATEEN_ALLOCATE(name, bytes, call, ...) \
  SATEEN_FORWARD(name, allocate_into(pointer, bytes, [&](void** out) { return call; }), CUdeviceptr* pointer, __VA_ARGS__)
SATEEN_ALLOCATE(cuMemAlloc, bytes, cudaMalloc(out, bytes), size_t bytes)
SATEEN_ALLOCATE(cuMemAllocManaged, bytes, cudaMallocManaged(out, bytes, flags), size_t bytes, unsigned flags)
SATEEN_ALLOCATE(cuMemAllocAsync, 1, cudaMallocAsync(out, bytes, stream), size_t bytes, CUstream stream)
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

#define SATEEN_COPY(name, To, From, kind)                                                          \
  SATEEN_FORWARD(name, cudaMemcpy(at(to), at(from), bytes, kind), To to, From from, size_t bytes)  \
  SATEEN_FORWARD(name##Async, cudaMemcpyAsync(at(to), at(from), bytes, kind, stream),              \
                 To to, From from, size_t bytes, CUstream stream)
SATEEN_COPY(cuMemcpy, CUdeviceptr, CUdeviceptr, cudaMemcpyDefault)
SATEEN_COPY(cuMemcpyHtoD, CUdeviceptr, const void*, cudaMemcpyHostToDevice)
SATEEN_COPY(cuMemcpyDtoH, void*, CUdeviceptr, cudaMemcpyDeviceToHost)
SATEEN_COPY(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr, cudaMemcpyDeviceToDevice)

#define SATEEN_FILL(name, T)                                                                                         \
  SATEEN_FORWARD(name, fill(to, value, sizeof(T), count, nullptr, Timing::kBlocking), CUdeviceptr to, T value,       \
                 size_t count)                                                                                       \
  SATEEN_FORWARD(name##Async, fill(to, value, sizeof(T), count, stream, Timing::kAsynchronous), CUdeviceptr to,      \
                 T value, size_t count, CUstream stream)
SATEEN_FILL(cuMemsetD8, unsigned char)
SATEEN_FILL(cuMemsetD16, unsigned short)
SATEEN_FILL(cuMemsetD32, unsigned)

#define SATEEN_UNSUPPORTED(name, ...) SATEEN_FORWARD(name, entry([] { unsupported(#name); }), __VA_ARGS__)
SATEEN_UNSUPPORTED(cuMemGetAllocationGranularity, size_t*, const CUmemAllocationProp*, CUmemAllocationGranularity_flags)
SATEEN_UNSUPPORTED(cuMemAddressReserve, CUdeviceptr*, size_t, size_t, CUdeviceptr, unsigned long long)
SATEEN_UNSUPPORTED(cuMemAddressFree, CUdeviceptr, size_t)
SATEEN_UNSUPPORTED(cuMemCreate, CUmemGenericAllocationHandle*, size_t, const CUmemAllocationProp*, unsigned long long)
SATEEN_UNSUPPORTED(cuMemRelease, CUmemGenericAllocationHandle)
SATEEN_UNSUPPORTED(cuMemMap, CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle, unsigned long long)
SATEEN_UNSUPPORTED(cuMemUnmap, CUdeviceptr, size_t)
SATEEN_UNSUPPORTED(cuMemSetAccess, CUdeviceptr, size_t, const CUmemAccessDesc*, size_t)
SATEEN_UNSUPPORTED(cuMemGetAllocationPropertiesFromHandle, CUmemAllocationProp*, CUmemGenericAllocationHandle)
// clang-format on
