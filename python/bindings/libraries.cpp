// Linear algebra, Fourier transforms, random numbers, sparse matrices and users' kernels.
#include "bindings/casts.h"
#include "libs/array/factorisations.h"
#include "libs/array/failure.h"
#include "libs/array/fourier.h"
#include "libs/array/generator.h"
#include "libs/array/products.h"
#include "libs/array/source_kernel.h"
#include "libs/array/sparse.h"

namespace sateen::python {
namespace {

SourceKernel::Argument argument_from(nb::handle object) {
  if (object.is_none()) return {};
  if (nb::isinstance<Array>(object)) return nb::cast<const Array&>(object);
  if (const auto number = number_from(object)) return *number;
  if (!PyBytes_Check(object.ptr()))
    fail(Cause::kType, "a kernel's argument must be an array, a number, bytes or None, not {}",
         nb::inst_name(object).c_str());
  return std::string(PyBytes_AS_STRING(object.ptr()), PyBytes_GET_SIZE(object.ptr()));
}

void bind_sparse(nb::module_& module) {
  using libs::sparse::Format;
  nb::enum_<Format>(module, "Format").value("CSR", Format::kCsr).value("CSC", Format::kCsc).value("COO", Format::kCoo);
  nb::class_<SparseArrays>(module, "SparseArrays")
      .def(nb::init<Format, int64_t, int64_t, Array, Array, Array>())
      .def_ro("rows", &SparseArrays::rows)
      .def_ro("columns", &SparseArrays::columns)
      .def_ro("outer", &SparseArrays::outer, nb::rv_policy::copy)
      .def_ro("inner", &SparseArrays::inner, nb::rv_policy::copy)
      .def_ro("values", &SparseArrays::values, nb::rv_policy::copy);
  module.def("sparse_sum", &sparse_sum, Unlocked());
  module.def("sparse_product", &sparse_product, Unlocked());
  module.def("sparse_times_dense", &sparse_times_dense, Unlocked());
  module.def("sparse_to_dense", &sparse_to_dense, Unlocked());
}

}  // namespace

void bind_libraries(nb::module_& module) {
  module.def("matmul", &matmul, Unlocked());
  module.def("lu_diagonal", &lu_diagonal, Unlocked());
  module.def("solve", &solve, Unlocked());
  module.def("cholesky", &cholesky, Unlocked());
  module.def("qr", &qr, Unlocked());
  module.def("eigh", &eigh, Unlocked());
  module.def(
      "svd",
      [](const Array& x, bool wants_vectors, bool are_full) {
        return svd(x, !wants_vectors ? Vectors::kNone : are_full ? Vectors::kFull : Vectors::kThin);
      },
      Unlocked());

  module.def(
      "fourier",
      [](const Array& x, const Dims& lengths, bool is_real, bool is_inverse, double scale) {
        using enum libs::fft::Kind;
        using enum libs::fft::Direction;
        return fourier(x, lengths,
                       !is_real     ? kComplex
                       : is_inverse ? kToReal
                                    : kFromReal,
                       is_inverse ? kInverse : kForward, scale);
      },
      Unlocked());

  nb::class_<Generator>(module, "Generator")
      .def(nb::init<uint64_t, uint64_t>())
      .def_prop_ro("seed", &Generator::seed)
      .def_prop_ro("position", &Generator::position)
      .def("uniform", &Generator::uniform, Unlocked())
      .def("normal", &Generator::normal, Unlocked())
      .def("integers", &Generator::integers, Unlocked())
      .def("poisson", &Generator::poisson, Unlocked());
  bind_sparse(module);

  nb::class_<SourceKernel>(module, "SourceKernel")
      .def(nb::init<std::string, std::string, std::vector<std::string>>(), Unlocked())
      .def_prop_ro("log", &SourceKernel::log)
      .def("launch", [](const SourceKernel& self, const Dims& grid, const Dims& block, const nb::list& given,
                        int64_t shared_bytes) {
        std::vector<SourceKernel::Argument> arguments;
        for (const nb::handle each : given) arguments.push_back(argument_from(each));
        const nb::gil_scoped_release release;
        self.launch(grid, block, arguments, shared_bytes);
      });
}

}  // namespace sateen::python
