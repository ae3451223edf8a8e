// The array class: its attributes, operators and subscripts. sateen/array/_methods.py adds the other methods.
#include <algorithm>

#include "bindings/casts.h"
#include "libs/array/copying.h"
#include "libs/array/elementwise.h"
#include "libs/array/failure.h"
#include "libs/array/indexing.h"
#include "libs/array/products.h"
#include "libs/array/transfer.h"

namespace sateen::python {
namespace {

template <class Function>
auto unlocked(const Function& function) {
  const Unlock unlock;
  return function();
}

std::optional<Operand> operand_from(nb::handle object) {
  if (nb::isinstance<Array>(object)) return nb::cast<const Array&>(object);
  if (const auto number = number_from(object)) return *number;
  return {};
}

/// Nothing for an object that may know the operator itself. Other data is refused, since NumPy would take the array to
/// the host unasked, and Python would compare identities.
std::optional<Operand> other_operand(nb::handle object) {
  auto operand = operand_from(object);
  if (!operand && (PyList_Check(object.ptr()) || PyTuple_Check(object.ptr()) || nb::hasattr(object, "__dlpack__")))
    fail(Cause::kType, "one operand is a {}: put it on the device with sateen.array.asarray",
         is_numpy_array(object) ? "NumPy array" : nb::inst_name(object).c_str());
  return operand;
}

/// A list or another library's array, on the device of `beside`.
Array brought(nb::handle object, const Array& beside, nb::handle dtype = nb::none()) {
  using namespace nb::literals;
  return nb::cast<Array>(
      nb::module_::import_("sateen.array").attr("asarray")(object, "device"_a = beside.device(), "dtype"_a = dtype));
}

Subscript::value_type item_from(nb::handle item, const Array& x) {
  if (item.is_none()) return NewAxis{};
  if (item.is(Py_Ellipsis)) return Ellipsis{};
  if (nb::isinstance<Array>(item)) return nb::cast<const Array&>(item);
  if (PySlice_Check(item.ptr())) {
    Py_ssize_t start = 0, stop = 0, step = 0;
    if (PySlice_Unpack(item.ptr(), &start, &stop, &step) != 0) throw nb::python_error();
    return Slice{start, stop, step};
  }
  const auto number = number_from(item);
  if (number && number->kind == Kind::kInteger)
    return static_cast<int64_t>(std::clamp<__int128>(number->whole, INT64_MIN, INT64_MAX));
  const bool is_list = PyList_Check(item.ptr()) || PyTuple_Check(item.ptr()) || PyRange_Check(item.ptr());
  if (is_list && nb::len(item) == 0) return brought(item, x, dtype_for(Type::kInt64));
  if (is_list || nb::hasattr(item, "__dlpack__") || (number && number->kind == Kind::kBool)) return brought(item, x);
  if (const auto index = PyIndex_Check(item.ptr()) ? dims_from(item) : std::nullopt) return (*index)[0];
  fail(Cause::kIndex, "an index must be an integer, a slice, an ellipsis, None or an array, not {}",
       nb::inst_name(item).c_str());
}

Subscript subscript_from(nb::handle key, const Array& x) {
  if (!PyTuple_Check(key.ptr())) return {item_from(key, x)};
  Subscript subscript;
  for (const nb::handle item : nb::borrow<nb::tuple>(key)) subscript.push_back(item_from(item, x));
  return subscript;
}

/// NumPy's orders. "A" and "K" keep Fortran's where the array has it.
Array copy_in_order(const Array& x, const std::string& order) {
  if (order != "C" && order != "F" && order != "A" && order != "K")
    fail(Cause::kValue, "order must be 'C', 'F', 'A' or 'K', not '{}'", order);
  if (order == "C") return copy(x);
  Dims backwards;
  for (int axis = x.rank(); axis-- > 0;) backwards.push_back(axis);
  const Array turned = permute(x, backwards);
  return order == "F" || turned.is_dense() ? permute(copy(turned), backwards) : copy(x);
}

void bind_operators(nb::class_<Array>& arrays) {
  const auto any = nb::arg().none();
  const auto not_mine = [] { return nb::borrow(Py_NotImplemented); };
  const auto bind = [&](const std::string& name, Binary operation) {
    for (const bool is_reflected : {false, true}) {
      arrays.def(((is_reflected ? "__r" : "__") + name + "__").c_str(),
                 [=](const Array& self, nb::handle other) {
                   const auto operand = other_operand(other);
                   if (!operand) return not_mine();
                   return nb::cast(unlocked([&] {
                     return is_reflected ? apply(operation, *operand, self) : apply(operation, self, *operand);
                   }));
                 },
                 any);
      if (is_comparison(operation)) return;
    }
    arrays.def(("__i" + name + "__").c_str(),
               [=](nb::pointer_and_handle<Array> self, nb::handle other) {
                 const auto operand = other_operand(other);
                 if (!operand) return not_mine();
                 unlocked([&] { apply_in_place(operation, *self.p, *operand); });
                 return nb::borrow(self.h);
               },
               any);
  };
  using enum Binary;
  bind("add", kAdd), bind("sub", kSubtract), bind("mul", kMultiply), bind("truediv", kDivide);
  bind("floordiv", kFloorDivide), bind("mod", kRemainder), bind("pow", kPower);
  bind("and", kAnd), bind("or", kOr), bind("xor", kXor), bind("lshift", kShiftLeft), bind("rshift", kShiftRight);
  bind("eq", kEqual), bind("ne", kNotEqual), bind("lt", kLess), bind("le", kLessEqual);
  bind("gt", kGreater), bind("ge", kGreaterEqual);
  arrays.attr("__hash__") = nb::none();

  for (const auto& [name, operation] :
       {std::pair("__neg__", Unary::kNegative), {"__abs__", Unary::kAbs}, {"__invert__", Unary::kInvert}})
    arrays.def(name, [operation](const Array& self) { return apply(operation, self); }, Unlocked());
  arrays.def("__pos__", &copy, Unlocked());
  arrays.def(
      "__matmul__",
      [=](const Array& self, nb::handle other) {
        const auto operand = other_operand(other);
        const Array* right = operand ? std::get_if<Array>(&*operand) : nullptr;
        return right ? nb::cast(unlocked([&] { return matmul(self, *right); })) : not_mine();
      },
      any);
  arrays.def("__rmatmul__", [=](const Array&, nb::handle other) { return other_operand(other), not_mine(); }, any);
}

}  // namespace

void bind_array(nb::module_& module) {
  nb::class_<Array> arrays(module, "Array", nb::is_weak_referenceable(),
                           "An array on a device. `sateen.array` has the functions that make one.");
  arrays.def_prop_ro("shape", [](const Array& self) { return self.shape; })
      .def_prop_ro("ndim", &Array::rank)
      .def_prop_ro("size", &Array::size)
      .def_prop_ro("nbytes", &Array::bytes)
      .def_prop_ro("dtype", [](const Array& self) { return self.type; })
      .def_prop_ro("itemsize", [](const Array& self) { return size_of(self.type); })
      .def_prop_ro("strides",
                   [](const Array& self) {
                     Dims bytes = self.strides;
                     for (int64_t& each : bytes) each *= size_of(self.type);
                     return bytes;
                   })
      .def_prop_ro("mT", &transposed, nb::rv_policy::move)
      .def_prop_ro("_ordinal", &Array::device)
      .def_prop_ro("_address", [](const Array& self) { return reinterpret_cast<uintptr_t>(self.data); })
      .def_prop_ro("_is_dense", &Array::is_dense)
      .def_prop_ro("_is_shared_with_host", [](const Array& self) { return self.memory->is_shared_with_host(); })
      .def_ro("_is_writable", &Array::is_writable)
      .def("item", &item_of, Unlocked(), "The one element, as a Python number.")
      .def("copy", &copy_in_order, nb::arg("order") = "C", Unlocked(), "The same elements in memory of their own.")
      .def(
          "__getitem__",
          [](const Array& self, nb::handle key) {
            const Subscript subscript = subscript_from(key, self);
            const auto is_array = [](const auto& item) { return std::holds_alternative<Array>(item); };
            if (std::ranges::none_of(subscript, is_array)) return get(self, subscript);
            return unlocked([&] { return get(self, subscript); });
          },
          nb::arg().none())
      .def(
          "__setitem__",
          [](const Array& self, nb::handle key, nb::handle value) {
            const Subscript subscript = subscript_from(key, self);
            std::optional<Operand> operand = operand_from(value);
            if (!operand) operand = brought(value, self, dtype_for(self.type));
            unlocked([&] { set(self, subscript, *operand); });
          },
          nb::arg().none(), nb::arg());
  bind_operators(arrays);
}

}  // namespace sateen::python
