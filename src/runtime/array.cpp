#include "runtime/array.h"

#include <algorithm>

namespace sateen::runtime {
namespace {

cudaExtent checked_extent(cudaExtent extent, unsigned flags) {
  require((flags & ~(cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather)) == 0);
  require(extent.width && std::max({extent.width, extent.height, extent.depth}) <= INT_MAX);
  const bool layered = flags & cudaArrayLayered;
  require(layered ? extent.depth != 0 : extent.height || !extent.depth);
  if (flags & cudaArrayCubemap)
    require(extent.width == extent.height && (layered ? extent.depth % 6 == 0 : extent.depth == 6));
  return extent;
}

Handle enter(const std::shared_ptr<Array>& array) { return handles<Array>().add(array, array->handle); }

}  // namespace

size_t texel_bytes(const cudaChannelFormatDesc& format) {
  const int bits = format.x;
  const bool shaped =
      (format.y == 0 || format.y == bits) && format.z == format.w && (!format.z || format.z == format.y);
  const bool is_integer = format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
  const bool sized = bits == 16 || bits == 32 || (bits == 8 && is_integer);
  require(shaped && sized && (is_integer || format.f == cudaChannelFormatKindFloat), Status::kInvalidFormat);
  return (format.x + format.y + format.z + format.w) / 8;
}

Array::Array(Device& device, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags)
    : format(format),
      extent(checked_extent(extent, flags)),
      flags(flags),
      texel(texel_bytes(format)),
      rows(std::max<size_t>(extent.height, 1)),
      slices(std::max<size_t>(extent.depth, 1)),
      pitch((row_bytes() + 63) / 64 * 64),
      memory(device, checked_product(pitch, rows * slices, Status::kOutOfMemory)) {}

Handle create_array(Device& device, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags) {
  return enter(std::make_shared<Array>(device, format, extent, flags));
}

Handle create_mipmapped_array(Device& device, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned levels,
                              unsigned flags) {
  const bool depth_shrinks = !(flags & (cudaArrayLayered | cudaArrayCubemap));
  const unsigned most = std::bit_width(std::max({extent.width, extent.height, depth_shrinks ? extent.depth : 1}));
  const auto halve = [](size_t& size) { size = size > 1 ? size / 2 : size; };
  auto mipmap = std::make_shared<MipmappedArray>();
  do {
    mipmap->levels.emplace_back(std::make_shared<Array>(device, format, extent, flags))->is_level = true;
    halve(extent.width);
    halve(extent.height);
    if (depth_shrinks) halve(extent.depth);
  } while (mipmap->levels.size() < std::min(levels, most));
  std::ranges::for_each(mipmap->levels, enter);
  return handles<MipmappedArray>().add(std::move(mipmap));
}

void destroy_array(Handle handle) {
  require(!handles<Array>().at(handle)->is_level);
  Device& device = handles<Array>().remove(handle)->memory.device();
  device.synchronize();
}

void destroy_mipmapped_array(Handle handle) {
  auto mipmap = handles<MipmappedArray>().remove(handle);
  Device& device = mipmap->levels.front()->memory.device();
  for (const auto& level : mipmap->levels) handles<Array>().take(level->handle);
  mipmap = nullptr;
  device.synchronize();
}

void forget_arrays(const Device& device) {
  handles<MipmappedArray>().remove_if(
      [&](const MipmappedArray& mipmap) { return &mipmap.levels.front()->memory.device() == &device; });
  handles<Array>().remove_if([&](const Array& array) { return &array.memory.device() == &device; });
}

}  // namespace sateen::runtime
