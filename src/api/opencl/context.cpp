#include "api/opencl/context.h"

#include <algorithm>

#include "api/opencl/queue.h"
#include "runtime/checker.h"

namespace sateen::opencl {

bool names_opengl_context(std::span<const cl_context_properties> properties) {
  for (size_t i = 0; i + 1 < properties.size(); i += 2)
    if (properties[i] == CL_GL_CONTEXT_KHR && properties[i + 1] != 0) return true;
  return false;
}

Context::Context(Devices devices, std::vector<cl_context_properties> properties, Listener listener)
    : devices(std::move(devices)),
      properties(std::move(properties)),
      home_(**std::ranges::min_element(this->devices, {}, &Device::is_cpu)),
      listener_(std::move(listener)) {}

Context::~Context() {
  for (const auto& [address, allocation] : shared_) runtime::release(allocation);
  farewells.run();
}

size_t Context::index_of(cl_device_id device) const {
  for (const Device* part = &Device::of(device); part; part = part->parent.get())
    for (size_t index = 0; index < devices.size(); ++index)
      if (devices[index].get() == part) return index;
  throw Refusal(CL_INVALID_DEVICE);
}

size_t Context::largest_allocation() const {
  return (*std::ranges::min_element(devices, {}, &Device::largest_allocation))->largest_allocation();
}

bool Context::is_on_host() const { return !has_gpu() && !runtime::checker; }

runtime::Allocation Context::allocate(size_t bytes, bool for_host_too) const try {
  const bool is_plain = is_on_host() || (!for_host_too && (devices.size() == 1 || !has_gpu()));
  return runtime::allocate(home_.runtime, bytes,
                           is_plain ? runtime::MemoryKind::kDevice : runtime::MemoryKind::kManaged);
} catch (const runtime::Error&) {
  report({CL_MEM_OBJECT_ALLOCATION_FAILURE, fmt::format("cannot allocate {} bytes: {}", bytes, current_message())});
  throw;
}

cl_int Context::report(const Outcome& outcome) const {
  if (outcome.code != CL_SUCCESS && listener_) listener_(outcome.message);
  return outcome.code;
}

void Context::add(const std::shared_ptr<Queue>& queue) {
  const std::scoped_lock lock(mutex_);
  if (watches_) return queue->watch();
  std::erase_if(unwatched_, [](const auto& each) { return each.expired(); });
  unwatched_.push_back(queue);
}

void Context::watch_queues() {
  std::unique_lock lock(mutex_);
  watches_ = true;
  const auto queues = std::exchange(unwatched_, {});
  lock.unlock();
  for (const auto& each : queues)
    if (const auto queue = each.lock()) queue->watch();
}

void* Context::allocate_shared(size_t bytes) {
  const runtime::Allocation allocation = allocate(bytes, true);
  const std::scoped_lock lock(mutex_);
  return shared_.emplace(allocation.address, allocation).first->first;
}

void Context::free_shared(void* address) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = shared_.extract(address)) runtime::release(found.mapped());
}

namespace {

using ErrorCallback = void (*)(const char*, const void*, size_t, void*);

template <class Find>
cl_context make_context(const cl_context_properties* list, ErrorCallback callback, void* data, cl_int* code,
                        Find find) {
  return making_entry(code, [&] {
    auto properties = properties_of(list, CL_INVALID_PROPERTY);
    for (size_t i = 0; i + 1 < properties.size(); i += 2) {
      if (properties[i] == CL_CONTEXT_PLATFORM)
        require(reinterpret_cast<cl_platform_id>(properties[i + 1]) == platform(), CL_INVALID_PLATFORM);
      else
        require(properties[i] == CL_CONTEXT_INTEROP_USER_SYNC ||
                    (properties[i] >= CL_GL_CONTEXT_KHR && properties[i] <= CL_GLX_DISPLAY_KHR),
                CL_INVALID_PROPERTY);
    }
    require(callback || !data);
    Context::Listener listener;
    if (callback) listener = [=](const std::string& message) { callback(message.c_str(), nullptr, 0, data); };
    return std::make_shared<Context>(find(), std::move(properties), std::move(listener))->retain();
  });
}

}  // namespace
}  // namespace sateen::opencl

using namespace sateen::opencl;

cl_context clCreateContext(const cl_context_properties* properties, cl_uint count, const cl_device_id* handles,
                           ErrorCallback callback, void* data, cl_int* code) {
  return make_context(properties, callback, data, code, [&] {
    require(count != 0);
    Devices devices;
    for (cl_device_id handle : list_of(handles, count))
      if (const auto device = Device::of(handle).shared(); std::ranges::count(devices, device) == 0)
        devices.push_back(device);
    return devices;
  });
}

cl_context clCreateContextFromType(const cl_context_properties* properties, cl_device_type type, ErrorCallback callback,
                                   void* data, cl_int* code) {
  return make_context(properties, callback, data, code, [&] { return devices_of_type(type); });
}

cl_int clGetContextInfo(cl_context handle, cl_context_info name, size_t capacity, void* out, size_t* size) {
  return entry([&] {
    const Context& context = Context::of(handle);
    const Answer answer{capacity, out, size};
    // clang-format off
    switch (name) {
      case CL_CONTEXT_REFERENCE_COUNT: return answer.as<cl_uint>(context.references());
      case CL_CONTEXT_NUM_DEVICES: return answer.as<cl_uint>(context.devices.size());
      case CL_CONTEXT_DEVICES: return answer.list(handles_of(context.devices));
      case CL_CONTEXT_PROPERTIES: return answer.list(context.properties);
    }
    // clang-format on
    throw Refusal(CL_INVALID_VALUE);
  });
}

cl_int clSetContextDestructorCallback(cl_context handle, void (*callback)(cl_context, void*), void* data) {
  return entry([&] {
    Context& context = Context::of(handle);
    require(callback);
    context.farewells.add([=] { callback(handle, data); });
  });
}
