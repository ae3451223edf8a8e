// Stands in for the reader's own OpenCL program.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <string.h>

int main(void) {
  cl_platform_id platform;
  cl_device_id device;
  char name[64];
  if (clGetPlatformIDs(1, &platform, NULL) || clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL))
    return 1;
  return strcmp(name, "Sateen") != 0 || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
}
