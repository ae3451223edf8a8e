// The processor that this process runs on.
#pragma once
#include <string>

namespace sateen {

struct Processor {
  std::string name;
  /// Differs between processors that may not be able to run each other's code.
  std::string identity;
};

const Processor& this_processor();

}  // namespace sateen
