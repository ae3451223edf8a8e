// cl_khr_gl_sharing. A shared object is an ordinary one, which acquiring fills from OpenGL and releasing copies back.
#include "api/opencl/transfers.h"

namespace sateen::opencl {
namespace {

namespace opengl = driver::opengl;

/// OpenGL's failures as this extension's codes.
template <class Call>
auto asking_opengl(const Call& call) try {
  return call();
} catch (const runtime::Error& error) {
  const runtime::Status status = error.status();
  current_code();
  throw Refusal(status == runtime::Status::kInvalidHandle   ? CL_INVALID_GL_OBJECT
                : status == runtime::Status::kInvalidFormat ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR
                : status == runtime::Status::kInvalidValue  ? CL_INVALID_VALUE
                                                            : CL_INVALID_OPERATION);
}

cl_image_format format_like(const opengl::Shape& shape) {
  constexpr cl_channel_order kOrders[] = {CL_R, CL_RG, CL_RGBA};
  constexpr cl_channel_type kTypes[][3] = {{0, CL_HALF_FLOAT, CL_FLOAT},
                                           {CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32},
                                           {CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32},
                                           {CL_SNORM_INT8, CL_SNORM_INT16},
                                           {CL_UNORM_INT8, CL_UNORM_INT16}};
  return {kOrders[shape.channels / 2], kTypes[static_cast<int>(shape.kind)][shape.bits / 16]};
}

std::pair<cl_mem_object_type, cl_gl_object_type> types_of(unsigned target) {
  switch (target) {
    case opengl::kBuffer:
      return {CL_MEM_OBJECT_BUFFER, CL_GL_OBJECT_BUFFER};
    case opengl::kRenderbuffer:
      return {CL_MEM_OBJECT_IMAGE2D, CL_GL_OBJECT_RENDERBUFFER};
    case opengl::kTexture1D:
      return {CL_MEM_OBJECT_IMAGE1D, CL_GL_OBJECT_TEXTURE1D};
    case opengl::kTexture1DArray:
      return {CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_GL_OBJECT_TEXTURE1D_ARRAY};
    case opengl::kTexture2DArray:
      return {CL_MEM_OBJECT_IMAGE2D_ARRAY, CL_GL_OBJECT_TEXTURE2D_ARRAY};
    case opengl::kTexture3D:
      return {CL_MEM_OBJECT_IMAGE3D, CL_GL_OBJECT_TEXTURE3D};
    default:
      return {CL_MEM_OBJECT_IMAGE2D, CL_GL_OBJECT_TEXTURE2D};
  }
}

bool is_texture(unsigned target) { return target != opengl::kBuffer && target != opengl::kRenderbuffer; }

cl_mem stand_in_for(cl_context context, cl_mem_flags flags, const opengl::Object& object, bool is_allowed,
                    cl_int* code) {
  return making_entry(code, [&] {
    require(Context::of(context).shares_with_opengl(), CL_INVALID_CONTEXT);
    require(is_allowed && flags <= CL_MEM_READ_ONLY);
    require(object.level >= 0, CL_INVALID_MIP_LEVEL);
    const opengl::Shape shape = asking_opengl([&] { return object.shape(); });
    require(shape.width != 0, object.level > 0 ? CL_INVALID_MIP_LEVEL : CL_INVALID_GL_OBJECT);
    const cl_image_format format = format_like(shape);
    const cl_image_desc wanted{types_of(object.target).first, shape.width, shape.height, shape.depth,
                               object.target == opengl::kTexture1DArray ? shape.height : shape.depth};
    cl_int result = CL_SUCCESS;
    cl_mem made = object.target == opengl::kBuffer ? clCreateBuffer(context, flags, shape.width, nullptr, &result)
                                                   : clCreateImage(context, flags, &format, &wanted, nullptr, &result);
    require(made, result);
    Memory::of(made).opengl_object = object;
    return made;
  });
}

const opengl::Object& object_behind(cl_mem handle) {
  const auto& object = Memory::of(handle).opengl_object;
  require(object.has_value(), CL_INVALID_GL_OBJECT);
  return *object;
}

/// OpenGL can be called only on this thread, so a release waits for the queue.
cl_int hand_over(bool acquires, cl_command_queue handle, cl_uint count, const cl_mem* handles, const Waits& waits) {
  return entry([&] {
    Queue& queue = Queue::of(handle);
    require(queue.context->shares_with_opengl(), CL_INVALID_CONTEXT);
    const auto parts = std::make_shared<std::vector<std::pair<std::shared_ptr<Memory>, std::vector<std::byte>>>>();
    for (cl_mem each : list_of(handles, count)) {
      Memory& memory = Memory::in(*queue.context, each);
      const opengl::Object& object = object_behind(each);
      // Its flags bind only kernels, and one that writes need not write all of it, so both copies are always made.
      parts->emplace_back(memory.shared(), acquires ? asking_opengl([&] { return object.read(); })
                                                    : std::vector<std::byte>(memory.bytes));
      require(parts->back().second.size() == memory.bytes, CL_INVALID_GL_OBJECT);
    }
    const auto copy = [parts, acquires](runtime::Stream& stream, driver::Interval*) {
      for (auto& [memory, bytes] : *parts) {
        const Box device{memory->address()}, host{bytes.data()};
        copy_box(stream, acquires ? device : host, acquires ? host : device, {bytes.size(), 1, 1});
      }
    };
    queue.enqueue(acquires ? CL_COMMAND_ACQUIRE_GL_OBJECTS : CL_COMMAND_RELEASE_GL_OBJECTS, waits, copy,
                  !acquires && count > 0);
    if (!acquires)
      for (const auto& part : *parts) asking_opengl([&] { part.first->opengl_object->write(part.second); });
  });
}

}  // namespace
}  // namespace sateen::opencl

