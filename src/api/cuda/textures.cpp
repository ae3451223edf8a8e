// Arrays, and texture and surface objects and references.
#include "api/cuda/edge.h"
#include "runtime/capture.h"
#include "runtime/texture.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

std::shared_ptr<Texture> texture_of(unsigned long long object) {
  return handles<Texture>().at(std::bit_cast<Handle>(object), Status::kInvalidValue);
}

cudaResourceDesc resource_of(cudaArray_const_t array) {
  return {cudaResourceTypeArray, {.array = {const_cast<cudaArray_t>(array)}}};
}

void check_surface(const cudaResourceDesc& resource) {
  require(resource.resType == cudaResourceTypeArray);
  handles<Array>().at(resource.res.array.array);
}

/// The sampler takes any address, so the offset that fetches must add is always 0.
void bind(size_t* offset, const textureReference* reference, const cudaResourceDesc& resource) {
  require(reference != nullptr, Status::kInvalidTexture);
  const auto& modes = reference->addressMode;
  bind_reference(usable_device(), reference, resource,
                 {.addressMode = {modes[0], modes[1], modes[2]},
                  .filterMode = reference->filterMode,
                  .readMode = reference->readMode,
                  .sRGB = reference->sRGB,
                  .normalizedCoords = reference->normalized});
  put_optional(offset, 0);
}

}  // namespace

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, size_t width, size_t height,
                            unsigned flags) {
  return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
  return entry([&] {
    need(array) = nullptr;
    refuse_unsafe_call();
    *array = as<cudaArray_t>(create_array(usable_device(), need(format), extent, flags));
  });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return entry([&] {
    if (array) destroy_array(array);
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t* mipmap, const cudaChannelFormatDesc* format,
                                     cudaExtent extent, unsigned levels, unsigned flags) {
  return entry([&] {
    need(mipmap) = nullptr;
    refuse_unsafe_call();
    *mipmap = as<cudaMipmappedArray_t>(create_mipmapped_array(usable_device(), need(format), extent, levels, flags));
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t* array, cudaMipmappedArray_const_t mipmap, unsigned level) {
  return entry([&] {
    const auto whole = handles<MipmappedArray>().at(mipmap);
    require(level < whole->levels.size());
    need(array) = as<cudaArray_t>(whole->levels[level]->handle);
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return entry([&] {
    if (mipmap) destroy_mipmapped_array(mipmap);
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
  return entry([&] {
    const auto own = handles<Array>().at(array);
    put_optional(format, own->format);
    put_optional(extent, own->extent);
    put_optional(flags, own->flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
  return entry([&] { need(format) = handles<Array>().at(array)->format; });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* settings, const cudaResourceViewDesc* view) {
  return entry([&] {
    require(object != nullptr);
    if (view) unsupported("A resource view");
    *object = as<cudaTextureObject_t>(create_texture(usable_device(), need(resource), need(settings)));
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
  return entry([&] {
    if (object) destroy_texture(std::bit_cast<Handle>(object));
  });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc* resource, cudaTextureObject_t object) {
  return entry([&] { need(resource) = texture_of(object)->resource; });
}
cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc* settings, cudaTextureObject_t object) {
  return entry([&] { need(settings) = texture_of(object)->settings; });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
  return entry([&] {
    require(object != nullptr);
    check_surface(need(resource));
    *object = as<cudaSurfaceObject_t>(create_texture(usable_device(), *resource, {}));
  });
}
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) { return cudaDestroyTextureObject(object); }
cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc* resource, cudaSurfaceObject_t object) {
  return cudaGetTextureObjectResourceDesc(resource, object);
}

cudaError_t cudaBindTexture(size_t* offset, const textureReference* reference, const void* pointer,
                            const cudaChannelFormatDesc* format, size_t bytes) {
  return entry(
      [&] { bind(offset, reference, {cudaResourceTypeLinear, {.linear = {bytes_at(pointer), need(format), bytes}}}); });
}

cudaError_t cudaBindTexture2D(size_t* offset, const textureReference* reference, const void* pointer,
                              const cudaChannelFormatDesc* format, size_t width, size_t height, size_t pitch) {
  return entry([&] {
    bind(offset, reference,
         {cudaResourceTypePitch2D, {.pitch2D = {bytes_at(pointer), need(format), width, height, pitch}}});
  });
}

cudaError_t cudaBindTextureToArray(const textureReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
  return entry([&] { bind(nullptr, reference, resource_of(array)); });
}

cudaError_t cudaUnbindTexture(const textureReference* reference) {
  return entry([&] { unbind_reference(usable_device(), reference); });
}

cudaError_t cudaBindSurfaceToArray(const surfaceReference* reference, cudaArray_const_t array,
                                   const cudaChannelFormatDesc* /*format*/) {
  return entry([&] { bind_reference(usable_device(), reference, resource_of(array), {}); });
}
