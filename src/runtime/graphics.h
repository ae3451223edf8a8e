// An OpenGL object's stand-in on a device. Mapping it copies the object there, and unmapping copies it back.
#pragma once
#include "drivers/opengl/objects.h"
#include "runtime/array.h"
#include "runtime/stream.h"

namespace sateen::runtime {

class GraphicsResource {
 public:
  enum class Use { kBoth, kReads, kWrites };

  GraphicsResource(Device& device, unsigned target, unsigned name, Use use);
  GraphicsResource(const GraphicsResource&) = delete;
  ~GraphicsResource() { drop_arrays(); }

  /// Each waits for the stream.
  void map(Stream& stream);
  void unmap(Stream& stream);
  /// Takes a mapping back, and leaves the object as it is.
  void abandon() { is_mapped_ = false; }
  bool is_mapped() const { return is_mapped_; }

  // Each throws unless it is mapped, and of that kind.
  const OwnedMemory& memory() const;
  /// The index is of a face or a layer.
  Handle array(unsigned index, unsigned level) const;
  Handle mipmapped_array() const;

  Device& device;
  Use use;

 private:
  bool is_layered() const;
  /// Follows the object, whose size the program may change between mappings.
  void allocate();
  void drop_arrays();
  void transfer(Stream& stream, bool to_device) const;

  const driver::opengl::Object object_;
  driver::opengl::Shape shape_;
  int levels_ = 0;
  std::optional<OwnedMemory> memory_;
  /// One for each face or layer.
  std::vector<Handle> mipmaps_;
  bool is_mapped_ = false;
};

}  // namespace sateen::runtime
