#include "drivers/monitor/monitor.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "drivers/monitor/system_files.h"

namespace sateen::monitor {
namespace {

void check_power_limit(Monitor& device, int64_t milliwatts) {
  const Reading least = device.read(Quantity::kMinPowerLimit), most = device.read(Quantity::kMaxPowerLimit);
  const auto refuse = [&](const char* side, int64_t bound) {
    throw Error(NVML_ERROR_INVALID_ARGUMENT, fmt::format("a power limit of {:g} W is {} this device allows, {:g} W",
                                                         milliwatts / 1e3, side, bound / 1e3));
  };
  if (least && milliwatts < *least) refuse("below the least that", *least);
  if (most && milliwatts > *most) refuse("above the most that", *most);
  if (milliwatts <= 0) throw Error(NVML_ERROR_INVALID_ARGUMENT, "a power limit must be above 0 W");
}

void check_clock_range(const Setting& setting, const Reading& highest) {
  if (std::min(setting.first, setting.second) >= Setting::kFirstSymbol) return;  // Symbols have no order.
  if (setting.first > setting.second)
    throw Error(NVML_ERROR_INVALID_ARGUMENT,
                fmt::format("the least clock, {} MHz, is above the most, {} MHz", setting.first, setting.second));
  if (highest && setting.first > *highest)
    throw Error(NVML_ERROR_INVALID_ARGUMENT,
                fmt::format("{} MHz is above this device's highest clock, {} MHz", setting.first, *highest));
}

}  // namespace

const char* describe(Failure failure) {
  switch (failure) {
      // clang-format off
    case NVML_SUCCESS: return "Success";
    case NVML_ERROR_UNINITIALIZED: return "NVML has not been initialized";
    case NVML_ERROR_INVALID_ARGUMENT: return "An argument is not valid";
    case NVML_ERROR_NOT_SUPPORTED: return "Not supported on this device";
    case NVML_ERROR_NO_PERMISSION: return "This user has no permission";
    case NVML_ERROR_ALREADY_INITIALIZED: return "NVML has already been initialized";
    case NVML_ERROR_NOT_FOUND: return "Not found";
    case NVML_ERROR_INSUFFICIENT_SIZE: return "The buffer is too small";
    case NVML_ERROR_INSUFFICIENT_POWER: return "The device lacks a power cable";
    case NVML_ERROR_DRIVER_NOT_LOADED: return "The kernel driver is not loaded";
    case NVML_ERROR_TIMEOUT: return "The driver took too long";
    case NVML_ERROR_IRQ_ISSUE: return "The device's interrupts do not work";
    case NVML_ERROR_LIBRARY_NOT_FOUND: return "NVIDIA's NVML library was not found";
    case NVML_ERROR_FUNCTION_NOT_FOUND: return "NVIDIA's NVML library lacks the function";
    case NVML_ERROR_CORRUPTED_INFOROM: return "The device's InfoROM is damaged";
    case NVML_ERROR_GPU_IS_LOST: return "The device no longer answers on its bus";
    case NVML_ERROR_RESET_REQUIRED: return "The device needs a reset";
    case NVML_ERROR_OPERATING_SYSTEM: return "The operating system blocks the device";
    case NVML_ERROR_LIB_RM_VERSION_MISMATCH: return "The kernel driver and its library differ in version";
    case NVML_ERROR_IN_USE: return "The device is in use";
    case NVML_ERROR_MEMORY: return "Out of memory";
    case NVML_ERROR_NO_DATA: return "There is no data";
    case NVML_ERROR_VGPU_ECC_NOT_SUPPORTED: return "A virtual GPU cannot do that with ECC on";
    case NVML_ERROR_INSUFFICIENT_RESOURCES: return "Out of resources";
    case NVML_ERROR_FREQ_NOT_SUPPORTED: return "The device has no such clock";
    case NVML_ERROR_ARGUMENT_VERSION_MISMATCH: return "A structure has the wrong version";
    case NVML_ERROR_DEPRECATED: return "The driver no longer does that";
    case NVML_ERROR_NOT_READY: return "The system is not ready";
    case NVML_ERROR_GPU_NOT_FOUND: return "No GPU was found";
    case NVML_ERROR_INVALID_STATE: return "The device is in the wrong state";
    case NVML_ERROR_RESET_TYPE_NOT_SUPPORTED: return "The device cannot be reset in that way";
    default: return "Unknown error";
      // clang-format on
  }
}

std::optional<PciAddress> PciAddress::parse(std::string_view text) {
  std::vector<std::string> fields = split(text.substr(0, text.find('.')), ":");
  if (fields.size() == 2) fields.insert(fields.begin(), "0");
  if (fields.size() != 3) return std::nullopt;
  const Number domain = parse_integer(fields[0], 16), bus = parse_integer(fields[1], 16),
               device = parse_integer(fields[2], 16);
  if (!domain || !bus || !device) return std::nullopt;
  return PciAddress{static_cast<unsigned>(*domain), static_cast<unsigned>(*bus), static_cast<unsigned>(*device)};
}

std::vector<Process> Monitor::processes_of_kind(bool graphics) {
  std::vector<Process> found = processes();
  std::erase_if(found, [&](const Process& process) { return process.is_graphics != graphics; });
  return found;
}

std::vector<nvmlSample_t> Monitor::samples(nvmlSamplingType_t type, uint64_t since) {
  Reading reading;
  if (type == NVML_TOTAL_POWER_SAMPLES) reading = read(Quantity::kPower);
  if (type == NVML_GPU_UTILIZATION_SAMPLES) reading = read(Quantity::kUtilization);
  if (type == NVML_MEMORY_UTILIZATION_SAMPLES) reading = read(Quantity::kMemoryUtilization);
  if (type == NVML_PROCESSOR_CLK_SAMPLES) reading = read(Quantity::kClock);
  if (type == NVML_MEMORY_CLK_SAMPLES) reading = read(Quantity::kMemoryClock);
  if (!reading) throw Error(reading.failure);
  nvmlSample_t sample{};
  sample.timeStamp = std::chrono::system_clock::now().time_since_epoch() / std::chrono::microseconds(1);
  sample.sampleValue.uiVal = *reading;
  if (sample.timeStamp <= since) throw Error(NVML_ERROR_NOT_FOUND);
  return {sample};
}

std::vector<Step> Monitor::plan(const Setting& setting) {
  if (!setting.reset) {
    if (setting.kind == Setting::kPowerLimit) check_power_limit(*this, setting.first);
    if (setting.kind == Setting::kClocks) check_clock_range(setting, read(Quantity::kMaxClock));
    if (setting.kind == Setting::kMemoryClocks) check_clock_range(setting, read(Quantity::kMaxMemoryClock));
  }
  std::vector<Step> steps = steps_for(setting);
  constexpr std::array kNames = {"power limit", "clock", "memory clock", "application clocks"};
  if (steps.empty())
    throw Error(NVML_ERROR_NOT_SUPPORTED, fmt::format("this device's {} cannot be set", kNames[setting.kind]));
  return steps;
}

void carry_out(const std::vector<Step>& steps) {
  for (const Step& step : steps)
    if (step.obstacle) throw Error(*step.obstacle);
  for (const Step& step : steps) step.apply();
}

std::string process_name(int64_t pid) {
  const Path folder = system_path("proc") / std::to_string(pid);
  const std::string name = read_text(folder / "cmdline");
  return name.empty() ? read_text(folder / "comm") : name;
}

}  // namespace sateen::monitor
