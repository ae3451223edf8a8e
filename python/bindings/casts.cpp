#include "bindings/casts.h"

#include <array>
#include <cmath>

namespace sateen::python {
namespace {

/// These live as long as the process.
struct {
  nb::handle scalar, array;
  std::array<nb::handle, kTypeCount> dtypes;
} numpy;

std::nullopt_t without_error() {
  PyErr_Clear();
  return std::nullopt;
}

Number whole_number(nb::handle object) {
  int overflow = 0;
  const int64_t value = PyLong_AsLongLongAndOverflow(object.ptr(), &overflow);
  if (overflow == 0) return Number::of(value);
  Number number{Kind::kInteger, PyLong_AsUnsignedLongLong(object.ptr())};
  if (PyErr_Occurred()) PyErr_Clear(), number.whole = overflow * (__int128{1} << 100);
  number.real = PyLong_AsDouble(object.ptr());
  if (PyErr_Occurred()) PyErr_Clear(), number.real = overflow * HUGE_VAL;
  return number;
}

std::optional<Number> numpy_number(nb::handle object) {
  const auto type = type_from(object.attr("dtype"));
  if (!type || nb::cast<int>(object.attr("ndim")) != 0) return {};
  std::optional<Number> number = number_from(object.attr("item")());
  if (number) number->type = type;
  return number;
}

}  // namespace

void import_numpy() {
  const auto module = nb::module_::import_("numpy");
  numpy.scalar = nb::object(module.attr("generic")).release();
  numpy.array = nb::object(module.attr("ndarray")).release();
  for (int type = 0; type < kTypeCount; ++type)
    numpy.dtypes[type] = module.attr("dtype")(name_of(static_cast<Type>(type))).release();
}

nb::handle dtype_for(Type type) { return numpy.dtypes[static_cast<int>(type)]; }

bool is_numpy_array(nb::handle object) {
  return PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(numpy.array.ptr()));
}

std::optional<Type> type_from(nb::handle dtype) noexcept {
  for (int type = 0; type < kTypeCount; ++type)
    if (dtype.is(numpy.dtypes[type])) return static_cast<Type>(type);
  // NumPy has two spellings of some, such as long and long long. It also takes None to equal float64.
  for (int type = 0; type < kTypeCount && !dtype.is_none(); ++type) {
    const int equals = PyObject_RichCompareBool(numpy.dtypes[type].ptr(), dtype.ptr(), Py_EQ);
    if (equals < 0) return without_error();
    if (equals) return static_cast<Type>(type);
  }
  return {};
}

std::optional<Dims> dims_from(nb::handle object) noexcept {
  Dims dims;
  const auto add = [&](PyObject* item) {
    dims.push_back(PyNumber_AsSsize_t(item, nullptr));
    return !PyErr_Occurred();
  };
  if (!PyTuple_Check(object.ptr()) && !PyList_Check(object.ptr()))
    return add(object.ptr()) ? std::optional(dims) : without_error();
  const nb::object items = nb::steal(PySequence_Tuple(object.ptr()));
  for (Py_ssize_t i = 0; items && i < PyTuple_GET_SIZE(items.ptr()); ++i)
    if (!add(PyTuple_GET_ITEM(items.ptr(), i))) return without_error();
  return items ? std::optional(dims) : without_error();
}

std::optional<Number> number_from(nb::handle object) noexcept {
  PyObject* const given = object.ptr();
  if (PyFloat_CheckExact(given)) return Number::of_real(PyFloat_AS_DOUBLE(given));
  if (PyBool_Check(given)) return Number{Kind::kBool, given == Py_True, given == Py_True ? 1.0 : 0.0};
  if (PyLong_Check(given)) return whole_number(object);
  if (PyObject_TypeCheck(given, reinterpret_cast<PyTypeObject*>(numpy.scalar.ptr())) || is_numpy_array(object)) {
    try {
      return numpy_number(object);
    } catch (const std::exception&) {
      return {};
    }
  }
  if (PyFloat_Check(given)) return Number::of_real(PyFloat_AS_DOUBLE(given));
  if (!PyComplex_Check(given)) return {};
  return Number{Kind::kComplex, 0, PyComplex_RealAsDouble(given), PyComplex_ImagAsDouble(given)};
}

nb::object to_python(const Dims& dims) {
  PyObject* tuple = PyTuple_New(dims.size());
  for (size_t d = 0; tuple && d < dims.size(); ++d) PyTuple_SET_ITEM(tuple, d, PyLong_FromLongLong(dims[d]));
  return nb::steal(tuple);
}

nb::object to_python(const Number& number) {
  if (number.kind == Kind::kBool) return nb::bool_(number.whole != 0);
  if (number.kind == Kind::kReal) return nb::steal(PyFloat_FromDouble(number.real));
  if (number.kind == Kind::kComplex) return nb::steal(PyComplex_FromDoubles(number.real, number.imaginary));
  return nb::steal(number.whole < 0 ? PyLong_FromLongLong(number.whole) : PyLong_FromUnsignedLongLong(number.whole));
}

}  // namespace sateen::python
