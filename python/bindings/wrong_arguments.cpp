// nanobind's own message lists the signatures of private functions, which tells a user little.
#include "bindings/casts.h"
#include "libs/array/failure.h"

namespace sateen::python {
namespace {

/// Any object, but only in nanobind's second round, after the real function has had its chance to convert.
struct LastResort {
  nb::handle object;
};

}  // namespace
}  // namespace sateen::python

template <>
struct nanobind::detail::type_caster<sateen::python::LastResort> {
  NB_TYPE_CASTER(sateen::python::LastResort, const_name("object"))
  bool from_python(handle object, uint32_t flags, cleanup_list* /*cleanup*/) noexcept {
    value.object = object;
    return (flags & static_cast<uint32_t>(cast_flags::convert)) != 0;
  }
};

namespace sateen::python {

void explain_wrong_arguments(nb::module_& module) {
  for (const nb::handle name : nb::borrow<nb::dict>(module.attr("__dict__")).keys()) {
    const nb::object function = module.attr(name);
    if (PyType_Check(function.ptr()) || !PyCallable_Check(function.ptr())) continue;
    module.def(
        nb::cast<const char*>(name),
        [name = nb::cast<std::string>(name)](LastResort first, const nb::args& others) {
          const nb::object explain = nb::module_::import_("sateen._messages").attr("wrong_arguments");
          fail(Cause::kType, "{}", nb::cast<std::string>(explain(name, first.object, *others)));
        },
        nb::arg().none(), nb::arg("others"));
  }
}

}  // namespace sateen::python
