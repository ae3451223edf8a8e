// Takes the place of NVIDIA's two libraries and of an OpenCL driver. It does not use Sateen's nvml.h, so that a mistake
// there shows. STAND_IN_* variables make it fail, and each change is appended to the file STAND_IN_LOG.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MIB (1ULL << 20)
#define INDEX ((unsigned)(uintptr_t)device - 1)

static int setting(const char* name, int if_unset) {
  const char* value = getenv(name);
  return value ? (int)strtol(value, NULL, 10) : if_unset;
}

int nvmlInit_v2(void) { return setting("STAND_IN_NVML_INIT", 0); }
int nvmlSystemGetDriverVersion(char* text, unsigned length) { return snprintf(text, length, "570.1.2") < 0; }
int nvmlSystemGetNVMLVersion(char* text, unsigned length) { return snprintf(text, length, "12.570.1.2") < 0; }
int nvmlDeviceGetCount_v2(unsigned* count) { return *count = setting("STAND_IN_GPUS", 2), 0; }

int nvmlDeviceGetHandleByIndex_v2(unsigned index, uintptr_t* device) {
  *device = index + 1;
  return setting("STAND_IN_LOST", -1) == (int)index ? 15 : 0;
}

int nvmlDeviceGetName(void* device, char* text, unsigned length) {
  return snprintf(text, length, "Stand-in %c", 'A' + INDEX) < 0;
}

int nvmlDeviceGetUUID(void* device, char* text, unsigned length) {
  return snprintf(text, length, "GPU-stand-in-%u", INDEX) < 0;
}

int nvmlDeviceGetPciInfo_v3(void* device, unsigned* words) {
  const unsigned numbers[] = {1, 0x3b + INDEX, 0, 0x233010de, 0x16c110de};
  return memcpy(words + 4, numbers, sizeof numbers), 0;
}

int nvmlDeviceGetCudaComputeCapability(void* device, int* major, int* minor) { return *major = 9, *minor = 0, 0; }
int nvmlDeviceGetUtilizationRates(void* device, unsigned* percent) {
  return percent[0] = INDEX ? 0 : 87, percent[1] = INDEX ? 0 : 40, 0;
}

int nvmlDeviceGetMemoryInfo(void* device, uint64_t* bytes) {
  return bytes[0] = 8192 * MIB, bytes[1] = 6000 * MIB, bytes[2] = 2192 * MIB, 0;
}

int nvmlDeviceGetMemoryInfo_v2(void* device, uint64_t* bytes) {
  if (setting("STAND_IN_OLD", 0)) return 13;
  if ((unsigned)bytes[0] != 0x02000028) return 25;
  return bytes[1] = 8192 * MIB, bytes[2] = 192 * MIB, bytes[3] = 6000 * MIB, bytes[4] = 2000 * MIB, 0;
}

int nvmlDeviceGetTemperature(void* device, int sensor, unsigned* value) { return *value = 61, 0; }
int nvmlDeviceGetTemperatureThreshold(void* device, int which, unsigned* value) { return *value = 95 - 5 * which, 0; }
int nvmlDeviceGetFanSpeed(void* device, unsigned* value) { return *value = 0, INDEX ? 0 : 3; }
int nvmlDeviceGetPowerUsage(void* device, unsigned* value) { return *value = 212345, 0; }
int nvmlDeviceGetPowerManagementLimit(void* device, unsigned* value) { return *value = 300000, 0; }
int nvmlDeviceGetEnforcedPowerLimit(void* device, unsigned* value) { return *value = 290000, 0; }
int nvmlDeviceGetPowerManagementLimitConstraints(void* device, unsigned* least, unsigned* most) {
  return *least = 100000, *most = INDEX ? 300000 : 350000, 0;
}
int nvmlDeviceGetClockInfo(void* device, int type, unsigned* value) { return *value = 1500 + type, 0; }
int nvmlDeviceGetMaxClockInfo(void* device, int type, unsigned* value) { return *value = 1900 + type, 0; }
int nvmlDeviceGetApplicationsClock(void* device, int type, unsigned* value) { return *value = 1700 + type, 0; }
int nvmlDeviceGetCurrentClocksThrottleReasons(void* device, uint64_t* value) { return *value = 4, 0; }
int nvmlDeviceGetSupportedClocksThrottleReasons(void* device, uint64_t* value) { return *value = 0x1ff, 0; }
int nvmlDeviceGetCurrPcieLinkGeneration(void* device, unsigned* value) { return *value = 5, 0; }
int nvmlDeviceGetCurrPcieLinkWidth(void* device, unsigned* value) { return *value = 16, 0; }
int nvmlDeviceGetAPIRestriction(void* device, int api, unsigned* value) { return *value = api == 0, 0; }

