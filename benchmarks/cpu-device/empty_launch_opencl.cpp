// An empty launch and the wait for it, on the CPU device of the first OpenCL platform.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

#include <cstdlib>

#include "timing.h"

static void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  std::fprintf(stderr, "OpenCL error %d\n", status);
  std::exit(1);
}

int main() {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  check(clGetPlatformIDs(1, &platform, nullptr));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr));
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, nullptr, nullptr);
  const char* source = "kernel void empty() {}";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  cl_kernel kernel = clCreateKernel(program, "empty", nullptr);
  const auto launch = [&](size_t blocks) {
    const size_t block = 32;
    const size_t threads = blocks * block;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &threads, &block, 0, nullptr, nullptr));
    check(clFinish(queue));
  };
  report("1_block", 21, 200, [&] { launch(1); });
  report("256_blocks", 21, 200, [&] { launch(256); });
}
