// Takes the place of NVIDIA's driver library. It runs nothing, and prints the calls that tests look for. Its GPU has
// concurrent managed access if STAND_IN_MIGRATES is set, and cannot be reset.
#include <stdio.h>
#include <stdlib.h>

enum { kInvalidDevice = 101, kContextActive = 708, kConcurrentManagedAccess = 89, kMajor = 75 };

static int migrates(void) { return getenv("STAND_IN_MIGRATES") != NULL; }

int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceTotalMem_v2(size_t* bytes, int device) { return *bytes = 1 << 30, 0; }

int cuDeviceGetAttribute(int* value, int which, int device) {
  return *value = which == kConcurrentManagedAccess ? migrates() : which == kMajor ? 8 : 1, 0;
}

int cuDevicePrimaryCtxRetain(const void** context, int device) { return *context = "", puts("retain") < 0; }
int cuDevicePrimaryCtxRelease_v2(int device) { return puts("release") < 0; }
int cuDevicePrimaryCtxReset_v2(int device) { return kContextActive; }

int cuMemAllocManaged(void** address, size_t bytes, unsigned flags) { return posix_memalign(address, 4096, bytes); }
int cuMemFree_v2(void* address) { return free(address), 0; }

int cuMemPrefetchAsync(void* address, size_t bytes, int device, void* stream) {
  return migrates() ? printf("prefetch %zu to %d\n", bytes, device) < 0 : kInvalidDevice;
}

// Every other function.
int does_nothing(void) { return 0; }
