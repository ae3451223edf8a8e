// The part of sateen._frame that works on each row by itself: expressions, patterns, and conversions of text.
#include "bindings/frame/elementwise.h"

#include "analytics/frame/dates.h"
#include "analytics/frame/expressions.h"
#include "analytics/frame/numerals.h"
#include "analytics/frame/patterns.h"
#include "analytics/frame/strings.h"
#include "libs/array/elementwise.h"

namespace sateen::python {
namespace {

namespace frame = analytics::frame;
using frame::Column, frame::Expression, frame::Pattern;

/// Types and operations have the names that sateen.array gives them.
template <class Operation>
Operation named(std::string_view name, Operation last) {
  for (int each = 0; each <= static_cast<int>(last); ++each)
    if (name_of(static_cast<Operation>(each)) == name) return static_cast<Operation>(each);
  throw nb::value_error("there is no such type or operation");
}

Expression constant_of(std::variant<bool, int64_t, uint64_t, double> value, std::optional<std::string_view> type) {
  constexpr Type kTypes[] = {Type::kBool, Type::kInt64, Type::kUint64, Type::kFloat64};
  Number number = std::visit([&](auto each) { return number_at(&each, kTypes[value.index()]); }, value);
  number.type = type ? std::optional(named(*type, Type::kFloat64)) : std::nullopt;
  return Expression(number);
}

void bind_expressions(nb::module_& module) {
  nb::class_<Expression>(module, "Expression")
      .def(nb::init<Array>(), Unlocked())
      .def_static("constant", &constant_of, nb::arg(), nb::arg().none())
      .def_prop_ro("type_name", [](const Expression& self) { return name_of(self.type()); })
      .def(
          "unary", [](const Expression& a, std::string_view name) { return Expression(named(name, Unary::kTanh), a); },
          Unlocked())
      .def(
          "binary",
          [](const Expression& a, std::string_view name, const Expression& b) {
            return Expression(named(name, Binary::kNextAfter), a, b);
          },
          Unlocked())
      .def("evaluate", &Expression::evaluate, Unlocked());
}

void bind_patterns(nb::module_& module) {
  using Steps = std::vector<std::tuple<int32_t, int32_t, int32_t, int32_t>>;
  nb::class_<Pattern>(module, "Pattern").def(nb::new_([](const Steps& steps, std::vector<std::vector<int32_t>> sets) {
    Pattern pattern{{}, std::move(sets)};
    for (const auto& [code, a, b, c] : steps) pattern.steps.push_back({static_cast<Pattern::Code>(code), a, b, c});
    return pattern;
  }));
  module.def("match_counts", &frame::match_counts, Unlocked());
  module.def("captured", &frame::captured, Unlocked());
  module.def("substituted", &frame::substituted, Unlocked());
  module.def("pieces", &frame::pieces, Unlocked());
}

void bind_conversions(nb::module_& module) {
  using enum frame::Padding;
  nb::enum_<frame::Padding>(module, "Padding")
      .value("left", kLeft)
      .value("right", kRight)
      .value("both", kBoth)
      .value("after_sign", kAfterSign);
  module.def("padded", &frame::padded, Unlocked());
  module.def("places_of", &frame::places_of, Unlocked());
  module.def("recased", &frame::recased, Unlocked());
  module.def("days_from", &frame::days_from, Unlocked());
  module.def("write_times", &frame::write_times, Unlocked());
  module.def(
      "read_times",
      [](const Column& column, int64_t ticks_in_second, const std::string& format) {
        const frame::Times found = frame::read_times(column, ticks_in_second, format);
        return std::pair(found.ticks, found.offsets);
      },
      Unlocked());
  module.def(
      "read_numerals",
      [](const Column& column) {
        const frame::Numerals found = frame::read_numerals(column);
        return std::pair(found.integers, found.reals);
      },
      Unlocked());
}

}  // namespace

void bind_elementwise(nb::module_& module) {
  bind_expressions(module);
  bind_patterns(module);
  bind_conversions(module);
}

}  // namespace sateen::python
