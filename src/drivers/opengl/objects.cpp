#include "drivers/opengl/objects.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace sateen::driver::opengl {
namespace {

constexpr unsigned kCopyReadBuffer = 0x8f36;

/// The functions of the current context. Only a library that the program has loaded can have made one.
class Functions {
 public:
  Functions() {
    constexpr std::array<std::array<const char*, 3>, 3> kWays{
        {{"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
         {"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
         {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"}}};
    for (const auto& [file, current, finder] : kWays) {
      void* library = find_ ? nullptr : dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
      if (!library) continue;
      if (reinterpret_cast<void* (*)()>(dlsym(library, current))())
        find_ = reinterpret_cast<decltype(find_)>(dlsym(library, finder));
      dlclose(library);
    }
    if (!find_) throw Error(Status::kInvalidGraphicsContext, "this thread has no current OpenGL context");
    constexpr unsigned kVersion = 0x1f02;
    const char* text = call<const char*>("glGetString", kVersion);
    char* rest = nullptr;
    version = 10 * std::strtol(text, &rest, 10);
    if (*rest == '.') version += std::strtol(rest + 1, nullptr, 10);
    if (version < 31) throw Error(Status::kInvalidGraphicsContext, "sharing needs OpenGL 3.1 or later, not {}", text);
  }

  /// The arguments have the function's own types.
  template <class Result = void, class... Arguments>
  Result call(const char* name, Arguments... arguments) const {
    return reinterpret_cast<Result (*)(Arguments...)>(find_(name))(arguments...);
  }
  template <class... Arguments>
  int ask(const char* name, Arguments... arguments) const {
    int answer = 0;
    return call(name, arguments..., &answer), answer;
  }

  long version;

 private:
  void* (*find_)(const char*) = nullptr;
};

/// Sets one piece of state for as long as it lives.
class Setting {
 public:
  Setting(const Functions& gl, const char* setter, unsigned which, unsigned query, int value)
      : gl_(gl), setter_(setter), which_(which), before_(gl.ask("glGetIntegerv", query)) {
    gl.call(setter, which, value);
  }
  Setting(const Setting&) = delete;
  ~Setting() { gl_.call(setter_, which_, before_); }

 private:
  const Functions& gl_;
  const char* const setter_;
  const unsigned which_;
  const int before_;
};

class Bound {
 public:
  Bound(const Functions& gl, const Object& object) : Bound(gl, object, way_of(gl, object)) {}

 private:
  struct Way {
    unsigned target, query;
    const char *test = "glIsTexture", *setter = "glBindTexture";
  };

  static Way way_of(const Functions& gl, const Object& object) {
    constexpr Way kWays[] = {{kCopyReadBuffer, kCopyReadBuffer, "glIsBuffer", "glBindBuffer"},
                             {kRenderbuffer, 0x8ca7, "glIsRenderbuffer", "glBindRenderbuffer"},
                             {kTexture1D, 0x8068},
                             {kTexture2D, 0x8069},
                             {kTexture3D, 0x806a},
                             {kRectangle, 0x84f6},
                             {kCubeMap, 0x8514},
                             {kTexture1DArray, 0x8c1c},
                             {kTexture2DArray, 0x8c1d}};
    const unsigned target = object.target == kBuffer              ? kCopyReadBuffer
                            : object.target - kFirstFace < kFaces ? kCubeMap
                                                                  : object.target;
    const Way* way = std::ranges::find(kWays, target, &Way::target);
    if (way == std::end(kWays) || object.target == kCubeMap || object.target == kCopyReadBuffer)
      throw Error(Status::kInvalidValue, "OpenGL's target {:#x} cannot be shared", object.target);
    if (!gl.call<unsigned char>(way->test, object.name))
      throw Error(Status::kInvalidHandle, "{} says that this OpenGL context has no object {}", way->test, object.name);
    return *way;
  }

  Bound(const Functions& gl, const Object& object, const Way& way)
      : setting_(gl, way.setter, way.target, way.query, object.name) {
    if (static_cast<unsigned>(gl.ask("glGetIntegerv", way.query)) != object.name)
      throw Error(Status::kInvalidHandle, "OpenGL's texture {} is not of the target {:#x}", object.name, way.target);
  }

  const Setting setting_;
};

/// While this lives, pixels come from the host's memory or go to it, with no gaps.
class PlainPixels {
 public:
  PlainPixels(const Functions& gl, bool packs)
      : gl_(gl), buffer_(gl, "glBindBuffer", packs ? 0x88eb : 0x88ec, packs ? 0x88ed : 0x88ef, 0) {
    // Swapped bytes, a row's length, skipped rows and pixels, alignment, skipped images, and an image's height.
    const unsigned first = packs ? 0x0d00 : 0x0cf0, solid = packs ? 0x806b : 0x806d;
    for (const unsigned name : {first, first + 2, first + 3, first + 4, first + 5, solid, solid + 1}) {
      before_.emplace_back(name, gl.ask("glGetIntegerv", name));
      gl.call("glPixelStorei", name, int{name == first + 5});
    }
  }
  PlainPixels(const PlainPixels&) = delete;
  ~PlainPixels() {
    for (const auto& [name, value] : before_) gl_.call("glPixelStorei", name, value);
  }

 private:
  const Functions& gl_;
  const Setting buffer_;
  std::vector<std::pair<unsigned, int>> before_;
};

/// A texture like a renderbuffer, through which its pixels pass.
class Twin {
 public:
  Twin(const Functions& gl, const Object& renderbuffer) : gl_(gl), name_(renderbuffer.name) {
    if (gl.version < 43) throw Error(Status::kNotSupported, "sharing a renderbuffer needs OpenGL 4.3");
    const Bound bound(gl, renderbuffer);
    const auto ask = [&](unsigned what) {
      return gl.ask("glGetRenderbufferParameteriv", unsigned{kRenderbuffer}, what);
    };
    width_ = ask(0x8d42), height_ = ask(0x8d43);
    if (width_ == 0 || ask(0x8cab) > 0)
      throw Error(Status::kInvalidFormat, "a renderbuffer that is empty or has many samples cannot be shared");
    gl.call("glGenTextures", 1, &texture.name);
    const Setting setting(gl, "glBindTexture", kTexture2D, 0x8069, texture.name);
    gl.call("glTexStorage2D", unsigned{kTexture2D}, 1, ask(0x8d44), width_, height_);
  }
  Twin(const Twin&) = delete;
  ~Twin() { gl_.call("glDeleteTextures", 1, &texture.name); }

  void copy(bool to_renderbuffer) const {
    const Object own{kRenderbuffer, name_}, &from = to_renderbuffer ? texture : own,
                                            &to = to_renderbuffer ? own : texture;
    gl_.call("glCopyImageSubData", from.name, from.target, 0, 0, 0, 0, to.name, to.target, 0, 0, 0, 0, width_, height_,
             1);
  }

  Object texture{kTexture2D, 0};

 private:
  const Functions& gl_;
  const unsigned name_;
  int width_, height_;
};

/// The format and the type in which no value changes.
std::pair<unsigned, unsigned> layout_of(const Shape& shape) {
  constexpr unsigned kFormats[2][3] = {{0x1903, 0x8227, 0x1908}, {0x8d94, 0x8228, 0x8d99}};
  constexpr unsigned kByte = 0x1400, kFloat = 0x1406, kHalf = 0x140b;
  const bool is_unsigned = shape.kind == Kind::kUnsigned || shape.kind == Kind::kUnsignedNormalized;
  return {kFormats[shape.kind == Kind::kSigned || shape.kind == Kind::kUnsigned][shape.channels / 2],
          shape.kind == Kind::kFloat ? shape.bits == 16 ? kHalf : kFloat : kByte + 2 * (shape.bits / 16) + is_unsigned};
}

}  // namespace

void require_context() { [[maybe_unused]] const Functions gl; }

Shape Object::shape() const {
  const Functions gl;
  if (target == kRenderbuffer) return Twin(gl, *this).texture.shape();
  const Bound bound(gl, *this);
  if (target == kBuffer) {
    constexpr unsigned kSize = 0x8764;
    int64_t size = 0;
    gl.version > 31 ? gl.call("glGetBufferParameteri64v", kCopyReadBuffer, kSize, &size)
                    : void(size = gl.ask("glGetBufferParameteriv", kCopyReadBuffer, kSize));
    return {static_cast<size_t>(size)};
  }
  const auto ask = [&](unsigned what) { return gl.ask("glGetTexLevelParameteriv", target, level, what); };
  Shape shape{static_cast<size_t>(ask(0x1000)), static_cast<size_t>(ask(0x1001)), static_cast<size_t>(ask(0x8071))};
  if (shape.width == 0) return {};
  constexpr unsigned kRedSize = 0x805c, kRedType = 0x8c10, kIsCompressed = 0x86a1;
  constexpr int kKinds[] = {0x1406, 0x1404, 0x1405, 0x8f9c, 0x8c17};
  const std::array sizes{ask(kRedSize), ask(kRedSize + 1), ask(kRedSize + 2), ask(kRedSize + 3)};
  shape.bits = sizes[0], shape.channels = static_cast<int>(std::ranges::count(sizes, shape.bits));
  shape.kind = static_cast<Kind>(std::ranges::find(kKinds, ask(kRedType)) - kKinds);
  if ((shape.bits != 8 && shape.bits != 16 && shape.bits != 32) || shape.channels == 3 ||
      shape.channels + std::ranges::count(sizes, 0) != 4 || ask(kIsCompressed))
    throw Error(Status::kInvalidFormat,
                "OpenGL's format {:#x} cannot be shared: only R, RG and RGBA of 8, 16 or 32 bits can", ask(0x1003));
  return shape;
}

std::vector<std::byte> Object::read() const {
  const Functions gl;
  if (target == kRenderbuffer) {
    const Twin twin(gl, *this);
    return twin.copy(false), twin.texture.read();
  }
  const Shape own = shape();
  std::vector<std::byte> bytes(own.bytes());
  const Bound bound(gl, *this);
  if (target == kBuffer)
    return gl.call("glGetBufferSubData", kCopyReadBuffer, ptrdiff_t{0}, bytes.size(), bytes.data()), bytes;
  const PlainPixels plain(gl, true);
  const auto [format, type] = layout_of(own);
  gl.call("glGetTexImage", target, level, format, type, bytes.data());
  return bytes;
}

void Object::write(const std::vector<std::byte>& bytes) const {
  const Functions gl;
  if (target == kRenderbuffer) {
    const Twin twin(gl, *this);
    return twin.texture.write(bytes), twin.copy(true);
  }
  const Shape own = shape();
  if (own.bytes() != bytes.size())
    throw Error(Status::kInvalidValue, "OpenGL's object {} changed its size while it was shared", name);
  const Bound bound(gl, *this);
  if (target == kBuffer) {
    // Storage that is immutable takes a copy from another buffer, but not the host's bytes.
    constexpr unsigned kCopyWriteBuffer = 0x8f37, kStreamCopy = 0x88e2, kIsImmutable = 0x821f;
    if (gl.version < 44 || !gl.ask("glGetBufferParameteriv", kCopyReadBuffer, kIsImmutable))
      return gl.call("glBufferSubData", kCopyReadBuffer, ptrdiff_t{0}, bytes.size(), bytes.data());
    const unsigned spare = gl.ask("glGenBuffers", 1);
    const Setting setting(gl, "glBindBuffer", kCopyWriteBuffer, kCopyWriteBuffer, spare);
    gl.call("glBufferData", kCopyWriteBuffer, bytes.size(), bytes.data(), kStreamCopy);
    gl.call("glCopyBufferSubData", kCopyWriteBuffer, kCopyReadBuffer, ptrdiff_t{0}, ptrdiff_t{0}, bytes.size());
    return gl.call("glDeleteBuffers", 1, &spare);
  }
  const PlainPixels plain(gl, false);
  const auto [format, type] = layout_of(own);
  const int width = own.width, height = own.height, depth = own.depth;
  if (target == kTexture1D) return gl.call("glTexSubImage1D", target, level, 0, width, format, type, bytes.data());
  if (target == kTexture3D || target == kTexture2DArray)
    return gl.call("glTexSubImage3D", target, level, 0, 0, 0, width, height, depth, format, type, bytes.data());
  gl.call("glTexSubImage2D", target, level, 0, 0, width, height, format, type, bytes.data());
}

}  // namespace sateen::driver::opengl
