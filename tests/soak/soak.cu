// soak ROUNDS MODULE: eight threads work on every device at once, and check each result.
// It reports what the process holds after each quarter. Only allocations and the module's compilation may fail.
#include <cuda.h>
#include <malloc.h>

#include <atomic>
#include <filesystem>
#include <random>
#include <thread>

#include "expect.h"

constexpr int kThreads = 8;
std::atomic<int> no_room, compiled, not_compiled;

__global__ void count_from(int* values, int count, int first) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) values[i] = first + i;
}

__global__ void add_up(const int* values, int count, unsigned* total) {
  __shared__ unsigned sum;
  if (threadIdx.x == 0) sum = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < count; i += blockDim.x) atomicAdd(&sum, values[i]);
  __syncthreads();
  if (threadIdx.x == 0) *total = sum;
}

/// One round's work: values made on one device, and a stream to use them on another.
class Round {
 public:
  Round(std::mt19937& random, int devices)
      : from_(random() % devices), to_(random() % devices), count_(1 + random() % 50000), first_(random() % 1000) {
    CUDA_OK(cudaSetDevice(from_));
    CUDA_OK(cudaStreamCreateWithPriority(&making_, cudaStreamNonBlocking, -static_cast<int>(random() % 2)));
    CUDA_OK(cudaEventCreate(&made_));
    CUDA_OK(cudaMallocAsync(&source_, bytes(), making_));
    count_from<<<7, 64, 0, making_>>>(source_, count_, first_);
    CUDA_OK(cudaEventRecord(made_, making_));

    CUDA_OK(cudaSetDevice(to_));
    CUDA_OK(cudaStreamCreateWithFlags(&using_, cudaStreamNonBlocking));
    CUDA_OK(random() % 2 ? cudaMalloc(&copy_, bytes()) : cudaMallocManaged(&copy_, bytes()));
    CUDA_OK(cudaMallocHost(&total_, sizeof *total_));
    CUDA_OK(cudaStreamWaitEvent(using_, made_));
    CUDA_OK(cudaMemcpyPeerAsync(copy_, to_, source_, from_, bytes(), using_));
  }
  ~Round() {
    CUDA_OK(cudaFreeAsync(source_, making_));
    CUDA_OK(cudaStreamDestroy(making_));
    CUDA_OK(cudaStreamDestroy(using_));
    CUDA_OK(cudaEventDestroy(made_));
    CUDA_OK(cudaFree(copy_));
    CUDA_OK(cudaFreeHost(total_));
  }

  void add_directly() {
    add_up<<<1, 64, 0, using_>>>(copy_, count_, total_);
    CUDA_OK(cudaLaunchHostFunc(using_, [](void* total) { ++*static_cast<unsigned*>(total); }, total_));
    expect_total(1, 1);
  }

  void add_in_a_graph() {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    CUDA_OK(cudaStreamBeginCapture(using_, cudaStreamCaptureModeThreadLocal));
    add_up<<<1, 64, 0, using_>>>(copy_, count_, total_);
    CUDA_OK(cudaStreamEndCapture(using_, &graph));
    CUDA_OK(cudaGraphInstantiate(&executable, graph));
    CUDA_OK(cudaGraphDestroy(graph));
    CUDA_OK(cudaGraphLaunch(executable, using_));
    CUDA_OK(cudaGraphExecDestroy(executable));
    expect_total(1, 0);
  }

  void double_by_a_module(const char* path) {
    CUmodule module;
    CUfunction twice;
    void* arguments[] = {&total_};
    add_up<<<1, 64, 0, using_>>>(copy_, count_, total_);
    const bool loaded = cuModuleLoad(&module, path) == CUDA_SUCCESS;
    const bool ran = loaded && cuModuleGetFunction(&twice, module, "twice") == CUDA_SUCCESS &&
                     cuLaunchKernel(twice, 1, 1, 1, 1, 1, 1, 0, using_, arguments, nullptr) == CUDA_SUCCESS;
    ++(ran ? compiled : not_compiled);
    expect_total(ran ? 2 : 1, 0);
    if (loaded) CUDA_OK(cuModuleUnload(module));
  }

 private:
  size_t bytes() const { return count_ * sizeof(int); }

  void expect_total(unsigned factor, unsigned more) {
    CUDA_OK(cudaGetLastError());
    CUDA_OK(cudaStreamSynchronize(using_));
    const unsigned sum = static_cast<size_t>(count_) * (count_ - 1) / 2 + static_cast<size_t>(count_) * first_;
    EXPECT(*total_ == sum * factor + more, *total_, sum);
  }

  int from_, to_, count_, first_;
  cudaStream_t making_, using_;
  cudaEvent_t made_;
  int *source_, *copy_;
  unsigned* total_;
};

/// A device has room for one of these at a time, and for the rounds beside it.
void* try_to_take_most() {
  size_t free, total;
  CUDA_OK(cudaMemGetInfo(&free, &total));
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, total / 5 * 3);
  EXPECT(status == cudaSuccess || status == cudaErrorMemoryAllocation, status);
  EXPECT(cudaGetLastError() == status);
  no_room += status != cudaSuccess;
  return memory;
}

void work(int seed, int rounds, int devices, const char* module) {
  std::mt19937 random(seed);
  while (rounds--) {
    Round round(random, devices);
    void* const large = random() % 4 ? nullptr : try_to_take_most();
    const unsigned choice = random() % 16;
    choice == 0 ? round.double_by_a_module(module) : choice < 6 ? round.add_in_a_graph() : round.add_directly();
    CUDA_OK(cudaFree(large));
  }
}

void report() {
  const auto entries = [](const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
  };
  malloc_trim(0);
  long pages = 0;
  FILE* const sizes = std::fopen("/proc/self/statm", "r");
  EXPECT(std::fscanf(sizes, "%*d %ld", &pages) == 1);
  std::fclose(sizes);
  std::printf(R"({"pages": %ld, "heap": %zu, "files": %td, "threads": %td, )", pages, mallinfo2().uordblks,
              entries("/proc/self/fd"), entries("/proc/self/task"));
  std::printf(R"("no room": %d, "compiled": %d, "not compiled": %d})"
              "\n",
              no_room.load(), compiled.load(), not_compiled.load());
  std::fflush(stdout);
}

int main(int, char** arguments) {
  int devices = 0;
  CUDA_OK(cudaGetDeviceCount(&devices));
  for (int quarter = 0; quarter < 4; ++quarter) {
    std::vector<std::thread> threads;
    for (int each = 0; each < kThreads; ++each)
      threads.emplace_back(work, quarter * kThreads + each, std::atoi(arguments[1]) / 4, devices, arguments[2]);
    for (std::thread& thread : threads) thread.join();
    report();
  }
}