using namespace sateen::opencl;

cl_mem clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* code) {
  return stand_in_for(context, flags, {opengl::kBuffer, name}, true, code);
}

cl_mem clCreateFromGLRenderbuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int* code) {
  return stand_in_for(context, flags, {opengl::kRenderbuffer, name}, true, code);
}

cl_mem clCreateFromGLTexture(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint name,
                             cl_int* code) {
  return stand_in_for(context, flags, {target, name, level}, is_texture(target), code);
}

cl_mem clCreateFromGLTexture2D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint name,
                               cl_int* code) {
  return stand_in_for(context, flags, {target, name, level}, types_of(target).second == CL_GL_OBJECT_TEXTURE2D, code);
}

cl_mem clCreateFromGLTexture3D(cl_context context, cl_mem_flags flags, cl_GLenum target, cl_GLint level, cl_GLuint name,
                               cl_int* code) {
  return stand_in_for(context, flags, {target, name, level}, target == opengl::kTexture3D, code);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint objects, const cl_mem* handles, cl_uint count,
                                 const cl_event* events, cl_event* own) {
  return hand_over(true, queue, objects, handles, {count, events, own});
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint objects, const cl_mem* handles, cl_uint count,
                                 const cl_event* events, cl_event* own) {
  return hand_over(false, queue, objects, handles, {count, events, own});
}

cl_int clGetGLObjectInfo(cl_mem handle, cl_gl_object_type* type, cl_GLuint* name) {
  return entry([&] {
    const opengl::Object& object = object_behind(handle);
    if (type) *type = types_of(object.target).second;
    if (name) *name = object.name;
  });
}

cl_int clGetGLTextureInfo(cl_mem handle, cl_gl_texture_info name, size_t capacity, void* out, size_t* size) {
  return entry([&] {
    const opengl::Object& object = object_behind(handle);
    require(is_texture(object.target), CL_INVALID_GL_OBJECT);
    require(name == CL_GL_TEXTURE_TARGET || name == CL_GL_MIPMAP_LEVEL);
    Answer{capacity, out, size}.as<cl_uint>(name == CL_GL_TEXTURE_TARGET ? object.target : object.level);
  });
}

cl_int clGetGLContextInfoKHR(const cl_context_properties* list, cl_gl_context_info name, size_t capacity, void* out,
                             size_t* size) {
  return entry([&] {
    require(names_opengl_context(properties_of(list, CL_INVALID_VALUE)), CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR);
    require(name == CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR || name == CL_DEVICES_FOR_GL_CONTEXT_KHR);
    auto all = handles_of(devices_of_type(CL_DEVICE_TYPE_ALL));
    if (name == CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR) all.resize(1);
    Answer{capacity, out, size}.list(all);
  });
}
