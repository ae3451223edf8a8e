// The corners of NVML's documentation, on two stand-in GPUs of which the second is lost. The first has a long history,
// and does not tell of graphics.
#include <assert.h>
#include <nvml.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  assert(getenv("STAND_IN_LOG"));
  char text[NVML_SYSTEM_NVML_VERSION_BUFFER_SIZE];
  assert(nvmlSystemGetNVMLVersion(text, sizeof text) == NVML_SUCCESS && strncmp(text, "13.", 3) == 0);
  assert(nvmlInit() == NVML_SUCCESS);

  assert(nvmlSystemGetProcessName(4001, text, 4) == NVML_SUCCESS && strcmp(text, "tra") == 0);
  assert(nvmlSystemGetProcessName(4001, text, 1) == NVML_SUCCESS && text[0] == '\0');
  assert(nvmlSystemGetProcessName(4001, text, 0) == NVML_ERROR_INVALID_ARGUMENT);

  nvmlDevice_t device = NULL;
  assert(nvmlDeviceGetHandleByIndex(1, &device) == NVML_ERROR_GPU_IS_LOST && device == NULL);
  assert(nvmlDeviceGetHandleByIndex(0, &device) == NVML_SUCCESS);

  unsigned count = 0;
  nvmlValueType_t type;
  assert(nvmlDeviceGetSamples(device, NVML_TOTAL_POWER_SAMPLES, 0, &type, &count, NULL) == NVML_SUCCESS);
  assert(count == 700);
  assert(nvmlDeviceGetSamples(device, NVML_OFA_UTILIZATION_SAMPLES, 0, &type, &count, NULL) == NVML_SUCCESS);
  assert(nvmlDeviceGetSamples(device, NVML_SAMPLINGTYPE_COUNT, 0, &type, &count, NULL) == NVML_ERROR_INVALID_ARGUMENT);

  nvmlProcessInfo_t processes[2];
  count = 2;
  assert(nvmlDeviceGetComputeRunningProcesses(device, &count, processes) == NVML_SUCCESS);
  assert(count == 2 && processes[1].pid == 4002);
  assert(nvmlDeviceGetGraphicsRunningProcesses(device, &count, processes) == NVML_ERROR_NOT_SUPPORTED);

  const unsigned tdp = 0xffffff01, unlimited = 0xffffff02;
  assert(nvmlDeviceSetGpuLockedClocks(device, unlimited, tdp) == NVML_SUCCESS);
  assert(nvmlDeviceSetGpuLockedClocks(device, unlimited, 900) == NVML_ERROR_INVALID_ARGUMENT);
  assert(nvmlDeviceSetGpuLockedClocks(device, unlimited, unlimited) == NVML_SUCCESS);
  return 0;
}
