// cl_khr_gl_sharing.
#include "../opencl_platform/host.h"
// After the version is chosen.
#include <CL/cl_gl.h>

#include "headless.h"

int main() {
  open_context();
  Host host;
  EXPECT(ask_text(clGetDeviceInfo, host.devices[0], CL_DEVICE_EXTENSIONS).find("cl_khr_gl_sharing") !=
         std::string::npos);
  const GLuint buffer = buffer_of({1, 2, 3});
  REFUSES(CL_INVALID_CONTEXT, clCreateFromGLBuffer(host.context, CL_MEM_READ_WRITE, buffer, &code));

  const cl_context_properties properties[] = {CL_GL_CONTEXT_KHR,
                                              reinterpret_cast<cl_context_properties>(eglGetCurrentContext()),
                                              CL_EGL_DISPLAY_KHR,
                                              reinterpret_cast<cl_context_properties>(eglGetCurrentDisplay()),
                                              CL_CONTEXT_PLATFORM,
                                              reinterpret_cast<cl_context_properties>(host.platform),
                                              0};
  const auto query = reinterpret_cast<decltype(&clGetGLContextInfoKHR)>(
      clGetExtensionFunctionAddressForPlatform(host.platform, "clGetGLContextInfoKHR"));
  host.devices = {ask<cl_device_id>(query, properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR)};
  host.context = clCreateContext(properties, 1, host.devices.data(), nullptr, nullptr, &code);
  OK(code);
  host.queue = host.new_queue();

  GLuint textures[2];
  glCreateTextures(GL_TEXTURE_2D, 2, textures);
  const auto bytes = pattern(4 * 3 * 5, 0);
  glTextureStorage2D(textures[0], 2, GL_RGBA8, 6, 10), glTextureStorage2D(textures[1], 1, GL_R32F, 3, 5);
  glTextureSubImage2D(textures[0], 1, 0, 0, 3, 5, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  const cl_mem shared[] = {
      clCreateFromGLBuffer(host.context, CL_MEM_READ_WRITE, buffer, &code),
      clCreateFromGLTexture(host.context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 1, textures[0], &code),
      clCreateFromGLTexture(host.context, CL_MEM_WRITE_ONLY, GL_TEXTURE_2D, 0, textures[1], &code)};
  cl_program program = host.program(R"(
    kernel void work(global int* values, read_only image2d_t from, write_only image2d_t to) {
      const int2 place = (int2)(get_global_id(0), get_global_id(1));
      if (place.y == 0) values[place.x] *= 3;
      write_imagef(to, place, round(read_imagef(from, place).y * 255));
    })");
  OK(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "work", &code);
  for (int k = 0; k < 3; ++k) OK(clSetKernelArg(kernel, k, sizeof(cl_mem), shared + k));
  const size_t size[] = {3, 5};
  cl_event released;
  for (int round = 0; round < 2; ++round) {
    OK(clEnqueueAcquireGLObjects(host.queue, 3, shared, 0, nullptr, nullptr));
    OK(clEnqueueNDRangeKernel(host.queue, kernel, 2, nullptr, size, nullptr, 0, nullptr, nullptr));
    OK(clEnqueueReleaseGLObjects(host.queue, 3, shared, 0, nullptr, &released));
  }
  OK(clWaitForEvents(1, &released));
  EXPECT(ask<cl_command_type>(clGetEventInfo, released, CL_EVENT_COMMAND_TYPE) == CL_COMMAND_RELEASE_GL_OBJECTS);
  EXPECT(contents(buffer, 3) == std::vector{9, 18, 27});
  const auto greens = texels<float>(textures[1], 0, GL_RED, GL_FLOAT, 15);
  for (size_t k = 0; k < 15; ++k) EXPECT(greens[k] == bytes[4 * k + 1]);

  cl_gl_object_type type = 0;
  GLuint name = 0;
  OK(clGetGLObjectInfo(shared[1], &type, &name));
  EXPECT(type == CL_GL_OBJECT_TEXTURE2D && name == textures[0] &&
         ask<int>(clGetGLTextureInfo, shared[1], CL_GL_MIPMAP_LEVEL) == 1);
  cl_mem plain = host.buffer({1});
  GIVES(CL_INVALID_GL_OBJECT, clEnqueueAcquireGLObjects(host.queue, 1, &plain, 0, nullptr, nullptr));
  REFUSES(CL_INVALID_GL_OBJECT, clCreateFromGLBuffer(host.context, CL_MEM_READ_WRITE, 9999, &code));
  REFUSES(CL_INVALID_MIP_LEVEL,
          clCreateFromGLTexture(host.context, CL_MEM_READ_ONLY, GL_TEXTURE_2D, 2, textures[0], &code));
  REFUSES(CL_INVALID_VALUE,
          clCreateFromGLTexture(host.context, CL_MEM_READ_ONLY, GL_TEXTURE_CUBE_MAP, 0, textures[0], &code));
  EXPECT(glGetError() == GL_NO_ERROR);
}
