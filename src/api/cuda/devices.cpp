// Choosing a device, its settings, and waiting for or resetting it.
#include "api/cuda/edge.h"
#include "api/device_facts.h"
#include "runtime/capture.h"
#include "runtime/lifetime.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

Limit limit_of(cudaLimit limit) {
  require(static_cast<unsigned>(limit) <= cudaLimitPersistingL2CacheSize);
  return static_cast<Limit>(limit);
}

void set_flags(Device& device, unsigned flags) {
  const unsigned schedule = flags & cudaDeviceScheduleMask;
  require((flags & ~cudaDeviceMask) == 0 && (schedule & (schedule - 1)) == 0);
  device.preferences().flags = flags;
}

}  // namespace

cudaError_t sateen_has_tensor_cores(bool* answer, int device) {
  return entry([&] { need(answer) = device_at(device).properties().has_tensor_cores; });
}

cudaError_t sateen_device_origin(SateenDeviceOrigin* origin, int device) {
  return entry([&] {
    const auto& found = device_at(device);
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): drivers are named by literals.
    need(origin) = {found.driver_name().data(), found.properties().dlpack_kind, found.properties().dlpack_number};
  });
}

cudaError_t cudaGetDeviceCount(int* count) {
  return entry([&] {
    need(count) = 0;
    *count = static_cast<int>(devices().size());
  });
}

cudaError_t cudaGetDevice(int* device) {
  return entry([&] { need(device) = current_device().ordinal(); });
}

cudaError_t cudaSetDevice(int device) {
  return entry([&] {
    Device& chosen = device_at(device);
    // Starting it now keeps that time out of what a program goes on to measure.
    chosen.streams().legacy();
    set_current_device(chosen);
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return entry([&] {
    if (flags) set_flags(device_at(device), device_flags);
    device_at(device).streams().legacy();
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return entry([&] { set_flags(current_device(), flags); });
}
cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return entry([&] { need(flags) = current_device().preferences().flags | cudaDeviceMapHost; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return entry([&] { usable_device().set_limit(limit_of(limit), value); });
}
cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return entry([&] { need(value) = usable_device().limit(limit_of(limit)); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return entry([&] {
    require(static_cast<unsigned>(config) <= cudaFuncCachePreferEqual);
    usable_device().preferences().cache = config;
  });
}
cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return entry([&] { need(config) = static_cast<cudaFuncCache>(usable_device().preferences().cache.load()); });
}

// No device has a choice of bank sizes.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return entry([&] { require(static_cast<unsigned>(config) <= cudaSharedMemBankSizeEightByte); });
}
cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return entry([&] { need(config) = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return entry([&] {
    put_optional(greatest, current_device().properties().highest_priority);
    put_optional(least, 0);
  });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return entry([&] { need(can) = device_at(device).can_reach(device_at(peer)); });
}
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return entry([&] {
    require(flags == 0);
    usable_device().enable_peer(device_at(peer));
  });
}
cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return entry([&] { usable_device().disable_peer(device_at(peer)); });
}
cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device, int peer) {
  return entry([&] {
    require(device != peer, Status::kInvalidDevice);
    require(attribute >= cudaDevP2PAttrPerformanceRank && attribute <= cudaDevP2PAttrCudaArrayAccessSupported);
    Device& from = device_at(device);
    need(value) = from.can_reach(device_at(peer)) && attribute != cudaDevP2PAttrPerformanceRank &&
                  (attribute != cudaDevP2PAttrNativeAtomicSupported || from.properties().host_memory);
  });
}

// No device reports a persisting cache, so there is nothing in it.
cudaError_t cudaCtxResetPersistingL2Cache() { return entry(usable_device); }

cudaError_t cudaDeviceSynchronize() {
  return entry([] {
    Device& device = usable_device();
    refuse_device_wait(device);
    device.synchronize();
  });
}

cudaError_t cudaDeviceReset() {
  return entry([] { reset_device(current_device()); });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
cudaError_t cudaThreadSetLimit(cudaLimit limit, size_t value) { return cudaDeviceSetLimit(limit, value); }
cudaError_t cudaThreadGetLimit(size_t* value, cudaLimit limit) { return cudaDeviceGetLimit(value, limit); }
cudaError_t cudaThreadSetCacheConfig(cudaFuncCache config) { return cudaDeviceSetCacheConfig(config); }
