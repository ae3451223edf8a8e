#include "drivers/nvidia/library.h"

#include <dlfcn.h>

namespace sateen::driver::nvidia {
namespace {

Library load() {
  void* const handle = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (!handle) throw UserError("NVIDIA's driver is not installed: {}", dlerror());

  Library library{};
  const auto resolve = [&]<class Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(handle, name));
    if (!function) throw UserError("NVIDIA's driver has no {}; install a newer one", name);
  };
#define SATEEN_RESOLVE(name, ...) resolve(library.name, #name);
  SATEEN_NVIDIA_SYMBOLS(SATEEN_RESOLVE)
#undef SATEEN_RESOLVE
#define SATEEN_RESOLVE(name, ...) library.name = reinterpret_cast<decltype(library.name)>(dlsym(handle, #name));
  SATEEN_HOPPER_SYMBOLS(SATEEN_RESOLVE)
#undef SATEEN_RESOLVE

  if (const Result result = library.cuInit(0)) {
    const char* text = nullptr;
    library.cuGetErrorString(result, &text);
    throw UserError("NVIDIA's driver did not start: {}", text ? text : "unknown error");
  }
  return library;
}

}  // namespace

const Library& open_library() {
  static const Library library = load();
  return library;
}

const Library& Context::enter_quietly() noexcept {
  if (const Object context = context_) library_.cuCtxSetCurrent(context);
  return library_;
}

Object Context::object() {
  const std::scoped_lock lock(mutex_);
  if (!context_) {
    Object context = nullptr;
    const Result result = library_.cuDevicePrimaryCtxRetain(&context, device_);
    // After a fault the library gives the process no new context, and says so with the old fault.
    constexpr Result kDeviceUnavailable = 46;
    check(is_fault(static_cast<Status>(result)) ? kDeviceUnavailable : result);
    context_ = context;
  }
  return context_;
}

void Context::reset() {
  const std::scoped_lock lock(mutex_);
  if (!context_.exchange(nullptr)) return;
  library_.cuCtxSetCurrent(nullptr);
  const Result result = library_.cuDevicePrimaryCtxReset_v2(device_);
  library_.cuDevicePrimaryCtxRelease_v2(device_);
  check(result);
}

}  // namespace sateen::driver::nvidia
