// How shapes, types and numbers pass between Python and the array library. A type is a NumPy dtype.
#pragma once
#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include "libs/array/number.h"

namespace sateen::python {

namespace nb = nanobind;
using namespace libs::array;

/// For a function that does a device's work.
using Unlocked = nb::call_guard<nb::gil_scoped_release>;

void import_numpy();
nb::handle dtype_for(Type type);
bool is_numpy_array(nb::handle object);

// Each gives nothing for an object of another kind, and leaves no error set.
std::optional<Type> type_from(nb::handle dtype) noexcept;
std::optional<Dims> dims_from(nb::handle object) noexcept;
/// A Python number, a NumPy scalar, or a NumPy array with no dimensions.
std::optional<Number> number_from(nb::handle object) noexcept;

nb::object to_python(const Dims& dims);
nb::object to_python(const Number& number);
inline nb::object to_python(Type type) { return nb::borrow(dtype_for(type)); }

void bind_devices(nb::module_& module);
void bind_array(nb::module_& module);
void bind_functions(nb::module_& module);
void bind_exchange(nb::module_& module);
void bind_libraries(nb::module_& module);

}  // namespace sateen::python

namespace nanobind::detail {

#define SATEEN_CASTER(Class, name, read)                                            \
  template <>                                                                       \
  struct type_caster<sateen::libs::array::Class> {                                  \
    NB_TYPE_CASTER(sateen::libs::array::Class, const_name(name))                    \
    bool from_python(handle object, uint32_t, cleanup_list*) noexcept {             \
      auto found = sateen::python::read(object);                                    \
      if (found) value = std::move(*found);                                         \
      return found.has_value();                                                     \
    }                                                                               \
    static handle from_cpp(const Value& given, rv_policy, cleanup_list*) noexcept { \
      return sateen::python::to_python(given).release();                            \
    }                                                                               \
  };
SATEEN_CASTER(Type, "numpy.dtype", type_from)
SATEEN_CASTER(Dims, "int | tuple[int, ...]", dims_from)
SATEEN_CASTER(Number, "bool | int | float | complex", number_from)
#undef SATEEN_CASTER

}  // namespace nanobind::detail
