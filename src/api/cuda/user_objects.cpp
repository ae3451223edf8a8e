// Objects of the program's that graphs keep alive. Each holder has a shared pointer, the last of which destroys it.
#include "api/cuda/graph_handles.h"

using namespace sateen::cuda;
using namespace sateen::runtime;

namespace {

struct UserObject {
  UserObject(void* data, cudaHostFn_t destroy) : data(data), destroy(destroy) {}
  UserObject(const UserObject&) = delete;
  UserObject& operator=(const UserObject&) = delete;
  ~UserObject();

  void* const data;
  const cudaHostFn_t destroy;
  const Handle handle = new_handle();
  std::mutex mutex;
  uint64_t references = 0;            ///< The program's own.
  std::shared_ptr<UserObject> alive;  ///< Itself, while the program has any.
};

using Name = std::weak_ptr<UserObject>;

UserObject::~UserObject() {
  handles<Name>().take(handle);
  destroy(data);
}

std::shared_ptr<UserObject> object_of(cudaUserObject_t handle, unsigned count) {
  auto object = handles<Name>().at(handle, Status::kInvalidValue)->lock();
  require(object && count != 0 && count <= INT_MAX);
  return object;
}

void change_references(const std::shared_ptr<UserObject>& object, int64_t change) {
  const std::scoped_lock lock(object->mutex);
  require(change > 0 || object->references >= static_cast<uint64_t>(-change));
  object->references += change;
  object->alive = object->references != 0 ? object : nullptr;
}

}  // namespace

cudaError_t cudaUserObjectCreate(cudaUserObject_t* object, void* data, cudaHostFn_t destroy, unsigned count,
                                 unsigned flags) {
  return entry([&] {
    require(object && destroy && count != 0 && count <= INT_MAX && flags == cudaUserObjectNoDestructorSync);
    const auto made = std::make_shared<UserObject>(data, destroy);
    change_references(made, count);
    *object = as<cudaUserObject_t>(handles<Name>().add(std::make_shared<Name>(made), made->handle));
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return entry([&] { change_references(object_of(object, count), count); });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return entry([&] { change_references(object_of(object, count), -int64_t{count}); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count, unsigned flags) {
  return entry([&] {
    require(flags <= cudaGraphUserObjectMove);
    const auto owner = graph_of(graph);
    const auto own = object_of(object, count);
    if (flags) change_references(own, -int64_t{count});
    owner->user_objects[own] += count;
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t graph, cudaUserObject_t object, unsigned count) {
  return entry([&] {
    const auto owner = graph_of(graph);
    const std::shared_ptr<void> own = object_of(object, count);
    const auto held = owner->user_objects.find(own);
    require(held != owner->user_objects.end() && held->second >= count);
    if ((held->second -= count) == 0) owner->user_objects.erase(held);
  });
}
