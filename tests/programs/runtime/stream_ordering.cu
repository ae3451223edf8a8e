// The legacy stream orders itself with blocking streams and no others, from any number of host threads; streams and
// events may be destroyed while in use; static constructors and destructors may use the device.
#include "expect_error.h"

__global__ void append(long long* number, int digit) { *number = *number * 10 + digit; }
__global__ void add(long long* number, int amount) { *number += amount; }

long long* new_number() { return to_device(std::vector<long long>{0}); }
long long read(const long long* number) { return to_host(number, 1)[0]; }

struct UsesTheDeviceAroundMain {
  UsesTheDeviceAroundMain() { append<<<1, 1>>>(number, 4); }
  ~UsesTheDeviceAroundMain() {
    // NVIDIA's runtime may have shut down by now.
    const cudaError_t error = cudaFree(number);
    if (error != cudaSuccess && error != cudaErrorCudartUnloading) std::_Exit(2);
  }
  long long* number = new_number();
} around_main;

void legacy_ordering() {
  long long* number = new_number();
  cudaStream_t blocking, other, independent;
  CUDA_OK(cudaStreamCreate(&blocking));
  CUDA_OK(cudaStreamCreate(&other));
  CUDA_OK(cudaStreamCreateWithPriority(&independent, cudaStreamNonBlocking, -100));
  int priority = 0, highest = 0;
  CUDA_OK(cudaStreamGetPriority(independent, &priority));
  CUDA_OK(cudaDeviceGetStreamPriorityRange(nullptr, &highest));
  EXPECT(priority == highest, priority, highest);

  int digit = 0;
  for (cudaStream_t stream :
       {blocking, cudaStreamLegacy, other, cudaStreamLegacy, cudaStreamPerThread, cudaStreamLegacy}) {
    if (digit % 3 != 2) linger(stream);
    append<<<1, 1, 0, stream>>>(number, ++digit);
  }
  EXPECT(read(number) == 123456, read(number));

  {
    const Gate closed(independent);
    append<<<1, 1>>>(number, 7);
    EXPECT(read(number) == 1234567);
    EXPECT_CODE(cudaErrorNotReady, cudaStreamQuery(independent));
  }
  {
    const Gate closed(blocking);
    append<<<1, 1, 0, other>>>(number, 8);
    CUDA_OK(cudaStreamSynchronize(other));
    EXPECT_CODE(cudaErrorNotReady, cudaStreamQuery(blocking));
  }

  linger(blocking);
  append<<<1, 1, 0, blocking>>>(number, 9);
  CUDA_OK(cudaStreamSynchronize(cudaStreamLegacy));
  EXPECT_CODE(cudaSuccess, cudaStreamQuery(blocking));
  EXPECT(read(number) == 123456789);
}

void destroyed_while_in_use() {
  long long* number = new_number();
  cudaStream_t first, second;
  cudaEvent_t event;
  CUDA_OK(cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking));
  CUDA_OK(cudaStreamCreate(&second));
  CUDA_OK(cudaEventCreate(&event));
  Gate gate(first);
  append<<<1, 1, 0, first>>>(number, 1);
  CUDA_OK(cudaEventRecord(event, first));
  CUDA_OK(cudaStreamWaitEvent(second, event));
  CUDA_OK(cudaEventRecord(event, cudaStreamPerThread));  // The wait keeps the record that it saw.
  append<<<1, 1, 0, second>>>(number, 2);
  int calls = 0;
  const auto note = [](cudaStream_t, cudaError_t status, void* data) { *static_cast<int*>(data) += status ? 100 : 1; };
  CUDA_OK(cudaStreamAddCallback(second, note, &calls, 0));
  CUDA_OK(cudaEventDestroy(event));
  CUDA_OK(cudaStreamDestroy(first));
  CUDA_OK(cudaStreamDestroy(second));
  gate.open();
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(read(number) == 12 && calls == 1, read(number), calls);
}

void many_threads() {
  std::vector<std::thread> threads;
  for (int thread = 0; thread < 8; ++thread) {
    threads.emplace_back([] {
      for (int round = 0; round < 20; ++round) {
        long long* number = new_number();
        cudaStream_t own;
        CUDA_OK(cudaStreamCreate(&own));
        int digit = 0;
        for (cudaStream_t stream : {own, cudaStreamLegacy, cudaStreamPerThread, cudaStreamLegacy, own})
          append<<<1, 1, 0, stream>>>(number, ++digit);
        CUDA_OK(cudaStreamDestroy(own));
        EXPECT(read(number) == 12345, read(number));
        CUDA_OK(cudaFree(number));
      }
    });
  }
  for (auto& thread : threads) thread.join();
}

int launch_and_give(long long* number, int digit) {
  add<<<3, 1, 0, cudaStreamPerThread>>>(number, 0);
  return digit;
}

int main() {
  // A launch inside another's arguments has its own configuration.
  append<<<1, 1>>>(around_main.number, launch_and_give(new_number(), 2));
  EXPECT(read(around_main.number) == 42, read(around_main.number));
  legacy_ordering();
  destroyed_while_in_use();
  many_threads();
  return wrong_codes;
}
