// sateen._native. Its functions are private to the package, and _native.pyi gives their types.
#include <filesystem>

#include "bindings/casts.h"
#include "libs/array/failure.h"
#include "libs/array/pool.h"
#include "libs/common/status.h"

namespace sateen::python {
namespace {

nb::object exception_for(Cause cause) {
  const auto named = [](const char* module, const char* name) -> nb::object {
    return nb::module_::import_(module).attr(name);
  };
  switch (cause) {
    case Cause::kType:
      return nb::borrow(PyExc_TypeError);
    case Cause::kValue:
      return nb::borrow(PyExc_ValueError);
    case Cause::kIndex:
      return nb::borrow(PyExc_IndexError);
    case Cause::kOverflow:
      return nb::borrow(PyExc_OverflowError);
    case Cause::kMemory:
      return nb::borrow(PyExc_MemoryError);
    case Cause::kSharing:
      return nb::borrow(PyExc_BufferError);
    case Cause::kAxis:
      return named("numpy.exceptions", "AxisError");
    case Cause::kLinearAlgebra:
      return named("numpy.linalg", "LinAlgError");
    case Cause::kCompiler:
      return named("sateen", "CompileError");
    default:
      return named("sateen", "DeviceError");
  }
}

void raise_in_python(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Failure& failure) {
    const std::string_view text = failure.what();
    PyErr_SetObject(exception_for(failure.cause).ptr(),
                    nb::steal(PyUnicode_DecodeUTF8(text.data(), text.size(), "replace")).ptr());
  } catch (const std::filesystem::filesystem_error& error) {
    errno = error.code().value();
    PyErr_SetFromErrnoWithFilename(PyExc_OSError, error.path1().c_str());
  } catch (const libs::Error& error) {
    const cudaError_t last = cudaGetLastError();
    PyErr_Format(exception_for(error.status == libs::Status::kOutOfMemory ? Cause::kMemory : Cause::kDevice).ptr(),
                 last == cudaSuccess ? "%s" : "%s: %s", error.what(), cudaGetErrorString(last));
  }
}

void collect_garbage() {
  const nb::gil_scoped_acquire lock;
  PyGC_Collect();
}

void handle_signals() {
  if (gettid() != getpid()) return;
  const nb::gil_scoped_acquire lock;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

}  // namespace
}  // namespace sateen::python

NB_MODULE(_native, module) {
  using namespace sateen::python;
  // Arrays that are alive at exit are no fault.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(raise_in_python);
  on_long_wait = handle_signals, on_lack_of_memory = collect_garbage;
  import_numpy();
  bind_devices(module);
  bind_array(module);
  bind_functions(module);
  bind_exchange(module);
  bind_libraries(module);
  explain_wrong_arguments(module);
}
