// CUDA's sharing with OpenGL.
#include "headless.h"
// After the prototypes are asked for.
#include <cudaGL.h>
#include <cuda_gl_interop.h>

#define OK(...) EXPECT((__VA_ARGS__) == 0)

__global__ void double_each(int* values) { values[threadIdx.x] *= 2; }

__global__ void invert(cudaTextureObject_t from, cudaSurfaceObject_t to) {
  const float4 c = tex2D<float4>(from, threadIdx.x + 0.5f, threadIdx.y + 0.5f);
  surf2Dwrite(make_float4(1 - c.x, 1 - c.y, 1 - c.z, c.w), to, threadIdx.x * sizeof c, threadIdx.y);
}

size_t double_through(cudaGraphicsResource_t resource, cudaStream_t stream) {
  int* values = nullptr;
  size_t bytes = 0;
  OK(cudaGraphicsMapResources(1, &resource, stream));
  OK(cudaGraphicsResourceGetMappedPointer(reinterpret_cast<void**>(&values), &bytes, resource));
  double_each<<<1, bytes / sizeof(int), 0, stream>>>(values);
  OK(cudaGraphicsUnmapResources(1, &resource, stream));
  return bytes;
}

void buffers() {
  cudaStream_t stream;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  const GLuint buffer = buffer_of({1, 2, 3}), other = buffer_of({0});
  glBindBuffer(GL_COPY_READ_BUFFER, other);
  cudaGraphicsResource_t resource;
  OK(cudaGraphicsGLRegisterBuffer(&resource, buffer, cudaGraphicsRegisterFlagsNone));
  EXPECT(double_through(resource, stream) == 12 && contents(buffer, 3) == std::vector{2, 4, 6});
  const std::vector longer{5, 6, 7, 8, 9};
  glNamedBufferData(buffer, 20, longer.data(), GL_STATIC_DRAW);
  EXPECT(double_through(resource, nullptr) == 20 && contents(buffer, 5).back() == 18);
  OK(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsReadOnly));
  EXPECT(double_through(resource, nullptr) == 20 && contents(buffer, 5).back() == 18);
  OK(cudaGraphicsUnregisterResource(resource));

  GLuint fixed = 0;
  glCreateBuffers(1, &fixed);
  glNamedBufferStorage(fixed, 20, longer.data(), 0);
  CUgraphicsResource driven;
  CUdeviceptr address = 0;
  OK(cuGraphicsGLRegisterBuffer(&driven, fixed, CU_GRAPHICS_REGISTER_FLAGS_NONE));
  OK(cuGraphicsMapResources(1, &driven, nullptr));
  OK(cuGraphicsResourceGetMappedPointer(&address, nullptr, driven));
  OK(cuMemsetD32(address, 1, 2));
  OK(cuGraphicsUnmapResources(1, &driven, nullptr));
  EXPECT(contents(fixed, 3) == std::vector{1, 1, 7} && state(GL_COPY_READ_BUFFER_BINDING) == int(other));
}

/// Reads the array's bytes, and gives it others.
void exchange(cudaArray_t array, const unsigned char* expected, const unsigned char* given, size_t row, size_t rows,
              size_t slices) {
  cudaExtent extent;
  OK(cudaArrayGetInfo(nullptr, &extent, nullptr, array));
  std::vector<unsigned char> found(row * rows * slices);
  cudaMemcpy3DParms out{}, in{};
  out.srcArray = in.dstArray = array, out.extent = in.extent = {extent.width, rows, slices},
  out.kind = in.kind = cudaMemcpyDefault;
  out.dstPtr = {found.data(), row, row, rows}, in.srcPtr = {const_cast<unsigned char*>(given), row, row, rows};
  OK(cudaMemcpy3D(&out));
  OK(cudaMemcpy3D(&in));
  EXPECT(found == std::vector(expected, expected + found.size()));
}

