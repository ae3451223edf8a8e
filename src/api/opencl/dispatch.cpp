// The table through which the loader calls the platform.
#include <string_view>

#include "api/opencl/kernel.h"
#include "api/opencl/queue.h"
#include "api/opencl/sampler.h"
#include "runtime/tracing.h"

extern "C" [[gnu::visibility("default")]] void* sateen_opencl_function(const char* name) {
  const std::string_view wanted = name ? name : "";
  if (wanted == "clIcdGetPlatformIDsKHR") return reinterpret_cast<void*>(clIcdGetPlatformIDsKHR);
  if (wanted == "clGetPlatformInfo") return reinterpret_cast<void*>(clGetPlatformInfo);
  if (wanted == "clGetGLContextInfoKHR") return reinterpret_cast<void*>(clGetGLContextInfoKHR);
  return wanted == "clGetKernelSubGroupInfoKHR" ? reinterpret_cast<void*>(clGetKernelSubGroupInfo) : nullptr;
}

namespace sateen::opencl {
namespace {

template <class Kind, class ApiHandle>
cl_int retain_handle(ApiHandle handle) {
  return entry([&] { Kind::of(handle).retain(); });
}

template <class Kind, class ApiHandle>
cl_int release_handle(ApiHandle handle) {
  return entry([&] { Kind::of(handle).release(); });
}

/// For a feature that the platform does not have. One that makes an object takes its code's place last.
template <cl_int kCode, class Result, class... Arguments>
void refuse(Result (*&function)(Arguments...)) {
  function = []([[maybe_unused]] Arguments... arguments) -> Result {
    if constexpr (std::is_pointer_v<Result>)
      return making_entry(std::get<sizeof...(Arguments) - 1>(std::tuple(arguments...)),
                          []() -> Result { throw Refusal(kCode); });
    else
      return kCode;
  };
}

cl_int code_of(cl_int result) { return result; }
cl_int code_of(const void* /*made*/) { return last_making_code; }

/// Puts the profiler before one function of the table. An ordinary run does not come this way.
template <auto kSlot, class Result, class... Arguments>
void trace(Result (*&slot)(Arguments...), const char* name) {
  static const auto function = slot;
  static const char* const label = name;
  slot = [](Arguments... arguments) {
    runtime::tracer->begin(label);
    if constexpr (std::is_void_v<Result>) {
      function(arguments...);
      runtime::tracer->end(CL_SUCCESS);
    } else {
      const Result result = function(arguments...);
      runtime::tracer->end(code_of(result));
      return result;
    }
  };
}

cl_icd_dispatch make_table() {
  cl_icd_dispatch table{};
  // clang-format off
#define IS(name, function) table.cl##name = function; if (runtime::tracer) trace<&cl_icd_dispatch::cl##name>(table.cl##name, "cl" #name);
#define HAS(name) IS(name, cl##name)
#define COUNTS(name, Kind) IS(Retain##name, retain_handle<Kind>) IS(Release##name, release_handle<Kind>)
  COUNTS(Context, Context) COUNTS(MemObject, Memory) COUNTS(Sampler, Sampler) COUNTS(Program, Program)
  COUNTS(Kernel, Kernel) COUNTS(Event, Event) IS(RetainCommandQueue, retain_handle<Queue>)
  HAS(GetPlatformInfo) HAS(GetDeviceIDs) HAS(GetDeviceInfo) HAS(CreateSubDevices) HAS(RetainDevice) HAS(ReleaseDevice)
  HAS(CreateContext) HAS(CreateContextFromType) HAS(GetContextInfo) HAS(SetContextDestructorCallback)
  HAS(CreateCommandQueue) HAS(CreateCommandQueueWithProperties) HAS(ReleaseCommandQueue) HAS(GetCommandQueueInfo)
  HAS(Flush) HAS(Finish) HAS(EnqueueMarker) HAS(EnqueueMarkerWithWaitList) HAS(EnqueueBarrier)
  HAS(EnqueueBarrierWithWaitList) HAS(EnqueueWaitForEvents)
  HAS(CreateUserEvent) HAS(SetUserEventStatus) HAS(WaitForEvents) HAS(SetEventCallback) HAS(GetEventInfo)
  HAS(GetEventProfilingInfo)
  HAS(CreateBuffer) HAS(CreateBufferWithProperties) HAS(CreateSubBuffer) HAS(GetMemObjectInfo)
  HAS(SetMemObjectDestructorCallback) HAS(EnqueueReadBuffer) HAS(EnqueueWriteBuffer) HAS(EnqueueCopyBuffer)
  HAS(EnqueueReadBufferRect) HAS(EnqueueWriteBufferRect) HAS(EnqueueCopyBufferRect) HAS(EnqueueFillBuffer)
  HAS(EnqueueMapBuffer) HAS(EnqueueUnmapMemObject) HAS(EnqueueMigrateMemObjects)
  HAS(CreateImage) HAS(CreateImage2D) HAS(CreateImage3D) HAS(CreateImageWithProperties) HAS(GetSupportedImageFormats)
  HAS(GetImageInfo) HAS(EnqueueReadImage) HAS(EnqueueWriteImage) HAS(EnqueueCopyImage) HAS(EnqueueCopyImageToBuffer)
  HAS(EnqueueCopyBufferToImage) HAS(EnqueueFillImage) HAS(EnqueueMapImage)
  HAS(CreateSampler) HAS(CreateSamplerWithProperties) HAS(GetSamplerInfo)
  HAS(SVMAlloc) HAS(SVMFree) HAS(EnqueueSVMFree) HAS(EnqueueSVMMemcpy) HAS(EnqueueSVMMemFill) HAS(EnqueueSVMMap)
  HAS(EnqueueSVMUnmap) HAS(EnqueueSVMMigrateMem)
  HAS(CreateProgramWithSource) HAS(CreateProgramWithBinary) HAS(BuildProgram) HAS(CompileProgram) HAS(LinkProgram)
  HAS(GetProgramInfo) HAS(GetProgramBuildInfo)
  HAS(CreateKernel) HAS(CreateKernelsInProgram) HAS(CloneKernel) HAS(SetKernelArg) HAS(SetKernelArgSVMPointer)
  HAS(SetKernelExecInfo) HAS(GetKernelInfo) HAS(GetKernelArgInfo) HAS(GetKernelWorkGroupInfo)
  HAS(GetKernelSubGroupInfo) HAS(EnqueueNDRangeKernel) HAS(EnqueueTask) HAS(EnqueueNativeKernel)
  HAS(CreateFromGLBuffer) HAS(CreateFromGLTexture) HAS(CreateFromGLTexture2D) HAS(CreateFromGLTexture3D)
  HAS(CreateFromGLRenderbuffer) HAS(EnqueueAcquireGLObjects) HAS(EnqueueReleaseGLObjects) HAS(GetGLObjectInfo)
  HAS(GetGLTextureInfo) HAS(GetGLContextInfoKHR)
#undef COUNTS
#undef HAS
#undef IS
#define LACKS(name, code) refuse<CL_INVALID_##code>(table.cl##name);
  LACKS(SetCommandQueueProperty, OPERATION) LACKS(SetDefaultDeviceCommandQueue, OPERATION)
  LACKS(CreateProgramWithBuiltInKernels, VALUE) LACKS(CreateProgramWithIL, OPERATION)
  LACKS(SetProgramReleaseCallback, OPERATION) LACKS(SetProgramSpecializationConstant, OPERATION)
  LACKS(CreatePipe, OPERATION) LACKS(GetPipeInfo, MEM_OBJECT)
  LACKS(GetDeviceAndHostTimer, OPERATION) LACKS(GetHostTimer, OPERATION) LACKS(CreateSubDevicesEXT, OPERATION)
  LACKS(CreateEventFromGLsyncKHR, CONTEXT)
  LACKS(CreateFromEGLImageKHR, OPERATION) LACKS(CreateEventFromEGLSyncKHR, OPERATION)
  LACKS(EnqueueAcquireEGLObjectsKHR, OPERATION) LACKS(EnqueueReleaseEGLObjectsKHR, OPERATION)
#undef LACKS
      // clang-format on
      table.clGetPlatformIDs = clIcdGetPlatformIDsKHR;
  table.clRetainDeviceEXT = clRetainDevice, table.clReleaseDeviceEXT = clReleaseDevice;
  table.clGetKernelSubGroupInfoKHR = clGetKernelSubGroupInfo;
  table.clGetExtensionFunctionAddress = sateen_opencl_function;
  table.clGetExtensionFunctionAddressForPlatform = [](cl_platform_id handle, const char* name) {
    return handle == platform() ? sateen_opencl_function(name) : nullptr;
  };
  // The compiler is a process of its own, and has ended by the time that a build has.
  table.clUnloadCompiler = [] { return CL_SUCCESS; };
  table.clUnloadPlatformCompiler = [](cl_platform_id handle) {
    return handle == platform() ? CL_SUCCESS : CL_INVALID_PLATFORM;
  };
  return table;
}

}  // namespace

const cl_icd_dispatch& dispatch_table() {
  static const cl_icd_dispatch table = make_table();
  return table;
}

}  // namespace sateen::opencl
