// Kernels that take each of the SPIR-V back end's paths. The argument names one, and each checks itself.
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <climits>
#include <map>
#include <numeric>
#include <string>
#include <tuple>

#include "expect.h"

constexpr unsigned kAll = 0xffffffff;

__global__ void plain(int* out) { out[threadIdx.x] = 496; }

__device__ int warp_sum(int value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(kAll, value, step);
  return value;
}

__global__ void whole_block(int* out) { out[threadIdx.x] = warp_sum(threadIdx.x % 32); }

__global__ void whole_warps(int* out) {
  const int thread = blockIdx.x * blockDim.x + threadIdx.x;
  out[thread] = thread / 32 == 1 ? warp_sum(thread % 32) : 496;
}

__global__ void half_warps(int* out) {
  out[threadIdx.x] = threadIdx.x % 32 < 16 ? __shfl_sync(0xffff, 493 + threadIdx.x % 32, 3) : 496;
}

// Right only if a warp's lanes make each volatile access together, and meet again after each branch.
__global__ void lock_step(int* out) {
  __shared__ volatile int sums[64];
  const int thread = threadIdx.x, lane = thread % 32;
  sums[thread] = lane;
#pragma unroll 1
  for (int step = 1; step < 32; step *= 2)
    if (lane >= step) sums[thread] += sums[thread - step];
  out[thread] = sums[thread | 31];
}

template <void (*kKernel)(int*)>
void expect_sums() {
  int* out = to_device(std::vector<int>(64));
  kKernel<<<1, 64>>>(out);
  EXPECT(to_host(out, 64) == std::vector<int>(64, 496));
}

// 40 KiB for each thread: 64 of these blocks are more than one batch.
constexpr unsigned kWords = 10240, kThreads = 128;

__global__ void large_arrays(unsigned* out, unsigned step) {
  const unsigned thread = (blockIdx.y * gridDim.x + blockIdx.x) * kThreads + threadIdx.x;
  unsigned words[kWords];
  for (unsigned i = 0; i < kWords; i += step) words[i] = thread + i;
  __syncthreads();
  out[thread] = words[thread % 10 * step];
}

void batches() {
  constexpr unsigned kCount = 64 * kThreads;
  unsigned* out = to_device(std::vector<unsigned>(kCount));
  large_arrays<<<dim3(16, 4), kThreads>>>(out, 1024);
  const auto got = to_host(out, kCount);
  for (unsigned i = 0; i < kCount; ++i) EXPECT(got[i] == i + i % 10 * 1024, i, got[i]);
}

struct Three {
  unsigned char bytes[3];
};
using Wide = __int128;

__host__ __device__ Wide mix(Wide x, Wide y, int count, Three three) {
  long long product = 0;
  const bool overflows = __builtin_mul_overflow(static_cast<long long>(x), static_cast<long long>(y), &product);
  const Wide rounded = static_cast<Wide>(static_cast<double>(x >> 9)) + static_cast<Wide>(static_cast<float>(y));
  return (x / y) ^ (x % y) ^ (x >> count) ^ (y << (count / 3)) ^ rounded ^ (x < y) ^ overflows ^ three.bytes[count % 3];
}

__global__ void mix_all(Wide* values, Three three) {
  values[threadIdx.x] = mix(values[threadIdx.x], values[128 + threadIdx.x], threadIdx.x, three);
}

void wide_integers() {
  std::vector<Wide> values(256);
  unsigned __int128 state = 1;
  for (int i = 0; i < 256; ++i) {
    state = state * 0x2545f4914f6cdd1dULL + 0x9e3779b97f4a7c15ULL;
    values[i] = static_cast<Wide>(state) >> (i < 128 ? i % 70 : 45 + i % 70) | 1;
  }
  Wide* device = to_device(values);
  mix_all<<<1, 128>>>(device, {{7, 80, 255}});
  const auto got = to_host(device, 128);
  for (int i = 0; i < 128; ++i) EXPECT(got[i] == mix(values[i], values[128 + i], i, {{7, 80, 255}}), i);
}

__device__ int depth_of(int levels, const volatile int* parent) {
  const volatile int own = *parent + 1;
  return levels == 0 ? own : depth_of(levels - 1, &own) + own - *parent - 1;
}

__global__ void descend(int* out, int levels) { out[threadIdx.x] = depth_of(levels + threadIdx.x, out + 32); }

void recursion(int levels) {
  int* out = to_device(std::vector<int>(33));
  descend<<<1, 32>>>(out, levels);
  const auto got = to_host(out, 32);
  for (int i = 0; i < 32; ++i) EXPECT(got[i] == levels + i + 1, i, got[i]);
}

