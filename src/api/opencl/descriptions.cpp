// What the platform and its devices say of themselves.

#include "api/opencl/device.h"
#include "image/opencl_program.h"

namespace sateen::opencl {
namespace {

constexpr cl_version kVersion = CL_MAKE_VERSION(3, 0, 0);

cl_name_version versioned(std::string_view name, cl_version version) {
  cl_name_version result{version, {}};
  name.copy(result.name, sizeof result.name - 1);
  return result;
}

std::vector<cl_name_version> versioned(std::span<const char* const> names, cl_version version) {
  std::vector<cl_name_version> all;
  for (const char* name : names) all.push_back(versioned(name, version));
  return all;
}

std::vector<cl_name_version> extensions() {
  std::vector<cl_name_version> all = versioned(image::opencl_extensions(), CL_MAKE_VERSION(1, 0, 0));
  for (const char* name : {"cl_khr_icd", "cl_khr_gl_sharing"}) all.push_back(versioned(name, CL_MAKE_VERSION(1, 0, 0)));
  return all;
}

std::string extension_names() {
  std::string text;
  for (const cl_name_version& each : extensions()) text += (text.empty() ? "" : " ") + std::string(each.name);
  return text;
}

constexpr cl_device_fp_config kFloats = CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_FMA;
constexpr cl_device_atomic_capabilities kAtomics = CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                                   CL_DEVICE_ATOMIC_ORDER_SEQ_CST | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
                                                   CL_DEVICE_ATOMIC_SCOPE_DEVICE;

/// Answers that are the same for all devices: of 32 bits, and of 64.
constexpr std::pair<cl_device_info, cl_uint> kNarrowFacts[] = {
    {CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 3},
    // Work-items are the lanes of the vector units, so a kernel gains nothing from vectors of its own.
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE, 1},
    {CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF, 0},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_INT, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, 1},
    {CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF, 0},
    {CL_DEVICE_ADDRESS_BITS, 64},
    {CL_DEVICE_IMAGE_SUPPORT, CL_TRUE},
    {CL_DEVICE_MAX_READ_IMAGE_ARGS, 128},
    {CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 64},
    {CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, 64},
    {CL_DEVICE_MAX_SAMPLERS, 32},
    {CL_DEVICE_IMAGE_PITCH_ALIGNMENT, 0},
    {CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT, 0},
    {CL_DEVICE_MEM_BASE_ADDR_ALIGN, 8 * kBaseAlignment},
    {CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE, kBaseAlignment},
    {CL_DEVICE_GLOBAL_MEM_CACHE_TYPE, CL_READ_WRITE_CACHE},
    {CL_DEVICE_MAX_CONSTANT_ARGS, 64},
    {CL_DEVICE_ENDIAN_LITTLE, CL_TRUE},
    {CL_DEVICE_AVAILABLE, CL_TRUE},
    {CL_DEVICE_COMPILER_AVAILABLE, CL_TRUE},
    {CL_DEVICE_LINKER_AVAILABLE, CL_TRUE},
    {CL_DEVICE_PREFERRED_INTEROP_USER_SYNC, CL_TRUE},
    {CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE, 0},
    {CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, 0},
    {CL_DEVICE_MAX_ON_DEVICE_QUEUES, 0},
    {CL_DEVICE_MAX_ON_DEVICE_EVENTS, 0},
    {CL_DEVICE_PIPE_SUPPORT, CL_FALSE},
    {CL_DEVICE_MAX_PIPE_ARGS, 0},
    {CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS, 0},
    {CL_DEVICE_PIPE_MAX_PACKET_SIZE, 0},
    {CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT, 0},
    {CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, 0},
    {CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT, 0},
    {CL_DEVICE_MAX_NUM_SUB_GROUPS, kMostGroupItems / 8},
    {CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, CL_TRUE},
    {CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, CL_FALSE},
    {CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, CL_FALSE},
    {CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT, CL_FALSE},
    {CL_DEVICE_NUMERIC_VERSION, kVersion}};
