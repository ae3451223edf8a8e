#include <cstdlib>

#include "support/error.h"
#include "support/installation.h"
#include "tools/sateen/commands.h"

namespace sateen::tool {
namespace {

Settings settings() {
  const std::filesystem::path toolkit = installation_root() / "toolkit";
  Settings all = {{"CUDACXX", toolkit / "bin/nvcc"}, {"HIPCXX", toolkit / "llvm/bin/clang++"}, {"HIP_PLATFORM", "amd"}};
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT", "CUDAToolkit_ROOT", "CUDA_BIN_PATH",
                           "CUDA_TOOLKIT_ROOT", "NCCL_HOME", "NCCL_ROOT", "ROCM_PATH", "ROCM_HOME", "HIP_PATH"})
    all.emplace_back(name, toolkit);
  const auto prepend = [&](const char* name, const std::string& first, const char* separator = ":") {
    const char* old = std::getenv(name);
    all.emplace_back(name, old && *old ? first + separator + old : first);
  };
  prepend("PATH", fmt::format("{}:{}", (toolkit / "bin").string(), (installation_root() / "bin").string()));
  prepend("CMAKE_PREFIX_PATH", toolkit);
  // For what the host's compiler builds and links by itself.
  prepend("CPATH", fmt::format("{}:{}", (toolkit / "include").string(), (installation_root() / "cccl").string()));
  prepend("LIBRARY_PATH", toolkit / "host/lib");
  // The forwarders know only where Sateen was built, which is not where an installation is.
  if (!std::filesystem::exists(installation_root() / "CMakeCache.txt"))
    prepend("LD_RUN_PATH", installation_root() / "lib");
  prepend("MAKEFILES", toolkit / "share/vendor_folders.mk", " ");
  for (auto& setting : opencl_settings()) all.push_back(std::move(setting));
  return all;
}

}  // namespace

void environment(const Words& command) {
  for (const auto& [name, value] : settings()) {
    if (command.empty()) fmt::print("export {}={}\n", name, cc::join_words({value}));
    setenv(name.c_str(), value.c_str(), 1);
  }
  const Words rest(command.begin() + (!command.empty() && command.front() == "--" ? 1 : 0), command.end());
  if (!rest.empty()) become(rest.front(), rest);
}

}  // namespace sateen::tool
