// What a command line in nvcc's or hipcc's spelling asks for.
#pragma once
#include <cstdint>

#include "compiler/frontend/options.h"
#include "tools/cc/words.h"

namespace sateen::cc {

enum class Dialect : uint8_t { kNvcc, kHipcc };

enum class Goal : uint8_t {
  kProgram,  ///< Or a shared library.
  kObject,
  kArchive,
  kPtx,
  kImage,
  kPortableIr,
  kPreprocessed,
  kDependencies,
  kVersion,
  kHelp,
  kListArchitectures,
  kListCodes,
};

enum class Language : uint8_t { kCuda, kHip, kC, kCxx, kAssembly, kLinkerFile, kLinkerFlag };

struct Input {
  std::string text;
  Language language = Language::kLinkerFile;
};

struct Dependencies {
  bool wanted = false;  ///< Beside the goal.
  bool phony_targets = false;
  std::string file;
  std::string target;
};

struct CommandLine {
  Dialect dialect = Dialect::kNvcc;
  Goal goal = Goal::kProgram;
  std::vector<Input> inputs;  ///< In order, as the linker needs them.
  std::string output;
  std::string output_folder;
  const char* image_extension = ".fatbin";
  frontend::Options device;  ///< Its flags are left for the job of each source to fill in.
  Words preprocessor_flags;
  Words host_flags;  ///< For compiling and for linking.
  Words library_folders;
  Words run_arguments;
  std::string standard;
  std::string host_compiler;
  Dependencies dependencies;
  bool device_link_only = false;
  bool no_device_link = false;
  bool shared = false;
  bool link_runtime = true;
  bool warnings_can_fail = true;  ///< In a CUDA source. A build for nvcc has never met Clang's warnings.
  bool verbose = false;
  bool dry_run = false;
  bool run = false;
};

inline constexpr int kMaxResponseDepth = 16;
inline constexpr size_t kMaxResponseBytes = size_t{16} << 20;

/// Reads response files too. Throws UserError for whatever it cannot read.
CommandLine parse_command_line(const Words& words, Dialect dialect);

}  // namespace sateen::cc
