// Texture and surface objects. An object is the device address of the samplers that its fetches read.
#pragma once
#include <texture_types.h>

#include "runtime/array.h"

namespace sateen::runtime {

struct Texture {
  const cudaResourceDesc resource;
  const cudaTextureDesc settings;
  const OwnedMemory samplers;
};

/// A surface is a texture with default settings.
Handle create_texture(Device& device, const cudaResourceDesc& resource, const cudaTextureDesc& settings);
void destroy_texture(Handle object);

/// Points the device's copy of a reference at a new object, in the legacy stream's order.
void bind_reference(Device& device, Handle reference, const cudaResourceDesc& resource,
                    const cudaTextureDesc& settings);
void unbind_reference(Device& device, Handle reference);
void forget_textures(const Device& device);

}  // namespace sateen::runtime
