// Reading and writing arrays through surface objects and references. x is in bytes.
#pragma once
#include "textures.h"

namespace __sateen {

struct SurfaceArgument {
  SATEEN_DEVICE SurfaceArgument(cudaSurfaceObject_t object) : sampler(sampler_of(object)) {}
  SATEEN_DEVICE SurfaceArgument(const surfaceReference& reference) : sampler(sampler_of(reference.object)) {}

  /// Null for an access outside the array that is to be dropped.
  template <class T>
  SATEEN_DEVICE T* find(int x, int y, int z, cudaSurfaceBoundaryMode mode) const {
    const int elements = static_cast<size_t>(sampler->size[0]) * sampler->texel_bytes / sizeof(T);
    const int column = x < 0 ? -1 : x / static_cast<int>(sizeof(T));
    const int near_column = clamp_index(column, elements), near_y = clamp_index(y, sampler->size[1]),
              near_z = clamp_index(z, sampler->size[2]);
    if (mode != cudaBoundaryModeClamp && (near_column != column || near_y != y || near_z != z)) {
      if (mode == cudaBoundaryModeTrap) __builtin_trap();
      return nullptr;
    }
    return reinterpret_cast<T*>(sampler->data + near_z * sampler->slice + near_y * sampler->pitch) + near_column;
  }

  const Sampler* sampler;
};

}  // namespace __sateen

#define SATEEN_SURFACE(stem, y, z, ...)                                                 \
  template <class T>                                                                    \
  SATEEN_DEVICE T stem##read(__sateen::SurfaceArgument from, __VA_ARGS__,               \
                             cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {     \
    const T* element = from.find<T>(x, y, z, mode);                                     \
    return element ? *element : T();                                                    \
  }                                                                                     \
  template <class T>                                                                    \
  SATEEN_DEVICE void stem##read(T* result, __sateen::SurfaceArgument from, __VA_ARGS__, \
                                cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {  \
    const T* element = from.find<T>(x, y, z, mode);                                     \
    *result = element ? *element : T();                                                 \
  }                                                                                     \
  template <class T>                                                                    \
  SATEEN_DEVICE void stem##write(T value, __sateen::SurfaceArgument to, __VA_ARGS__,    \
                                 cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) { \
    if (T* element = to.find<T>(x, y, z, mode)) *element = value;                       \
  }

SATEEN_SURFACE(surf1D, 0, 0, int x)
SATEEN_SURFACE(surf2D, y, 0, int x, int y)
SATEEN_SURFACE(surf3D, y, z, int x, int y, int z)
SATEEN_SURFACE(surf1DLayered, 0, layer, int x, int layer)
SATEEN_SURFACE(surf2DLayered, y, layer, int x, int y, int layer)
SATEEN_SURFACE(surfCubemap, y, face, int x, int y, int face)
SATEEN_SURFACE(surfCubemapLayered, y, face, int x, int y, int face)
#undef SATEEN_SURFACE
