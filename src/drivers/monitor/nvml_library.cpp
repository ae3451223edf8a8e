#include "drivers/monitor/nvml_library.h"

#include <dlfcn.h>

namespace sateen::monitor {
namespace {

template <class... Parameters>
void resolve(void* handle, Failure (*&function)(Parameters...), const char* name) {
  function = reinterpret_cast<Failure (*)(Parameters...)>(dlsym(handle, name));
  if (!function) function = [](Parameters...) { return NVML_ERROR_FUNCTION_NOT_FOUND; };
}

std::optional<NvmlLibrary> load_nvml() {
  void* const handle = dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (!handle) return std::nullopt;
  NvmlLibrary library{};
#define SATEEN_API(name, ...) resolve(handle, library.name, #name);
#include <sateen/api/nvml_functions.inc>
  SATEEN_API(nvmlDeviceGetFieldValues)
  SATEEN_API(nvmlDeviceGetComputeRunningProcesses_v2)
  SATEEN_API(nvmlDeviceGetGraphicsRunningProcesses_v2)
#undef SATEEN_API
  if (const Failure failure = library.nvmlInit_v2())
    throw Error(failure, fmt::format("NVIDIA's NVML did not start: {}", describe(failure)));
  return library;
}

}  // namespace

const NvmlLibrary* open_nvml() {
  static const std::optional<NvmlLibrary> library = load_nvml();
  return library ? &*library : nullptr;
}

}  // namespace sateen::monitor
