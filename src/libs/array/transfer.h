// Between the host and a device, between devices, and between libraries.
#pragma once
#include "libs/array/number.h"

namespace sateen::libs::array {

// The host's elements are dense. It may reuse them as soon as the call returns.
Array upload(const void* elements, const Dims& shape, Type type, int device);
void download(const Array& x, void* elements);
/// Of an array with one element.
Number item_of(const Array& x);
/// Always a copy.
Array copy_to(const Array& x, int device);

/// Another library's elements, which the device's legacy stream may use now.
struct Foreign {
  void* data;
  Type type;
  Dims shape, strides;
  bool is_writable;
  /// The host may use them at any time.
  bool is_the_hosts;
  std::shared_ptr<void> owner;
};
Array adopt(Foreign foreign, int device);

/// Waits until the host may use the elements. From now on, each operation on them finishes before it returns.
void lend_to_host(const Array& x);
/// Orders the legacy stream after the array's users, and takes it to be the next to write.
void lend_to_legacy_stream(const Array& x);

}  // namespace sateen::libs::array
