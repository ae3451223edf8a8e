// The platform, and its devices.
#pragma once
#include "api/opencl/edge.h"
#include "runtime/device.h"

namespace sateen::opencl {

inline constexpr size_t kMostGroupItems = 1024, kLocalBytes = 48 << 10, kBaseAlignment = 128, kMostArgumentBytes = 2048;
inline constexpr size_t kMostImageSide = 32768, kMostImageDepth = 2048, kMostImageBufferPixels = size_t{1} << 27;

cl_platform_id platform();
/// A null one means this platform.
void check_platform(cl_platform_id handle);

class Device : public Object<Device, cl_device_id, CL_INVALID_DEVICE> {
 public:
  explicit Device(runtime::Device& device, std::shared_ptr<Device> parent = nullptr,
                  std::vector<cl_device_partition_property> partition = {})
      : runtime(device), parent(std::move(parent)), partition(std::move(partition)) {}

  bool is_cpu() const { return runtime.properties().host_memory; }
  cl_device_type type() const { return is_cpu() ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU; }
  size_t largest_allocation() const { return runtime.properties().memory_bytes / 2; }
  /// The domains by which this one can be divided.
  cl_device_affinity_domain affinity_domains();

  runtime::Device& runtime;
  const std::shared_ptr<Device> parent;
  const std::vector<cl_device_partition_property> partition;
};

using Devices = std::vector<std::shared_ptr<Device>>;

/// Throws if there is none.
Devices devices_of_type(cl_device_type type);
std::vector<cl_device_id> handles_of(const Devices& devices);

}  // namespace sateen::opencl
