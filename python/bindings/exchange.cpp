// Copies to and from the host, and memory that is shared with other libraries. nanobind speaks DLPack.
#include <nanobind/ndarray.h>

#include <algorithm>

#include "bindings/casts.h"
#include "libs/array/devices.h"
#include "libs/array/failure.h"
#include "libs/array/transfer.h"

namespace sateen::python {
namespace {

using Tensor = nb::ndarray<nb::ro>;

nb::dlpack::dtype dlpack_type(Type type) {
  using enum nb::dlpack::dtype_code;
  const auto code = type == Type::kBool       ? Bool
                    : is_complex(type)        ? nb::dlpack::dtype_code::Complex
                    : is_floating(type)       ? Float
                    : is_signed_integer(type) ? Int
                                              : UInt;
  return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * size_of(type)), 1};
}

Type type_for(nb::dlpack::dtype given) {
  for (int each = 0; each < kTypeCount; ++each)
    if (dlpack_type(static_cast<Type>(each)) == given) return static_cast<Type>(each);
  const bool is_bfloat = given.code == static_cast<uint8_t>(nb::dlpack::dtype_code::Bfloat);
  fail(Cause::kSharing, "arrays have no type for {}",
       is_bfloat ? "bfloat16"
                 : "DLPack's type " + std::to_string(given.code) + " of " + std::to_string(given.bits) + " bits");
}

template <class... Constraints>
Dims shape_of(const nb::ndarray<Constraints...>& tensor) {
  return {tensor.shape_ptr(), tensor.shape_ptr() + tensor.ndim()};
}

template <class... Constraints>
nb::object described(nb::pointer_and_handle<Array> x) {
  const Description& device = device_at(x.p->device());
  const std::vector<size_t> shape(x.p->shape.begin(), x.p->shape.end());
  // Consumers want an address also for no elements.
  alignas(256) static char nothing;
  return nb::cast(nb::ndarray<nb::array_api, Constraints...>(
                      x.p->data ? x.p->data : &nothing, shape.size(), shape.data(), x.h, x.p->strides.data(),
                      dlpack_type(x.p->type), device.dlpack_kind,
                      device.dlpack_kind == nb::device::cpu::value ? 0 : device.dlpack_number),
                  nb::rv_policy::reference);
}

Array from_capsule(nb::handle capsule, int device, bool is_the_hosts) {
  nb::ndarray<> writable;
  const bool is_writable = nb::try_cast(capsule, writable, false);
  const auto tensor = std::make_shared<Tensor>(writable);
  if (!is_writable && !nb::try_cast(capsule, *tensor, false))
    fail(Cause::kSharing, "__dlpack__ gave no capsule that can be read");
  Foreign foreign{const_cast<void*>(tensor->data()),
                  type_for(tensor->dtype()),
                  shape_of(*tensor),
                  {tensor->stride_ptr(), tensor->stride_ptr() + tensor->ndim()},
                  is_writable,
                  is_the_hosts,
                  tensor};
  const nb::gil_scoped_release release;
  return adopt(std::move(foreign), device);
}

Array from_address(uintptr_t address, Type type, const Dims& shape, const std::optional<Dims>& byte_strides,
                   bool is_writable, nb::object owner) {
  Dims strides = byte_strides.value_or(dense_strides(shape));
  if (byte_strides) {
    if (strides.size() != shape.size() ||
        std::ranges::any_of(strides, [&](int64_t each) { return each % size_of(type) != 0; }))
      fail(Cause::kSharing, "the strides {} do not suit {} of shape {}", text_of(strides), name_of(type),
           text_of(shape));
    for (int64_t& each : strides) each /= size_of(type);
  }
  int device = current_ordinal();
  if (checked_size(shape) > 0) {
    cudaPointerAttributes attributes;
    ensure(cudaPointerGetAttributes(&attributes, reinterpret_cast<void*>(address)));
    if (attributes.type == cudaMemoryTypeUnregistered)
      fail(Cause::kSharing, "the array is on none of the devices that SATEEN_DEVICE chooses");
    device = attributes.device;
  }
  const std::shared_ptr<void> held(owner.release().ptr(), [](void* object) {
    if (!nb::is_alive()) return;
    const nb::gil_scoped_acquire lock;
    Py_DECREF(static_cast<PyObject*>(object));
  });
  return adopt({reinterpret_cast<void*>(address), type, shape, strides, is_writable, false, held}, device);
}

}  // namespace

void bind_exchange(nb::module_& module) {
  module.def(
      "upload",
      [](const nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>& host, int device) {
        return upload(host.data(), shape_of(host), type_for(host.dtype()), device);
      },
      Unlocked());
  module.def(
      "download",
      [](const Array& x, const nb::ndarray<nb::c_contig, nb::device::cpu>& host) {
        if (shape_of(host) != x.shape || type_for(host.dtype()) != x.type)
          fail(Cause::kValue, "the host's array must be {} of shape {}", name_of(x.type), text_of(x.shape));
        download(x, host.data());
      },
      nb::arg(), nb::arg().noconvert(), Unlocked());
  module.def("copy_to", &copy_to, Unlocked());
  module.def("lend_to_host", &lend_to_host, Unlocked());
  module.def("lend_to_legacy_stream", &lend_to_legacy_stream, Unlocked());
  module.def("as_dlpack",
             [](nb::pointer_and_handle<Array> x) { return x.p->is_writable ? described(x) : described<nb::ro>(x); });
  module.def("from_capsule", &from_capsule);
  module.def("from_address", &from_address, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg());
}

}  // namespace sateen::python
