// The command line of each of Clang's passes over a CUDA source.
#pragma once
#include <filesystem>

#include "compiler/frontend/options.h"

namespace sateen::frontend {

/// The installation of the Clang and LLVM that Sateen was built with.
std::filesystem::path llvm_root();

/// What the host code is for: "x86_64" or "aarch64".
std::string host_architecture(const Options& options);

/// Sateen's include folders and the macros that tell nvcc's presence, which host-only sources get too.
std::vector<std::string> toolkit_flags();

/// Libraries put __CUDA_ARCH_LIST__ into their symbols' names, so it is the same in every pass and in host-only
/// sources.
std::string architecture_list_flag(const Options& options);

/// A command for Clang's driver that lacks only an action, such as -E.
std::vector<std::string> clang_command(const std::string& source, const Options& options, Side side);

}  // namespace sateen::frontend
