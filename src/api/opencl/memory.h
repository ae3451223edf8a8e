// Buffers, parts of buffers, and images. Each is plain linear memory that all of its context's devices can use.
#pragma once
#include <array>
#include <optional>

#include "api/opencl/context.h"
#include "drivers/opengl/objects.h"
#include "image/opencl_abi.h"

namespace sateen::opencl {

using Triple = std::array<size_t, 3>;

/// Where a box of bytes starts, and its steps along y and z.
struct Box {
  std::byte* start;
  size_t row_pitch = 0, slice_pitch = 0;
};

struct ImageShape {
  cl_mem_object_type type;
  cl_image_format format;
  /// What a kernel gets, less the address.
  SateenImage description;
  /// Of the program's own memory.
  size_t host_row_pitch, host_slice_pitch;

  size_t pixel_bytes() const { return description.channel_bytes * description.channels; }
  Triple extent() const;
};

class Memory : public Object<Memory, cl_mem, CL_INVALID_MEM_OBJECT> {
 public:
  /// It uses the program's memory in place if it may and `fits_in_place`. Otherwise the caller is to copy that in.
  Memory(std::shared_ptr<Context> context, cl_mem_flags flags, size_t bytes, void* host, bool fits_in_place);
  Memory(std::shared_ptr<Memory> parent, cl_mem_flags flags, size_t offset, size_t bytes);
  ~Memory();

  /// Each throws unless the object is of that kind, and of the context.
  static Memory& buffer_in(const Context& context, cl_mem handle);
  static Memory& image_in(const Context& context, cl_mem handle);
  static Memory& in(const Context& context, cl_mem handle);

  std::byte* address() const { return address_; }
  /// Where a map shows the first byte. Unless that is `address()`, a map and an unmap are copies.
  std::byte* host_view();
  void check_host_access(bool reads, bool writes) const;
  void copy_in(const Box& from, const Box& to, const Triple& region) const;

  struct Mapping {
    Box host, device;
    Triple region;
    bool writes;
  };
  void add(const Mapping& mapping);
  std::optional<Mapping> remove(const void* mapped);
  size_t mappings();

  const std::shared_ptr<Context> context;
  const std::shared_ptr<Memory> parent;
  const cl_mem_flags flags;
  const size_t offset = 0, bytes;
  /// With CL_MEM_USE_HOST_PTR alone.
  std::byte* const host;
  std::optional<ImageShape> image;
  std::optional<driver::opengl::Object> opengl_object;
  bool was_given_properties = false;
  Farewells farewells;

 private:
  std::optional<runtime::Allocation> allocation_;
  std::byte* address_;
  std::mutex mutex_;
  std::optional<runtime::Allocation> view_;
  std::vector<Mapping> mappings_;
};

/// Throws if they do not go together, or with the pointer.
void check_flags(cl_mem_flags flags, const void* host);
/// Those of an object that lies in another's memory.
cl_mem_flags inherited_flags(cl_mem_flags flags, cl_mem_flags parents);

}  // namespace sateen::opencl
