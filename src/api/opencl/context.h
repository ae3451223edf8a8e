// A context: some devices, and the one place in which their memory objects lie.
#pragma once
#include <map>

#include "api/opencl/device.h"
#include "runtime/memory.h"

namespace sateen::opencl {

class Queue;

/// Of a list of pairs.
bool names_opengl_context(std::span<const cl_context_properties> properties);

class Context : public Object<Context, cl_context, CL_INVALID_CONTEXT> {
 public:
  using Listener = std::function<void(const std::string& message)>;

  /// `listener` may be null.
  Context(Devices devices, std::vector<cl_context_properties> properties, Listener listener);
  ~Context();

  /// The place of a device, or else of one that it is a part of, among this context's. Throws if there is none.
  size_t index_of(cl_device_id device) const;
  bool has_gpu() const { return !home_.is_cpu(); }
  bool shares_with_opengl() const { return names_opengl_context(properties); }
  size_t largest_allocation() const;
  /// Whether kernels and the host can both use any of the host's memory.
  bool is_on_host() const;
  /// Memory that all the devices can use. Where they differ, it is managed, and moves to the one that touches it.
  runtime::Allocation allocate(size_t bytes, bool for_host_too) const;
  /// Tells the program of a failure, if it is one, and returns the code. No lock may be held.
  cl_int report(const Outcome& outcome) const;

  void add(const std::shared_ptr<Queue>& queue);
  /// From now on, commands let go of their objects as they end, though the program makes no further call.
  void watch_queues();

  const Devices devices;
  const std::vector<cl_context_properties> properties;
  Farewells farewells;

  void* allocate_shared(size_t bytes);
  void free_shared(void* address);

 private:
  Device& home_;
  const Listener listener_;
  std::mutex mutex_;
  std::map<void*, runtime::Allocation> shared_;
  std::vector<std::weak_ptr<Queue>> unwatched_;
  bool watches_ = false;
};

}  // namespace sateen::opencl
