// env: SATEEN_CPU_DEVICES=2
// devices: cpu (needs two devices)
// Each device has its own variables, streams and fault, and events, copies and graphs pass between devices.
#include "expect_error.h"

__device__ int base = 100;
__global__ void append(int* number, int digit) { *number = *number * 10 + digit; }
__global__ void take_base(int* number) { *number = base++; }

int main() {
  int count = 0, reachable = 0, *numbers[2];
  CUDA_OK(cudaGetDeviceCount(&count));
  EXPECT(count >= 2, count);
  cudaStream_t streams[2];
  cudaEvent_t events[2];
  for (int device = 0; device < 2; ++device) {
    CUDA_OK(cudaSetDevice(device));
    CUDA_OK(cudaStreamCreate(&streams[device]));
    CUDA_OK(cudaEventCreate(&events[device]));
    numbers[device] = to_device(std::vector<int>{0});
    take_base<<<1, 1>>>(numbers[device]);
    EXPECT(to_host(numbers[device], 1)[0] == 100);
  }
  std::thread([&] { CUDA_OK(cudaGetDevice(&count)); }).join();
  EXPECT(count == 0);
  EXPECT_ERROR(cudaErrorInvalidResourceHandle, cudaEventRecord(events[0], streams[1]));

  linger(streams[1]);
  append<<<1, 1, 0, streams[1]>>>(numbers[1], 1);
  CUDA_OK(cudaEventRecord(events[1], streams[1]));
  CUDA_OK(cudaSetDevice(0));
  CUDA_OK(cudaStreamWaitEvent(streams[0], events[1]));
  CUDA_OK(cudaMemcpyPeerAsync(numbers[0], 0, numbers[1], 1, sizeof(int), streams[0]));
  append<<<1, 1, 0, streams[0]>>>(numbers[0], 2);
  EXPECT(to_host(numbers[0], 1)[0] == 10012);
  linger(nullptr);
  append<<<1, 1>>>(numbers[0], 3);
  CUDA_OK(cudaSetDevice(1));
  CUDA_OK(cudaMemcpyPeer(numbers[1], 1, numbers[0], 0, sizeof(int)));
  EXPECT(to_host(numbers[1], 1)[0] == 100123);

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CUDA_OK(cudaStreamBeginCapture(streams[1], cudaStreamCaptureModeGlobal));
  append<<<1, 1, 0, streams[1]>>>(numbers[1], 4);
  CUDA_OK(cudaEventRecord(events[1], streams[1]));
  CUDA_OK(cudaSetDevice(0));
  CUDA_OK(cudaStreamWaitEvent(streams[0], events[1]));
  CUDA_OK(cudaMemcpyPeerAsync(numbers[0], 0, numbers[1], 1, sizeof(int), streams[0]));
  append<<<1, 1, 0, streams[0]>>>(numbers[0], 5);
  CUDA_OK(cudaEventRecord(events[0], streams[0]));
  CUDA_OK(cudaStreamWaitEvent(streams[1], events[0]));
  CUDA_OK(cudaStreamEndCapture(streams[1], &graph));
  CUDA_OK(cudaGraphInstantiate(&executable, graph));
  CUDA_OK(cudaGraphLaunch(executable, streams[1]));
  CUDA_OK(cudaStreamSynchronize(streams[1]));
  EXPECT(to_host(numbers[0], 1)[0] == 10012345);

  CUDA_OK(cudaDeviceCanAccessPeer(&reachable, 0, 1));
  EXPECT_ERROR(reachable ? cudaSuccess : cudaErrorPeerAccessUnsupported, cudaDeviceEnablePeerAccess(1, 0));
  if (reachable) EXPECT_ERROR(cudaErrorPeerAccessAlreadyEnabled, cudaDeviceEnablePeerAccess(1, 0));

  append<<<1, 1>>>(nullptr, 1);
  EXPECT_ERROR(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  CUDA_OK(cudaSetDevice(1));
  take_base<<<1, 1>>>(numbers[1]);
  EXPECT(to_host(numbers[1], 1)[0] == 101);
  return wrong_codes;
}