void textures() {
  const struct {
    GLenum stored, format, type;
    size_t bytes;
  } formats[] = {{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}, {GL_R8, GL_RED, GL_UNSIGNED_BYTE, 1},
                 {GL_RG16, GL_RG, GL_UNSIGNED_SHORT, 4},   {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8},
                 {GL_R32F, GL_RED, GL_FLOAT, 4},           {GL_RGBA8UI, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, 4},
                 {GL_RG32I, GL_RG_INTEGER, GL_INT, 8},     {GL_R16I, GL_RED_INTEGER, GL_SHORT, 2},
                 {GL_RG8_SNORM, GL_RG, GL_BYTE, 2},        {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}};
  const GLuint unpacked = buffer_of({0});
  for (const auto [stored, format, type, bytes] : formats)
    for (const GLenum target :
         {GL_TEXTURE_2D, GL_TEXTURE_RECTANGLE, GL_TEXTURE_3D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_CUBE_MAP}) {
      const int level = target != GL_TEXTURE_RECTANGLE, side = 10 >> level;
      const int layers = target == GL_TEXTURE_CUBE_MAP   ? 6
                         : target == GL_TEXTURE_2D_ARRAY ? 4
                                                         : 1,
                depth = target == GL_TEXTURE_3D ? 2 : 1;
      const size_t each = bytes * side * side * depth;
      const auto before = pattern(each * layers, 0), after = pattern(each * layers, 50);
      GLuint texture = 0;
      glCreateTextures(target, 1, &texture);
      if (target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY)
        glTextureStorage3D(texture, 2, stored, 10, 10, 4);
      else
        glTextureStorage2D(texture, level + 1, stored, 10, 10);
      glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
      if (layers * depth > 1)
        glTextureSubImage3D(texture, level, 0, 0, 0, side, side, layers * depth, format, type, before.data());
      else
        glTextureSubImage2D(texture, level, 0, 0, side, side, format, type, before.data());

      // The program's own state must neither matter nor change.
      glPixelStorei(GL_PACK_ALIGNMENT, 8), glPixelStorei(GL_UNPACK_SKIP_ROWS, 3),
          glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpacked);
      cudaGraphicsResource_t resource;
      OK(cudaGraphicsGLRegisterImage(&resource, texture, target, cudaGraphicsRegisterFlagsNone));
      OK(cudaGraphicsMapResources(1, &resource));
      for (int layer = 0; layer < layers; ++layer) {
        cudaArray_t array;
        OK(cudaGraphicsSubResourceGetMappedArray(&array, resource, layer, level));
        exchange(array, &before[layer * each], &after[layer * each], bytes * side, side, depth);
      }
      OK(cudaGraphicsUnmapResources(1, &resource));
      OK(cudaGraphicsUnregisterResource(resource));
      EXPECT(state(GL_PACK_ALIGNMENT) == 8 && state(GL_UNPACK_SKIP_ROWS) == 3 && state(GL_TEXTURE_BINDING_2D) == 0 &&
             state(GL_PIXEL_UNPACK_BUFFER_BINDING) == int(unpacked));
      glPixelStorei(GL_UNPACK_SKIP_ROWS, 0), glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
      EXPECT(texels<unsigned char>(texture, level, format, type, after.size()) == after && glGetError() == GL_NO_ERROR);
    }
}

