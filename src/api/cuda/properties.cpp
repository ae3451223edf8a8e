// A device's properties and attributes.
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>

#include "api/cuda/edge.h"
#include "runtime/checker.h"
#include "runtime/launch.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

template <size_t N>
void set(int (&field)[N], const std::array<int, N>& values) {
  std::ranges::copy(values, field);
}

/// The sampler is ours on every device and takes more than this, but programs size their data by what GPUs report.
void describe_textures(cudaDeviceProp& p) {
  p.textureAlignment = p.surfaceAlignment = 512;
  p.texturePitchAlignment = 32;
  p.maxTexture1D = 131072;
  p.maxTexture1DLinear = 1 << 28;
  p.maxTexture1DMipmap = p.maxTextureCubemap = p.maxSurface1D = p.maxSurfaceCubemap = 32768;
  for (auto* field : {&p.maxTexture2D, &p.maxSurface2D}) set(*field, {131072, 65536});
  for (auto* field : {&p.maxTexture2DMipmap, &p.maxTexture2DGather}) set(*field, {32768, 32768});
  for (auto* field : {&p.maxTexture1DLayered, &p.maxSurface1DLayered}) set(*field, {32768, 2048});
  for (auto* field : {&p.maxTextureCubemapLayered, &p.maxSurfaceCubemapLayered}) set(*field, {32768, 2046});
  for (auto* field : {&p.maxTexture2DLayered, &p.maxSurface2DLayered}) set(*field, {32768, 32768, 2048});
  for (auto* field : {&p.maxTexture3D, &p.maxTexture3DAlt, &p.maxSurface3D}) set(*field, {16384, 16384, 16384});
  set(p.maxTexture2DLinear, {131072, 65000, 2097120});
}

cudaDeviceProp describe(Device& device) {
  const sateen::driver::Properties& own = device.properties();
  cudaDeviceProp p{};
  own.name.copy(p.name, sizeof p.name - 1);
  device.driver_name().copy(p.gcnArchName, sizeof p.gcnArchName - 1);
  std::memcpy(p.uuid.bytes, own.uuid.data(), own.uuid.size());
  p.major = own.major;
  p.minor = own.minor;
  p.pciDomainID = own.pci_domain;
  p.pciBusID = own.pci_bus;
  p.pciDeviceID = own.pci_device;

  p.multiProcessorCount = own.processors;
  p.clockRate = p.clockInstructionRate = own.clock_khz;
  p.warpSize = 32;
  p.regsPerBlock = p.regsPerMultiprocessor = 65536;
  p.maxThreadsPerBlock = kMaxThreadsPerBlock;
  std::ranges::copy(kMaxBlock, p.maxThreadsDim);
  std::ranges::copy(kMaxGrid, p.maxGridSize);
  p.maxThreadsPerMultiProcessor = own.threads_per_processor;
  p.maxBlocksPerMultiProcessor = own.blocks_per_processor;
  p.singleToDoublePrecisionPerfRatio = 2;

  p.totalGlobalMem = own.memory_bytes;
  p.totalConstMem = 65536;
  p.memPitch = INT_MAX;
  p.memoryClockRate = own.memory_clock_khz;
  p.memoryBusWidth = own.memory_bus_bits;
  p.l2CacheSize = own.l2_bytes;
  p.ECCEnabled = own.ecc;
  p.sharedMemPerBlock = kDefaultSharedBytes;
  p.sharedMemPerBlockOptin = own.shared_per_block_optin;
  p.sharedMemPerMultiprocessor = p.maxSharedMemoryPerMultiProcessor = own.shared_per_processor;
  p.reservedSharedMemPerBlock = own.reserved_shared_per_block;

  p.asyncEngineCount = own.copy_engines;
  p.streamPrioritiesSupported = own.highest_priority != 0;
  p.directManagedMemAccessFromHost = p.hostNativeAtomicSupported = own.host_memory;
  // The checker holds a program to what most GPUs can do.
  p.pageableMemoryAccess = p.pageableMemoryAccessUsesHostPageTables = own.host_memory && !sateen::runtime::checker;
  for (int* always :
       {&p.deviceOverlap, &p.concurrentKernels, &p.cooperativeLaunch, &p.computePreemptionSupported,
        &p.unifiedAddressing, &p.canMapHostMemory, &p.canUseHostPointerForRegisteredMem, &p.hostRegisterSupported,
        &p.managedMemory, &p.memoryPoolsSupported, &p.globalL1CacheSupported, &p.localL1CacheSupported})
    *always = 1;
  p.concurrentManagedAccess = own.shares_managed_memory;
  p.clusterLaunch = own.has_clusters;
  p.arch = std::bit_cast<hipDeviceArch_t>(~0U);  // Every device has all of them.
  p.ipcEventSupported = device.driver().sharing() != nullptr;
  p.memoryPoolSupportedHandleTypes = p.ipcEventSupported ? cudaMemHandleTypePosixFileDescriptor : cudaMemHandleTypeNone;
  describe_textures(p);
  return p;
}

/// Libraries ask for attributes before every launch.
const cudaDeviceProp& properties_of(int ordinal) {
  const Device& device = device_at(ordinal);
  static const auto& all = *[] {
    auto* described = new std::vector<cudaDeviceProp>;
    for (const auto& each : devices()) described->push_back(describe(*each));
    return described;
  }();
  return all[device.ordinal()];
}

int attribute_of(const cudaDeviceProp& p, cudaDeviceAttr attribute) {
  switch (attribute) {
#define SATEEN_ATTRIBUTE(code, name, driver_name, value) \
  case code:                                             \
    return static_cast<int>(value);
#include <sateen/api/device_attributes.inc>
    default:
      fail(Status::kInvalidValue);
  }
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return entry([&] { need(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return entry([&] { need(value) = attribute_of(properties_of(device), attribute); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* wanted) {
  return entry([&] {
    const cudaDeviceProp& w = need(wanted);
    const auto score = [&](const auto& candidate) {
      const cudaDeviceProp& p = properties_of(candidate->ordinal());
      return (std::strncmp(p.name, w.name, sizeof p.name) == 0) + (p.totalGlobalMem >= w.totalGlobalMem) +
             (std::pair(p.major, p.minor) >= std::pair(w.major, w.minor)) +
             (p.multiProcessorCount >= w.multiProcessorCount);
    };
    need(device) = (*std::ranges::max_element(devices(), {}, score))->ordinal();
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return entry([&] {
    const cudaDeviceProp& p = properties_of(device);
    require(text && length > 0);
    require(std::snprintf(text, length, "%04X:%02X:%02X.0", p.pciDomainID, p.pciBusID, p.pciDeviceID) < length);
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return entry([&] {
    int domain = 0, bus = 0, slot = 0;
    const auto field = [&](int& value) {
      char* end = nullptr;
      value = static_cast<int>(std::strtol(text, &end, 16));
      require(end != text);
      text = *end == ':' ? end + 1 : end;
    };
    if (std::ranges::count(std::string_view(&need(text)), ':') == 2) field(domain);
    field(bus);
    field(slot);
    const auto found = std::ranges::find_if(devices(), [&](const auto& candidate) {
      const auto& own = candidate->properties();
      return own.pci_domain == domain && own.pci_bus == bus && own.pci_device == slot;
    });
    require(found != devices().end(), Status::kInvalidDevice);
    need(device) = (*found)->ordinal();
  });
}
