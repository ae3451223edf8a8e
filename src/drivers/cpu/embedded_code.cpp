#include "drivers/cpu/embedded_code.h"

#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <mutex>
#include <tuple>

#include "drivers/cpu/services.h"
#include "drivers/status.h"
#include "support/descriptor.h"
#include "support/files.h"

namespace sateen::driver::cpu {
namespace {

using image::CpuCode;

bool runs_here(std::string_view target) {
#ifdef __x86_64__
  __builtin_cpu_init();
  return target == "x86-64" || (target == "x86-64-v2" && __builtin_cpu_supports("x86-64-v2")) ||
         (target == "x86-64-v3" && __builtin_cpu_supports("x86-64-v3")) ||
         (target == "x86-64-v4" && __builtin_cpu_supports("x86-64-v4"));
#else
  return target == "aarch64";
#endif
}

/// Opens a shared object with no file on disk, and keeps no descriptor. The loader takes a path that it has seen for
/// the object that it loaded then, so `serial` is spelled into the path in slashes and dots.
void* open_from_memory(std::string_view object, size_t serial) {
  const Descriptor file(memfd_create("sateen-kernel", MFD_CLOEXEC));
  if (!file.valid()) throw UserError("cannot hold a kernel's code in memory: {}", std::strerror(errno));
  std::error_code error;
  // Not /proc/self, which a debugger would take for its own.
  std::string path = std::filesystem::canonical("/proc/self", error).string() + "/fd/./";
  if (error) throw UserError("cannot load a kernel's code without /proc: {}", error.message());
  for (; serial != 0; serial /= 2) path += serial % 2 != 0 ? "./" : "/";
  path += std::to_string(file.number());
  write_file(path, object);
  return dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
}

/// Objects are never unloaded, so each is opened once, however often its image is loaded and on however many devices.
struct OpenObjects {
  std::mutex mutex;
  std::map<std::string, const void*> symbols;
  size_t attempts = 0;
};

}  // namespace

EmbeddedCode::EmbeddedCode(const image::Image& image, const Settings& settings) : image_(image) {
  if (settings.mode == Mode::kReference) return;
  try {
    code_ = image::read_cpu_code(image);
  } catch (const UserError& error) {
    throw Error(Status::kInvalidImage, "{}", error.what());
  }
  std::string_view best;
  for (const std::string_view target : image::kCpuTargets) {
    const bool allowed = settings.target.empty() || settings.target == target;
    if (allowed && std::ranges::count(code_, target, &CpuCode::target) != 0 && runs_here(target)) best = target;
  }
  std::erase_if(code_, [&](const CpuCode& code) { return code.target != best; });
  std::ranges::sort(code_, {}, [](const CpuCode& code) {
    return std::tuple(code.kernel, code.launches.any_shape(), code.launches.wide_memory, code.launches.wide_grid);
  });
}

const CpuCode* EmbeddedCode::find(uint32_t kernel, const image::Launches& launches) const {
  for (const CpuCode& code : std::ranges::equal_range(code_, kernel, {}, &CpuCode::kernel)) {
    if (code.launches.includes(launches)) return &code;
  }
  return nullptr;
}

std::string EmbeddedCode::describe(const CpuCode& code, const image::Launches& launches) const {
  const std::string shape = fmt::format("{}x{}x{}", launches.block[0], launches.block[1], launches.block[2]);
  if (!code.launches.any_shape()) return fmt::format("embedded {} code for blocks of {}", code.target, shape);
  std::string text = fmt::format("embedded {} code for blocks of any shape", code.target);
  if (launches.wide_grid) return text;
  const CpuCode* narrow = find(code.kernel, {.block = launches.block});
  text += "; faster code needs";
  if (code.target == image::kCpuTargets.front() && narrow == &code) text += " --cpu-targets=" + code.target;
  if (narrow == &code) text += " --cpu-blocks=" + shape;
  if (launches.wide_memory) text += " --cpu-large-memory";
  return text;
}

const void* EmbeddedCode::load(const CpuCode& code) const {
  static auto* const open = new OpenObjects;  // Kernels may be launched at exit.
  const std::scoped_lock lock(open->mutex);
  const void*& symbol = open->symbols[fmt::format("{} {} {}", image_.identity(), code.target, &code - code_.data())];
  if (symbol != nullptr) return symbol;
  try {
    symbol = bind_services(open_from_memory(code.object.unpack(), open->attempts++),
                           code.kernel == CpuCode::kVariables ? cpu_abi::kVariablesSymbol : cpu_abi::kKernelSymbol);
  } catch (const UserError& error) {
    throw Error(Status::kNoCodeForDevice, "{}", error.what());
  }
  return symbol;
}

const void* EmbeddedCode::load_variables() const {
  const CpuCode* code = find(CpuCode::kVariables, {});
  if (code == nullptr) throw Error(Status::kInvalidImage, "the kernel image has CPU code, and none for its variables");
  return load(*code);
}

}  // namespace sateen::driver::cpu