__global__ void insist(int* flag) {
  assert(threadIdx.x != 3);
  __syncthreads();
  *flag = 1;
}

__global__ void set(int* flag) { *flag = 2; }

void assertion() {
  int* flag = nullptr;
  CUDA_OK(cudaMallocHost(&flag, sizeof(int)));
  insist<<<1, 8>>>(flag);
  set<<<1, 1>>>(flag);
  EXPECT(cudaDeviceSynchronize() == cudaErrorAssert);
  EXPECT(*flag != 2);
  CUDA_OK(cudaDeviceReset());
  std::ignore = cudaGetLastError();
  expect_sums<plain>();
}

__global__ void stuck(int* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __shfl_sync(kAll, 1, 20);
  __syncthreads();
}

__global__ void halve(int* out) { out[threadIdx.x] = static_cast<int>((out[threadIdx.x] + 1488.5) / 3); }
__global__ void add_wide(int* out) { atomicAdd(reinterpret_cast<unsigned long long*>(out), 1); }
__global__ void look_at_clock(int* out) { out[threadIdx.x] = clock64() > 0 ? 496 : 0; }

void between_devices() {
  std::vector<int> values(1000);
  std::iota(values.begin(), values.end(), 0);
  const int* first = to_device(values);
  CUDA_OK(cudaSetDevice(1));
  int* second = to_device(std::vector<int>(values.size()));
  CUDA_OK(cudaMemcpyPeer(second, 1, first, 0, values.size() * sizeof(int)));
  whole_block<<<1, 64>>>(second);
  std::fill_n(values.begin(), 64, 496);
  EXPECT(to_host(second, values.size()) == values);

  // Pinned memory of one device's context, in the other's stream.
  int* pinned = nullptr;
  CUDA_OK(cudaMallocHost(&pinned, values.size() * sizeof(int)));
  CUDA_OK(cudaSetDevice(0));
  CUDA_OK(cudaMemcpyAsync(pinned, first, values.size() * sizeof(int), cudaMemcpyDeviceToHost));
  CUDA_OK(cudaStreamSynchronize(nullptr));
  std::iota(values.begin(), values.end(), 0);
  EXPECT(std::equal(values.begin(), values.end(), pinned));
}

__global__ void linger(float* out, int steps) {
  for (int i = 0; i < steps; ++i) out[threadIdx.x] = out[threadIdx.x] * 0.5f + 1;
  if (steps < 0) std::printf("never\n");
}

// Made before OpenCL starts, and so destroyed after it has stopped.
struct FreedLate {
  float* memory = nullptr;
  ~FreedLate() {
    if (memory) std::ignore = cudaFree(memory);
  }
} freed_late;

