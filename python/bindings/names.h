#pragma once
#include <nanobind/nanobind.h>

namespace sateen::python {

/// The names are in the order of the enumerators.
template <class Enumeration>
void bind_names(nanobind::module_& module, const char* name, std::initializer_list<const char*> names) {
  nanobind::enum_<Enumeration> bound(module, name);
  for (int value = 0; const char* each : names) bound.value(each, static_cast<Enumeration>(value++));
}

}  // namespace sateen::python
