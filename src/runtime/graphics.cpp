#include "runtime/graphics.h"

#include <bit>

#include "runtime/transfer.h"

namespace sateen::runtime {

namespace opengl = driver::opengl;

GraphicsResource::GraphicsResource(Device& device, unsigned target, unsigned name, Use use)
    : device(device), use(use), object_{target == opengl::kCubeMap ? opengl::kFirstFace : target, name} {
  require(target != opengl::kTexture1DArray && target - opengl::kFirstFace >= opengl::kFaces);
  allocate();
}

bool GraphicsResource::is_layered() const {
  return object_.target == opengl::kFirstFace || object_.target == opengl::kTexture2DArray;
}

void GraphicsResource::drop_arrays() {
  for (const Handle handle : std::exchange(mipmaps_, {}))
    if (const auto mipmap = handles<MipmappedArray>().take(handle))
      for (const auto& level : mipmap->levels) handles<Array>().take(level->handle);
}

void GraphicsResource::allocate() {
  const unsigned target = object_.target;
  const opengl::Shape shape = object_.shape();
  if (shape.width == 0) throw Error(Status::kInvalidValue, "OpenGL's object {} has no storage", object_.name);
  const bool is_solid = target == opengl::kTexture3D;
  const bool has_levels = target != opengl::kBuffer && target != opengl::kRenderbuffer && target != opengl::kRectangle;
  const int most = has_levels ? std::bit_width(std::max({shape.width, shape.height, is_solid ? shape.depth : 1})) : 1;
  int levels = 1;
  for (opengl::Shape next = shape; levels < most; ++levels) {
    for (size_t* side : {&next.width, &next.height, is_solid ? &next.depth : nullptr})
      if (side && *side > 1) *side /= 2;
    if (opengl::Object{target, object_.name, levels}.shape() != next) break;
  }
  if (shape == shape_ && levels == levels_) return;

  shape_ = {}, drop_arrays();
  if (target == opengl::kBuffer) {
    memory_.emplace(device, shape.width);
  } else {
    const bool is_signed = shape.kind == opengl::Kind::kSigned || shape.kind == opengl::Kind::kSignedNormalized;
    const int bits = shape.bits, rest = shape.channels == 4 ? bits : 0;
    const cudaChannelFormatDesc format{bits, shape.channels > 1 ? bits : 0, rest, rest,
                                       shape.kind == opengl::Kind::kFloat ? cudaChannelFormatKindFloat
                                       : is_signed                        ? cudaChannelFormatKindSigned
                                                                          : cudaChannelFormatKindUnsigned};
    const cudaExtent extent{shape.width, target == opengl::kTexture1D ? 0 : shape.height, is_solid ? shape.depth : 0};
    while (mipmaps_.size() < (target == opengl::kFirstFace ? opengl::kFaces : is_layered() ? shape.depth : 1))
      mipmaps_.push_back(create_mipmapped_array(device, format, extent, levels, cudaArraySurfaceLoadStore));
  }
  shape_ = shape, levels_ = levels;
}

void GraphicsResource::transfer(Stream& stream, bool to_device) const {
  const unsigned faces = object_.target == opengl::kFirstFace ? opengl::kFaces : 1;
  for (int level = 0; level < levels_; ++level)
    for (unsigned face = 0; face < faces; ++face) {
      const opengl::Object part{object_.target + face, object_.name, level};
      const opengl::Shape shape = part.shape();
      std::vector<std::byte> bytes = to_device ? part.read() : std::vector<std::byte>(shape.bytes());
      const size_t layers = object_.target == opengl::kTexture2DArray ? mipmaps_.size() : 1;
      for (size_t layer = 0; layer < layers; ++layer) {
        const auto array = memory_ ? nullptr : handles<MipmappedArray>().at(mipmaps_[face + layer])->levels[level];
        const size_t width = array ? array->row_bytes() : shape_.width, rows = array ? array->rows * array->slices : 1;
        if (width * rows * layers != bytes.size())
          throw Error(Status::kInvalidValue, "OpenGL's object {} changed its size while it was shared", object_.name);
        std::byte *const there = array ? array->memory.address() : memory_->address(), *const here =
                                                                                           &bytes[layer * width * rows];
        const size_t pitch = array ? array->pitch : width;
        const driver::Copy copy = to_device ? driver::Copy{there, here, width, rows, 1, pitch, width}
                                            : driver::Copy{here, there, width, rows, 1, width, pitch};
        run(stream, check_copy(copy, {}), Timing::kBlocking);
      }
      if (!to_device) part.write(bytes);
    }
}

void GraphicsResource::map(Stream& stream) {
  allocate();
  if (use != Use::kWrites) transfer(stream, true);
  stream.synchronize();
  is_mapped_ = true;
}

void GraphicsResource::unmap(Stream& stream) {
  is_mapped_ = false;
  stream.synchronize();
  if (use != Use::kReads) transfer(stream, false);
}

const OwnedMemory& GraphicsResource::memory() const {
  require(is_mapped_, Status::kNotMapped);
  require(memory_.has_value(), Status::kNotMappedAsPointer);
  return *memory_;
}

Handle GraphicsResource::array(unsigned index, unsigned level) const {
  require(is_mapped_, Status::kNotMapped);
  require(!memory_, Status::kNotMappedAsArray);
  require(index < mipmaps_.size() && std::cmp_less(level, levels_));
  return handles<MipmappedArray>().at(mipmaps_[index])->levels[level]->handle;
}

Handle GraphicsResource::mipmapped_array() const {
  array(0, 0);
  if (is_layered())
    throw Error(Status::kNotSupported, "a cube map or a layered texture is mapped one face or layer at a time");
  return mipmaps_[0];
}

}  // namespace sateen::runtime
