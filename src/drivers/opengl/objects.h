// The buffers, textures and renderbuffers of the OpenGL context that is current on the calling thread. Their contents
// are copied to and from the host, and the context's state is left as it was.
#pragma once
#include <cstddef>
#include <vector>

#include "drivers/status.h"

namespace sateen::driver::opengl {

/// OpenGL's own numbers.
enum Target : unsigned {
  kBuffer = 0,
  kTexture1D = 0x0de0,
  kTexture2D = 0x0de1,
  kTexture3D = 0x806f,
  kRectangle = 0x84f5,
  kCubeMap = 0x8513,
  kFirstFace = 0x8515,
  kTexture1DArray = 0x8c18,
  kTexture2DArray = 0x8c1a,
  kRenderbuffer = 0x8d41,
};
inline constexpr unsigned kFaces = 6;

enum class Kind { kFloat, kSigned, kUnsigned, kSignedNormalized, kUnsignedNormalized };

/// A buffer is one row of bytes. A level that is not there has no width.
struct Shape {
  size_t width = 0, height = 1, depth = 1;
  int channels = 1, bits = 8;
  Kind kind = Kind::kUnsigned;

  size_t row_bytes() const { return width * channels * bits / 8; }
  size_t bytes() const { return row_bytes() * height * depth; }
  friend bool operator==(const Shape&, const Shape&) = default;
};

/// Each call throws kInvalidGraphicsContext, kInvalidHandle for no such object, or kInvalidFormat.
struct Object {
  /// A cube map's is one of its faces.
  unsigned target, name;
  int level = 0;

  Shape shape() const;
  /// Waits for OpenGL's work on it. Rows have no gaps.
  std::vector<std::byte> read() const;
  /// Throws kInvalidValue unless there are as many bytes as it has now.
  void write(const std::vector<std::byte>& bytes) const;
};

/// Throws unless the thread has a context of OpenGL 3.1 or later, through EGL or GLX.
void require_context();

}  // namespace sateen::driver::opengl
