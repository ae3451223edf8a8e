// Changing a device's power limit and clocks.
#include "api/nvml/session.h"

using namespace sateen::nvml;
using sateen::monitor::Setting;

namespace {

nvmlReturn_t change(nvmlDevice_t device, const Setting& setting) {
  return entry(device, [&](Monitor& monitor) {
    // A benchmark that pins what it takes for its GPU must not slow down the whole machine.
    require(monitor.identity().kind != "cpu", NVML_ERROR_NOT_SUPPORTED);
    carry_out(monitor.plan(setting));
  });
}

}  // namespace

nvmlReturn_t nvmlDeviceSetPowerManagementLimit(nvmlDevice_t device, unsigned milliwatts) {
  return change(device, {.kind = Setting::kPowerLimit, .first = milliwatts});
}

nvmlReturn_t nvmlDeviceSetApplicationsClocks(nvmlDevice_t device, unsigned memory_megahertz, unsigned megahertz) {
  return change(device, {.kind = Setting::kApplicationClocks, .first = memory_megahertz, .second = megahertz});
}

nvmlReturn_t nvmlDeviceResetApplicationsClocks(nvmlDevice_t device) {
  return change(device, {.kind = Setting::kApplicationClocks, .reset = true});
}

nvmlReturn_t nvmlDeviceSetGpuLockedClocks(nvmlDevice_t device, unsigned least, unsigned most) {
  if (least == Setting::kUnlimited && most == Setting::kUnlimited) return nvmlDeviceResetGpuLockedClocks(device);
  return change(device, {.kind = Setting::kClocks, .first = least, .second = most});
}

nvmlReturn_t nvmlDeviceResetGpuLockedClocks(nvmlDevice_t device) {
  return change(device, {.kind = Setting::kClocks, .reset = true});
}

nvmlReturn_t nvmlDeviceSetMemoryLockedClocks(nvmlDevice_t device, unsigned least, unsigned most) {
  return change(device, {.kind = Setting::kMemoryClocks, .first = least, .second = most});
}

nvmlReturn_t nvmlDeviceResetMemoryLockedClocks(nvmlDevice_t device) {
  return change(device, {.kind = Setting::kMemoryClocks, .reset = true});
}
