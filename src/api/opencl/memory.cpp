#include "api/opencl/memory.h"

#include <algorithm>
#include <bit>

#include "api/opencl/boxes.h"
#include "image/cpu_abi.h"

namespace sateen::opencl {
namespace {

constexpr cl_mem_flags kKernelAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags kHostAccess = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags kPlacing = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

bool is_shared_memory(const void* address) {
  const auto allocation = runtime::find_allocation(address);
  return allocation && allocation->kind == runtime::MemoryKind::kManaged;
}

}  // namespace

void check_flags(cl_mem_flags flags, const void* host) {
  require((flags & ~(kKernelAccess | kHostAccess | kPlacing)) == 0 && std::popcount(flags & kKernelAccess) <= 1 &&
          std::popcount(flags & kHostAccess) <= 1);
  require((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & kPlacing) == CL_MEM_USE_HOST_PTR);
  require(((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0) == (host != nullptr), CL_INVALID_HOST_PTR);
}

cl_mem_flags inherited_flags(cl_mem_flags flags, cl_mem_flags parents) {
  require((flags & kPlacing) == 0);
  check_flags(flags, nullptr);
  for (const auto [group, always_allowed] :
       {std::pair<cl_mem_flags, cl_mem_flags>{kKernelAccess, 0}, {kHostAccess, CL_MEM_HOST_NO_ACCESS}}) {
    const cl_mem_flags own = flags & group, limit = parents & group & ~CL_MEM_READ_WRITE;
    require(own == 0 || limit == 0 || own == limit || own == always_allowed);
    if (own == 0) flags |= parents & group;
  }
  return flags | (parents & kPlacing);
}

Memory::Memory(std::shared_ptr<Context> owner, cl_mem_flags flags, size_t bytes, void* given, bool fits_in_place)
    : context(std::move(owner)),
      flags(flags),
      bytes(bytes),
      host((flags & CL_MEM_USE_HOST_PTR) != 0 ? static_cast<std::byte*>(given) : nullptr),
      address_(host) {
  // The CPU's kernels take it that memory which its driver has not seen is small.
  if (host && fits_in_place &&
      ((context->is_on_host() && bytes < cpu_abi::kNarrowMemoryLimit) || is_shared_memory(host)))
    return;
  address_ = allocation_.emplace(context->allocate(bytes, false)).address;
}

Memory::Memory(std::shared_ptr<Memory> whole, cl_mem_flags flags, size_t offset, size_t bytes)
    : context(whole->context),
      parent(std::move(whole)),
      flags(flags),
      offset(offset),
      bytes(bytes),
      host(parent->host ? parent->host + offset : nullptr),
      address_(parent->address_ + offset) {}

Memory::~Memory() {
  farewells.run();
  for (const auto& allocation : {allocation_, view_})
    if (allocation) runtime::release(*allocation);
}

Memory& Memory::in(const Context& context, cl_mem handle) {
  Memory& memory = of(handle);
  require(memory.context.get() == &context, CL_INVALID_CONTEXT);
  return memory;
}

Memory& Memory::buffer_in(const Context& context, cl_mem handle) {
  require(!of(handle).image, CL_INVALID_MEM_OBJECT);
  return in(context, handle);
}

Memory& Memory::image_in(const Context& context, cl_mem handle) {
  require(of(handle).image.has_value(), CL_INVALID_MEM_OBJECT);
  return in(context, handle);
}

std::byte* Memory::host_view() {
  if (host) return host;
  if (parent) return parent->host_view() + offset;
  if (context->is_on_host() || allocation_->kind == runtime::MemoryKind::kManaged) return address_;
  const std::scoped_lock lock(mutex_);
  if (!view_) view_ = runtime::allocate(*allocation_->device, bytes, runtime::MemoryKind::kPinned);
  return view_->address;
}

void Memory::check_host_access(bool reads, bool writes) const {
  require((flags & CL_MEM_HOST_NO_ACCESS) == 0 && !(reads && (flags & CL_MEM_HOST_WRITE_ONLY) != 0) &&
              !(writes && (flags & CL_MEM_HOST_READ_ONLY) != 0),
          CL_INVALID_OPERATION);
}

void Memory::copy_in(const Box& from, const Box& to, const Triple& region) const {
  if (from.start == to.start) return;
  const auto stream = allocation_->device->streams().internal();
  copy_box(*stream, to, from, region);
  stream->synchronize();
}

void Memory::add(const Mapping& mapping) {
  const std::scoped_lock lock(mutex_);
  mappings_.push_back(mapping);
}

std::optional<Memory::Mapping> Memory::remove(const void* mapped) {
  const std::scoped_lock lock(mutex_);
  const auto found =
      std::ranges::find(mappings_, mapped, [](const Mapping& each) -> const void* { return each.host.start; });
  if (found == mappings_.end()) return std::nullopt;
  const Mapping mapping = *found;
  mappings_.erase(found);
  return mapping;
}

size_t Memory::mappings() {
  const std::scoped_lock lock(mutex_);
  return mappings_.size();
}

}  // namespace sateen::opencl

using namespace sateen::opencl;

cl_mem clCreateBufferWithProperties(cl_context handle, const cl_mem_properties* properties, cl_mem_flags flags,
                                    size_t bytes, void* host, cl_int* code) {
  return making_entry(code, [&] {
    Context& context = Context::of(handle);
    require(!properties || *properties == 0, CL_INVALID_PROPERTY);
    check_flags(flags, host);
    require(bytes != 0 && bytes <= context.largest_allocation(), CL_INVALID_BUFFER_SIZE);
    const auto buffer = std::make_shared<Memory>(context.shared(), flags, bytes, host, true);
    buffer->was_given_properties = properties != nullptr;
    if (host) buffer->copy_in({static_cast<std::byte*>(host)}, {buffer->address()}, {bytes, 1, 1});
    return buffer->retain();
  });
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host, cl_int* code) {
  return clCreateBufferWithProperties(context, nullptr, flags, bytes, host, code);
}

cl_mem clCreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* info,
                         cl_int* code) {
  return making_entry(code, [&] {
    Memory& whole = Memory::of(handle);
    require(!whole.image && !whole.parent, CL_INVALID_MEM_OBJECT);
    flags = inherited_flags(flags, whole.flags);
    require(type == CL_BUFFER_CREATE_TYPE_REGION && info);
    const auto [offset, bytes] = *static_cast<const cl_buffer_region*>(info);
    require(bytes != 0, CL_INVALID_BUFFER_SIZE);
    require(sateen::runtime::fits(offset, bytes, whole.bytes));
    require(offset % kBaseAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    return std::make_shared<Memory>(whole.shared(), flags, offset, bytes)->retain();
  });
}

cl_int clSetMemObjectDestructorCallback(cl_mem handle, void (*callback)(cl_mem, void*), void* data) {
  return entry([&] {
    Memory& memory = Memory::of(handle);
    require(callback);
    memory.farewells.add([=] { callback(handle, data); });
    memory.context->watch_queues();
  });
}

cl_int clGetMemObjectInfo(cl_mem handle, cl_mem_info name, size_t capacity, void* out, size_t* size) {
  return entry([&] {
    Memory& memory = Memory::of(handle);
    const Answer answer{capacity, out, size};
    // clang-format off
    switch (name) {
      case CL_MEM_TYPE: return answer.as<cl_mem_object_type>(memory.image ? memory.image->type : CL_MEM_OBJECT_BUFFER);
      case CL_MEM_FLAGS: return answer.as<cl_mem_flags>(memory.flags);
      case CL_MEM_SIZE: return answer.as<size_t>(memory.bytes);
      case CL_MEM_HOST_PTR: return answer.as<void*>(memory.host);
      case CL_MEM_MAP_COUNT: return answer.as<cl_uint>(memory.mappings());
      case CL_MEM_REFERENCE_COUNT: return answer.as<cl_uint>(memory.references());
      case CL_MEM_CONTEXT: return answer.as<cl_context>(memory.context->handle());
      case CL_MEM_ASSOCIATED_MEMOBJECT: return answer.as<cl_mem>(memory.parent ? memory.parent->handle() : nullptr);
      case CL_MEM_OFFSET: return answer.as<size_t>(memory.offset);
      case CL_MEM_USES_SVM_POINTER: return answer.as<cl_bool>(memory.host && sateen::runtime::find_allocation(memory.host));
      case CL_MEM_PROPERTIES: return answer.list(std::vector<cl_mem_properties>(memory.was_given_properties ? 1 : 0));
    }
    // clang-format on
    throw Refusal(CL_INVALID_VALUE);
  });
}
