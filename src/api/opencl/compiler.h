// A program's binary, and how sateen-clc is asked for one.
#pragma once
#include <map>
#include <optional>

#include "image/opencl_program.h"
#include "runtime/module.h"

namespace sateen::opencl {

/// One serves every device. Commands that use it keep it alive.
class Binary {
 public:
  /// Throws UserError if the bytes are not a program of Sateen's.
  explicit Binary(std::string contents);
  Binary(const Binary&) = delete;
  ~Binary() { module->unload_now(); }

  bool is_executable() const { return program.kind == image::ProgramKind::kExecutable; }

  const std::string bytes;
  const image::Image image{bytes};
  const image::OpenClProgram program = image::read_program(image);
  const std::shared_ptr<runtime::Module> module = runtime::Module::create(bytes.data());
};

struct BuildRequest {
  image::ProgramKind kind;
  bool needs_ptx;
  std::optional<std::string> source;
  std::string options;
  /// By the name that includes them.
  std::map<std::string, std::string> headers;
  std::vector<std::shared_ptr<const Binary>> objects;
};

struct BuildResult {
  /// Null if it failed.
  std::shared_ptr<const Binary> binary;
  std::string log;
  bool has_bad_options = false;
};

inline constexpr const char* kCompilerProgram = "libexec/sateen-clc";

/// Takes the result from the cache if it can.
BuildResult build(BuildRequest request);

}  // namespace sateen::opencl