void exit_with_work() {
  freed_late.memory = to_device(std::vector<float>(64));
  for (int i = 0; i < 20; ++i) linger<<<1, 64>>>(freed_late.memory, 100'000);
}

void fork_with_work() {
  float* const memory = to_device(std::vector<float>(64));
  for (int i = 0; i < 20; ++i) linger<<<1, 64>>>(memory, 100'000);
  if (fork() == 0) alarm(20), std::exit(7);
  int status = 0;
  wait(&status);
  EXPECT(WIFEXITED(status) && WEXITSTATUS(status) == 7, status);
}

// Each block passes a value to the one before it, again and again, while it keeps others in every kind of memory.
template <int kOwnWords>
__global__ void relay(volatile unsigned* posts, unsigned* out, unsigned laps) {
  extern __shared__ unsigned dynamic[];
  __shared__ unsigned received;
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x, blocks = gridDim.x * gridDim.y, thread = threadIdx.x;
  unsigned own[kOwnWords];
  for (unsigned lap = 0; lap < laps; ++lap) own[lap * (kOwnWords / 4)] = block * lap + thread;
  dynamic[thread] = block + thread;
  unsigned sum = 0;
  for (unsigned lap = 0; lap < laps; ++lap) {
    if (thread == 0) {
      posts[lap * blocks + block] = block + lap + 1;
      while ((received = posts[lap * blocks + (block + 1) % blocks]) == 0) {
      }
    }
    sum +=
        __syncthreads_count(thread <= block) + received + own[lap * (kOwnWords / 4)] + dynamic[blockDim.x - 1 - thread];
    __syncthreads();
  }
  out[block * blockDim.x + thread] = sum;
}

template <int kOwnWords>
void waits_for_later_blocks(dim3 grid) {
  constexpr unsigned kLaps = 4, kSize = 40;
  const unsigned blocks = grid.x * grid.y;
  for (int launch = 0; launch < 2; ++launch) {
    unsigned* out = to_device(std::vector<unsigned>(size_t{blocks} * kSize));
    relay<kOwnWords><<<grid, kSize, kSize * sizeof(unsigned)>>>(
        to_device(std::vector<unsigned>(size_t{kLaps} * blocks)), out, kLaps);
    const auto got = to_host(out, size_t{blocks} * kSize);
    for (unsigned i = 0; i < got.size(); ++i) {
      const unsigned block = i / kSize;
      unsigned want = 0;
      for (unsigned lap = 0; lap < kLaps; ++lap)
        want += std::min(block + 1, kSize) + (block + 1) % blocks + lap + 1 + block * lap + block + kSize - 1;
      EXPECT(got[i] == want, i, got[i], want);
    }
  }
}

// Intel's compiler makes one fill of the equal elements, and loses it.
__global__ void partly_filled(unsigned* values, unsigned last) {
  const unsigned words[8] = {values[threadIdx.x], 1, threadIdx.x, last, ~0U, ~0U, ~0U, ~0U};
  const unsigned char bytes[24] = {static_cast<unsigned char>(last), static_cast<unsigned char>(threadIdx.x)};
  values[threadIdx.x] = words[values[threadIdx.x] % 8] + bytes[2 + values[threadIdx.x] % 22];
}

void private_fills() {
  std::vector<unsigned> values(64);
  for (unsigned i = 0; i < 64; ++i) values[i] = 8 * i + 3 + i % 5;
  unsigned* device = to_device(values);
  partly_filled<<<1, 64>>>(device, 9);
  const auto got = to_host(device, 64);
  for (unsigned i = 0; i < 64; ++i) EXPECT(got[i] == (i % 5 == 0 ? 9 : ~0U), i, got[i]);
}

__global__ void shifted_guard(int* out, unsigned offset, int end) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (static_cast<int>(i + offset) < end) out[i] = 1;
}

void opening_tests() {
  for (const unsigned offset : {0U, 5U, -5U, -300U, 0x7fffffd0U}) {
    for (const int end : {0, -1, 77, -77, INT_MAX, INT_MIN}) {
      int* out = to_device(std::vector<int>(512));
      shifted_guard<<<4, 128>>>(out, offset, end);
      const auto got = to_host(out, 512);
      for (unsigned i = 0; i < 512; ++i) EXPECT(got[i] == (static_cast<int>(i + offset) < end), offset, end, i);
    }
  }
}

__host__ __device__ unsigned divide_four_ways(unsigned x, unsigned y) {
  const auto a = static_cast<int>(x), b = static_cast<int>(y);
  return x / y + 3 * (x % y) + (b == -1 ? 0 : 5 * static_cast<unsigned>(a / b) + 7 * static_cast<unsigned>(a % b));
}

__global__ void divide_all(const unsigned* numbers, unsigned* out) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = divide_four_ways(numbers[threadIdx.x], numbers[blockIdx.x]);
}

void divisions() {
  std::vector<unsigned> numbers;
  for (const unsigned middle : {4U, 49U, 65536U, 0x55555555U, 0x80000000U, 0xffff0001U, -49U, -4U})
    for (unsigned number = middle - 3; number != middle + 4; ++number) numbers.push_back(number);
  const size_t count = numbers.size();
  unsigned* out = to_device(std::vector<unsigned>(count * count));
  divide_all<<<count, count>>>(to_device(numbers), out);
  const auto got = to_host(out, count * count);
  for (size_t i = 0; i < got.size(); ++i) EXPECT(got[i] == divide_four_ways(numbers[i % count], numbers[i / count]), i);
}

// Every product here is exact, whether it is fused or not.
__host__ __device__ float grow(float x, float limit) {
  float before = 0;
  int trips = 0;
  do before = x, x = x * 2 + before * 0.25f * 4, ++trips;
  while (x < limit);
  return x + before + static_cast<float>(trips);
}

__global__ void grow_all(float* out) {
  out[threadIdx.x] = grow(1, static_cast<float>(threadIdx.x * threadIdx.x * threadIdx.x));
}

void uneven_loops() {
  float* out = to_device(std::vector<float>(64));
  grow_all<<<1, 64>>>(out);
  const auto got = to_host(out, 64);
  for (int i = 0; i < 64; ++i) EXPECT(got[i] == grow(1, static_cast<float>(i * i * i)), i, got[i]);
}

__global__ void count_in_order(volatile unsigned* count) {
  if (threadIdx.x != 0) return;
  while (*count != blockIdx.x) {
  }
  *count = blockIdx.x + 1;
}

