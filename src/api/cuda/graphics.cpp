// Sharing with OpenGL, in both APIs.
#include "runtime/graphics.h"

#include <algorithm>

#include "api/cuda/driver_edge.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

std::shared_ptr<GraphicsResource> shared_with_opengl(cudaGraphicsResource_t handle) {
  return handles<GraphicsResource>().at(handle);
}
cudaGraphicsResource_t runtime_form(CUgraphicsResource handle) { return as<cudaGraphicsResource_t>(handle); }

GraphicsResource::Use use_for(unsigned flags) {
  require(flags <= cudaGraphicsMapFlagsWriteDiscard);
  return static_cast<GraphicsResource::Use>(flags);
}

cudaError_t register_object(cudaGraphicsResource_t* handle, unsigned target, unsigned name, unsigned flags) {
  return entry([&] {
    need(handle) = nullptr;
    const auto use =
        use_for(flags & ~(cudaGraphicsRegisterFlagsSurfaceLoadStore | cudaGraphicsRegisterFlagsTextureGather));
    *handle = as<cudaGraphicsResource_t>(
        handles<GraphicsResource>().add(std::make_shared<GraphicsResource>(usable_device(), target, name, use)));
  });
}

/// After a failure of OpenGL's, none of them is mapped.
cudaError_t set_mapped(bool maps, int count, const cudaGraphicsResource_t* given, cudaStream_t handle) {
  return entry([&] {
    require(count > 0 && given);
    const auto stream = stream_of(handle);
    require(!stream->capturing(), Status::kCaptureUnsupported);
    std::vector<std::shared_ptr<GraphicsResource>> all;
    for (const auto& each : std::span(given, count)) {
      require(std::count(given, given + count, each) == 1, Status::kInvalidHandle);
      require(all.emplace_back(shared_with_opengl(each))->is_mapped() != maps,
              maps ? Status::kAlreadyMapped : Status::kNotMapped);
    }
    sateen::driver::opengl::require_context();
    std::exception_ptr failure;
    for (const auto& each : all) try {
        maps ? each->map(*stream) : each->unmap(*stream);
      } catch (...) {
        if (!failure) failure = std::current_exception();
      }
    if (!failure) return;
    for (const auto& each : all) each->abandon();
    std::rethrow_exception(failure);
  });
}

}  // namespace

cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t* resource, unsigned buffer, unsigned flags) {
  return register_object(resource, sateen::driver::opengl::kBuffer, buffer, flags);
}

cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t* resource, unsigned image, unsigned target,
                                        unsigned flags) {
  return register_object(target == 0 ? nullptr : resource, target, image, flags);
}

cudaError_t cudaGraphicsUnregisterResource(cudaGraphicsResource_t resource) {
  return entry([&] { handles<GraphicsResource>().remove(resource); });
}

cudaError_t cudaGraphicsResourceSetMapFlags(cudaGraphicsResource_t resource, unsigned flags) {
  return entry([&] {
    const auto own = shared_with_opengl(resource);
    require(!own->is_mapped(), Status::kAlreadyMapped);
    own->use = use_for(flags);
  });
}

cudaError_t cudaGraphicsMapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
  return set_mapped(true, count, resources, stream);
}

cudaError_t cudaGraphicsUnmapResources(int count, cudaGraphicsResource_t* resources, cudaStream_t stream) {
  return set_mapped(false, count, resources, stream);
}

cudaError_t cudaGraphicsResourceGetMappedPointer(void** pointer, size_t* bytes, cudaGraphicsResource_t resource) {
  return entry([&] {
    const auto own = shared_with_opengl(resource);
    put_optional(pointer, own->memory().address()), put_optional(bytes, own->memory().bytes());
  });
}

cudaError_t cudaGraphicsSubResourceGetMappedArray(cudaArray_t* array, cudaGraphicsResource_t resource, unsigned index,
                                                  unsigned level) {
  return entry([&] { need(array) = as<cudaArray_t>(shared_with_opengl(resource)->array(index, level)); });
}

cudaError_t cudaGraphicsResourceGetMappedMipmappedArray(cudaMipmappedArray_t* mipmap, cudaGraphicsResource_t resource) {
  return entry([&] { need(mipmap) = as<cudaMipmappedArray_t>(shared_with_opengl(resource)->mipmapped_array()); });
}

cudaError_t cudaGLGetDevices(unsigned* count, int* devices, unsigned capacity, cudaGLDeviceList list) {
  int all = 0;
  if (const cudaError_t error = cudaGetDeviceCount(&all)) return error;
  return entry([&] {
    require(list >= cudaGLDeviceListAll && list <= cudaGLDeviceListNextFrame && (devices || capacity == 0));
    sateen::driver::opengl::require_context();
    for (int k = 0; k < all && std::cmp_less(k, capacity); ++k) devices[k] = k;
    put_optional(count, all);
  });
}

cudaError_t cudaGLSetGLDevice(int device) { return cudaSetDevice(device); }

SATEEN_FORWARD(cuGraphicsGLRegisterBuffer,
               cudaGraphicsGLRegisterBuffer(twin<cudaGraphicsResource_t>(resource), buffer, flags),
               CUgraphicsResource* resource, unsigned buffer, unsigned flags)
SATEEN_FORWARD(cuGraphicsGLRegisterImage,
               cudaGraphicsGLRegisterImage(twin<cudaGraphicsResource_t>(resource), image, target, flags),
               CUgraphicsResource* resource, unsigned image, unsigned target, unsigned flags)
SATEEN_FORWARD(cuGraphicsUnregisterResource, cudaGraphicsUnregisterResource(runtime_form(resource)),
               CUgraphicsResource resource)
SATEEN_FORWARD(cuGraphicsResourceSetMapFlags, cudaGraphicsResourceSetMapFlags(runtime_form(resource), flags),
               CUgraphicsResource resource, unsigned flags)
SATEEN_FORWARD(cuGraphicsMapResources, cudaGraphicsMapResources(count, twin<cudaGraphicsResource_t>(resources), stream),
               unsigned count, CUgraphicsResource* resources, CUstream stream)
SATEEN_FORWARD(cuGraphicsUnmapResources,
               cudaGraphicsUnmapResources(count, twin<cudaGraphicsResource_t>(resources), stream), unsigned count,
               CUgraphicsResource* resources, CUstream stream)
SATEEN_FORWARD(cuGraphicsResourceGetMappedPointer,
               cudaGraphicsResourceGetMappedPointer(twin<void*>(pointer), bytes, runtime_form(resource)),
               CUdeviceptr* pointer, size_t* bytes, CUgraphicsResource resource)
SATEEN_FORWARD(cuGraphicsSubResourceGetMappedArray,
               cudaGraphicsSubResourceGetMappedArray(twin<cudaArray_t>(array), runtime_form(resource), index, level),
               CUarray* array, CUgraphicsResource resource, unsigned index, unsigned level)
SATEEN_FORWARD(cuGraphicsResourceGetMappedMipmappedArray,
               cudaGraphicsResourceGetMappedMipmappedArray(twin<cudaMipmappedArray_t>(mipmap), runtime_form(resource)),
               CUmipmappedArray* mipmap, CUgraphicsResource resource)
SATEEN_FORWARD(cuGLGetDevices, cudaGLGetDevices(count, devices, capacity, static_cast<cudaGLDeviceList>(list)),
               unsigned* count, CUdevice* devices, unsigned capacity, CUGLDeviceList list)
