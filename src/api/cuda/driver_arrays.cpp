// The driver API's arrays, textures and pitched copies.
#include <algorithm>

#include "api/cuda/driver_edge.h"
#include "runtime/texture.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

cudaChannelFormatDesc format_of(CUarray_format format, unsigned channels) {
  require(channels == 1 || channels == 2 || channels == 4);
  const auto with = [&](int bits, cudaChannelFormatKind kind) {
    return cudaCreateChannelDesc(bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind);
  };
  if (format >= CU_AD_FORMAT_UNSIGNED_INT8 && format <= CU_AD_FORMAT_UNSIGNED_INT32)
    return with(8 << (format - CU_AD_FORMAT_UNSIGNED_INT8), cudaChannelFormatKindUnsigned);
  if (format >= CU_AD_FORMAT_SIGNED_INT8 && format <= CU_AD_FORMAT_SIGNED_INT32)
    return with(8 << (format - CU_AD_FORMAT_SIGNED_INT8), cudaChannelFormatKindSigned);
  require(format == CU_AD_FORMAT_HALF || format == CU_AD_FORMAT_FLOAT);
  return with(format == CU_AD_FORMAT_HALF ? 16 : 32, cudaChannelFormatKindFloat);
}

/// The resource, and the format of its texels.
std::pair<cudaResourceDesc, cudaChannelFormatDesc> resource_of(const CUDA_RESOURCE_DESC& resource) {
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    const Handle array = resource.res.array.hArray;
    return {{cudaResourceTypeArray, {.array = {as<cudaArray_t>(array)}}}, handles<Array>().at(array)->format};
  }
  if (resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY) {
    const Handle mipmap = resource.res.mipmap.hMipmappedArray;
    return {{cudaResourceTypeMipmappedArray, {.mipmap = {as<cudaMipmappedArray_t>(mipmap)}}},
            handles<MipmappedArray>().at(mipmap)->levels.front()->format};
  }
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    const auto& [address, type, channels, bytes] = resource.res.linear;
    const auto format = format_of(type, channels);
    return {{cudaResourceTypeLinear, {.linear = {std::bit_cast<void*>(address), format, bytes}}}, format};
  }
  require(resource.resType == CU_RESOURCE_TYPE_PITCH2D);
  const auto& [address, type, channels, width, height, pitch] = resource.res.pitch2D;
  const auto format = format_of(type, channels);
  return {{cudaResourceTypePitch2D, {.pitch2D = {std::bit_cast<void*>(address), format, width, height, pitch}}},
          format};
}

/// One side of a copy. An array is given as its own pitched memory, since this API counts in bytes throughout.
cudaPitchedPtr side_of(CUmemorytype type, const void* host, CUdeviceptr device, CUarray handle, size_t pitch,
                       size_t rows, cudaPos at, cudaExtent box) {
  require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED);
  if (type != CU_MEMORYTYPE_ARRAY)
    return {type == CU_MEMORYTYPE_HOST ? bytes_at(host) : std::bit_cast<std::byte*>(device), pitch ? pitch : box.width,
            box.width, rows ? rows : box.height};
  const auto array = handles<Array>().at(handle);
  require(fits(at.x, box.width, array->row_bytes()) && fits(at.y, box.height, array->rows));
  return {array->memory.address(), array->pitch, array->row_bytes(), array->rows};
}

CopyCommand copy_of(const CUDA_MEMCPY3D& c) {
  const cudaPos from{c.srcXInBytes, c.srcY, c.srcZ}, to{c.dstXInBytes, c.dstY, c.dstZ};
  const cudaExtent box{c.WidthInBytes, c.Height, c.Depth};
  return box_copy(
      {.srcPos = from,
       .srcPtr = side_of(c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, c.srcPitch, c.srcHeight, from, box),
       .dstPos = to,
       .dstPtr = side_of(c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, c.dstPitch, c.dstHeight, to, box),
       .extent = box,
       .kind = cudaMemcpyDefault});
}

