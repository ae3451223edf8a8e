#include "drivers/opencl/hardware.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <ranges>

#include "image/spirv_abi.h"
#include "support/environment.h"
#include "support/hash.h"

namespace sateen::driver {
namespace opencl {
namespace {

constexpr cl_uint kIntel = 0x8086;
constexpr uint32_t kUsm = 1U << 31;

/// Sateen has a driver of its own for these makers' cards.
bool has_own_driver(unsigned vendor) { return vendor == 0x10de || vendor == 0x1002; }

/// The features that SATEEN_OPENCL_WITHOUT switches off.
uint32_t unwanted_features() {
  using namespace spirv_abi;
  constexpr std::pair<std::string_view, uint32_t> kNames[] = {
      {"sub-groups", kSubGroups},         {"halves", kHalves}, {"doubles", kDoubles}, {"wide-atomics", kWideAtomics},
      {"exact-division", kExactDivision}, {"clock", kClock},   {"usm", kUsm}};
  uint32_t unwanted = 0;
  for (const auto part : std::views::split(read_variable("SATEEN_OPENCL_WITHOUT"), ',')) {
    const std::string_view name(part.begin(), part.end());
    const auto* found = std::ranges::find(kNames, name, &std::pair<std::string_view, uint32_t>::first);
    if (found == std::end(kNames))
      throw UserError(
          "SATEEN_OPENCL_WITHOUT has '{}', but takes a list of sub-groups, halves, doubles, wide-atomics, "
          "exact-division, clock and usm",
          name);
    unwanted |= found->second;
  }
  return unwanted;
}

class Inspector {
 public:
  Inspector(cl_platform_id platform, cl_device_id id, uint32_t unwanted)
      : hardware_{platform, id}, unwanted_(unwanted), extensions_(" " + ask<std::string>(CL_DEVICE_EXTENSIONS) + " ") {}

  std::string name() const { return ask<std::string>(CL_DEVICE_NAME); }

  /// Throws UserError, which says what the device lacks.
  Hardware inspect() {
    hardware_.is_processor = (ask<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
    const auto svm = ask<cl_bitfield>(CL_DEVICE_SVM_CAPABILITIES);
    hardware_.takes_host_memory = (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0;
    if (has_whole_usm() && (unwanted_ & kUsm) == 0) hardware_.usm = load_usm(hardware_.platform);
    require_the_least();
    hardware_.features = features() & ~unwanted_;
    hardware_.build_options = "-cl-std=CL3.0";
    if (rounds_division()) hardware_.build_options += " -cl-fp32-correctly-rounded-divide-sqrt";
    hardware_.largest_allocation = ask<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    hardware_.most_threads = static_cast<int>(std::min<size_t>(ask<size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE), 1024));
    // A program that ran on the CPU device must not meet a refusal merely because a GPU has a driver now.
    constexpr uint32_t kExpected = spirv_abi::kDoubles | spirv_abi::kWideAtomics;
    hardware_.is_default = (ask<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU) != 0 &&
                           !ask<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY) &&
                           !has_own_driver(ask<cl_uint>(CL_DEVICE_VENDOR_ID)) &&
                           (hardware_.features & kExpected) == kExpected;
    describe(hardware_.properties);
    return hardware_;
  }

 private:
  template <class T>
  T ask(cl_device_info what) const {
    return query<T>(cl().clGetDeviceInfo, what, hardware_.id);
  }

  bool has(std::string_view extension) const {
    return extensions_.find(fmt::format(" {} ", extension)) != std::string::npos;
  }
  /// The extension promises device memory alone, and pinned and managed memory are its other two kinds.
  bool has_whole_usm() const {
    const auto reaches = [&](cl_device_info kind) {
      return (ask<cl_bitfield>(kind) & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL) != 0;
    };
    return has("cl_intel_unified_shared_memory") && reaches(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL) &&
           reaches(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
  }
  bool floats_have(cl_device_fp_config bit) const { return (ask<cl_bitfield>(CL_DEVICE_SINGLE_FP_CONFIG) & bit) != 0; }
  bool rounds_division() const { return floats_have(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT); }

  void require_the_least() const {
    constexpr size_t kLeastShared = 48 * 1024 + spirv_abi::kReservedShared;
    const std::pair<bool, const char*> needs[] = {
        {ask<std::string>(CL_DEVICE_IL_VERSION).find("SPIR-V_1.3") != std::string::npos, "SPIR-V 1.3"},
        {ask<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64, "64-bit addresses"},
        {ask<cl_bool>(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT) != 0, "OpenCL 3.0's generic address space"},
        {hardware_.usm || hardware_.takes_host_memory,
         "both unified shared memory of all three kinds and fine-grained system SVM"},
        {floats_have(CL_FP_DENORM), "subnormal floats"},
        {ask<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) >= kLeastShared, "61 KiB of local memory"}};
    for (const auto& [is_met, need] : needs)
      if (!is_met) throw UserError("it lacks {}", need);
  }

