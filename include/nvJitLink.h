// Linking device code at run time. It takes what sateen-cc or Sateen's NVRTC wrote.
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "sateen/api/linkage.h"

typedef enum {
  NVJITLINK_SUCCESS,
  NVJITLINK_ERROR_UNRECOGNIZED_OPTION,
  NVJITLINK_ERROR_MISSING_ARCH,
  NVJITLINK_ERROR_INVALID_INPUT,
  NVJITLINK_ERROR_PTX_COMPILE,
  NVJITLINK_ERROR_NVVM_COMPILE,
  NVJITLINK_ERROR_INTERNAL,
  NVJITLINK_ERROR_THREADPOOL,
  NVJITLINK_ERROR_UNRECOGNIZED_INPUT,
  NVJITLINK_ERROR_FINALIZE,
  NVJITLINK_ERROR_NULL_INPUT
} nvJitLinkResult;

// An input's own bytes say what it is.
typedef enum {
  NVJITLINK_INPUT_NONE,
  NVJITLINK_INPUT_CUBIN,
  NVJITLINK_INPUT_PTX,
  NVJITLINK_INPUT_LTOIR,
  NVJITLINK_INPUT_FATBIN,
  NVJITLINK_INPUT_OBJECT,
  NVJITLINK_INPUT_LIBRARY,
  NVJITLINK_INPUT_ANY = 10
} nvJitLinkInputType;

typedef struct nvJitLink* nvJitLinkHandle;

#define SATEEN_API(name, ...) SATEEN_EXTERN nvJitLinkResult name(__VA_ARGS__) SATEEN_SYMBOL(name);
// clang-format off
SATEEN_API(nvJitLinkVersion, unsigned* major, unsigned* minor)
SATEEN_API(nvJitLinkCreate, nvJitLinkHandle* link, uint32_t count, const char** options)
SATEEN_API(nvJitLinkDestroy, nvJitLinkHandle* link)
SATEEN_API(nvJitLinkAddData, nvJitLinkHandle link, nvJitLinkInputType type, const void* data, size_t bytes,
           const char* name)
SATEEN_API(nvJitLinkAddFile, nvJitLinkHandle link, nvJitLinkInputType type, const char* path)
SATEEN_API(nvJitLinkComplete, nvJitLinkHandle link)
SATEEN_API(nvJitLinkGetLinkedCubinSize, nvJitLinkHandle link, size_t* bytes)
SATEEN_API(nvJitLinkGetLinkedCubin, nvJitLinkHandle link, void* image)
SATEEN_API(nvJitLinkGetLinkedPtxSize, nvJitLinkHandle link, size_t* bytes)
SATEEN_API(nvJitLinkGetLinkedPtx, nvJitLinkHandle link, char* text)
SATEEN_API(nvJitLinkGetErrorLogSize, nvJitLinkHandle link, size_t* bytes)
SATEEN_API(nvJitLinkGetErrorLog, nvJitLinkHandle link, char* log)
SATEEN_API(nvJitLinkGetInfoLogSize, nvJitLinkHandle link, size_t* bytes)
SATEEN_API(nvJitLinkGetInfoLog, nvJitLinkHandle link, char* log)
// clang-format on
#undef SATEEN_API
