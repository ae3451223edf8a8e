// sateen._boost. Its functions are private to the package, and _boost.pyi gives their types.
#include <nanobind/ndarray.h>
#include <nanobind/stl/shared_ptr.h>

#include "analytics/boost/ensemble.h"
#include "analytics/boost/forest.h"
#include "analytics/boost/objectives.h"
#include "analytics/boost/training.h"
#include "bindings/casts.h"

namespace sateen::python {
namespace {

using namespace analytics::boost;

template <class T>
using Elements = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T>
nb::bytes bytes_of(const std::vector<T>& items) {
  return nb::bytes(items.data(), items.size() * sizeof(T));
}

void bind_rules(nb::module_& module) {
  nb::enum_<Criterion>(module, "Criterion")
      .value("newton", Criterion::kNewton)
      .value("squares", Criterion::kSquares)
      .value("entropy", Criterion::kEntropy);
  nb::class_<Rules> rules(module, "Rules");
  rules.def(nb::init<>());
#define SATEEN_BIND(name) rules.def_rw(#name, &Rules::name)
  SATEEN_BIND(criterion), SATEEN_BIND(max_depth), SATEEN_BIND(max_leaves), SATEEN_BIND(is_leaf_wise), SATEEN_BIND(l1),
      SATEEN_BIND(l2);
  SATEEN_BIND(max_step), SATEEN_BIND(min_gain), SATEEN_BIND(min_hessian), SATEEN_BIND(min_leaf_rows),
      SATEEN_BIND(min_split_rows);
  SATEEN_BIND(level_share), SATEEN_BIND(node_share), SATEEN_BIND(max_one_hot), SATEEN_BIND(max_members);
  SATEEN_BIND(category_smoothing), SATEEN_BIND(category_l2), SATEEN_BIND(min_category_rows);
#undef SATEEN_BIND
}

void bind_training(nb::module_& module) {
  nb::class_<Team>(module, "Team")
      .def_static("make_id",
                  [] {
                    const std::string id = Team::make_id();
                    return nb::bytes(id.data(), id.size());
                  })
      .def("__init__",
           [](Team* self, const nb::bytes& id, int rank, int size, int device) {
             const std::string held(id.c_str(), id.size());
             const Unlock unlock;
             new (self) Team(held, rank, size, device);
           })
      .def_prop_ro("rank", &Team::rank)
      .def_prop_ro("size", &Team::size)
      .def("abort", &Team::abort, Unlocked())
      .def("sum", nb::overload_cast<const Array&>(&Team::sum, nb::const_), Unlocked());
  nb::class_<Tree>(module, "Grown").def("parts", [](const Tree& self) {
    return nb::make_tuple(bytes_of(self.nodes), bytes_of(self.values), bytes_of(self.members));
  });
  module.def("find_cuts", &find_cuts, Unlocked());
  nb::class_<Binned>(module, "Binned").def(nb::init<Array, Array, std::vector<bool>>(), Unlocked());
  using namespace nb::literals;
  nb::class_<Booster>(module, "Grower")
      .def(nb::init<std::shared_ptr<const Binned>, Rules, std::shared_ptr<Team>, bool, int64_t>(), "binned"_a,
           "rules"_a, "team"_a.none(), "shares_features"_a, "earlier_rows"_a, Unlocked())
      .def(
          "grow",
          [](Booster& self, const Array& gradients, double row_share, double feature_share, uint64_t row_seed,
             uint64_t feature_seed) {
            return self.grow(gradients, {row_share, feature_share, row_seed, feature_seed});
          },
          Unlocked())
      .def("add", &Booster::add, Unlocked());
  module.def("bootstrap", &bootstrap, Unlocked());
  nb::class_<Stop>(module, "Stop").def(nb::init<>()).def("set", [](Stop& self) { self.is_wanted = true; });
  module.def(
      "grow_forest",
      [](const Binned& binned, const Array& targets, int32_t classes, const std::optional<Array>& weights,
         int64_t draws, const Rules& rules, int32_t features, const std::vector<uint64_t>& seeds, const Stop& stop,
         bool zooms) {
        return grow_forest(binned, {targets, classes, weights, draws, zooms}, rules, features, seeds, stop);
      },
      Unlocked());
}

void bind_objectives(nb::module_& module) {
  nb::enum_<Loss> losses(module, "Loss");
  for (int value = 0;
       const char* name : {"squares", "logistic", "softmax", "poisson", "tweedie", "huber", "pseudo_huber", "quantile"})
    losses.value(name, static_cast<Loss>(value++));
  module.def("gradients", &gradients, Unlocked()).def("ranking_gradients", &ranking_gradients, Unlocked());
  module.def("ranked_rows", &ranked_rows, Unlocked()).def("discounted_gains", &discounted_gains, Unlocked());
}

void bind_ensemble(nb::module_& module) {
  // The nodes come as 64-bit words.
  using Given = std::tuple<Elements<int64_t>, Elements<double>, Elements<int32_t>, int32_t>;
  nb::class_<Ensemble>(module, "Ensemble")
      .def("__init__",
           [](Ensemble* self, const std::vector<Given>& given, int32_t features, int32_t outputs, int32_t width,
              int device) {
             std::vector<TreeView> trees;
             for (const auto& [nodes, values, members, output] : given)
               trees.push_back({{reinterpret_cast<const Node*>(nodes.data()), nodes.nbytes() / sizeof(Node)},
                                {values.data(), values.size()},
                                {members.data(), members.size()},
                                output});
             const Unlock unlock;
             new (self) Ensemble(trees, features, outputs, width, device);
           })
      .def("add", &Ensemble::add, Unlocked())
      .def("leaves", &Ensemble::leaves, Unlocked());
}

}  // namespace
}  // namespace sateen::python

NB_MODULE(_boost, module) {
  // That one registers the array class and the exceptions.
  nanobind::module_::import_("sateen._native");
  sateen::python::bind_rules(module);
  sateen::python::bind_training(module);
  sateen::python::bind_objectives(module);
  sateen::python::bind_ensemble(module);
}