constexpr std::pair<cl_device_info, cl_ulong> kWideFacts[] = {
    {CL_DEVICE_MAX_WORK_GROUP_SIZE, kMostGroupItems},
    {CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, 32},
    {CL_DEVICE_IMAGE2D_MAX_WIDTH, kMostImageSide},
    {CL_DEVICE_IMAGE2D_MAX_HEIGHT, kMostImageSide},
    {CL_DEVICE_IMAGE3D_MAX_WIDTH, kMostImageDepth},
    {CL_DEVICE_IMAGE3D_MAX_HEIGHT, kMostImageDepth},
    {CL_DEVICE_IMAGE3D_MAX_DEPTH, kMostImageDepth},
    {CL_DEVICE_IMAGE_MAX_ARRAY_SIZE, kMostImageDepth},
    {CL_DEVICE_IMAGE_MAX_BUFFER_SIZE, kMostImageBufferPixels},
    {CL_DEVICE_MAX_PARAMETER_SIZE, kMostArgumentBytes},
    {CL_DEVICE_SINGLE_FP_CONFIG, kFloats | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
    {CL_DEVICE_DOUBLE_FP_CONFIG, kFloats},
    {CL_DEVICE_HALF_FP_CONFIG, 0},
    {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, 64 << 10},
    {CL_DEVICE_LOCAL_MEM_SIZE, kLocalBytes},
    {CL_DEVICE_PRINTF_BUFFER_SIZE, 1 << 20},
    {CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE},
    {CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES, 0},
    {CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES, 0},
    {CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, 0},
    {CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE, 0},
    {CL_DEVICE_SVM_CAPABILITIES, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER},
    {CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES, kAtomics},
    {CL_DEVICE_ATOMIC_FENCE_CAPABILITIES, kAtomics | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM}};

void describe(Device& device, cl_device_info name, const Answer& answer) {
  for (const auto [known, value] : kNarrowFacts)
    if (known == name) return answer.as<cl_uint>(value);
  for (const auto [known, value] : kWideFacts)
    if (known == name) return answer.as<cl_ulong>(value);
  const driver::Properties& properties = device.runtime.properties();
  const bool is_cpu = device.is_cpu(), divides = is_cpu && properties.processors > 1;
  using Partitions = std::vector<cl_device_partition_property>;
  // clang-format off
  switch (name) {
    case CL_DEVICE_TYPE: return answer.as<cl_device_type>(device.type());
    case CL_DEVICE_PLATFORM: return answer.as<cl_platform_id>(platform());
    case CL_DEVICE_NAME: return answer.text(properties.name);
    case CL_DEVICE_VENDOR: return answer.text("Sateen");
    case CL_DEVICE_VENDOR_ID: return answer.as<cl_uint>(0);
    case CL_DRIVER_VERSION: return answer.text(SATEEN_VERSION);
    case CL_DEVICE_PROFILE: return answer.text("FULL_PROFILE");
    case CL_DEVICE_VERSION: return answer.text("OpenCL 3.0 Sateen");
    case CL_DEVICE_OPENCL_C_VERSION: return answer.text("OpenCL C 1.2 Sateen");
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return answer.text("v0000-01-01-00");
    case CL_DEVICE_EXTENSIONS: return answer.text(extension_names());
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return answer.list(extensions());
    case CL_DEVICE_OPENCL_C_FEATURES: return answer.list(versioned(image::opencl_features(), kVersion));
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS:
      return answer.list(std::vector{versioned("OpenCL C", CL_MAKE_VERSION(1, 0, 0)), versioned("OpenCL C", CL_MAKE_VERSION(1, 1, 0)),
                                     versioned("OpenCL C", CL_MAKE_VERSION(1, 2, 0)), versioned("OpenCL C", kVersion)});
    case CL_DEVICE_BUILT_IN_KERNELS: case CL_DEVICE_IL_VERSION: return answer.text("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: case CL_DEVICE_ILS_WITH_VERSION: return answer.bytes(nullptr, 0);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return answer.as<cl_uint>(properties.processors);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return answer.as<cl_uint>(properties.clock_khz / 1000);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return answer.list(std::vector<size_t>{kMostGroupItems, kMostGroupItems, 64});
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL: return answer.list(std::vector<size_t>{8, 16, 32});
    case CL_DEVICE_GLOBAL_MEM_SIZE: return answer.as<cl_ulong>(properties.memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return answer.as<cl_ulong>(device.largest_allocation());
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return answer.as<cl_ulong>(properties.l2_bytes);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return answer.as<cl_uint>(is_cpu ? 64 : 128);
    case CL_DEVICE_LOCAL_MEM_TYPE: return answer.as<cl_uint>(is_cpu ? CL_GLOBAL : CL_LOCAL);
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT: return answer.as<cl_bool>(properties.ecc);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return answer.as<cl_bool>(properties.host_memory);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return answer.as<size_t>(is_cpu ? 1 : 1000);
    case CL_DEVICE_EXECUTION_CAPABILITIES: return answer.as<cl_ulong>(CL_EXEC_KERNEL | (is_cpu ? CL_EXEC_NATIVE_KERNEL : 0));
    case CL_DEVICE_REFERENCE_COUNT: return answer.as<cl_uint>(device.parent ? device.references() : 1);
    case CL_DEVICE_PARENT_DEVICE: return answer.as<cl_device_id>(device.parent ? device.parent->handle() : nullptr);
    case CL_DEVICE_PARTITION_TYPE: return answer.list(device.parent ? device.partition : Partitions{0});
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return answer.as<cl_uint>(divides ? properties.processors : 0);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return answer.as<cl_ulong>(divides ? device.affinity_domains() : 0);
    case CL_DEVICE_PARTITION_PROPERTIES: {
      if (!divides) return answer.list(Partitions{0});
      Partitions ways{CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS};
      if (device.affinity_domains() != 0) ways.push_back(CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN);
      return answer.list(ways);
    }
  }
  // clang-format on
  throw Refusal(CL_INVALID_VALUE);
}

}  // namespace
}  // namespace sateen::opencl

using namespace sateen::opencl;

cl_int clGetPlatformInfo(cl_platform_id handle, cl_platform_info name, size_t capacity, void* out, size_t* size) {
  return entry([&] {
    check_platform(handle);
    const Answer answer{capacity, out, size};
    // clang-format off
    switch (name) {
      case CL_PLATFORM_NAME: case CL_PLATFORM_VENDOR: return answer.text("Sateen");
      case CL_PLATFORM_ICD_SUFFIX_KHR: return answer.text("SATEEN");
      case CL_PLATFORM_PROFILE: return answer.text("FULL_PROFILE");
      case CL_PLATFORM_VERSION: return answer.text("OpenCL 3.0 Sateen " SATEEN_VERSION);
      case CL_PLATFORM_NUMERIC_VERSION: return answer.as<cl_version>(kVersion);
      case CL_PLATFORM_EXTENSIONS: return answer.text(extension_names());
      case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return answer.list(extensions());
      case CL_PLATFORM_HOST_TIMER_RESOLUTION: return answer.as<cl_ulong>(0);
    }
    // clang-format on
    throw Refusal(CL_INVALID_VALUE);
  });
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void* out, size_t* size) {
  return entry([&] { describe(Device::of(device), name, {capacity, out, size}); });
}
