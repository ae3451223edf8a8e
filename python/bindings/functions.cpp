// Making, viewing, mapping, reducing and sorting arrays.
#include "bindings/casts.h"
#include "libs/array/copying.h"
#include "libs/array/elementwise.h"
#include "libs/array/indexing.h"
#include "libs/array/reductions.h"
#include "libs/array/sorting.h"

namespace sateen::python {
namespace {

void bind_elementwise(nb::module_& module) {
  // A function for each operation, so that a wrong argument's message has its name.
  nb::dict unary, binary;
  for (int each = 0; each <= static_cast<int>(Unary::kTanh); ++each) {
    const auto operation = static_cast<Unary>(each);
    const std::string name(name_of(operation));
    unary[name.c_str()] = nb::cpp_function([operation](const Array& x) { return apply(operation, x); },
                                           nb::name(name.c_str()), Unlocked());
  }
  for (int each = 0; each <= static_cast<int>(Binary::kNextAfter); ++each) {
    const auto operation = static_cast<Binary>(each);
    const std::string name(name_of(operation));
    binary[name.c_str()] =
        nb::cpp_function([operation](const Operand& a, const Operand& b) { return apply(operation, a, b); },
                         nb::name(name.c_str()), Unlocked());
  }
  module.attr("unary") = unary, module.attr("binary") = binary;
  module.def("where", &choose, Unlocked());
}

void bind_reductions(nb::module_& module) {
  using Given = std::optional<Dims>;
  using enum Reduction;
  const nb::arg plain;
  const auto or_none = nb::arg().none();
  const auto bind = [&](const char* name, const auto& function) {
    module.def(
        name, [function](const Array& x, const Given& axes, bool keeps) { return function(x, Axes{axes, keeps}); },
        plain, or_none, plain, Unlocked());
  };
  for (const auto& [name, which] :
       {std::pair("min", kMinimum), {"max", kMaximum}, {"argmin", kArgMinimum}, {"argmax", kArgMaximum}})
    bind(name, [which](const Array& x, const Axes& axes) { return extreme(which, x, axes); });
  for (const bool all : {false, true})
    bind(all ? "all" : "any", [all](const Array& x, const Axes& axes) { return holds_for(all, x, axes); });
  bind("mean", &mean), bind("sum_of_squares", &sum_of_squares);

  for (const auto& [name, which] : {std::pair("sum", kSum), {"prod", kProduct}}) {
    module.def(
        name,
        [which](const Array& x, const Given& axes, bool keeps, std::optional<Type> type) {
          return accumulate(which, x, {axes, keeps}, type);
        },
        plain, or_none, plain, or_none, Unlocked());
    module.def((std::string("cumulative_") + name).c_str(),
               [which](const Array& x, int64_t axis, std::optional<Type> type) { return scan(which, x, axis, type); },
               plain, plain, or_none, Unlocked());
  }
  module.def(
      "var",
      [](const Array& x, const Given& axes, bool keeps, double correction) {
        return variance(x, {axes, keeps}, correction);
      },
      plain, or_none, plain, plain, Unlocked());
  module.def(
      "sum_of_products",
      [](const Array& a, const Array& b, int64_t axis) { return sum_of_products(a, b, {Dims{axis}}); }, Unlocked());
}

}  // namespace

void bind_functions(nb::module_& module) {
  module.def("empty", &empty, Unlocked());
  module.def("full", &full, Unlocked());
  module.def("progression", &progression, Unlocked());
  module.def("converted", &converted, Unlocked());
  module.def("reshape", &reshape, Unlocked());
  module.def(
      "concat", [](const std::vector<Array>& arrays, int64_t axis) { return concatenate(arrays, axis); }, Unlocked());

  module.def("view_as", &view_as);
  module.def("broadcast_to", &broadcast_to);
  module.def("broadcast", &broadcast);
  module.def("permute", &permute);
  module.def("diagonal", &diagonal);
  module.def("part_of", &part_of);
  module.def("reinterpreted", &reinterpreted);

  module.def(
      "take_along", [](const Array& x, const Array& indices, int64_t axis) { return take_along(x, indices, axis); },
      Unlocked());
  module.def("nonzero", &nonzero, Unlocked());
  module.def("sort", &libs::array::sort, Unlocked());
  module.def("argsort", &argsort, Unlocked());
  module.def("search_sorted", &search_sorted, Unlocked());
  bind_elementwise(module);
  bind_reductions(module);
}

}  // namespace sateen::python
