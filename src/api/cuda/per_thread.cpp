// The forms that a program built for per-thread default streams calls: `sateen_cudaMemcpy_ptsz` and its like.
// Each is the plain function with the thread's flag set. A template cannot be given a symbol's name, so each symbol is
// an indirect function that the loader resolves to the template's instance.
#include <cuda.h>

#include "api/cuda/edge.h"

namespace {

template <auto Function>
struct PerThread;

template <class Result, class... Parameters, Result (*Function)(Parameters...)>
struct PerThread<Function> {
  static Result call(Parameters... arguments) {
    bool& flag = sateen::cuda::null_stream_is_per_thread();
    flag = true;
    const Result result = Function(arguments...);
    flag = false;
    return result;
  }
};

}  // namespace

// The cast picks among overloads, and a type has no default arguments.
#undef SATEEN_DEFAULT
#define SATEEN_DEFAULT(value)
#define SATEEN_PER_THREAD_FORM(Result, name, ...)                                                  \
  extern "C" void* resolve_##name() {                                                              \
    return reinterpret_cast<void*>(&PerThread<static_cast<Result (*)(__VA_ARGS__)>(&name)>::call); \
  }                                                                                                \
  extern "C" __attribute__((visibility("default"), ifunc("resolve_" #name))) void sateen_##name##_ptsz();

#define SATEEN_API(name, ...)
#define SATEEN_STREAM_API(...) SATEEN_PER_THREAD_FORM(cudaError_t, __VA_ARGS__)
#include <sateen/api/runtime_functions.inc>

#define SATEEN_API(name, ...)
#define SATEEN_STREAM_API(...) SATEEN_PER_THREAD_FORM(CUresult, __VA_ARGS__)
#include <sateen/api/driver_functions.inc>
