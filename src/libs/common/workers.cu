#include "libs/common/launch.cuh"
#include "libs/common/workers.h"

namespace sateen::libs {
namespace {

__global__ void host_code(const __grid_constant__ WorkersTask task) { task.call(task.body, blockIdx.x); }

}  // namespace

void launch_on_workers(int64_t parts, const WorkersTask& task, const Context& context) {
  launch(host_code, {dim3(parts), 1}, context, task);
}

}  // namespace sateen::libs
