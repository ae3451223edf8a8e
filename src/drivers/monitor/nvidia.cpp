// NVIDIA GPUs, through NVML.
#include <algorithm>
#include <iterator>

#include "drivers/monitor/nvml_library.h"
#include "drivers/monitor/properties.h"

namespace sateen::monitor {
namespace {

/// Calls a function that takes a count and an array, with a larger array for as long as it asks for one or fills it:
/// nvmlDeviceGetSamples gives what fits, and succeeds.
template <class Item, class Function>
std::vector<Item> ask_for_list(Function function) {
  for (std::vector<Item> items(256);; items.resize(items.size() * 2)) {
    unsigned count = items.size();
    const Failure failure = function(&count, items.data());
    const bool may_have_more = failure ? failure == NVML_ERROR_INSUFFICIENT_SIZE : count >= items.size();
    if (may_have_more && items.size() < (1 << 20)) continue;
    if (failure) throw Error(failure);
    items.resize(std::min<size_t>(count, items.size()));
    return items;
  }
}

class NvidiaMonitor final : public Monitor {
 public:
  NvidiaMonitor(const NvmlLibrary& nvml, unsigned ordinal) : nvml_(nvml) {
    identity_ = {.kind = "nvidia", .ordinal = ordinal, .driver_version = ask_for_text(nvml.nvmlSystemGetDriverVersion)};
    // A GPU that cannot be reached keeps its place, so that the others keep their numbers.
    identity_.unreachable = nvml.nvmlDeviceGetHandleByIndex_v2(ordinal, &device_);
    if (identity_.unreachable) return;
    identity_.name = ask_for_text(nvml.nvmlDeviceGetName, device_);
    identity_.uuid = ask_for_text(nvml.nvmlDeviceGetUUID, device_);
    identity_.serial = ask_for_text(nvml.nvmlDeviceGetSerial, device_);
    identity_.firmware = ask_for_text(nvml.nvmlDeviceGetVbiosVersion, device_);
    if (int major = 0, minor = 0; !nvml.nvmlDeviceGetCudaComputeCapability(device_, &major, &minor)) {
      identity_.compute_capability = {major, minor};
      identity_.architecture = fmt::format("sm_{}{}", major, minor);
    }
    if (nvmlPciInfo_t pci{}; !nvml.nvmlDeviceGetPciInfo_v3(device_, &pci)) {
      identity_.address = {pci.domain, pci.bus, pci.device};
      identity_.pci_id = pci.pciDeviceId;
      identity_.pci_subsystem_id = pci.pciSubSystemId;
    }
  }

