// Copies and fills of every shape, between memory, symbols and arrays.
#include <algorithm>

#include "api/cuda/commands.h"
#include "runtime/array.h"
#include "runtime/symbols.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

Direction direction_of(cudaMemcpyKind kind) {
  require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, Status::kInvalidDirection);
  const bool both = kind == cudaMemcpyDeviceToDevice;
  return {both || kind == cudaMemcpyHostToDevice, both || kind == cudaMemcpyDeviceToHost};
}

/// For a side that is a symbol or an array.
void require_device_side(cudaMemcpyKind kind, bool Direction::* side) {
  require(direction_of(kind).*side || kind == cudaMemcpyDefault, Status::kInvalidDirection);
}

std::byte* within_symbol(const void* symbol, size_t offset, size_t bytes) {
  const std::span<std::byte> variable = find_symbol(current_device(), symbol);
  require(fits(offset, bytes, variable.size()));
  return variable.data() + offset;
}

/// The corner of a box in pitched memory.
struct Corner {
  std::byte* address;
  size_t pitch, slice = 0;
};

/// x and width are in bytes.
Corner corner_of(const Array& array, cudaPos at, cudaExtent box) {
  require(fits(at.x, box.width, array.row_bytes()) && fits(at.y, box.height, array.rows) &&
          fits(at.z, box.depth, array.slices));
  const size_t slice = array.pitch * array.rows;
  return {array.memory.address() + at.z * slice + at.y * array.pitch + at.x, array.pitch, slice};
}

Corner corner_of(const cudaPitchedPtr& memory, cudaPos at, cudaExtent box) {
  const bool one_slice = box.depth == 1 && at.z == 0, one_row = one_slice && box.height == 1 && at.y == 0;
  require(memory.ptr != nullptr);
  require(one_row || box.width <= memory.pitch, Status::kInvalidPitch);
  require(one_row || fits(at.x, box.width, memory.pitch));
  require(one_slice || fits(at.y, box.height, memory.ysize));
  const size_t slice = one_slice ? 0 : checked_product(memory.pitch, memory.ysize);
  return {bytes_at(memory.ptr) + at.z * slice + at.y * memory.pitch + at.x, memory.pitch, slice};
}

Corner rows_at(const void* pointer, size_t pitch, size_t width) {
  require(width <= pitch, Status::kInvalidPitch);
  return {bytes_at(pointer), pitch};
}

Corner rows_of(cudaArray_const_t array, size_t x, size_t y, size_t width, size_t height) {
  return corner_of(*handles<Array>().at(array), {x, y, 0}, {width, height, 1});
}

CopyCommand between(Corner to, Corner from, cudaExtent box, cudaMemcpyKind kind) {
  return check_copy(
      {to.address, from.address, box.width, box.height, box.depth, to.pitch, from.pitch, to.slice, from.slice},
      direction_of(kind));
}

/// Where work goes, and whether its caller waits.
struct Route {
  cudaStream_t stream = nullptr;
  Timing timing = Timing::kBlocking;
};

Route async(cudaStream_t stream) { return {stream, Timing::kAsynchronous}; }

template <class Describe>
cudaError_t transfer(Route route, Describe describe) {
  return entry([&] {
    const auto stream = stream_of(route.stream);
    stream->device().check();
    submit(*stream, describe(), route.timing);
  });
}

cudaError_t copy_2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                    cudaMemcpyKind kind, Route route) {
  return transfer(route, [&] {
    return between(rows_at(to, to_pitch, width), rows_at(from, from_pitch, width), {width, height, 1}, kind);
  });
}

cudaError_t copy_2d_to_array(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                             size_t height, cudaMemcpyKind kind, Route route) {
  return transfer(route, [&] {
    require_device_side(kind, &Direction::to_device);
    return between(rows_of(to, x, y, width, height), rows_at(from, height > 1 ? pitch : width, width),
                   {width, height, 1}, kind);
  });
}

cudaError_t copy_2d_from_array(void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                               size_t height, cudaMemcpyKind kind, Route route) {
  return transfer(route, [&] {
    require_device_side(kind, &Direction::from_device);
    return between(rows_at(to, height > 1 ? pitch : width, width), rows_of(from, x, y, width, height),
                   {width, height, 1}, kind);
  });
}

