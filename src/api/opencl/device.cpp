#include "api/opencl/device.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "drivers/partition.h"
#include "runtime/checker.h"
#include "support/environment.h"

namespace sateen::opencl {
namespace {

using driver::Partition;

/// A program of OpenCL's expects the CPU beside the GPUs. One of another platform's devices is no use to it.
Devices find_devices() {
  Devices all;
  for (const auto& device : runtime::devices())
    if (!device->properties().has_other_platform) all.push_back(std::make_shared<Device>(*device));
  if (read_variable("SATEEN_DEVICE").empty() && std::ranges::none_of(all, &Device::is_cpu))
    for (auto& device : runtime::discover_cpu_for_runtime().devices)
      all.push_back(std::make_shared<Device>(runtime::add_unlisted_device("cpu", std::move(device))));
  return all;
}

constexpr std::pair<cl_device_affinity_domain, Partition::Domain> kDomains[] = {
    {CL_DEVICE_AFFINITY_DOMAIN_NUMA, Partition::Domain::kNumaNode},
    {CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE, Partition::Domain::kL4Cache},
    {CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE, Partition::Domain::kL3Cache},
    {CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE, Partition::Domain::kL2Cache},
    {CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE, Partition::Domain::kL1Cache}};

/// 0 if the machine has no such domain. A part starts no thread until it is used.
size_t count_parts(Device& device, Partition::Domain domain) {
  try {
    return device.runtime.driver().partition({domain}).size();
  } catch (const std::runtime_error&) {
    return 0;
  }
}

/// Cuts `words` to the request, and makes it name the domain that is meant.
Partition read_partition(Device& device, const cl_device_partition_property* request,
                         std::vector<cl_device_partition_property>& words) {
  const int processors = device.runtime.properties().processors;
  require(request && device.is_cpu());
  words = {request[0]};
  if (request[0] == CL_DEVICE_PARTITION_BY_COUNTS) {
    Partition::ByCounts counts;
    cl_device_partition_property left = processors;
    for (++request; *request != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; left -= *request++) {
      require(*request > 0 && *request <= left, CL_INVALID_DEVICE_PARTITION_COUNT);
      counts.processors.push_back(words.emplace_back(*request));
    }
    require(!counts.processors.empty(), CL_INVALID_DEVICE_PARTITION_COUNT);
    words.insert(words.end(), {0, 0});
    return {counts};
  }
  if (request[0] == CL_DEVICE_PARTITION_EQUALLY) {
    require(request[1] > 0 && request[1] <= processors);
    words.insert(words.end(), {request[1], 0});
    return {Partition::BySize{static_cast<uint32_t>(request[1])}};
  }
  require(request[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
  const bool is_next = request[1] == CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
  for (const auto [name, domain] : kDomains) {
    if (is_next ? count_parts(device, domain) < 2
                : std::cmp_not_equal(request[1], name) || count_parts(device, domain) == 0)
      continue;
    words.insert(words.end(), {static_cast<cl_device_partition_property>(name), 0});
    return {domain};
  }
  throw Refusal(is_next ? CL_DEVICE_PARTITION_FAILED : CL_INVALID_VALUE);
}

/// The runtime never destroys a device, so the same request gets the same parts again.
Devices divide(Device& device, const cl_device_partition_property* request) {
  struct Made {
    std::mutex mutex;
    std::map<std::pair<runtime::Device*, std::vector<cl_device_partition_property>>, std::vector<runtime::Device*>>
        parts;
  };
  std::vector<cl_device_partition_property> words;
  const Partition partition = read_partition(device, request, words);
  Made& made = runtime::immortal<Made>();
  const std::scoped_lock lock(made.mutex);
  auto& parts = made.parts[{&device.runtime, words}];
  if (parts.empty())
    for (auto& part : device.runtime.driver().partition(partition))
      parts.push_back(&runtime::add_unlisted_device(device.runtime.driver_name(), std::move(part)));
  Devices all;
  for (runtime::Device* part : parts) all.push_back(std::make_shared<Device>(*part, device.shared(), words));
  return all;
}

}  // namespace

cl_platform_id platform() {
  static Handle handle{.code_if_invalid = CL_INVALID_PLATFORM};
  return reinterpret_cast<cl_platform_id>(&handle);
}

void check_platform(cl_platform_id handle) { require(!handle || handle == platform(), CL_INVALID_PLATFORM); }

cl_device_affinity_domain Device::affinity_domains() {
  cl_device_affinity_domain all = 0;
  for (const auto [name, domain] : kDomains)
    if (const size_t parts = is_cpu() ? count_parts(*this, domain) : 0)
      all |= name | (parts > 1 ? CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE : 0);
  return all;
}

Devices devices_of_type(cl_device_type type) {
  require(type == CL_DEVICE_TYPE_ALL || (type != 0 && type < 2 * CL_DEVICE_TYPE_CUSTOM), CL_INVALID_DEVICE_TYPE);
  // The runtime's own search for OpenCL's devices starts the loader, which asks every platform.
  require(!runtime::is_starting_in_this_thread(), CL_DEVICE_NOT_FOUND);
  static const Devices& all = *new Devices(find_devices());
  Devices found;
  for (const auto& device : all)
    if ((type & device->type()) != 0 || ((type & CL_DEVICE_TYPE_DEFAULT) != 0 && device == all.front()))
      found.push_back(device);
  require(!found.empty(), CL_DEVICE_NOT_FOUND);
  return found;
}

std::vector<cl_device_id> handles_of(const Devices& devices) {
  std::vector<cl_device_id> handles;
  for (const auto& device : devices) handles.push_back(device->handle());
  return handles;
}

}  // namespace sateen::opencl

using namespace sateen::opencl;

cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return entry([&] {
    require(platforms ? capacity != 0 : count != nullptr);
    if (platforms) *platforms = platform();
    if (count) *count = 1;
  });
}

cl_int clGetDeviceIDs(cl_platform_id owner, cl_device_type type, cl_uint capacity, cl_device_id* out, cl_uint* count) {
  return entry([&] {
    check_platform(owner);
    require(out ? capacity != 0 : count != nullptr);
    if (count) *count = 0;
    const std::vector<cl_device_id> found = handles_of(devices_of_type(type));
    if (out) std::copy_n(found.begin(), std::min<size_t>(capacity, found.size()), out);
    if (count) *count = found.size();
  });
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property* request, cl_uint capacity,
                          cl_device_id* out, cl_uint* count) {
  return entry([&] {
    const Devices parts = divide(Device::of(device), request);
    require(!out || capacity >= parts.size());
    if (out) std::ranges::transform(parts, out, &Device::retain);
    if (count) *count = parts.size();
  });
}

cl_int clRetainDevice(cl_device_id handle) {
  return entry([&] {
    if (Device& device = Device::of(handle); device.parent) device.retain();
  });
}

cl_int clReleaseDevice(cl_device_id handle) {
  return entry([&] {
    if (Device& device = Device::of(handle); device.parent) device.release();
  });
}