  Reading read(Quantity quantity) override {
    if (identity_.unreachable) return identity_.unreachable;
    using Wide = unsigned long long;
    const NvmlLibrary& n = nvml_;
    switch (quantity) {
        // clang-format off
      case kUtilization: return utilization(&nvmlUtilization_t::gpu);
      case kMemoryUtilization: return utilization(&nvmlUtilization_t::memory);
      case kFan: return ask(n.nvmlDeviceGetFanSpeed);
      case kMemoryTotal: return memory(&nvmlMemory_v2_t::total, &nvmlMemory_t::total);
      case kMemoryUsed: return memory(&nvmlMemory_v2_t::used, &nvmlMemory_t::used);
      case kMemoryFree: return memory(&nvmlMemory_v2_t::free, &nvmlMemory_t::free);
      case kMemoryReserved: return memory(&nvmlMemory_v2_t::reserved, nullptr);
      case kTemperature: return ask(n.nvmlDeviceGetTemperature, NVML_TEMPERATURE_GPU);
      case kMemoryTemperature: return memory_temperature();
      case kShutdownTemperature: return ask(n.nvmlDeviceGetTemperatureThreshold, NVML_TEMPERATURE_THRESHOLD_SHUTDOWN);
      case kSlowdownTemperature: return ask(n.nvmlDeviceGetTemperatureThreshold, NVML_TEMPERATURE_THRESHOLD_SLOWDOWN);
      case kMaxMemoryTemperature: return ask(n.nvmlDeviceGetTemperatureThreshold, NVML_TEMPERATURE_THRESHOLD_MEM_MAX);
      case kMaxTemperature: return ask(n.nvmlDeviceGetTemperatureThreshold, NVML_TEMPERATURE_THRESHOLD_GPU_MAX);
      case kPower: return ask(n.nvmlDeviceGetPowerUsage);
      case kEnergy: return ask<Wide>(n.nvmlDeviceGetTotalEnergyConsumption);
      case kPowerLimit: return ask(n.nvmlDeviceGetPowerManagementLimit);
      case kEnforcedPowerLimit: return ask(n.nvmlDeviceGetEnforcedPowerLimit);
      case kDefaultPowerLimit: return ask(n.nvmlDeviceGetPowerManagementDefaultLimit);
      case kMinPowerLimit: return ask_for_pair(n.nvmlDeviceGetPowerManagementLimitConstraints, 0);
      case kMaxPowerLimit: return ask_for_pair(n.nvmlDeviceGetPowerManagementLimitConstraints, 1);
      case kClock: return ask(n.nvmlDeviceGetClockInfo, NVML_CLOCK_GRAPHICS);
      case kSmClock: return ask(n.nvmlDeviceGetClockInfo, NVML_CLOCK_SM);
      case kMemoryClock: return ask(n.nvmlDeviceGetClockInfo, NVML_CLOCK_MEM);
      case kVideoClock: return ask(n.nvmlDeviceGetClockInfo, NVML_CLOCK_VIDEO);
      case kMaxClock: return ask(n.nvmlDeviceGetMaxClockInfo, NVML_CLOCK_GRAPHICS);
      case kMaxSmClock: return ask(n.nvmlDeviceGetMaxClockInfo, NVML_CLOCK_SM);
      case kMaxMemoryClock: return ask(n.nvmlDeviceGetMaxClockInfo, NVML_CLOCK_MEM);
      case kMaxVideoClock: return ask(n.nvmlDeviceGetMaxClockInfo, NVML_CLOCK_VIDEO);
      case kApplicationClock: return ask(n.nvmlDeviceGetApplicationsClock, NVML_CLOCK_GRAPHICS);
      case kApplicationMemoryClock: return ask(n.nvmlDeviceGetApplicationsClock, NVML_CLOCK_MEM);
      case kDefaultApplicationClock: return ask(n.nvmlDeviceGetDefaultApplicationsClock, NVML_CLOCK_GRAPHICS);
      case kDefaultApplicationMemoryClock: return ask(n.nvmlDeviceGetDefaultApplicationsClock, NVML_CLOCK_MEM);
      case kThrottleReasons: return ask<Wide>(n.nvmlDeviceGetCurrentClocksThrottleReasons);
      case kKnownThrottleReasons: return ask<Wide>(n.nvmlDeviceGetSupportedClocksThrottleReasons);
      case kLinkGeneration: return ask(n.nvmlDeviceGetCurrPcieLinkGeneration);
      case kMaxLinkGeneration: return ask(n.nvmlDeviceGetMaxPcieLinkGeneration);
      case kLinkWidth: return ask(n.nvmlDeviceGetCurrPcieLinkWidth);
      case kMaxLinkWidth: return ask(n.nvmlDeviceGetMaxPcieLinkWidth);
      case kPerformanceState: return ask<nvmlPstates_t>(n.nvmlDeviceGetPerformanceState);
      case kComputeMode: return ask<nvmlComputeMode_t>(n.nvmlDeviceGetComputeMode);
      case kPersistenceMode: return ask<nvmlEnableState_t>(n.nvmlDeviceGetPersistenceMode);
      case kEccMode: return ask_for_pair(n.nvmlDeviceGetEccMode, 0);
      case kPendingEccMode: return ask_for_pair(n.nvmlDeviceGetEccMode, 1);
      case kMigMode: return ask_for_pair(n.nvmlDeviceGetMigMode, 0);
      case kPendingMigMode: return ask_for_pair(n.nvmlDeviceGetMigMode, 1);
      case kCorrectedErrors: return errors(NVML_MEMORY_ERROR_TYPE_CORRECTED, NVML_VOLATILE_ECC);
      case kUncorrectedErrors: return errors(NVML_MEMORY_ERROR_TYPE_UNCORRECTED, NVML_VOLATILE_ECC);
      case kLifetimeCorrectedErrors: return errors(NVML_MEMORY_ERROR_TYPE_CORRECTED, NVML_AGGREGATE_ECC);
      case kLifetimeUncorrectedErrors: return errors(NVML_MEMORY_ERROR_TYPE_UNCORRECTED, NVML_AGGREGATE_ECC);
      case kClocksNeedRoot: return restriction(NVML_RESTRICTED_API_SET_APPLICATION_CLOCKS);
      case kBoostNeedsRoot: return restriction(NVML_RESTRICTED_API_SET_AUTO_BOOSTED_CLOCKS);
      case kMinorNumber: return ask(n.nvmlDeviceGetMinorNumber);
        // clang-format on
    }
    return {};
  }