/// What OpenGL has drawn goes through a kernel into a texture.
void rendering() {
  GLuint frame = 0, drawn = 0, texture = 0;
  glCreateRenderbuffers(1, &drawn), glNamedRenderbufferStorage(drawn, GL_RGBA8, 7, 3);
  glCreateFramebuffers(1, &frame), glNamedFramebufferRenderbuffer(frame, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, drawn);
  glCreateTextures(GL_TEXTURE_2D, 1, &texture), glTextureStorage2D(texture, 1, GL_RGBA32F, 7, 3);
  cudaGraphicsResource_t both[2];
  OK(cudaGraphicsGLRegisterImage(both, drawn, GL_RENDERBUFFER, cudaGraphicsRegisterFlagsNone));
  OK(cudaGraphicsGLRegisterImage(both + 1, texture, GL_TEXTURE_2D,
                                 cudaGraphicsRegisterFlagsWriteDiscard | cudaGraphicsRegisterFlagsSurfaceLoadStore));
  glBindFramebuffer(GL_FRAMEBUFFER, frame);
  glClearColor(1, 0, 0, 1), glClear(GL_COLOR_BUFFER_BIT);
  glEnable(GL_SCISSOR_TEST), glScissor(6, 2, 1, 1), glClearColor(0, 1, 1, 0), glClear(GL_COLOR_BUFFER_BIT);

  OK(cudaGraphicsMapResources(2, both));
  cudaResourceDesc from{cudaResourceTypeArray}, to{cudaResourceTypeArray};
  cudaMipmappedArray_t levels;
  OK(cudaGraphicsSubResourceGetMappedArray(&from.res.array.array, both[0], 0, 0));
  OK(cudaGraphicsResourceGetMappedMipmappedArray(&levels, both[1]));
  OK(cudaGetMipmappedArrayLevel(&to.res.array.array, levels, 0));
  cudaTextureDesc sampling{};
  sampling.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t sampler;
  cudaSurfaceObject_t surface;
  OK(cudaCreateTextureObject(&sampler, &from, &sampling, nullptr));
  OK(cudaCreateSurfaceObject(&surface, &to));
  invert<<<1, dim3(7, 3)>>>(sampler, surface);
  OK(cudaMemcpy2DToArray(from.res.array.array, 0, 0, "\x11\x22\x33\x44", 4, 4, 1, cudaMemcpyHostToDevice));
  OK(cudaGraphicsUnmapResources(2, both));
  const auto found = texels<float>(texture, 0, GL_RGBA, GL_FLOAT, 84);
  EXPECT(std::vector(found.end() - 8, found.end()) == std::vector<float>{0, 1, 1, 1, 1, 0, 0, 0});
  unsigned pixels[2];
  glReadPixels(0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
  EXPECT(pixels[0] == 0x44332211 && pixels[1] == 0xff0000ff && glGetError() == GL_NO_ERROR);
}

void mistakes() {
  cudaGraphicsResource_t resource;
  cudaArray_t array;
  void* pointer;
  GLuint packed = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &packed), glTextureStorage2D(packed, 1, GL_RGB10_A2, 4, 4);
  EXPECT(cudaGraphicsGLRegisterBuffer(&resource, 9999, 0) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaGraphicsGLRegisterImage(&resource, packed, GL_TEXTURE_2D, 0) == cudaErrorInvalidChannelDescriptor);
  EXPECT(cudaGraphicsGLRegisterImage(&resource, packed, GL_TEXTURE_3D, 0) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaGraphicsGLRegisterBuffer(&resource, buffer_of({}), 0) == cudaErrorInvalidValue);
  const GLuint buffer = buffer_of({1});
  EXPECT(cudaGraphicsGLRegisterBuffer(&resource, buffer, 3) == cudaErrorInvalidValue);
  OK(cudaGraphicsGLRegisterBuffer(&resource, buffer, 0));
  EXPECT(cudaGraphicsResourceGetMappedPointer(&pointer, nullptr, resource) == cudaErrorNotMapped);
  EXPECT(cudaGraphicsUnmapResources(1, &resource) == cudaErrorNotMapped);
  OK(cudaGraphicsMapResources(1, &resource));
  EXPECT(cudaGraphicsMapResources(1, &resource) == cudaErrorAlreadyMapped);
  EXPECT(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0) == cudaErrorNotMappedAsArray);
  glNamedBufferData(buffer, 400, nullptr, GL_STATIC_DRAW);
  EXPECT(cudaGraphicsUnmapResources(1, &resource) == cudaErrorInvalidValue);
  // One that is gone leaves none of a list mapped.
  const GLuint doomed = buffer_of({1});
  cudaGraphicsResource_t both[] = {resource, nullptr, resource};
  OK(cudaGraphicsGLRegisterBuffer(&both[1], doomed, 0));
  OK(cudaGraphicsMapResources(2, both));
  glDeleteBuffers(1, &doomed);
  EXPECT(cudaGraphicsUnmapResources(2, both + 1) == cudaErrorInvalidResourceHandle);
  EXPECT(cudaGraphicsMapResources(2, both) == cudaErrorInvalidResourceHandle);
  OK(cudaGraphicsMapResources(1, &resource));
  OK(cudaDeviceReset());
  EXPECT(cudaGraphicsMapResources(1, &resource) == cudaErrorInvalidResourceHandle);
}

int main() {
  cudaGraphicsResource_t resource;
  EXPECT(cudaGraphicsGLRegisterBuffer(&resource, 1, 0) == cudaErrorInvalidGraphicsContext);
  open_context();
  unsigned count = 0;
  int device = -1;
  OK(cudaGLGetDevices(&count, &device, 1, cudaGLDeviceListAll));
  EXPECT(count > 0 && device == 0);
  buffers(), textures(), rendering(), mistakes();
}
