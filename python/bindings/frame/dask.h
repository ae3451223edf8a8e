#pragma once
#include "bindings/casts.h"

namespace sateen::python {

void bind_for_dask(nb::module_& module);

}  // namespace sateen::python