/// A run of bytes that wraps round an array's rows is at most three rectangles. Calls `copy(x, y, offset, width,
/// height)`.
template <class Copy>
cudaError_t for_each_rectangle(cudaArray_const_t handle, size_t x, size_t y, size_t bytes, Copy copy) {
  size_t row = 0;
  cudaError_t error = entry([&] {
    const auto array = handles<Array>().at(handle);
    row = array->row_bytes();
    require(x < row && y < array->rows && fits(y * row + x, bytes, row * array->rows));
  });
  for (size_t offset = 0; offset < bytes && !error; x = 0) {
    const size_t width = std::min(row - x, bytes - offset), height = width == row ? (bytes - offset) / row : 1;
    error = copy(x, y, offset, width, height);
    offset += width * height;
    y += height;
  }
  return error;
}

cudaError_t copy_to_array(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind,
                          Route route) {
  return for_each_rectangle(to, x, y, bytes, [&](size_t left, size_t top, size_t offset, size_t width, size_t height) {
    return copy_2d_to_array(to, left, top, bytes_at(from) + offset, width, width, height, kind, route);
  });
}

cudaError_t copy_from_array(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes, cudaMemcpyKind kind,
                            Route route) {
  return for_each_rectangle(
      from, x, y, bytes, [&](size_t left, size_t top, size_t offset, size_t width, size_t height) {
        return copy_2d_from_array(bytes_at(to) + offset, width, from, left, top, width, height, kind, route);
      });
}

cudaError_t copy_peer(void* to, int to_device, const void* from, int from_device, size_t bytes, Route route) {
  return transfer(route, [&] {
    device_at(to_device);
    device_at(from_device);
    return linear_copy(to, from, bytes, cudaMemcpyDeviceToDevice);
  });
}

cudaError_t copy_peer(const cudaMemcpy3DPeerParms* copy, Route route) {
  return transfer(route, [&] {
    const auto& [from_array, from_at, from, from_device, to_array, to_at, to, to_device, box] = need(copy);
    device_at(from_device);
    device_at(to_device);
    return box_copy({from_array, from_at, from, to_array, to_at, to, box, cudaMemcpyDeviceToDevice});
  });
}

cudaError_t fill_2d(void* to, size_t pitch, int value, size_t width, size_t height, Route route) {
  return transfer(route,
                  [&] { return check_fill({bytes_at(to), static_cast<uint8_t>(value), 1, width, height, pitch}); });
}

cudaError_t fill_3d(cudaPitchedPtr to, int value, cudaExtent box, Route route) {
  if (!box.width || !box.height || !box.depth) return fill_2d(to.ptr, 0, value, 0, 0, route);
  size_t slice = 0;
  // The whole box is checked before any of it is written.
  cudaError_t error = entry([&] {
    require(box.width <= to.pitch && (box.depth == 1 || box.height <= to.ysize));
    slice = checked_product(to.pitch, to.ysize);
    check_fill({bytes_at(to.ptr), 0, 1, box.width, checked_sum(checked_product(box.depth - 1, to.ysize), box.height),
                to.pitch});
  });
  if (!error && box.height == to.ysize)
    return fill_2d(to.ptr, to.pitch, value, box.width, box.height * box.depth, route);
  for (size_t z = 0; z < box.depth && !error; ++z)
    error = fill_2d(bytes_at(to.ptr) + z * slice, to.pitch, value, box.width, box.height, route);
  return error;
}

}  // namespace

namespace sateen::cuda {

CopyCommand linear_copy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return check_copy({bytes_at(to), bytes_at(from), bytes}, direction_of(kind));
}

CopyCommand box_copy(const cudaMemcpy3DParms& copy) {
  require(!copy.dstArray != !copy.dstPtr.ptr && !copy.srcArray != !copy.srcPtr.ptr);
  const auto to = copy.dstArray ? handles<Array>().at(copy.dstArray) : nullptr;
  const auto from = copy.srcArray ? handles<Array>().at(copy.srcArray) : nullptr;
  require(!to || !from || to->texel == from->texel);
  if (to) require_device_side(copy.kind, &Direction::to_device);
  if (from) require_device_side(copy.kind, &Direction::from_device);

  // Widths are in texels where an array takes part, and positions in texels on an array's own side.
  const size_t texel = to ? to->texel : from ? from->texel : 1;
  const cudaExtent box{checked_product(copy.extent.width, texel), copy.extent.height, copy.extent.depth};
  if (!box.width || !box.height || !box.depth) return linear_copy(nullptr, nullptr, 0, copy.kind);
  const auto corner = [&](const auto& array, const cudaPitchedPtr& memory, cudaPos at) {
    return array ? corner_of(*array, {checked_product(at.x, texel), at.y, at.z}, box) : corner_of(memory, at, box);
  };
  return between(corner(to, copy.dstPtr, copy.dstPos), corner(from, copy.srcPtr, copy.srcPos), box, copy.kind);
}