CopyCommand copy_of(const CUDA_MEMCPY2D& c) {
  return copy_of(CUDA_MEMCPY3D{
      c.srcXInBytes,  c.srcY,   0, 0, c.srcMemoryType, c.srcHost, c.srcDevice, c.srcArray, nullptr, c.srcPitch, 0,
      c.dstXInBytes,  c.dstY,   0, 0, c.dstMemoryType, c.dstHost, c.dstDevice, c.dstArray, nullptr, c.dstPitch, 0,
      c.WidthInBytes, c.Height, 1});
}

template <class Description>
CUresult transfer(const Description* copy, CUstream stream, Timing timing) {
  return driver_entry([&] { submit(*stream_of(stream), copy_of(need(copy)), timing); });
}

/// A place in an array's first row, or in other memory.
struct Line {
  Line(CUarray array, size_t offset) : type(CU_MEMORYTYPE_ARRAY), array(array), offset(offset) {}
  Line(const void* address) : address(as<CUdeviceptr>(address)) {}

  CUmemorytype type = CU_MEMORYTYPE_UNIFIED;
  CUarray array = nullptr;
  size_t offset = 0;
  CUdeviceptr address = 0;
};

CUresult transfer(Line to, Line from, size_t bytes, CUstream stream = nullptr, Timing timing = Timing::kBlocking) {
  const CUDA_MEMCPY2D copy{from.offset, 0,       from.type, nullptr,    from.address, from.array, 0,     to.offset,
                           0,           to.type, nullptr,   to.address, to.array,     0,          bytes, 1};
  return transfer(&copy, stream, timing);
}

}  // namespace

CopyCommand sateen::cuda::driver_copy(const CUDA_MEMCPY3D& copy) { return copy_of(copy); }

CUresult cuArray3DCreate(CUarray* array, const CUDA_ARRAY3D_DESCRIPTOR* shape) {
  return driver_entry([&] {
    require(array != nullptr);
    const auto& [width, height, depth, format, channels, flags] = need(shape);
    *array = as<CUarray>(create_array(usable_device(), format_of(format, channels), {width, height, depth}, flags));
  });
}

CUresult cuArrayCreate(CUarray* array, const CUDA_ARRAY_DESCRIPTOR* shape) {
  if (!shape) return CUDA_ERROR_INVALID_VALUE;
  const CUDA_ARRAY3D_DESCRIPTOR flat{shape->Width, shape->Height, 0, shape->Format, shape->NumChannels};
  return cuArray3DCreate(array, &flat);
}

CUresult cuArrayDestroy(CUarray array) {
  return driver_entry([&] { destroy_array(array); });
}

CUresult cuArray3DGetDescriptor(CUDA_ARRAY3D_DESCRIPTOR* shape, CUarray array) {
  return driver_entry([&] {
    const auto own = handles<Array>().at(array);
    const auto bytes = static_cast<unsigned>(own->format.x / 8);
    const int narrowest =
        own->format.f == cudaChannelFormatKindSigned ? CU_AD_FORMAT_SIGNED_INT8 : CU_AD_FORMAT_UNSIGNED_INT8;
    const auto format =
        static_cast<CUarray_format>(own->format.f == cudaChannelFormatKindFloat ? CU_AD_FORMAT_HALF * bytes / 2
                                                                                : narrowest + std::countr_zero(bytes));
    need(shape) = {
        own->extent.width, own->extent.height, own->extent.depth, format, static_cast<unsigned>(own->texel / bytes),
        own->flags};
  });
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR* shape, CUarray array) {
  CUDA_ARRAY3D_DESCRIPTOR full;
  if (const CUresult result = cuArray3DGetDescriptor(&full, array)) return result;
  return driver_entry([&] { need(shape) = {full.Width, full.Height, full.Format, full.NumChannels}; });
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray* mipmap, const CUDA_ARRAY3D_DESCRIPTOR* shape, unsigned levels) {
  return driver_entry([&] {
    require(mipmap != nullptr);
    const auto& [width, height, depth, format, channels, flags] = need(shape);
    *mipmap = as<CUmipmappedArray>(
        create_mipmapped_array(usable_device(), format_of(format, channels), {width, height, depth}, levels, flags));
  });
}

