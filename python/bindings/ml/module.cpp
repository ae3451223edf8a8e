// sateen._ml. Its functions are private to the package, and _ml.pyi gives their types.
#include <nanobind/ndarray.h>

#include "analytics/ml/neighbours.h"
#include "analytics/ml/passes.h"
#include "analytics/ml/small_problems.h"
#include "bindings/casts.h"

namespace {

namespace nb = nanobind;
using Read = nb::ndarray<const double, nb::c_contig, nb::device::cpu>;
using Written = nb::ndarray<double, nb::c_contig, nb::device::cpu>;

auto span_of(const auto& x) { return std::span(x.data(), x.size()); }

}  // namespace

NB_MODULE(_ml, module) {
  using namespace sateen::analytics::ml;
  using sateen::python::Unlocked;
  // That one registers the array class and the exceptions.
  nb::module_::import_("sateen._native");

  nb::class_<Points>(module, "Points")
      .def(nb::init<Array, double, bool>(), Unlocked())
      .def("nearest", &Points::nearest, Unlocked())
      .def("within", &Points::within, Unlocked())
      .def("clusters", &Points::clusters, Unlocked());
#define SATEEN_BIND(name) module.def(#name, &name, Unlocked())
  SATEEN_BIND(column_moments), SATEEN_BIND(nearest_centres), SATEEN_BIND(squares_to_centres), SATEEN_BIND(move_rows);
#undef SATEEN_BIND
  module.def(
      "standardised",
      [](const Array& x, const Array& centres, const Array& factors, const std::optional<Array>& weights,
         bool gives_doubles) {
        return standardised(x, centres, factors, weights, gives_doubles ? sateen::libs::array::Type::kFloat64 : x.type);
      },
      Unlocked());
  module.def(
      "descend",
      [](const Read& gram, const Written& slopes, const Written& weights, double l1, double l2, bool keeps_positive,
         double tolerance, int64_t most, uint64_t seed) {
        return descend(span_of(gram), span_of(slopes), span_of(weights), {l1, l2, keeps_positive}, tolerance, most,
                       seed);
      },
      Unlocked());
  module.def(
      "optimise_pairs",
      [](const Read& kernel, const Read& lows, const Read& highs, double margin, const Written& slopes,
         const Written& coefficients, double tolerance, int64_t most) {
        return optimise_pairs({span_of(kernel), span_of(lows), span_of(highs), margin}, span_of(slopes),
                              span_of(coefficients), tolerance, most);
      },
      Unlocked());
}