  uint32_t features() const {
    using namespace spirv_abi;
    // PoCL offers sub-groups too, but their shuffles give wrong values under a branch.
    const auto sizes = ask<std::vector<size_t>>(CL_DEVICE_SUB_GROUP_SIZES_INTEL);
    const auto maker = query<std::string>(cl().clGetPlatformInfo, CL_PLATFORM_VENDOR, hardware_.platform);
    const bool is_intel = maker.starts_with("Intel") && ask<cl_uint>(CL_DEVICE_VENDOR_ID) == kIntel;
    const bool has_warps = is_intel && std::ranges::count(sizes, 32) != 0 && has("cl_khr_subgroup_shuffle") &&
                           has("cl_khr_subgroup_ballot");
    const bool orders_with_host =
        (ask<cl_bitfield>(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES) & CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES) != 0;
    const auto bit = [](bool present, Feature feature) { return present ? uint32_t{feature} : 0; };
    return bit(has("cl_khr_fp64"), kDoubles) | bit(has("cl_khr_fp16"), kHalves) |
           bit(has("cl_khr_int64_base_atomics") && has("cl_khr_int64_extended_atomics"), kWideAtomics) |
           bit(has_warps, kSubGroups) | bit(has("cl_khr_kernel_clock"), kClock) |
           bit(rounds_division() || hardware_.is_processor, kExactDivision) | bit(orders_with_host, kSystemScope) |
           bit(hardware_.is_processor, kIsProcessor) | bit(is_intel && hardware_.is_processor, kVectorizes) |
           bit(!is_intel && hardware_.is_processor, kAddsBarriers);
  }

  void describe(Properties& properties) const {
    properties.name = name();
    properties.has_other_platform = true;
    properties.processors = static_cast<int>(ask<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS));
    properties.clock_khz = 1000 * static_cast<int>(std::max(ask<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY), 1U));
    properties.l2_bytes = static_cast<int>(std::min<cl_ulong>(ask<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE), 1 << 30));
    properties.memory_bytes = ask<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
    properties.shared_per_block_optin = static_cast<int>(std::min<cl_ulong>(
        properties.shared_per_block_optin, ask<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) - spirv_abi::kReservedShared));
    properties.shared_per_processor = properties.shared_per_block_optin + 1024;
    properties.pins_in_place = hardware_.takes_host_memory;
    properties.ecc = ask<cl_bool>(CL_DEVICE_ERROR_CORRECTION_SUPPORT) != 0;
    if (has("cl_khr_pci_bus_info")) {
      const auto place = ask<std::array<int, 4>>(CL_DEVICE_PCI_BUS_INFO_KHR);
      properties.pci_domain = place[0], properties.pci_bus = place[1], properties.pci_device = place[2];
    }
    const std::string identity = fmt::format("{} {}:{}:{}", properties.name + ask<std::string>(CL_DEVICE_VERSION),
                                             properties.pci_domain, properties.pci_bus, properties.pci_device);
    std::memcpy(properties.uuid.data(), hash_hex(identity).data(), properties.uuid.size());
  }

  Hardware hardware_;
  const uint32_t unwanted_;
  const std::string extensions_;
};

template <class Handle>
std::vector<Handle> list(auto function, auto... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<Handle> handles(count);
  if (function(arguments..., count, handles.data(), nullptr) != CL_SUCCESS) return {};
  return handles;
}

}  // namespace

Survey survey_hardware() {
  const uint32_t unwanted = unwanted_features();
  Survey survey;
  for (cl_platform_id platform : list<cl_platform_id>(cl().clGetPlatformIDs)) {
    const auto name = query<std::string>(cl().clGetPlatformInfo, CL_PLATFORM_NAME, platform);
    // Sateen's own platform would call back into this runtime, which is still starting.
    if (name.starts_with("Sateen")) continue;
    // PoCL 7 computes some values again after a barrier, and gets them wrong. It has no other switch for that.
    if (name == "Portable Computing Language") setenv("POCL_PREGION_VALUE_REMAT", "0", 0);
    for (cl_device_id id : list<cl_device_id>(cl().clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL})) {
      Inspector inspector(platform, id, unwanted);
      try {
        survey.usable.push_back(inspector.inspect());
      } catch (const UserError& lack) {
        survey.left_out.push_back(fmt::format("{} is left out, since {}", inspector.name(), lack.what()));
      }
    }
  }
  const auto rank = [](const Hardware& one) { return std::pair(!one.is_default, one.is_processor); };
  survey.usable.sort([&](const Hardware& a, const Hardware& b) { return rank(a) < rank(b); });
  return survey;
}

}  // namespace opencl

bool may_have_opencl_card() {
  namespace fs = std::filesystem;
  std::error_code error;
  const fs::path nodes = std::string(read_variable("SATEEN_SYSROOT")) + "/sys/class/drm";
  for (fs::directory_iterator node(nodes, error); node != fs::directory_iterator(); node.increment(error)) {
    if (!node->path().filename().string().starts_with("renderD")) continue;
    unsigned vendor = 0;
    std::ifstream(node->path() / "device/vendor") >> std::hex >> vendor;
    // What lies on the first PCI bus is part of the processor.
    const bool is_card = !fs::canonical(node->path() / "device", error).filename().string().starts_with("0000:00:");
    if (vendor != 0 && !opencl::has_own_driver(vendor) && is_card) return true;
  }
  return false;
}

}  // namespace sateen::driver
