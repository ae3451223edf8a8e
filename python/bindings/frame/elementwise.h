#pragma once
#include "bindings/casts.h"

namespace sateen::python {

void bind_elementwise(nb::module_& module);

}  // namespace sateen::python
