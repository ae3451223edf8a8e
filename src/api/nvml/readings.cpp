// A device's state. What it does not report is NVML_ERROR_NOT_SUPPORTED, and leaves the caller's variable alone.
#include <algorithm>

#include "api/nvml/session.h"

using namespace sateen::nvml;
using sateen::monitor::Quantity;
using enum Quantity;

namespace {

int64_t known(Monitor& monitor, Quantity quantity) {
  const sateen::monitor::Reading reading = monitor.read(quantity);
  require(reading.has_value(), reading.failure);
  return *reading;
}

template <class Value>
nvmlReturn_t give(nvmlDevice_t device, Quantity quantity, Value* value) {
  return entry(device, [&](Monitor& monitor) {
    require(value != nullptr);
    *value = static_cast<Value>(known(monitor, quantity));
  });
}

template <class Value>
nvmlReturn_t give_both(nvmlDevice_t device, Quantity one, Value* first, Quantity other, Value* second) {
  const nvmlReturn_t result = give(device, one, second ? first : nullptr);
  return result ? result : give(device, other, second);
}

/// `choice` is one of the `count` values of an enumeration, of which Sateen has the first few.
template <class Value>
nvmlReturn_t give_one_of(nvmlDevice_t device, unsigned choice, unsigned count,
                         std::initializer_list<Quantity> quantities, Value* value) {
  if (choice < quantities.size()) return give(device, quantities.begin()[choice], value);
  return entry(device,
               [&](Monitor&) { throw Error(choice < count ? NVML_ERROR_NOT_SUPPORTED : NVML_ERROR_INVALID_ARGUMENT); });
}

/// `count` comes as the room in `buffer`, and goes back as the number of items.
template <class Item>
void give_list(const std::vector<Item>& items, unsigned* count, Item* buffer) {
  const unsigned room = std::exchange(need(count), items.size());
  require(items.size() <= room, NVML_ERROR_INSUFFICIENT_SIZE);
  require(items.empty() || buffer != nullptr);
  std::ranges::copy(items, buffer);
}

nvmlReturn_t give_processes(nvmlDevice_t device, bool graphics, unsigned* count, nvmlProcessInfo_t* buffer) {
  return entry(device, [&](Monitor& monitor) {
    std::vector<nvmlProcessInfo_t> items;
    for (const auto& process : monitor.processes_of_kind(graphics))
      items.push_back({static_cast<unsigned>(process.pid),
                       static_cast<unsigned long long>(process.memory_bytes.value_or(NVML_VALUE_NOT_AVAILABLE)),
                       process.gpu_instance, process.compute_instance});
    give_list(items, count, buffer);
  });
}

}  // namespace

#define SATEEN_READING(name, Value, quantity) \
  nvmlReturn_t nvmlDeviceGet##name(nvmlDevice_t device, Value* value) { return give(device, quantity, value); }
SATEEN_READING(MinorNumber, unsigned, kMinorNumber)
SATEEN_READING(FanSpeed, unsigned, kFan)
SATEEN_READING(PowerUsage, unsigned, kPower)
SATEEN_READING(TotalEnergyConsumption, unsigned long long, kEnergy)
SATEEN_READING(PowerManagementLimit, unsigned, kPowerLimit)
SATEEN_READING(PowerManagementDefaultLimit, unsigned, kDefaultPowerLimit)
SATEEN_READING(EnforcedPowerLimit, unsigned, kEnforcedPowerLimit)
SATEEN_READING(CurrentClocksThrottleReasons, unsigned long long, kThrottleReasons)
SATEEN_READING(CurrentClocksEventReasons, unsigned long long, kThrottleReasons)
SATEEN_READING(SupportedClocksThrottleReasons, unsigned long long, kKnownThrottleReasons)
SATEEN_READING(SupportedClocksEventReasons, unsigned long long, kKnownThrottleReasons)
SATEEN_READING(CurrPcieLinkGeneration, unsigned, kLinkGeneration)
SATEEN_READING(MaxPcieLinkGeneration, unsigned, kMaxLinkGeneration)
SATEEN_READING(CurrPcieLinkWidth, unsigned, kLinkWidth)
SATEEN_READING(MaxPcieLinkWidth, unsigned, kMaxLinkWidth)
SATEEN_READING(PerformanceState, nvmlPstates_t, kPerformanceState)
SATEEN_READING(ComputeMode, nvmlComputeMode_t, kComputeMode)
SATEEN_READING(PersistenceMode, nvmlEnableState_t, kPersistenceMode)
#undef SATEEN_READING

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  return entry(device, [&](Monitor& monitor) {
    const unsigned long long total = known(monitor, kMemoryTotal), available = known(monitor, kMemoryFree);
    need(memory) = {.total = total, .free = available, .used = total - available};
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t* memory) {
  return entry(device, [&](Monitor& monitor) {
    require(need(memory).version == nvmlMemory_v2, NVML_ERROR_ARGUMENT_VERSION_MISMATCH);
    const unsigned long long total = known(monitor, kMemoryTotal), available = known(monitor, kMemoryFree);
    const unsigned long long reserved = monitor.read(kMemoryReserved).value_or(0);
    *memory = {nvmlMemory_v2, total, reserved, available, total - available - reserved};
  });
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* percent) {
  return entry(device, [&](Monitor& monitor) {
    need(percent) = {static_cast<unsigned>(known(monitor, kUtilization)),
                     static_cast<unsigned>(monitor.read(kMemoryUtilization).value_or(NVML_VALUE_NOT_AVAILABLE))};
  });
}

nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t device, nvmlSamplingType_t type, unsigned long long since,
                                  nvmlValueType_t* value_type, unsigned* count, nvmlSample_t* samples) {
  return entry(device, [&](Monitor& monitor) {
    require(type < NVML_SAMPLINGTYPE_COUNT && count && (!samples || *count > 0));
    std::vector<nvmlSample_t> all = monitor.samples(type, since);
    need(value_type) = NVML_VALUE_TYPE_UNSIGNED_INT;
    // A caller with no buffer asks how large one should be. One with too small a buffer gets the latest.
    if (samples && all.size() > *count) all.erase(all.begin(), all.end() - *count);
    if (samples) std::ranges::copy(all, samples);
    *count = all.size();
  });
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned* celsius) {
  return give_one_of(device, sensor, NVML_TEMPERATURE_COUNT, {kTemperature}, celsius);
}

nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device, nvmlTemperatureThresholds_t threshold,
                                               unsigned* celsius) {
  return give_one_of(device, threshold, NVML_TEMPERATURE_THRESHOLD_COUNT,
                     {kShutdownTemperature, kSlowdownTemperature, kMaxMemoryTemperature, kMaxTemperature}, celsius);
}

nvmlReturn_t nvmlDeviceGetPowerManagementLimitConstraints(nvmlDevice_t device, unsigned* least, unsigned* most) {
  return give_both(device, kMinPowerLimit, least, kMaxPowerLimit, most);
}

nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz) {
  return give_one_of(device, type, NVML_CLOCK_COUNT, {kClock, kSmClock, kMemoryClock, kVideoClock}, megahertz);
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz) {
  return give_one_of(device, type, NVML_CLOCK_COUNT, {kMaxClock, kMaxSmClock, kMaxMemoryClock, kMaxVideoClock},
                     megahertz);
}

nvmlReturn_t nvmlDeviceGetApplicationsClock(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz) {
  return give_one_of(device, type, NVML_CLOCK_COUNT, {kApplicationClock, kApplicationClock, kApplicationMemoryClock},
                     megahertz);
}

nvmlReturn_t nvmlDeviceGetDefaultApplicationsClock(nvmlDevice_t device, nvmlClockType_t type, unsigned* megahertz) {
  return give_one_of(device, type, NVML_CLOCK_COUNT,
                     {kDefaultApplicationClock, kDefaultApplicationClock, kDefaultApplicationMemoryClock}, megahertz);
}

nvmlReturn_t nvmlDeviceGetClock(nvmlDevice_t device, nvmlClockType_t type, nvmlClockId_t id, unsigned* megahertz) {
  if (id == NVML_CLOCK_ID_CURRENT) return nvmlDeviceGetClockInfo(device, type, megahertz);
  if (id == NVML_CLOCK_ID_APP_CLOCK_TARGET) return nvmlDeviceGetApplicationsClock(device, type, megahertz);
  if (id == NVML_CLOCK_ID_APP_CLOCK_DEFAULT) return nvmlDeviceGetDefaultApplicationsClock(device, type, megahertz);
  return give_one_of(device, id, NVML_CLOCK_ID_COUNT, {}, megahertz);
}

nvmlReturn_t nvmlDeviceGetSupportedMemoryClocks(nvmlDevice_t device, unsigned* count, unsigned* megahertz) {
  return entry(device, [&](Monitor& monitor) { give_list(monitor.memory_clocks(), count, megahertz); });
}

nvmlReturn_t nvmlDeviceGetSupportedGraphicsClocks(nvmlDevice_t device, unsigned memory_megahertz, unsigned* count,
                                                  unsigned* megahertz) {
  return entry(device, [&](Monitor& monitor) { give_list(monitor.clocks(memory_megahertz), count, megahertz); });
}

nvmlReturn_t nvmlDeviceGetEccMode(nvmlDevice_t device, nvmlEnableState_t* current, nvmlEnableState_t* pending) {
  return give_both(device, kEccMode, current, kPendingEccMode, pending);
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t device, unsigned* current, unsigned* pending) {
  return give_both(device, kMigMode, current, kPendingMigMode, pending);
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t device, nvmlMemoryErrorType_t type, nvmlEccCounterType_t counter,
                                         unsigned long long* count) {
  if (counter == NVML_VOLATILE_ECC) return give_one_of(device, type, 0, {kCorrectedErrors, kUncorrectedErrors}, count);
  return give_one_of(device, type, 0, {kLifetimeCorrectedErrors, kLifetimeUncorrectedErrors},
                     counter == NVML_AGGREGATE_ECC ? count : nullptr);
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t device, unsigned* count,
                                                     nvmlProcessInfo_t* processes) {
  return give_processes(device, false, count, processes);
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v3(nvmlDevice_t device, unsigned* count,
                                                      nvmlProcessInfo_t* processes) {
  return give_processes(device, true, count, processes);
}

nvmlReturn_t nvmlDeviceGetAPIRestriction(nvmlDevice_t device, nvmlRestrictedAPI_t api, nvmlEnableState_t* restricted) {
  return give_one_of(device, api, NVML_RESTRICTED_API_COUNT, {kClocksNeedRoot, kBoostNeedsRoot}, restricted);
}