// Blocks wait for earlier ones alone, so they need no memory to be parked in.
void earlier_blocks() {
  unsigned* counts = to_device(std::vector<unsigned>(3));
  count_in_order<<<1, 64>>>(counts);
  count_in_order<<<5000, 64>>>(counts + 1);
  for (size_t bytes = size_t{1} << 40; bytes >= 1 << 16; bytes /= 2)
    for (void* untouched = nullptr; cudaMalloc(&untouched, bytes) == cudaSuccess;) {
    }
  std::ignore = cudaGetLastError();
  count_in_order<<<1000, 64>>>(counts + 2);
  EXPECT(to_host(counts, 3) == (std::vector<unsigned>{1, 5000, 1000}));
}

void odd_transfers() {
  static std::array<int, 2048> registered;
  CUDA_OK(cudaHostRegister(registered.data(), sizeof registered, cudaHostRegisterMapped));
  CUDA_OK(cudaMemset(registered.data(), 1, sizeof registered));
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(std::count(registered.begin(), registered.end(), 0x01010101) == 2048);

  // The second row is copied onto itself.
  char* rows = to_device(std::vector<char>{'a', 'b', 'c', 'd', 'e', 'f'});
  CUDA_OK(cudaMemcpy2D(rows + 2, 2, rows, 4, 2, 2, cudaMemcpyDeviceToDevice));
  EXPECT(to_host(rows, 6) == (std::vector<char>{'a', 'b', 'a', 'b', 'e', 'f'}));

  size_t before = 0, after = 0, total = 0;
  void* pinned = nullptr;
  CUDA_OK(cudaMemGetInfo(&before, &total));
  CUDA_OK(cudaMallocHost(&pinned, 1 << 24));
  CUDA_OK(cudaMemGetInfo(&after, &total));
  EXPECT(after == before, before, after);
}

void lost_card(cudaError_t (*ask)(cudaEvent_t)) {
  int* out = to_device(std::vector<int>(64));
  cudaEvent_t event;
  CUDA_OK(cudaEventCreate(&event));
  plain<<<1, 64>>>(out);
  CUDA_OK(cudaEventRecord(event));
  cudaError_t status = cudaErrorNotReady;
  while (status == cudaErrorNotReady) status = ask(event);
  EXPECT(status == cudaErrorLaunchFailure, status);
}

void list_devices() {
  int count = 0;
  CUDA_OK(cudaGetDeviceCount(&count));
  for (int i = 0; i < count; ++i) {
    cudaDeviceProp properties;
    CUDA_OK(cudaGetDeviceProperties(&properties, i));
    std::printf("%s: %s\n", properties.gcnArchName, properties.name);
  }
}

int main(int /*count*/, char** words) {
  const std::map<std::string, void (*)()> cases{
      {"plain", expect_sums<plain>},
      {"whole_block", expect_sums<whole_block>},
      {"whole_warps", expect_sums<whole_warps>},
      {"half_warps", expect_sums<half_warps>},
      {"lock_step", expect_sums<lock_step>},
      {"batches", batches},
      {"wide_integers", wide_integers},
      {"recursion", [] { recursion(5); }},
      {"deep_recursion", [] { recursion(1000); }},
      {"larger_stack",
       [] {
         CUDA_OK(cudaDeviceSetLimit(cudaLimitStackSize, 65536));
         recursion(1000);
       }},
      {"assertion", assertion},
      {"deadlock", expect_sums<stuck>},
      {"doubles", expect_sums<halve>},
      {"wide_atomics", expect_sums<add_wide>},
      {"clock", expect_sums<look_at_clock>},
      {"between_devices", between_devices},
      {"exit_with_work", exit_with_work},
      {"fork_with_work", fork_with_work},
      {"later_blocks", [] { waits_for_later_blocks<8>({30, 10}); }},
      {"later_blocks_with_large_arrays", [] { waits_for_later_blocks<kWords>({5, 3}); }},
      {"earlier_blocks", earlier_blocks},
      {"private_fills", private_fills},
      {"opening_tests", opening_tests},
      {"divisions", divisions},
      {"uneven_loops", uneven_loops},
      {"odd_transfers", odd_transfers},
      {"lost_event_query", [] { lost_card(cudaEventQuery); }},
      {"lost_event_wait", [] { lost_card(cudaEventSynchronize); }},
      {"lost_stream_query", [] { lost_card([](cudaEvent_t) { return cudaStreamQuery(nullptr); }); }},
      {"list", list_devices},
  };
  cases.at(words[1])();
}
