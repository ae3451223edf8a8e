// A user's mistake and a bug of ours are different errors.
#pragma once
#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace sateen {

/// Bad input or a missing part of the environment. The message names the cause and is shown as it is.
class UserError : public std::runtime_error {
 public:
  template <class... Args>
  explicit UserError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// A broken invariant inside Sateen.
class InternalError : public std::logic_error {
 public:
  template <class... Args>
  explicit InternalError(fmt::format_string<Args...> format, Args&&... args)
      : std::logic_error("internal error in Sateen: " + fmt::format(format, std::forward<Args>(args)...)) {}
};

}  // namespace sateen
