// Host code on all the workers of the CPU device, in stream order. Only where Device::host_may_compute.
#pragma once
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "libs/common/context.h"

namespace sateen::libs {

struct WorkersTask {
  void (*call)(const void* body, int64_t part);
  alignas(16) char body[496];
};
void launch_on_workers(int64_t parts, const WorkersTask& task, const Context& context);

/// Calls `body(part)` for each part, in any order. The body is copied bit by bit. It may not throw or call the runtime.
template <class Body>
void on_workers(int64_t parts, const Context& context, const Body& body) {
  static_assert(std::is_trivially_copyable_v<Body> && sizeof body <= sizeof WorkersTask::body);
  WorkersTask task{[](const void* held, int64_t part) { (*static_cast<const Body*>(held))(part); }};
  std::memcpy(task.body, &body, sizeof body);
  launch_on_workers(parts, task, context);
}

/// Items cut into nearly equal parts, a few for each worker.
struct Parts {
  int64_t items, count;

  Parts(int64_t items, const Context& context)
      : items(items), count(items < 1 << 15 ? 1 : 4 * context.device->processors) {}
  int64_t begin(int64_t part) const { return items * part / count; }
  int64_t end(int64_t part) const { return begin(part + 1); }
};

}  // namespace sateen::libs
