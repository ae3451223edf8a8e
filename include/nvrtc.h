// Compiling CUDA source at run time. sateen-cc does the work, in a process of its own.
#pragma once
#include <stdlib.h>

#include "sateen/api/linkage.h"

typedef enum {
  NVRTC_SUCCESS,
  NVRTC_ERROR_OUT_OF_MEMORY,
  NVRTC_ERROR_PROGRAM_CREATION_FAILURE,
  NVRTC_ERROR_INVALID_INPUT,
  NVRTC_ERROR_INVALID_PROGRAM,
  NVRTC_ERROR_INVALID_OPTION,
  NVRTC_ERROR_COMPILATION,
  NVRTC_ERROR_BUILTIN_OPERATION_FAILURE,
  NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
  NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION,
  NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID,
  NVRTC_ERROR_INTERNAL_ERROR
} nvrtcResult;

typedef struct _nvrtcProgram* nvrtcProgram;

SATEEN_EXTERN const char* nvrtcGetErrorString(nvrtcResult result) SATEEN_SYMBOL(nvrtcGetErrorString);

#define SATEEN_API(name, ...) SATEEN_EXTERN nvrtcResult name(__VA_ARGS__) SATEEN_SYMBOL(name);
// clang-format off
SATEEN_API(nvrtcVersion, int* major, int* minor)
SATEEN_API(nvrtcCreateProgram, nvrtcProgram* program, const char* source, const char* name, int header_count,
           const char* const* headers, const char* const* header_names)
SATEEN_API(nvrtcDestroyProgram, nvrtcProgram* program)
SATEEN_API(nvrtcAddNameExpression, nvrtcProgram program, const char* expression)
SATEEN_API(nvrtcCompileProgram, nvrtcProgram program, int count, const char* const* options)
SATEEN_API(nvrtcGetLoweredName, nvrtcProgram program, const char* expression, const char** name)
SATEEN_API(nvrtcGetProgramLogSize, nvrtcProgram program, size_t* bytes)
SATEEN_API(nvrtcGetProgramLog, nvrtcProgram program, char* log)
SATEEN_API(nvrtcGetPTXSize, nvrtcProgram program, size_t* bytes)
SATEEN_API(nvrtcGetPTX, nvrtcProgram program, char* text)
SATEEN_API(nvrtcGetCUBINSize, nvrtcProgram program, size_t* bytes)
SATEEN_API(nvrtcGetCUBIN, nvrtcProgram program, char* image)
SATEEN_API(nvrtcGetLTOIRSize, nvrtcProgram program, size_t* bytes)
SATEEN_API(nvrtcGetLTOIR, nvrtcProgram program, char* image)
SATEEN_API(nvrtcGetNumSupportedArchs, int* count)
SATEEN_API(nvrtcGetSupportedArchs, int* architectures)
// clang-format on
#undef SATEEN_API
