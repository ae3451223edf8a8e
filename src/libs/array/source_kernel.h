// A kernel that is compiled from a user's CUDA C++, and launched on arrays.
#pragma once
#include <cuda.h>

#include <vector>

#include "libs/array/number.h"

namespace sateen::libs::array {

class SourceKernel {
 public:
  /// A null pointer, an array, a number, or the bytes of a value.
  using Argument = std::variant<std::monostate, Array, Number, std::string>;

  /// `name` may be qualified, and have template arguments. The options are NVRTC's.
  SourceKernel(const std::string& source, std::string name, const std::vector<std::string>& options);

  /// The compiler's warnings.
  const std::string& log() const { return log_; }
  /// On the arrays' device, or else the current one. Each argument is checked against its parameter's type.
  void launch(const Dims& grid, const Dims& block, const std::vector<Argument>& arguments, int64_t shared_bytes) const;

 private:
  /// As the compiler fills it in. It describes what a pointer points to.
  struct Parameter {
    /// NumPy's letter for the kind of number, or 0 for any other type.
    int letter, size;
    int is_pointer, is_constant;

    std::optional<Type> type() const;
  };

  std::string bytes_for(const class Work& work, size_t index, const Argument& argument) const;

  std::string name_, log_;
  std::shared_ptr<std::remove_pointer_t<CUlibrary>> library_;
  CUkernel kernel_ = nullptr;
  std::vector<Parameter> parameters_;
};

}  // namespace sateen::libs::array
