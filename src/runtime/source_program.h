// Source that a program compiles while it runs. sateen-cc does the work, so no LLVM enters the process.
#pragma once
#include <map>
#include <span>
#include <string>
#include <vector>

namespace sateen::runtime {

struct SourceProgram {
  enum class Outcome : uint8_t { kCompiled, kBadOption, kBadSource };

  /// `options` are NVRTC's or hipRTC's. Throws UserError if the compiler cannot be run.
  Outcome compile(std::span<const char* const> options, bool is_hip);

  std::string name, source;
  std::map<std::string, std::string> headers;  ///< By the name that includes them.
  std::map<std::string, std::string> symbols;  ///< By the expression that names them; filled in by compile.
  std::string log, ptx;                        ///< The PTX carries the whole image.
};

}  // namespace sateen::runtime
