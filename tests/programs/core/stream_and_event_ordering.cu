// Work is ordered within a stream, by events between streams, and implicitly through the legacy default
// stream; a host callback runs after the work before it and holds back the work after it.
#include <atomic>
#include <chrono>
#include <thread>
#include "expect.h"

__global__ void append_digit(int* number, int digit) { *number = *number * 10 + digit; }

// Delays a stream, so that work which should wait for it but does not would overtake it.
void CUDART_CB linger(void*) { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }
void CUDART_CB negate(void* number) { *static_cast<int*>(number) *= -1; }
void CUDART_CB wait_for_gate(void* gate) {
  auto give_up = std::chrono::steady_clock::now() + std::chrono::seconds(5);
  while (!*static_cast<std::atomic<bool>*>(gate) && std::chrono::steady_clock::now() < give_up)
    std::this_thread::yield();
}

int main() {
  int *number = to_device(std::vector<int>{0}), *pinned = nullptr;
  CUDA_OK(cudaMallocHost(&pinned, sizeof(int)));
  cudaStream_t a, b, independent;
  CUDA_OK(cudaStreamCreate(&a));
  CUDA_OK(cudaStreamCreate(&b));
  CUDA_OK(cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking));
  cudaEvent_t start, handover, stop;
  for (cudaEvent_t* event : {&start, &handover, &stop}) CUDA_OK(cudaEventCreate(event));

  append_digit<<<1, 1>>>(number, 1);
  CUDA_OK(cudaEventRecord(start, a));
  CUDA_OK(cudaLaunchHostFunc(a, linger, nullptr));
  append_digit<<<1, 1, 0, a>>>(number, 2);
  CUDA_OK(cudaLaunchHostFunc(cudaStreamLegacy, linger, nullptr));
  append_digit<<<1, 1>>>(number, 3);        // Waits for stream a.
  append_digit<<<1, 1, 0, b>>>(number, 4);  // Waits for the default stream.
  CUDA_OK(cudaLaunchHostFunc(b, linger, nullptr));
  append_digit<<<1, 1, 0, b>>>(number, 5);
  CUDA_OK(cudaEventRecord(handover, b));
  CUDA_OK(cudaStreamWaitEvent(independent, handover));
  append_digit<<<1, 1, 0, independent>>>(number, 6);
  CUDA_OK(cudaMemcpyAsync(pinned, number, sizeof(int), cudaMemcpyDeviceToHost, independent));
  CUDA_OK(cudaLaunchHostFunc(independent, negate, pinned));
  CUDA_OK(cudaMemcpyAsync(number, pinned, sizeof(int), cudaMemcpyHostToDevice, independent));
  CUDA_OK(cudaEventRecord(stop, independent));
  CUDA_OK(cudaEventSynchronize(stop));
  int got = to_host(number, 1)[0];
  EXPECT(got == -123456, got);
  float milliseconds = 0;
  CUDA_OK(cudaEventElapsedTime(&milliseconds, start, stop));
  EXPECT(milliseconds > 45 && milliseconds < 60000, milliseconds);

  std::atomic<bool> gate{false};
  CUDA_OK(cudaLaunchHostFunc(a, wait_for_gate, &gate));
  CUDA_OK(cudaEventRecord(stop, a));
  cudaError_t stream_state = cudaStreamQuery(a), event_state = cudaEventQuery(stop);
  gate = true;
  CUDA_OK(cudaStreamSynchronize(a));
  EXPECT(stream_state == cudaErrorNotReady && event_state == cudaErrorNotReady, stream_state, event_state);
  CUDA_OK(cudaEventQuery(stop));
  for (cudaStream_t stream : {a, b, independent}) CUDA_OK(cudaStreamDestroy(stream));
}
