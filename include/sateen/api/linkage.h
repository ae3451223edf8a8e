// How API functions are declared. Each has a symbol of our own, so that NVIDIA's libraries can share the process.
#pragma once

#define SATEEN_SYMBOL(name) __asm__("sateen_" #name) __attribute__((visibility("default")))
// For a function to which the null stream means the calling thread's stream, if the program asks for that.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define SATEEN_STREAM_SYMBOL(name) __asm__("sateen_" #name "_ptsz") __attribute__((visibility("default")))
#else
#define SATEEN_STREAM_SYMBOL(name) SATEEN_SYMBOL(name)
#endif

#ifdef __cplusplus
#define SATEEN_EXTERN extern "C"
#define SATEEN_DEFAULT(value) = value
#else
#define SATEEN_EXTERN extern
#define SATEEN_DEFAULT(value)
#endif
