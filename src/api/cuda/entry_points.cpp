// Finding the driver API's functions by name.
#include <dlfcn.h>

#include <algorithm>

#include "api/cuda/driver_edge.h"

using namespace sateen::cuda;

namespace {

/// The functions whose signatures changed, and the version that brought the one that Sateen has.
constexpr std::array<std::pair<std::string_view, int>, 6> kSince{{{"cuCtxCreate", 12050},
                                                                  {"cuGetProcAddress", 12000},
                                                                  {"cuMemAdvise", 12020},
                                                                  {"cuMemPrefetchAsync", 12020},
                                                                  {"cuStreamGetCaptureInfo", 12030},
                                                                  {"cuGraphAddDependencies", 12030}}};

void* own_symbol(const std::string& name) {
  static void* const library = [] {
    Dl_info self{};
    dladdr(&kSince, &self);
    return dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  return dlsym(library, ("sateen_" + name).c_str());
}

CUdriverProcAddressQueryResult look_up(std::string name, void*& function, int version, bool per_thread) {
  function = nullptr;
  if (!name.starts_with("cu") || name.starts_with("cuda")) return CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  const auto* changed = std::ranges::find(kSince, name, &decltype(kSince)::value_type::first);
  if (changed != kSince.end() && version < changed->second) return CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  if (version >= 13000 && (name == "cuCtxGetDevice" || name == "cuCtxSynchronize")) name += "_v2";
  if (per_thread) function = own_symbol(name + "_ptsz");
  if (!function) function = own_symbol(name);
  return function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

}  // namespace

// As in CUDA, a function that is not there is an answer and no error.
CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags,
                          CUdriverProcAddressQueryResult* found) {
  return driver_entry([&] {
    require(version <= CUDA_VERSION && flags <= CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    const bool per_thread =
        flags ? flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM : null_stream_is_per_thread();
    put_optional(found, look_up(&need(name), need(function), version, per_thread));
  });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags, cudaDriverEntryPointQueryResult* found) {
  return as_runtime_call(
      cuGetProcAddress(name, function, static_cast<int>(version), flags, twin<CUdriverProcAddressQueryResult>(found)));
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* found) {
  return cudaGetDriverEntryPointByVersion(name, function, CUDA_VERSION, flags, found);
}