int nvmlDeviceGetSupportedMemoryClocks(void* device, unsigned* count, unsigned* clocks) {
  return *count = 1, clocks[0] = 1902, 0;
}

// More than a first guess at the size has room for.
int nvmlDeviceGetSupportedGraphicsClocks(void* device, unsigned memory, unsigned* count, unsigned* clocks) {
  if (memory != 1902) return 6;
  if (*count < 300) return *count = 300, 7;
  for (*count = 0; *count < 300; ++*count) clocks[*count] = 1900 - 5 * *count;
  return 0;
}

int nvmlDeviceGetSamples(void* device, int type, uint64_t since, int* kind, unsigned* count, uint64_t* words) {
  const unsigned room = *count, last = setting("STAND_IN_SAMPLES", 3);
  *kind = 1;
  for (*count = 0; since < last && *count < room; ++*count, words += 2)
    words[0] = ++since, words[1] = 10 * since + type;
  return *count ? 0 : 6;
}

// It has no _v3 forms of these two, since their structure depends on the driver's release.
int nvmlDeviceGetComputeRunningProcesses_v2(void* device, unsigned* count, uint64_t* words) {
  const uint64_t two[] = {4001, 1500 * MIB, ~0ULL, 4002, ~0ULL, ~0ULL};
  return *count = INDEX ? 0 : 2, memcpy(words, two, sizeof two), 0;
}

int nvmlDeviceGetGraphicsRunningProcesses_v2(void* device, unsigned* count, uint64_t* words) {
  if (setting("STAND_IN_NO_GRAPHICS", 0)) return 3;
  const uint64_t two[] = {4001, 1500 * MIB, ~0ULL, 4003, 20 * MIB, ~0ULL};
  return *count = INDEX ? 0 : 2, memcpy(words, two, sizeof two), 0;
}

static int change(const char* what, void* device, unsigned first, unsigned second) {
  if (setting("STAND_IN_REFUSAL", 0)) return setting("STAND_IN_REFUSAL", 0);
  FILE* log = fopen(getenv("STAND_IN_LOG"), "a");
  fprintf(log, "%u %s %u %u\n", INDEX, what, first, second);
  return fclose(log);
}

int nvmlDeviceSetPowerManagementLimit(void* device, unsigned limit) { return change("power", device, limit, 0); }
int nvmlDeviceSetGpuLockedClocks(void* device, unsigned a, unsigned b) { return change("lock", device, a, b); }
int nvmlDeviceSetMemoryLockedClocks(void* device, unsigned a, unsigned b) {
  return change("lock-memory", device, a, b);
}
int nvmlDeviceSetApplicationsClocks(void* device, unsigned a, unsigned b) {
  return change("application", device, a, b);
}
int nvmlDeviceResetGpuLockedClocks(void* device) { return change("unlock", device, 0, 0); }
int nvmlDeviceResetMemoryLockedClocks(void* device) { return change("unlock-memory", device, 0, 0); }
int nvmlDeviceResetApplicationsClocks(void* device) { return change("reset-application", device, 0, 0); }

int cuInit(unsigned flags) {
  if (setting("STAND_IN_CRASH", 0)) abort();
  return setting("STAND_IN_CUDA_INIT", 0);
}
int cuDriverGetVersion(int* version) { return *version = setting("STAND_IN_CUDA_VERSION", 12080), 0; }
int cuGetErrorString(int code, const char** text) { return *text = "its own words", 0; }
int cuDeviceGetCount(int* count) { return *count = setting("STAND_IN_GPUS", 2), 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, 0; }
int cuDeviceGetName(char* text, int length, int device) {
  return snprintf(text, length, "Stand-in %c", 'A' + device) < 0;
}

static int text_of(void* object, unsigned what, size_t length, char* text, size_t* needed) {
  return snprintf(text, length, what == 0x102b ? "Stand-in device" : "OpenCL 3.0 stand-in") < 0;
}
static int devices_of(void* platform, uint64_t type, unsigned room, void** devices, unsigned* count) {
  return *count = 1, devices[0] = platform, 0;
}
static void* functions[] = {NULL, (void*)text_of, (void*)devices_of, (void*)text_of};
static void* object = functions;
static int platforms_of(unsigned room, void** platforms, unsigned* count) {
  if (setting("STAND_IN_CRASH", 0)) abort();
  return *count = 1, platforms[0] = &object, 0;
}
void* clGetExtensionFunctionAddress(const char* name) {
  return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void*)platforms_of : NULL;
}
