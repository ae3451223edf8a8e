// A window that shows images of the device's, through a buffer that OpenGL shares with CUDA.
#pragma once
#define GL_GLEXT_PROTOTYPES
#include <GLFW/glfw3.h>
#include <cuda_gl_interop.h>

#include "common.h"

class LiveView {
 public:
  LiveView(const char* title, vision::Size size) : size_(size) {
    expect(glfwInit(), "there is no display for the live view");
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    expect(window_ = glfwCreateWindow(size.width, size.height, title, nullptr, nullptr), "no window can be opened");
    glfwMakeContextCurrent(window_);
    GLuint buffer = 0;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBufferData(GL_PIXEL_UNPACK_BUFFER, 3 * size.width * size.height, nullptr, GL_STREAM_DRAW);
    check(cudaGraphicsGLRegisterBuffer(&shared_, buffer, cudaGraphicsRegisterFlagsWriteDiscard));
    // An image's first row is its top.
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glRasterPos2f(-1, 1);
    glPixelZoom(1, -1);
  }
  LiveView(const LiveView&) = delete;
  ~LiveView() { cudaGraphicsUnregisterResource(shared_), glfwTerminate(); }

  void show(const vision::Image& image) {
    void* pixels = nullptr;
    size_t bytes = 0;
    check(cudaGraphicsMapResources(1, &shared_));
    check(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, shared_));
    check(cudaMemcpyAsync(pixels, image.data(), bytes, cudaMemcpyDeviceToDevice));
    check(cudaGraphicsUnmapResources(1, &shared_));
    glDrawPixels(size_.width, size_.height, GL_RGB, GL_UNSIGNED_BYTE, nullptr);
    glfwSwapBuffers(window_);
    glfwPollEvents();
    if (glfwWindowShouldClose(window_)) glfwHideWindow(window_);
  }

 private:
  const vision::Size size_;
  GLFWwindow* window_;
  cudaGraphicsResource_t shared_;
};
