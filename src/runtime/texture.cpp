#include "runtime/texture.h"

#include <sateen/api/sampler.h>

#include <algorithm>

#include "runtime/symbols.h"
#include "runtime/transfer.h"

namespace sateen::runtime {
namespace {

using __sateen::SampleFormat;
using __sateen::Sampler;

static_assert(sizeof(Sampler) == 128 && offsetof(textureReference, object) == 0 &&
              offsetof(surfaceReference, object) == 0);

/// A reference's object, by the reference's address on the device.
struct Binding {
  std::shared_ptr<Texture> texture;
};

SampleFormat sample_format(const cudaChannelFormatDesc& format, const cudaTextureDesc& settings) {
  const bool wide = format.x == 16, is_signed = format.f == cudaChannelFormatKindSigned;
  if (format.f == cudaChannelFormatKindFloat) return wide ? SampleFormat::kFloat16 : SampleFormat::kBits32;
  if (settings.readMode == cudaReadModeNormalizedFloat) {
    require(format.x != 32, Status::kInvalidNormalization);
    if (is_signed) return wide ? SampleFormat::kSnorm16 : SampleFormat::kSnorm8;
    if (wide) return SampleFormat::kUnorm16;
    return settings.sRGB ? SampleFormat::kSrgb8 : SampleFormat::kUnorm8;
  }
  require(settings.filterMode == cudaFilterModePoint, Status::kInvalidFilter);
  if (format.x == 32) return SampleFormat::kBits32;
  if (is_signed) return wide ? SampleFormat::kSigned16 : SampleFormat::kSigned8;
  return wide ? SampleFormat::kUnsigned16 : SampleFormat::kUnsigned8;
}

Sampler describe(const cudaChannelFormatDesc& format, const cudaTextureDesc& settings, void* data, cudaExtent size,
                 size_t pitch) {
  Sampler sampler{static_cast<char*>(data), pitch, pitch * size.height};
  require(std::max({size.width, size.height, size.depth}) <= INT_MAX);
  std::ranges::copy(std::array{size.width, size.height, size.depth}, sampler.size);
  sampler.texel_bytes = static_cast<int>(texel_bytes(format));
  sampler.channels = 8 * sampler.texel_bytes / format.x;
  sampler.format = sample_format(format, settings);
  sampler.normalized = settings.normalizedCoords != 0;
  sampler.linear = settings.filterMode == cudaFilterModeLinear;
  for (int axis = 0; axis < 3; ++axis) {
    const cudaTextureAddressMode mode = settings.addressMode[axis];
    require(static_cast<unsigned>(mode) <= cudaAddressModeBorder);
    // Wrapping and mirroring exist for normalized coordinates alone.
    sampler.address[axis] = sampler.normalized || mode == cudaAddressModeBorder ? mode : cudaAddressModeClamp;
  }
  std::ranges::transform(settings.borderColor, sampler.border,
                         [](float color) { return std::bit_cast<unsigned>(color); });
  sampler.levels = 1;
  sampler.linear_levels = settings.mipmapFilterMode == cudaFilterModeLinear;
  sampler.level_bias = settings.mipmapLevelBias;
  sampler.min_level = settings.minMipmapLevelClamp;
  sampler.max_level = settings.maxMipmapLevelClamp;
  return sampler;
}

Sampler describe(const Array& array, const cudaTextureDesc& settings) {
  return describe(array.format, settings, array.memory.address(), {array.extent.width, array.rows, array.slices},
                  array.pitch);
}

/// How much of its allocation lies from here on.
size_t room_at(Device& device, const void* pointer, size_t alignment) {
  const auto* const address = static_cast<const std::byte*>(pointer);
  require(address && std::bit_cast<uintptr_t>(address) % alignment == 0);
  if (const auto allocation = find_allocation(address)) return allocation->address + allocation->bytes - address;
  require(device.driver().is_foreign_memory(address));
  return SIZE_MAX;
}

std::vector<Sampler> describe(Device& device, const cudaResourceDesc& resource, cudaTextureDesc settings) {
  switch (resource.resType) {
    case cudaResourceTypeArray:
      return {describe(*handles<Array>().at(resource.res.array.array), settings)};
    case cudaResourceTypeMipmappedArray: {
      const auto mipmap = handles<MipmappedArray>().at(resource.res.mipmap.mipmap);
      settings.normalizedCoords = 1;
      std::vector<Sampler> levels;
      for (const auto& level : mipmap->levels) levels.push_back(describe(*level, settings));
      levels.front().levels = static_cast<int>(levels.size());
      return levels;
    }
    case cudaResourceTypeLinear: {
      const auto& linear = resource.res.linear;
      const size_t texel = texel_bytes(linear.desc);
      const size_t bytes = std::min(linear.sizeInBytes, room_at(device, linear.devPtr, texel));
      require(bytes >= texel);
      settings.filterMode = cudaFilterModePoint;
      return {describe(linear.desc, settings, linear.devPtr, {bytes / texel, 1, 1}, bytes)};
    }
    case cudaResourceTypePitch2D: {
      const auto& [data, format, width, height, pitch] = resource.res.pitch2D;
      const size_t texel = texel_bytes(format), row = checked_product(width, texel);
      require(width && height && pitch >= row && pitch % texel == 0);
      require(fits(checked_product(height - 1, pitch), row, room_at(device, data, texel)));
      return {describe(format, settings, data, {width, height, 1}, pitch)};
    }
  }
  fail(Status::kInvalidValue);
}

std::shared_ptr<Texture> make_texture(Device& device, const cudaResourceDesc& resource,
                                      const cudaTextureDesc& settings) {
  const std::vector<Sampler> samplers = describe(device, resource, settings);
  const size_t bytes = samplers.size() * sizeof(Sampler);
  std::shared_ptr<Texture> texture(new Texture{resource, settings, OwnedMemory(device, bytes)});
  write_now(device, texture->samplers.address(), samplers.data(), bytes);
  return texture;
}

std::byte* reference_on(Device& device, Handle reference) {
  try {
    return find_symbol(device, reference).data();
  } catch (const Error& error) {
    if (error.status() != Status::kInvalidSymbol) throw;
    fail(Status::kInvalidTexture);
  }
}

}  // namespace

Handle create_texture(Device& device, const cudaResourceDesc& resource, const cudaTextureDesc& settings) {
  const auto texture = make_texture(device, resource, settings);
  return handles<Texture>().add(texture, texture->samplers.address());
}

void destroy_texture(Handle object) { handles<Texture>().remove(object, Status::kInvalidValue); }

void bind_reference(Device& device, Handle reference, const cudaResourceDesc& resource,
                    const cudaTextureDesc& settings) {
  std::byte* const slot = reference_on(device, reference);
  const auto binding = std::make_shared<Binding>(make_texture(device, resource, settings));
  const std::byte* const object = binding->texture->samplers.address();
  const driver::Copy copy{slot, reinterpret_cast<const std::byte*>(&object), sizeof object};
  run(*device.streams().legacy(), check_copy(copy, {}), Timing::kAsynchronous);
  handles<Binding>().take(slot);
  handles<Binding>().add(binding, slot);
}

// The object stays until the next binding, so that a stray fetch does not follow a dangling pointer.
void unbind_reference(Device& device, Handle reference) { reference_on(device, reference); }

void forget_textures(const Device& device) {
  handles<Binding>().remove_if([&](const Binding& binding) { return &binding.texture->samplers.device() == &device; });
  handles<Texture>().remove_if([&](const Texture& texture) { return &texture.samplers.device() == &device; });
}

}  // namespace sateen::runtime
