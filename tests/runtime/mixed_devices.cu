// Run with a GPU and the CPU both visible: memory, events and managed variables pass between two kinds of device.
#include "runtime/expect_error.h"

__managed__ int shared_total = 5;
__global__ void append(int* number, int digit) {
  *number = *number * 10 + digit;
  shared_total += digit;
}

int main() {
  int *numbers[2], *pinned = nullptr;
  cudaStream_t streams[2];
  cudaEvent_t events[2];
  for (int device = 0; device < 2; ++device) {
    CUDA_OK(cudaSetDevice(device));
    CUDA_OK(cudaStreamCreate(&streams[device]));
    CUDA_OK(cudaEventCreate(&events[device]));
    numbers[device] = to_device(std::vector<int>{0});
  }
  CUDA_OK(cudaMallocHost(&pinned, sizeof(int)));
  for (int digit = 1; digit <= 4; ++digit) {
    const int here = digit % 2, there = 1 - here;
    CUDA_OK(cudaSetDevice(here));
    CUDA_OK(cudaStreamWaitEvent(streams[here], events[there]));
    CUDA_OK(cudaMemcpyAsync(numbers[here], numbers[there], sizeof(int), cudaMemcpyDefault, streams[here]));
    linger(streams[here]);
    append<<<1, 1, 0, streams[here]>>>(numbers[here], digit);
    CUDA_OK(cudaEventRecord(events[here], streams[here]));
  }
  CUDA_OK(cudaMemcpy(pinned, numbers[0], sizeof(int), cudaMemcpyDeviceToHost));
  for (int device = 0; device < 2; ++device) {
    CUDA_OK(cudaSetDevice(device));
    append<<<1, 1>>>(pinned, 5 + device);
    CUDA_OK(cudaDeviceSynchronize());
  }
  EXPECT(*pinned == 123456 && shared_total == 26, *pinned, shared_total);

  CUDA_OK(cudaSetDevice(0));
  CUDA_OK(cudaDeviceReset());
  EXPECT(shared_total == 5 || shared_total == 26, shared_total);
  shared_total = 0;
  CUDA_OK(cudaSetDevice(1));
  append<<<1, 1>>>(numbers[1], 9);
  EXPECT(to_host(numbers[1], 1)[0] == 1239 && shared_total == 9, shared_total);
}