  std::vector<Process> processes() override {
    std::vector<Process> all = processes_of_kind(false);
    try {
      std::ranges::copy(processes_of_kind(true), std::back_inserter(all));
    } catch (const Error& error) {
      if (error.failure() != NVML_ERROR_NOT_SUPPORTED) throw;
    }
    return all;
  }

  std::vector<Process> processes_of_kind(bool graphics) override {
    const auto function =
        graphics ? nvml_.nvmlDeviceGetGraphicsRunningProcesses_v2 : nvml_.nvmlDeviceGetComputeRunningProcesses_v2;
    std::vector<Process> found;
    for (const auto& process : ask_for_list<nvmlProcessInfo_v2_t>(std::bind_front(function, handle()))) {
      const bool is_known = process.usedGpuMemory != static_cast<unsigned long long>(NVML_VALUE_NOT_AVAILABLE);
      found.push_back({process.pid, is_known ? Number(process.usedGpuMemory) : std::nullopt, graphics,
                       process.gpuInstanceId, process.computeInstanceId});
    }
    return found;
  }

  std::vector<nvmlSample_t> samples(nvmlSamplingType_t type, uint64_t since) override {
    nvmlValueType_t value_type{};  // It is unsigned int for each type that Sateen names.
    return ask_for_list<nvmlSample_t>(std::bind_front(nvml_.nvmlDeviceGetSamples, handle(), type, since, &value_type));
  }

  std::vector<unsigned> memory_clocks() override {
    return ask_for_list<unsigned>(std::bind_front(nvml_.nvmlDeviceGetSupportedMemoryClocks, handle()));
  }

  std::vector<unsigned> clocks(unsigned memory_clock) override {
    return ask_for_list<unsigned>(std::bind_front(nvml_.nvmlDeviceGetSupportedGraphicsClocks, handle(), memory_clock));
  }

 private:
#define SATEEN_CALL(function, ...) call_step(#function, nvml_.function __VA_OPT__(, ) __VA_ARGS__)
  std::vector<Step> steps_for(const Setting& setting) override {
    const unsigned first = setting.first, second = setting.second;
    switch (setting.kind) {
      case Setting::kPowerLimit:
        if (!read(kPowerLimit)) return {};
        return {SATEEN_CALL(nvmlDeviceSetPowerManagementLimit, first)};
      case Setting::kClocks:
        if (setting.reset) return {SATEEN_CALL(nvmlDeviceResetGpuLockedClocks)};
        return {SATEEN_CALL(nvmlDeviceSetGpuLockedClocks, first, second)};
      case Setting::kMemoryClocks:
        if (setting.reset) return {SATEEN_CALL(nvmlDeviceResetMemoryLockedClocks)};
        return {SATEEN_CALL(nvmlDeviceSetMemoryLockedClocks, first, second)};
      case Setting::kApplicationClocks:
        if (setting.reset) return {SATEEN_CALL(nvmlDeviceResetApplicationsClocks)};
        if (!std::ranges::count(memory_clocks(), first) || !std::ranges::count(clocks(first), second))
          throw Error(NVML_ERROR_INVALID_ARGUMENT,
                      fmt::format("this device cannot run its memory at {} MHz with a clock of {} MHz; "
                                  "--query-supported-clocks lists the pairs",
                                  first, second));
        return {SATEEN_CALL(nvmlDeviceSetApplicationsClocks, first, second)};
    }
    return {};
  }
#undef SATEEN_CALL

  template <class Function, class... Arguments>
  Step call_step(const char* name, Function function, Arguments... arguments) const {
    const std::string call = fmt::format("{}({})", name, fmt::join(std::vector<unsigned>{arguments...}, ", "));
    return {.description = "call " + call, .apply = [=, device = handle()] {
              if (const Failure failure = function(device, arguments...))
                throw Error(failure, fmt::format("NVIDIA's driver refused {}: {}", call, describe(failure)));
            }};
  }

