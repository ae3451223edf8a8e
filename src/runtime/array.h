// Arrays: the storage of textures and surfaces. On every device it is pitched memory.
#pragma once
#include <driver_types.h>

#include "runtime/handles.h"
#include "runtime/memory.h"

namespace sateen::runtime {

/// Throws kInvalidFormat unless the format has 1, 2 or 4 equal channels of a size that its kind has.
size_t texel_bytes(const cudaChannelFormatDesc& format);

struct Array {
  /// The extent is in texels, with 0 for a dimension that it lacks. Layers and faces count as depth.
  Array(Device& device, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags);

  size_t row_bytes() const { return extent.width * texel; }

  const cudaChannelFormatDesc format;
  const cudaExtent extent;
  const unsigned flags;
  const size_t texel, rows, slices, pitch;
  const OwnedMemory memory;
  const Handle handle = new_handle();
  bool is_level = false;  ///< Of a mipmapped array, which alone may free it.
};

struct MipmappedArray {
  std::vector<std::shared_ptr<Array>> levels;
};

Handle create_array(Device& device, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags);
Handle create_mipmapped_array(Device& device, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned levels,
                              unsigned flags);
void destroy_array(Handle handle);
void destroy_mipmapped_array(Handle handle);
void forget_arrays(const Device& device);

}  // namespace sateen::runtime
