// What sateen.dask alone needs of sateen._frame.
#include "bindings/frame/dask.h"

#include "analytics/frame/partitioning.h"
#include "libs/array/pool.h"

namespace sateen::python {
namespace {

nb::handle spiller;
void (*earlier_relief)() = nullptr;

void spill() {
  {
    const nb::gil_scoped_acquire lock;
    try {
      spiller();
    } catch (nb::python_error& error) {
      error.discard_as_unraisable(spiller);
    }
  }
  if (earlier_relief) earlier_relief();
}

}  // namespace

void bind_for_dask(nb::module_& module) {
  module.def("hashes", &analytics::frame::hashes, Unlocked());
  module.def("on_lack_of_memory", [](nb::callable function) {
    // It is never dropped, since another thread may be calling it.
    spiller = function.release();
    if (on_lack_of_memory != spill) earlier_relief = std::exchange(on_lack_of_memory, spill);
  });
}

}  // namespace sateen::python
