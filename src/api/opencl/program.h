// A program, and what has been built of it for each of its devices.
#pragma once
#include "api/opencl/compiler.h"
#include "api/opencl/context.h"

namespace sateen::opencl {

class Program : public Object<Program, cl_program, CL_INVALID_PROGRAM> {
 public:
  struct Build {
    std::shared_ptr<Device> device;
    std::shared_ptr<const Binary> binary;
    cl_build_status status = CL_BUILD_NONE;
    std::string options, log;

    bool can_run() const { return status != CL_BUILD_ERROR && binary && binary->is_executable(); }
  };

  Program(std::shared_ptr<Context> context, const Devices& devices, std::optional<std::string> source);

  /// That of the device, or of one that it is a part of. The mutex is held.
  Build* find_build(const Device& device);
  /// Throws if there is none.
  Build& build_for(cl_device_id device);
  /// Any that can run. Throws if there is none.
  const Binary& executable() const;

  const std::shared_ptr<Context> context;
  const std::optional<std::string> source;
  /// Guards the builds, which do not change while there is a kernel.
  std::mutex mutex;
  std::vector<Build> builds;
  std::atomic<int> kernels = 0;
};

}  // namespace sateen::opencl
