// NVIDIA's NVML library, opened at run time.
#pragma once
#include "drivers/monitor/monitor.h"

namespace sateen::monitor {

/// nvmlFieldValue_t.
struct FieldValue {
  unsigned field, scope;
  long long timestamp, latency;
  nvmlValueType_t type;
  Failure result;
  nvmlValue_t value;
};

/// A function that the installed version lacks returns NVML_ERROR_FUNCTION_NOT_FOUND.
struct NvmlLibrary {
#define SATEEN_API(name, ...) Failure (*name)(__VA_ARGS__);
#include <sateen/api/nvml_functions.inc>
  SATEEN_API(nvmlDeviceGetFieldValues, nvmlDevice_t device, int count, FieldValue* values)
  // Some releases of driver 535 give the _v3 forms a larger structure. These two have always had this one.
  SATEEN_API(nvmlDeviceGetComputeRunningProcesses_v2, nvmlDevice_t device, unsigned* count, nvmlProcessInfo_v2_t* items)
  SATEEN_API(nvmlDeviceGetGraphicsRunningProcesses_v2, nvmlDevice_t device, unsigned* count,
             nvmlProcessInfo_v2_t* items)
#undef SATEEN_API
};

/// The library, started; or null if it is not installed. Throws Error if it does not start.
const NvmlLibrary* open_nvml();

/// What a function such as nvmlDeviceGetName gives, or empty if it fails.
template <class Function, class... Arguments>
std::string ask_for_text(Function function, Arguments... arguments) {
  char text[NVML_DEVICE_NAME_V2_BUFFER_SIZE] = {};
  return function(arguments..., text, sizeof text) == NVML_SUCCESS ? text : "";
}

}  // namespace sateen::monitor
