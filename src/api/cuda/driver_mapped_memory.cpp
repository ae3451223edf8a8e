// The driver API's virtual memory management.
#include "api/cuda/driver_edge.h"
#include "runtime/mapped_memory.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

Device& device_at(CUmemLocation location) {
  Device* const device = device_of(std::bit_cast<cudaMemLocation>(location));
  if (!device) unsupported("Mapped memory for the host");
  return *device;
}

Device& maker_of(const CUmemAllocationProp* properties) {
  require(need(properties).type == CU_MEM_ALLOCATION_TYPE_PINNED);
  if (properties->requestedHandleTypes) require_descriptor(properties->requestedHandleTypes);
  return device_at(properties->location);
}

std::shared_ptr<PhysicalMemory> memory_of(CUmemGenericAllocationHandle handle) {
  return handles<PhysicalMemory>().at(at(handle), Status::kInvalidValue);
}

}  // namespace

CUresult cuMemGetAllocationGranularity(size_t* bytes, const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags option) {
  return driver_entry([&] {
    require(static_cast<unsigned>(option) <= CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
    address_space_of(maker_of(properties));
    need(bytes) = sateen::driver::AddressSpace::kGranularity;
  });
}

CUresult cuMemAddressReserve(CUdeviceptr* pointer, size_t bytes, size_t alignment, CUdeviceptr wanted,
                             unsigned long long flags) {
  return driver_entry([&] {
    require(pointer && flags == 0);
    *pointer = as<CUdeviceptr>(reserve_addresses(current_device(), bytes, alignment, at(wanted)));
  });
}

CUresult cuMemAddressFree(CUdeviceptr pointer, size_t bytes) {
  return driver_entry([&] { free_addresses(at(pointer), bytes); });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, size_t bytes, const CUmemAllocationProp* properties,
                     unsigned long long flags) {
  return driver_entry([&] {
    require(handle && flags == 0);
    Device& device = maker_of(properties);
    if (properties->allocFlags.gpuDirectRDMACapable) unsupported("Memory for GPUDirect RDMA");
    const sateen::driver::Pages::Options options{properties->requestedHandleTypes != 0,
                                                 properties->allocFlags.compressionType != 0};
    *handle = as<CUmemGenericAllocationHandle>(create_physical_memory(device, bytes, options));
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return driver_entry([&] { release_physical_memory(at(handle)); });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* pointer) {
  return driver_entry([&] {
    require(handle != nullptr);
    *handle = as<CUmemGenericAllocationHandle>(hold_physical_memory(at(pointer)));
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties, CUmemGenericAllocationHandle handle) {
  return driver_entry([&] {
    const auto memory = memory_of(handle);
    const auto [shareable, compressed] = memory->pages->options();
    need(properties) = {
        .type = CU_MEM_ALLOCATION_TYPE_PINNED,
        .requestedHandleTypes = shareable ? CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR : CU_MEM_HANDLE_TYPE_NONE,
        .location = {CU_MEM_LOCATION_TYPE_DEVICE, memory->device.ordinal()},
        .allocFlags = {compressed}};
  });
}

CUresult cuMemMap(CUdeviceptr pointer, size_t bytes, size_t offset, CUmemGenericAllocationHandle handle,
                  unsigned long long flags) {
  return driver_entry([&] {
    require(flags == 0);
    if (offset != 0) unsupported("cuMemMap with an offset");
    map_memory(at(pointer), bytes, at(handle));
  });
}

CUresult cuMemUnmap(CUdeviceptr pointer, size_t bytes) {
  return driver_entry([&] { unmap_memory(at(pointer), bytes); });
}

CUresult cuMemSetAccess(CUdeviceptr pointer, size_t bytes, const CUmemAccessDesc* list, size_t count) {
  return driver_entry([&] {
    for (const auto& [location, flags] : std::span(&need(list), count))
      set_access(at(pointer), bytes, device_at(location), static_cast<Access>(flags));
  });
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location, CUdeviceptr pointer) {
  return driver_entry([&] { need(flags) = static_cast<unsigned>(access_at(at(pointer), device_at(need(location)))); });
}

CUresult cuMemExportToShareableHandle(void* shared, CUmemGenericAllocationHandle handle, CUmemAllocationHandleType type,
                                      unsigned long long flags) {
  return driver_entry([&] {
    require_descriptor(type);
    const auto memory = memory_of(handle);
    require(shared && flags == 0 && memory->pages->options().shareable);
    *static_cast<int*>(shared) = memory->pages->share().release();
  });
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* shared,
                                        CUmemAllocationHandleType type) {
  return driver_entry([&] {
    require(handle != nullptr);
    require_descriptor(type);
    *handle = as<CUmemGenericAllocationHandle>(
        adopt_physical_memory(current_device(), static_cast<int>(as<intptr_t>(shared))));
  });
}
