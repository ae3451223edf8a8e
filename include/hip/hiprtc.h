// hipRTC: NVRTC under other names, with HIP's header in front of the source.
#pragma once
#include "../cuda.h"
#include "../nvrtc.h"
#include "../sateen/api/hip_names.h"

SATEEN_EXTERN hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, const char* const* options)
    SATEEN_SYMBOL(hiprtcCompileProgram);
SATEEN_EXTERN const char* hiprtcGetErrorString(hiprtcResult result) SATEEN_SYMBOL(hiprtcGetErrorString);

// Links are the CUDA driver API's, which tell the kind of an input by its contents.
typedef CUlinkState hiprtcLinkState;
typedef CUjit_option hiprtcJIT_option;
typedef CUjitInputType hiprtcJITInputType;
#define HIPRTC_JIT_INPUT_LLVM_BITCODE CU_JIT_INPUT_FATBINARY
#define HIPRTC_JIT_INPUT_LLVM_BUNDLED_BITCODE CU_JIT_INPUT_FATBINARY
#define HIPRTC_ERROR_LINKING NVRTC_ERROR_COMPILATION

#define SATEEN_HIP(name, call, failure, ...) \
  static __inline__ hiprtcResult name(__VA_ARGS__) { return call == CUDA_SUCCESS ? NVRTC_SUCCESS : failure; }
// clang-format off
SATEEN_HIP(hiprtcLinkCreate, cuLinkCreate(count, options, values, link), HIPRTC_ERROR_INVALID_INPUT,
           unsigned count, hiprtcJIT_option* options, void** values, hiprtcLinkState* link)
SATEEN_HIP(hiprtcLinkAddData, cuLinkAddData(link, type, data, bytes, name, count, options, values),
           HIPRTC_ERROR_INVALID_INPUT, hiprtcLinkState link, hiprtcJITInputType type, void* data, size_t bytes,
           const char* name, unsigned count, hiprtcJIT_option* options, void** values)
SATEEN_HIP(hiprtcLinkAddFile, cuLinkAddFile(link, type, path, count, options, values), HIPRTC_ERROR_INVALID_INPUT,
           hiprtcLinkState link, hiprtcJITInputType type, const char* path, unsigned count, hiprtcJIT_option* options,
           void** values)
SATEEN_HIP(hiprtcLinkComplete, cuLinkComplete(link, image, bytes), HIPRTC_ERROR_LINKING,
           hiprtcLinkState link, void** image, size_t* bytes)
SATEEN_HIP(hiprtcLinkDestroy, cuLinkDestroy(link), HIPRTC_ERROR_INVALID_INPUT, hiprtcLinkState link)
// clang-format on
#undef SATEEN_HIP
