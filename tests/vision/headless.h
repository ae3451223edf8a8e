// An OpenGL context with no window, and checks that stop at the first failure.
#pragma once
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

#ifndef EXPECT
#define EXPECT(...) ((__VA_ARGS__) ? void() : (std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__), std::exit(1)))
#endif

inline void open_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  EXPECT(eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API));
  const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  EXPECT(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, core)));
}

inline int state(GLenum which) {
  int value = 0;
  return glGetIntegerv(which, &value), value;
}

inline GLuint buffer_of(const std::vector<int>& values) {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  glNamedBufferData(name, values.size() * sizeof(int), values.data(), GL_DYNAMIC_DRAW);
  return name;
}

inline std::vector<int> contents(GLuint buffer, size_t count) {
  std::vector<int> values(count);
  glGetNamedBufferSubData(buffer, 0, count * sizeof(int), values.data());
  return values;
}

template <class T>
std::vector<T> texels(GLuint texture, int level, GLenum format, GLenum type, size_t count) {
  std::vector<T> values(count);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glGetTextureImage(texture, level, format, type, count * sizeof(T), values.data());
  return values;
}

/// Bytes that make no NaN, and no least signed number, in any format.
inline std::vector<unsigned char> pattern(size_t count, int first) {
  std::vector<unsigned char> bytes;
  for (size_t k = 0; k < count; ++k) bytes.push_back(5 + (first + 7 * k) % 110);
  return bytes;
}
