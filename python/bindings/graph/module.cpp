// sateen._graph. Its functions are private to the package, and _graph.pyi gives their types.
#include "analytics/graph/algorithms.h"
#include "analytics/graph/communities.h"
#include "bindings/casts.h"

NB_MODULE(_graph, module) {
  namespace nb = nanobind;
  using namespace sateen::analytics::graph;
  using sateen::python::Unlocked;
  using Optional = std::optional<Array>;
  // That one registers the array class and the exceptions.
  nb::module_::import_("sateen._native");

  nb::enum_<Parallel>(module, "Parallel")
      .value("keep", Parallel::kKeep)
      .value("last", Parallel::kLast)
      .value("sum", Parallel::kSum)
      .value("least", Parallel::kLeast);
  nb::class_<Adjacency>(module, "Adjacency")
      .def(nb::new_(&make_adjacency))
      .def_prop_ro("starts", [](const Adjacency& self) { return self.starts; })
      .def_prop_ro("targets", [](const Adjacency& self) { return self.targets; })
      .def_prop_ro("weights",
                   [](const Adjacency& self) { return self.is_weighted() ? Optional(self.weights) : std::nullopt; })
      .def("with_weights", &with_weights)
      .def("sources", &sources_of, Unlocked())
      .def("reversed", &reversed, Unlocked())
      .def("filtered", &filtered, Unlocked())
      .def(
          "rearranged",
          [](const Adjacency& self, bool mirrors, bool drops_loops, Parallel parallel) {
            return rearranged(self, {mirrors, drops_loops, parallel});
          },
          Unlocked());
  module.def(
      "arrange",
      [](int64_t vertices, const Array& sources, const Array& targets, const Optional& weights, bool mirrors,
         Parallel parallel) {
        return arrange(vertices, sources, targets, weights.value_or(Array{}), {mirrors, false, parallel});
      },
      Unlocked());

#define SATEEN_BIND(name) module.def(#name, &name, Unlocked())
  SATEEN_BIND(depths), SATEEN_BIND(breadth_first_order), SATEEN_BIND(distances), SATEEN_BIND(tight_edges);
  SATEEN_BIND(weak_components), SATEEN_BIND(strong_components), SATEEN_BIND(gather_values), SATEEN_BIND(betweenness);
  SATEEN_BIND(triangles), SATEEN_BIND(weighted_triangles), SATEEN_BIND(jaccard), SATEEN_BIND(core_numbers);
#undef SATEEN_BIND
  using namespace nb::literals;
  module.def(
      "iterate",
      [](const Adjacency& in, const Array& start, double tolerance, int64_t limit, const Array& shares, double kept,
         const Optional& leaks, const Optional& landing, const Optional& constant, bool normalises) {
        return iterate(in, {kept, shares, leaks, landing, constant, normalises}, start, tolerance, limit);
      },
      "graph"_a, "start"_a, "tolerance"_a, "limit"_a, "shares"_a, "kept"_a = 0.0, "leaks"_a = nb::none(),
      "landing"_a = nb::none(), "constant"_a = nb::none(), "normalises"_a = false, Unlocked());

  nb::class_<Communities>(module, "Communities")
      .def(nb::init<Adjacency, bool, double>(), Unlocked())
      .def("advance", &Communities::advance, Unlocked())
      .def("merge", &Communities::merge, Unlocked())
      .def("modularity", &Communities::modularity, Unlocked())
      .def_prop_ro("labels", &Communities::labels, nb::rv_policy::copy);
}
