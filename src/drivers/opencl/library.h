// OpenCL's ICD loader, opened at run time. The tables below are all that Sateen needs of it.
#pragma once
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>

#include <memory>
#include <type_traits>

#include "drivers/status.h"

namespace sateen::driver::opencl {

#define SATEEN_OPENCL_SYMBOLS(X)              \
  X(clGetPlatformIDs)                         \
  X(clGetPlatformInfo)                        \
  X(clGetDeviceIDs)                           \
  X(clGetDeviceInfo)                          \
  X(clGetExtensionFunctionAddressForPlatform) \
  X(clCreateContext)                          \
  X(clCreateCommandQueueWithProperties)       \
  X(clReleaseCommandQueue)                    \
  X(clFlush)                                  \
  X(clFinish)                                 \
  X(clEnqueueSVMMemcpy)                       \
  X(clEnqueueSVMMemFill)                      \
  X(clEnqueueNDRangeKernel)                   \
  X(clEnqueueMarkerWithWaitList)              \
  X(clEnqueueBarrierWithWaitList)             \
  X(clWaitForEvents)                          \
  X(clGetEventInfo)                           \
  X(clGetEventProfilingInfo)                  \
  X(clReleaseEvent)                           \
  X(clCreateProgramWithIL)                    \
  X(clBuildProgram)                           \
  X(clGetProgramBuildInfo)                    \
  X(clReleaseProgram)                         \
  X(clCreateKernel)                           \
  X(clGetKernelWorkGroupInfo)                 \
  X(clGetKernelSubGroupInfo)                  \
  X(clSetKernelArg)                           \
  X(clSetKernelExecInfo)                      \
  X(clReleaseKernel)

/// Unified shared memory is an extension, whose functions each platform has its own of.
#define SATEEN_USM_SYMBOLS(X) \
  X(clDeviceMemAllocINTEL)    \
  X(clHostMemAllocINTEL)      \
  X(clSharedMemAllocINTEL)    \
  X(clMemFreeINTEL)           \
  X(clEnqueueMemcpyINTEL)     \
  X(clEnqueueMemFillINTEL)

#define SATEEN_MEMBER(name) decltype(&::name) name;
struct Library {
  SATEEN_OPENCL_SYMBOLS(SATEEN_MEMBER)
};
struct Usm {
  SATEEN_USM_SYMBOLS(SATEEN_MEMBER)
};
#undef SATEEN_MEMBER

/// Throws UserError with advice if the loader is missing or too old.
const Library& cl();
/// Null if the platform lacks one of the functions.
std::unique_ptr<Usm> load_usm(cl_platform_id platform);

/// `what` completes "OpenCL could not ...".
void check(cl_int result, const char* what);

template <auto kRelease>
struct Releaser {
  void operator()(auto handle) const { (cl().*kRelease)(handle); }
};
template <class Handle, auto kRelease>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<kRelease>>;
using OwnedQueue = Owned<cl_command_queue, &Library::clReleaseCommandQueue>;
using OwnedEvent = Owned<cl_event, &Library::clReleaseEvent>;
using OwnedProgram = Owned<cl_program, &Library::clReleaseProgram>;
using OwnedKernel = Owned<cl_kernel, &Library::clReleaseKernel>;

/// What one of the clGet...Info functions says of the objects: a zero or an empty list if it says nothing.
template <class T, class... Objects>
T query(auto function, cl_uint name, Objects... objects) {
  T value{};
  if constexpr (std::is_trivially_copyable_v<T>) {
    function(objects..., name, sizeof value, &value, nullptr);
  } else {
    size_t bytes = 0;
    function(objects..., name, 0, nullptr, &bytes);
    value.resize(bytes / sizeof(typename T::value_type));
    function(objects..., name, bytes, value.data(), nullptr);
    if constexpr (std::is_same_v<T, std::string>) value.resize(std::char_traits<char>::length(value.c_str()));
  }
  return value;
}

}  // namespace sateen::driver::opencl
