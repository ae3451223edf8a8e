// The options of nvcc and hipcc, and what each does.
#pragma once
#include "tools/cc/command_line.h"

namespace sateen::cc {

/// A command line while it is being read.
struct Reading : CommandLine {
  std::vector<nvidia::Architecture> architectures;
  std::optional<Language> language;
  std::optional<bool> flush_denormals, precise_division, fuse_multiply_add;
  bool forward_unknown = false;
};

enum class Takes : uint8_t {
  kNothing,
  kValue,
  kList,  ///< Values with commas between them; the option is applied to each.
};

struct Option {
  std::string_view names;  ///< With spaces between them and without their dashes, of which one or two may be typed.
  Takes takes;
  void (*apply)(Reading& line, const std::string& value);
};

/// Null if there is no such option.
const Option* find_option(std::string_view name);

}  // namespace sateen::cc