CopyCommand copy_to_symbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  require_device_side(kind, &Direction::to_device);
  return linear_copy(within_symbol(symbol, offset, bytes), from, bytes, kind);
}

CopyCommand copy_from_symbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  require_device_side(kind, &Direction::from_device);
  return linear_copy(to, within_symbol(symbol, offset, bytes), bytes, kind);
}

}  // namespace sateen::cuda

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return entry([&] { need(pointer) = find_symbol(current_device(), symbol).data(); });
}
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
  return entry([&] { need(bytes) = find_symbol(current_device(), symbol).size(); });
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t from_x,
                                     size_t from_y, size_t width, size_t height, cudaMemcpyKind kind) {
  return transfer({}, [&] {
    require(kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault, Status::kInvalidDirection);
    return between(rows_of(to, to_x, to_y, width, height), rows_of(from, from_x, from_y, width, height),
                   {width, height, 1}, kind);
  });
}

// Each of the rest has a blocking form and an asynchronous one, which differ in their route alone.
#define SATEEN_BOTH_FORMS(name, body, ...)                    \
  cudaError_t name(__VA_ARGS__) {                             \
    const Route route;                                        \
    return body;                                              \
  }                                                           \
  cudaError_t name##Async(__VA_ARGS__, cudaStream_t stream) { \
    const Route route = async(stream);                        \
    return body;                                              \
  }

// clang-format off
SATEEN_BOTH_FORMS(cudaMemcpy, transfer(route, [&] { return linear_copy(to, from, bytes, kind); }),
                  void* to, const void* from, size_t bytes, cudaMemcpyKind kind)
SATEEN_BOTH_FORMS(cudaMemcpy2D, copy_2d(to, to_pitch, from, from_pitch, width, height, kind, route),
                  void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                  cudaMemcpyKind kind)
SATEEN_BOTH_FORMS(cudaMemcpy3D, transfer(route, [&] { return box_copy(need(copy)); }),
                  const cudaMemcpy3DParms* copy)
SATEEN_BOTH_FORMS(cudaMemcpyPeer, copy_peer(to, to_device, from, from_device, bytes, route),
                  void* to, int to_device, const void* from, int from_device, size_t bytes)
SATEEN_BOTH_FORMS(cudaMemcpy3DPeer, copy_peer(copy, route), const cudaMemcpy3DPeerParms* copy)
SATEEN_BOTH_FORMS(cudaMemcpyToSymbol, transfer(route, [&] { return copy_to_symbol(to, from, bytes, offset, kind); }),
                  const void* to, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)
SATEEN_BOTH_FORMS(cudaMemcpyFromSymbol, transfer(route, [&] { return copy_from_symbol(to, from, bytes, offset, kind); }),
                  void* to, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind)
SATEEN_BOTH_FORMS(cudaMemcpyToArray, copy_to_array(to, x, y, from, bytes, kind, route),
                  cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes, cudaMemcpyKind kind)
SATEEN_BOTH_FORMS(cudaMemcpyFromArray, copy_from_array(to, from, x, y, bytes, kind, route),
                  void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes, cudaMemcpyKind kind)
SATEEN_BOTH_FORMS(cudaMemcpy2DToArray, copy_2d_to_array(to, x, y, from, pitch, width, height, kind, route),
                  cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width, size_t height,
                  cudaMemcpyKind kind)
SATEEN_BOTH_FORMS(cudaMemcpy2DFromArray, copy_2d_from_array(to, pitch, from, x, y, width, height, kind, route),
                  void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width, size_t height,
                  cudaMemcpyKind kind)
SATEEN_BOTH_FORMS(cudaMemset, fill_2d(to, bytes, value, bytes, 1, route),
                  void* to, int value, size_t bytes)
SATEEN_BOTH_FORMS(cudaMemset2D, fill_2d(to, pitch, value, width, height, route),
                  void* to, size_t pitch, int value, size_t width, size_t height)
SATEEN_BOTH_FORMS(cudaMemset3D, fill_3d(to, value, extent, route),
                  cudaPitchedPtr to, int value, cudaExtent extent)
// clang-format on
