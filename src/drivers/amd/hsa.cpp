#include "drivers/amd/hsa.h"

#include <dlfcn.h>

namespace sateen::driver::amd::hsa {
namespace {

const char* text_of(const Library& library, Result result) {
  const char* text = nullptr;
  library.hsa_status_string(result, &text);
  return text ? text : "unknown error";
}

void* open_library() {
  // ROCm's own packages do not always tell the loader of their folder.
  void* handle = dlopen("libhsa-runtime64.so.1", RTLD_LAZY | RTLD_LOCAL);
  const std::string reason = handle ? "" : dlerror();
  if (!handle) handle = dlopen("/opt/rocm/lib/libhsa-runtime64.so.1", RTLD_LAZY | RTLD_LOCAL);
  if (!handle) throw UserError("ROCr, AMD's HSA runtime, is not installed: {}", reason);
  return handle;
}

Library load() {
  void* handle = open_library();
  Library library{};
#define SATEEN_RESOLVE(Return, name, ...)                                        \
  library.name = reinterpret_cast<decltype(library.name)>(dlsym(handle, #name)); \
  if (!library.name) throw UserError("ROCr has no {}; install that of ROCm 6 or later", #name);
  SATEEN_HSA_SYMBOLS(SATEEN_RESOLVE)
#undef SATEEN_RESOLVE
  if (const Result result = library.hsa_init(); result != Result::kSuccess)
    throw UserError("ROCr did not start: {}", text_of(library, result));
  return library;
}

}  // namespace

const Library& library() {
  static const Library library = load();
  return library;
}

bool is_installed() try {
  return dlsym(open_library(), "hsa_amd_vmem_address_reserve") != nullptr;  // It came with ROCm 6.
} catch (const UserError&) {
  return false;
}

const char* describe(Result result) { return text_of(library(), result); }

void check(Result result, std::string_view action) {
  if (result == Result::kSuccess) return;
  throw Error(result == Result::kOutOfResources ? Status::kOutOfMemory : Status::kUnknown, "ROCr could not {}: {}",
              action, describe(result));
}

}  // namespace sateen::driver::amd::hsa
