// Texture and surface references, which CUDA 12 removed. Newer programs use the names `texture` and `surface` for
// things of their own, so these are not global.
#pragma once
#include "../../channel_descriptor.h"
#include "overloads.h"

#if __cplusplus >= 201103L
namespace __sateen {

template <class T>
constexpr __host__ __device__ cudaChannelFormatDesc format_of(int bits = 8 * sizeof(typename Texel<T>::Channel),
                                                              int channels = Texel<T>::kChannels) {
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0,
          static_cast<cudaChannelFormatKind>(Texel<T>::kKind)};
}

template <class T, int kType = cudaTextureType1D, cudaTextureReadMode kMode = cudaReadModeElementType>
struct texture : textureReference {
  constexpr __host__ __device__ texture(int normalized = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                                        cudaTextureAddressMode address = cudaAddressModeClamp,
                                        cudaChannelFormatDesc format = format_of<T>())
      : textureReference{0, normalized, filter, {address, address, address}, format, 0, kMode} {}
};

template <class T, int kType = cudaSurfaceType1D>
struct surface : surfaceReference {
  constexpr __host__ __device__ surface() : surfaceReference{0, {0, 0, 0, 0, cudaChannelFormatKindNone}} {}
};

}  // namespace __sateen

SATEEN_OVERLOAD cudaBindTexture(size_t* offset, const textureReference& reference, const void* pointer,
                                const cudaChannelFormatDesc& format, size_t bytes = UINT_MAX) {
  return cudaBindTexture(offset, &reference, pointer, &format, bytes);
}
SATEEN_OVERLOAD cudaBindTexture(size_t* offset, const textureReference& reference, const void* pointer,
                                size_t bytes = UINT_MAX) {
  return cudaBindTexture(offset, reference, pointer, reference.channelDesc, bytes);
}
SATEEN_OVERLOAD cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* pointer,
                                  const cudaChannelFormatDesc& format, size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, pointer, &format, width, height, pitch);
}
SATEEN_OVERLOAD cudaBindTexture2D(size_t* offset, const textureReference& reference, const void* pointer, size_t width,
                                  size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, reference, pointer, reference.channelDesc, width, height, pitch);
}
SATEEN_OVERLOAD cudaBindTextureToArray(const textureReference& reference, cudaArray_const_t array,
                                       const cudaChannelFormatDesc& format = cudaChannelFormatDesc()) {
  return cudaBindTextureToArray(&reference, array, &format);
}
SATEEN_OVERLOAD cudaUnbindTexture(const textureReference& reference) { return cudaUnbindTexture(&reference); }
SATEEN_OVERLOAD cudaBindSurfaceToArray(const surfaceReference& reference, cudaArray_const_t array,
                                       const cudaChannelFormatDesc& format = cudaChannelFormatDesc()) {
  return cudaBindSurfaceToArray(&reference, array, &format);
}
#endif