CUresult cuMipmappedArrayGetLevel(CUarray* array, CUmipmappedArray mipmap, unsigned level) {
  return driver_entry([&] {
    const auto own = handles<MipmappedArray>().at(mipmap);
    require(level < own->levels.size());
    need(array) = as<CUarray>(own->levels[level]->handle);
  });
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray mipmap) {
  return driver_entry([&] { destroy_mipmapped_array(mipmap); });
}

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void* from, size_t bytes) {
  return transfer({to, offset}, from, bytes);
}
CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void* from, size_t bytes, CUstream stream) {
  return transfer({to, offset}, from, bytes, stream, Timing::kAsynchronous);
}
CUresult cuMemcpyAtoH(void* to, CUarray from, size_t offset, size_t bytes) {
  return transfer(to, {from, offset}, bytes);
}
CUresult cuMemcpyAtoHAsync(void* to, CUarray from, size_t offset, size_t bytes, CUstream stream) {
  return transfer(to, {from, offset}, bytes, stream, Timing::kAsynchronous);
}
CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t bytes) {
  return transfer({to, offset}, at(from), bytes);
}
CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t bytes) {
  return transfer(at(to), {from, offset}, bytes);
}
CUresult cuMemcpyAtoA(CUarray to, size_t to_offset, CUarray from, size_t from_offset, size_t bytes) {
  return transfer({to, to_offset}, {from, from_offset}, bytes);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) { return transfer(copy, nullptr, Timing::kBlocking); }
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) { return cuMemcpy2D(copy); }
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, CUstream stream) {
  return transfer(copy, stream, Timing::kAsynchronous);
}
CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) { return transfer(copy, nullptr, Timing::kBlocking); }
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, CUstream stream) {
  return transfer(copy, stream, Timing::kAsynchronous);
}

CUresult cuTexObjectCreate(CUtexObject* object, const CUDA_RESOURCE_DESC* resource, const CUDA_TEXTURE_DESC* settings,
                           const CUDA_RESOURCE_VIEW_DESC* view) {
  return driver_entry([&] {
    require(object && settings);
    if (view) unsupported("A resource view");
    const auto [source, format] = resource_of(need(resource));
    // Here narrow integers are read as floats unless the program says otherwise.
    const bool as_stored = (settings->flags & CU_TRSF_READ_AS_INTEGER) || format.x == 32;
    cudaTextureDesc own{.filterMode = static_cast<cudaTextureFilterMode>(settings->filterMode),
                        .readMode = as_stored ? cudaReadModeElementType : cudaReadModeNormalizedFloat,
                        .sRGB = (settings->flags & CU_TRSF_SRGB) != 0,
                        .normalizedCoords = (settings->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0};
    own.mipmapFilterMode = static_cast<cudaTextureFilterMode>(settings->mipmapFilterMode);
    own.mipmapLevelBias = settings->mipmapLevelBias;
    own.minMipmapLevelClamp = settings->minMipmapLevelClamp;
    own.maxMipmapLevelClamp = settings->maxMipmapLevelClamp;
    std::ranges::transform(settings->addressMode, own.addressMode,
                           [](CUaddress_mode mode) { return static_cast<cudaTextureAddressMode>(mode); });
    std::ranges::copy(settings->borderColor, own.borderColor);
    *object = as<CUtexObject>(create_texture(usable_device(), source, own));
  });
}

CUresult cuSurfObjectCreate(CUsurfObject* object, const CUDA_RESOURCE_DESC* resource) {
  return driver_entry([&] {
    require(object && need(resource).resType == CU_RESOURCE_TYPE_ARRAY);
    *object = as<CUsurfObject>(create_texture(usable_device(), resource_of(*resource).first, {}));
  });
}

SATEEN_FORWARD(cuTexObjectDestroy, cudaDestroyTextureObject(object), CUtexObject object)
SATEEN_FORWARD(cuSurfObjectDestroy, cudaDestroySurfaceObject(object), CUsurfObject object)
