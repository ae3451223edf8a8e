// sateen._frame. Its functions are private to the package, and _frame.pyi gives their types.
#include "analytics/frame/dates.h"
#include "analytics/frame/groups.h"
#include "analytics/frame/joins.h"
#include "analytics/frame/sorting.h"
#include "analytics/frame/strings.h"
#include "analytics/frame/windows.h"
#include "bindings/casts.h"
#include "bindings/frame/dask.h"
#include "bindings/frame/elementwise.h"
#include "bindings/names.h"

namespace sateen::python {
namespace {

namespace frame = analytics::frame;
using frame::Column, frame::Groups;

std::optional<Array> if_any(const Array& x) { return x.memory ? std::optional(x) : std::nullopt; }

std::vector<frame::SortKey> sort_keys(const std::vector<std::tuple<Column, bool, bool>>& given) {
  std::vector<frame::SortKey> keys;
  for (const auto& [column, descends, puts_missing_first] : given)
    keys.push_back({column, descends, puts_missing_first});
  return keys;
}

void bind_columns(nb::module_& module) {
  using namespace nb::literals;
  using Keys = std::vector<std::tuple<Column, bool, bool>>;
  nb::class_<Column>(module, "Column")
      .def(nb::new_(&frame::make_column), "values"_a, "validity"_a = nb::none(), "offsets"_a = nb::none())
      .def_prop_ro("values", [](const Column& self) { return self.values; })
      .def_prop_ro("validity", [](const Column& self) { return if_any(self.validity); })
      .def_prop_ro("offsets", [](const Column& self) { return if_any(self.offsets); })
      .def_prop_ro("has_validity", &Column::has_validity)
      .def_prop_ro("device", &Column::device)
      .def("__len__", &Column::size)
      .def("presence", &frame::presence, Unlocked())
      .def("masked", &frame::masked, Unlocked())
      .def("gather", nb::overload_cast<const Column&, const Array&, bool>(&frame::gather), Unlocked())
      .def("slice", &frame::slice, Unlocked());
  module.def("gather", nb::overload_cast<frame::Columns, const Array&, bool>(&frame::gather), Unlocked());
  module.def("concatenate", &frame::concatenate, Unlocked());
  module.def("sort_order", [](const Keys& keys) { return frame::sort_order(sort_keys(keys)); }, Unlocked());
  module.def(
      "top_rows", [](const Keys& keys, int64_t count) { return frame::top_rows(sort_keys(keys), count); }, Unlocked());

  bind_names<frame::Join>(module, "Join", {"inner", "left", "right", "outer", "semi", "anti"});
  module.def(
      "join",
      [](const frame::Columns& left, const frame::Columns& right, frame::Join kind) {
        const frame::Matches found = frame::join(left, right, kind);
        return std::tuple(found.left, found.right, found.left_misses, found.right_misses);
      },
      Unlocked());

  bind_names<frame::Statistic>(module, "Statistic", {"sum", "mean", "min", "max", "var"});
  module.def(
      "rolling",
      [](const Column& column, int64_t length, int64_t ahead, int64_t least_count, frame::Statistic statistic,
         double correction) { return frame::rolling(column, {length, ahead, least_count}, statistic, correction); },
      Unlocked());
  module.def("between", &frame::between, Unlocked());
  module.def("first_above", &frame::first_above, Unlocked());
  bind_names<frame::DatePart>(module, "DatePart",
                              {"year", "quarter", "month", "day", "dayofweek", "dayofyear", "days_in_month", "hour",
                               "minute", "second", "microsecond", "nanosecond"});
  module.def("date_part", &frame::date_part, Unlocked());
}

void bind_groups(nb::module_& module) {
  bind_names<frame::Accumulation>(module, "Accumulation", {"cumsum", "cumprod", "cummin", "cummax"});
  bind_names<frame::Ties>(module, "Ties", {"average", "min", "max", "first", "dense"});
  bind_names<frame::Interpolation>(module, "Interpolation", {"linear", "lower", "higher", "nearest", "midpoint"});
  nb::class_<Groups> groups(module, "Groups");
  groups.def(nb::init<frame::Columns, bool, bool>(), Unlocked())
      .def_static(
          "whole", [](int64_t rows, int device) { return Groups(rows, device); }, Unlocked())
      .def("__len__", &Groups::count)
      .def_prop_ro("first_rows", &Groups::first_rows, nb::rv_policy::copy);
#define SATEEN_BIND(name) groups.def(#name, &Groups::name, Unlocked())
  SATEEN_BIND(sizes), SATEEN_BIND(counts), SATEEN_BIND(distinct_counts), SATEEN_BIND(sums), SATEEN_BIND(products);
  SATEEN_BIND(means), SATEEN_BIND(variances), SATEEN_BIND(quantiles), SATEEN_BIND(extremes), SATEEN_BIND(extreme_rows);
  SATEEN_BIND(end_rows), SATEEN_BIND(numbers), SATEEN_BIND(places), SATEEN_BIND(earlier_rows),
      SATEEN_BIND(filling_rows);
  SATEEN_BIND(running), SATEEN_BIND(ranks);
#undef SATEEN_BIND
}

void bind_strings(nb::module_& module) {
#define SATEEN_BIND(name) module.def(#name, &frame::name, Unlocked())
  SATEEN_BIND(string_of), SATEEN_BIND(lengths), SATEEN_BIND(is_ascii), SATEEN_BIND(compare), SATEEN_BIND(matches);
  SATEEN_BIND(with_case), SATEEN_BIND(substrings), SATEEN_BIND(stripped), SATEEN_BIND(replaced), SATEEN_BIND(joined);
  SATEEN_BIND(decimal);
#undef SATEEN_BIND
}

}  // namespace
}  // namespace sateen::python

NB_MODULE(_frame, module) {
  // That one registers the array class and the exceptions.
  nanobind::module_::import_("sateen._native");
  sateen::python::bind_columns(module);
  sateen::python::bind_for_dask(module);
  sateen::python::bind_groups(module);
  sateen::python::bind_strings(module);
  sateen::python::bind_elementwise(module);
}
