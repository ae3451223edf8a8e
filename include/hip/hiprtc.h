// hipRTC: NVRTC under other names, with HIP's header in front of the source.
#pragma once
#include "../nvrtc.h"
#include "../sateen/api/hip_names.h"

SATEEN_EXTERN hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int count, const char* const* options)
    SATEEN_SYMBOL(hiprtcCompileProgram);
SATEEN_EXTERN const char* hiprtcGetErrorString(hiprtcResult result) SATEEN_SYMBOL(hiprtcGetErrorString);