  nvmlDevice_t handle() const {
    if (identity_.unreachable) throw Error(identity_.unreachable);
    return device_;
  }

  template <class Value = unsigned, class Function, class... Arguments>
  Reading ask(Function function, Arguments... arguments) const {
    Value value{};
    if (const Failure failure = function(device_, arguments..., &value)) return failure;
    return static_cast<int64_t>(value);
  }

  template <class Value>
  Reading ask_for_pair(Failure (*function)(nvmlDevice_t, Value*, Value*), size_t which) const {
    Value values[2] = {};
    if (const Failure failure = function(device_, &values[0], &values[1])) return failure;
    return static_cast<int64_t>(values[which]);
  }

  Reading errors(nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter) const {
    return ask<unsigned long long>(nvml_.nvmlDeviceGetTotalEccErrors, type, counter);
  }

  Reading restriction(nvmlRestrictedAPI_t api) const {
    return ask<nvmlEnableState_t>(nvml_.nvmlDeviceGetAPIRestriction, api);
  }

  Reading utilization(unsigned nvmlUtilization_t::* part) const {
    nvmlUtilization_t percent{};
    if (const Failure failure = nvml_.nvmlDeviceGetUtilizationRates(device_, &percent)) return failure;
    return int64_t{percent.*part};
  }

  /// Drivers before 510 have only the older form, which does not tell what is reserved from what is used.
  Reading memory(unsigned long long nvmlMemory_v2_t::* part, unsigned long long nvmlMemory_t::* older_part) const {
    nvmlMemory_v2_t bytes{.version = nvmlMemory_v2};
    Failure failure = nvml_.nvmlDeviceGetMemoryInfo_v2(device_, &bytes);
    if (!failure) return static_cast<int64_t>(bytes.*part);
    nvmlMemory_t older{};
    if (!older_part || (failure = nvml_.nvmlDeviceGetMemoryInfo(device_, &older))) return failure;
    return static_cast<int64_t>(older.*older_part);
  }

  Reading memory_temperature() const {
    constexpr unsigned kMemoryTemperatureField = 82;
    FieldValue field{.field = kMemoryTemperatureField};
    if (const Failure failure = nvml_.nvmlDeviceGetFieldValues(device_, 1, &field)) return failure;
    // Cards with no such sensor report success and 0.
    return field.result || field.value.uiVal == 0 ? Reading() : Reading(int64_t{field.value.uiVal});
  }

  const NvmlLibrary& nvml_;
  nvmlDevice_t device_ = nullptr;
};

/// A container may be given CUDA's driver library and no NVML. Then only what never changes is known.
class CudaOnlyMonitor final : public Monitor {
 public:
  CudaOnlyMonitor(const driver::Properties& properties, size_t ordinal) {
    identity_ = identity_from(properties, "nvidia", ordinal);
    identity_.architecture = fmt::format("sm_{}{}", properties.major, properties.minor);
  }

  Reading read(Quantity quantity) override { return quantity == kMemoryTotal ? identity_.allocatable_bytes : Number(); }
  std::vector<Process> processes() override { throw Error(NVML_ERROR_LIBRARY_NOT_FOUND); }

 private:
  std::vector<Step> steps_for(const Setting& /*setting*/) override { throw Error(NVML_ERROR_LIBRARY_NOT_FOUND); }
};

}  // namespace

Monitors discover_nvidia(std::vector<std::string>& notes) {
  Monitors monitors;
  try {
    if (const NvmlLibrary* nvml = open_nvml()) {
      unsigned count = 0;
      if (const Failure failure = nvml->nvmlDeviceGetCount_v2(&count))
        throw Error(failure, fmt::format("NVIDIA's NVML cannot count its GPUs: {}", describe(failure)));
      for (unsigned ordinal = 0; ordinal < count; ++ordinal)
        monitors.push_back(std::make_unique<NvidiaMonitor>(*nvml, ordinal));
      return monitors;
    }
  } catch (const Error& error) {
    notes.emplace_back(error.what());
  }
  for (const auto& device : driver::discover_nvidia().devices)
    monitors.push_back(std::make_unique<CudaOnlyMonitor>(device->properties(), monitors.size()));
  if (!monitors.empty() && notes.empty()) notes.emplace_back(describe(NVML_ERROR_LIBRARY_NOT_FOUND));
  return monitors;
}

}  // namespace sateen::monitor
