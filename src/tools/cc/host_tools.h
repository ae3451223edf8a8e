// The commands of the host's compiler and linker.
#pragma once
#include "tools/cc/command_line.h"

namespace sateen::cc {

/// The options for a source with kernels.
frontend::Options device_options(const CommandLine& line, Language language);

/// Lacks only an action and an output. For a source with kernels, this is Clang's host pass.
Words compiler_command(const CommandLine& line, const Input& source);

Words link_command(const CommandLine& line, const std::vector<Input>& inputs, const std::string& output);

/// The objects and archives among the inputs, with those that -l names.
Words linked_files(const CommandLine& line, const std::vector<Input>& inputs);

std::string host_compiler(const CommandLine& line);

inline bool has_kernels(Language language) { return language == Language::kCuda || language == Language::kHip; }

}  // namespace sateen::cc
