// An OpenCL loader that only describes devices. STAND_IN_DEVICES has a letter for each, which has its own platform:
// c a processor, g a card, i a GPU in the processor, n NVIDIA's card, a AMD's, o a card without SPIR-V, s Sateen's own,
// u a card whose unified shared memory lacks the shared kind.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cl_int give(const void* value, size_t bytes, size_t room, void* out, size_t* size) {
  if (size) *size = bytes;
  if (out) memcpy(out, value, bytes < room ? bytes : room);
  return CL_SUCCESS;
}

static cl_int give_text(const char* text, size_t room, void* out, size_t* size) {
  return give(text, strlen(text) + 1, room, out, size);
}

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms, cl_uint* count) {
  char* letters = getenv("STAND_IN_DEVICES");
  fputs("the loader was asked\n", stderr);
  if (count) *count = strlen(letters);
  for (cl_uint i = 0; i < room; ++i) platforms[i] = (cl_platform_id)&letters[i];
  return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t room, void* out, size_t* size) {
  return give_text(*(char*)platform == 's' && what == CL_PLATFORM_NAME ? "Sateen" : "Stand-in", room, out, size);
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id* devices,
                      cl_uint* count) {
  if (*(char*)platform == 's' || type != CL_DEVICE_TYPE_ALL) abort();
  if (count) *count = 1;
  if (room) *devices = (cl_device_id)platform;
  return CL_SUCCESS;
}

static cl_ulong number(char kind, cl_device_info what) {
  if (what == CL_DEVICE_TYPE) return kind == 'c' ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU;
  if (what == CL_DEVICE_VENDOR_ID) return kind == 'n' ? 0x10de : kind == 'a' ? 0x1002 : 0x8086;
  if (what == CL_DEVICE_HOST_UNIFIED_MEMORY) return kind == 'c' || kind == 'i';
  if (what == CL_DEVICE_ADDRESS_BITS) return 64;
  if (what == CL_DEVICE_SVM_CAPABILITIES) return kind == 'u' ? 0 : CL_DEVICE_SVM_FINE_GRAIN_SYSTEM;
  if (what == CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL) return 0;
  return what == CL_DEVICE_LOCAL_MEM_SIZE ? 65536 : 1;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void* out, size_t* size) {
  const char name[] = {*(char*)device, '\0'};
  if (what == CL_DEVICE_NAME || what == CL_DEVICE_VERSION) return give_text(name, room, out, size);
  if (what == CL_DEVICE_IL_VERSION) return give_text(name[0] == 'o' ? "" : "SPIR-V_1.3", room, out, size);
  if (what == CL_DEVICE_EXTENSIONS && name[0] == 'u')
    return give_text("cl_intel_unified_shared_memory", room, out, size);
  if (what == CL_DEVICE_EXTENSIONS)
    return give_text("cl_khr_fp64 cl_khr_int64_base_atomics cl_khr_int64_extended_atomics", room, out, size);
  const cl_ulong value = number(name[0], what);
  return give(&value, sizeof value, room, out, size);
}

// Every other function.
void must_not_be_called(void) { abort(); }
