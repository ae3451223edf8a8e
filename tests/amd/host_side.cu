// The AMD driver against the stand-in for ROCr, which runs no kernel: this program plays their parts. Its argument
// names the scenario.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstring>
#include <functional>
#include <future>
#include <map>
#include <numeric>
#include <random>
#include <string>
#include <thread>

#include "expect.h"
#include "image/amd_abi.h"
#include "stand_in/hooks.h"

using Packet = hsa_kernel_dispatch_packet_t;
using sateen::amd_abi::LaunchFacts;
using namespace std::chrono_literals;

struct alignas(32) Wide {
  long values[5];
};
struct Mixed {
  char letter;
  Wide wide;
  short number;
  int* pointer;
};

__device__ int table[3] = {7, 8, 9};
__device__ int* inside_table = table + 1;

extern "C" __global__ void mixed(char, Wide, short, int* pointer) {
  __shared__ int fixed[100];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = dynamic[threadIdx.x] = table[blockIdx.x];
  __syncthreads();
  *pointer = fixed[1] + dynamic[2];
}
extern "C" __global__ void numbered(long) {}
__device__ int depth_of(int* node) { return *node ? depth_of(node + 1) * depth_of(node + *node) + 1 : 0; }
extern "C" __global__ void recursive(int** root) { **root = depth_of(*root), *root = static_cast<int*>(malloc(4)); }

/// What stands in for kernels now.
std::function<StandInOutcome(const Packet&)> kernel_part;
StandInOutcome stand_in_run_kernel(const char*, const char*, const Packet* packet) { return kernel_part(*packet); }
void play(std::function<void(const Packet&)> part) {
  kernel_part = [part](const Packet& packet) { return part(packet), StandInOutcome::kDone; };
}

long number_in(const Packet& packet) { return *static_cast<const long*>(packet.kernarg_address); }
const LaunchFacts& facts_in(const Packet& packet, size_t offset = 8) {
  return *reinterpret_cast<const LaunchFacts*>(static_cast<const char*>(packet.kernarg_address) + offset);
}

StandInCounts counts() {
  void* library = dlopen("libhsa-runtime64.so.1", RTLD_NOW | RTLD_NOLOAD);
  return reinterpret_cast<decltype(&stand_in_counts)>(dlsym(library, "stand_in_counts"))();
}

cudaStream_t new_stream() {
  cudaStream_t stream;
  CUDA_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

cudaEvent_t record(cudaStream_t stream) {
  cudaEvent_t event;
  CUDA_OK(cudaEventCreate(&event));
  CUDA_OK(cudaEventRecord(event, stream));
  return event;
}

void call(cudaStream_t stream, std::function<void()> function) {
  const auto run = [](void* given) {
    (*std::unique_ptr<std::function<void()>>(static_cast<std::function<void()>*>(given)))();
  };
  CUDA_OK(cudaLaunchHostFunc(stream, run, new auto(function)));
}

void properties() {
  cudaDeviceProp device;
  CUDA_OK(cudaGetDeviceProperties(&device, 0));
  EXPECT(device.name == std::string("Stand-in (gfx942)") && device.warpSize == 32 && device.multiProcessorCount == 2);
  EXPECT(device.pciDomainID == 1 && device.pciBusID == 0x0c && device.pciDeviceID == 3 &&
         device.l2CacheSize == 4 << 20);
  EXPECT(device.sharedMemPerBlockOptin == 65536 && std::memcmp(device.uuid.bytes, "0123456789abcde2", 16) == 0);
  size_t free, total;
  CUDA_OK(cudaMemGetInfo(&free, &total));
  EXPECT(total == size_t{4} << 30 && free == total / 2);
  void* memory;
  EXPECT(cudaMalloc(&memory, total + 1) == cudaErrorMemoryAllocation);
  int blocks;
  CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, numbered, 1024, 0));
  EXPECT(blocks == 2, blocks);
  CUDA_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, mixed, 64, 20000));
  EXPECT(blocks == 3, blocks);
}

void packets() {
  int* pointer = to_device(std::vector<int>(1));
  int seen = 0;
  play([&](const Packet& packet) {
    const auto& given = *static_cast<const Mixed*>(packet.kernarg_address);
    EXPECT(given.letter == 'q' && given.wide.values[4] == 5 && given.number == -3 && given.pointer == pointer);
    EXPECT(packet.workgroup_size_x == 5 && packet.workgroup_size_y == 3 && packet.workgroup_size_z == 2);
    EXPECT(packet.grid_size_x == 35 && packet.grid_size_y == 33 && packet.grid_size_z == 26);
    EXPECT(packet.group_segment_size == 400 + 1000 && packet.private_segment_size == 0, packet.group_segment_size);
    const LaunchFacts& facts = facts_in(packet, offsetof(Mixed, pointer) + sizeof pointer);
    EXPECT(facts.grid[1] == 11 && facts.block[2] == 2 && facts.first_block == 0 && facts.dynamic_shared == 1000);
    EXPECT(facts.output && !facts.heap && !facts.grid_barrier && facts.picoseconds_per_tick == 10000);
    ++seen;
  });
  mixed<<<dim3(7, 11, 13), dim3(5, 3, 2), 1000>>>('q', {{1, 2, 3, 4, 5}}, -3, pointer);
  CUDA_OK(cudaDeviceSynchronize());

  unsigned next_block = 0;
  play([&](const Packet& packet) {
    EXPECT(facts_in(packet).first_block == next_block);
    next_block += packet.grid_size_x / 1000;
  });
  numbered<<<0x7fffffff, 1000>>>(0);
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(next_block == 0x7fffffff);

  CUDA_OK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 20));
  CUDA_OK(cudaDeviceSetLimit(cudaLimitStackSize, 3000));
  play([&](const Packet& packet) { EXPECT(facts_in(packet).heap && packet.private_segment_size >= 3000), ++seen; });
  recursive<<<1, 1>>>(nullptr);
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(seen == 2 && cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 << 20) == cudaErrorInvalidValue);
}

void variables() {
  int* pointer;
  int value;
  CUDA_OK(cudaMemcpyFromSymbol(&pointer, inside_table, sizeof pointer));
  CUDA_OK(cudaMemcpy(&value, pointer, sizeof value, cudaMemcpyDeviceToHost));
  EXPECT(value == 8, value);
  CUDA_OK(cudaMemset(pointer, 0xff, sizeof value));
  int all[3];
  CUDA_OK(cudaMemcpyFromSymbol(all, table, sizeof all));
  EXPECT(all[0] == 7 && all[1] == -1 && all[2] == 9);
}

/// More launches than the ring and a page of arguments hold, behind a kernel that is slow.
void many_launches() {
  constexpr long kLaunches = 12000;
  long next = 0;
  play([&](const Packet& packet) {
    if (next == 0) std::this_thread::sleep_for(300ms);
    EXPECT(number_in(packet) == next++);
  });
  for (long number = 0; number < kLaunches; ++number) {
    numbered<<<1, 1>>>(number);
    if (number % 7 == 0) CUDA_OK(cudaEventDestroy(record(nullptr)));
  }
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(next == kLaunches && counts().argument_blocks <= 6 && counts().signals < 1000, counts().argument_blocks,
         counts().signals);
}

/// Random copies and fills among every kind of memory, against the same on the host.
void transfers() {
  constexpr size_t kBytes = 9 << 20;
  std::vector<char> pageable(kBytes), registered(kBytes);
  std::vector<char*> buffers{pageable.data(), registered.data(), nullptr, nullptr, nullptr, nullptr, nullptr};
  int devices;
  CUDA_OK(cudaGetDeviceCount(&devices));
  CUDA_OK(cudaHostRegister(registered.data(), kBytes, 0));
  CUDA_OK(cudaMallocHost(&buffers[2], kBytes));
  CUDA_OK(cudaMallocManaged(&buffers[3], kBytes));
  for (int index = 6; index >= 4; --index) {
    CUDA_OK(cudaSetDevice(index == 6 ? devices - 1 : 0));
    CUDA_OK(cudaMalloc(&buffers[index], kBytes));
  }
  std::mt19937 random(1);
  std::vector<std::vector<char>> model(buffers.size(), std::vector<char>(kBytes));
  for (size_t index = 0; index < buffers.size(); ++index) {
    for (size_t at = 0; at < kBytes; ++at) model[index][at] = static_cast<char>(at * (2 * index + 1) + at / 251);
    CUDA_OK(cudaMemcpy(buffers[index], model[index].data(), kBytes, cudaMemcpyDefault));
  }
  const cudaStream_t stream = new_stream();
  for (int step = 0; step < 400; ++step) {
    const size_t to = random() % buffers.size(), from = (to + 1 + random() % (buffers.size() - 1)) % buffers.size();
    const size_t width = 1 + random() % (step % 20 == 0 ? kBytes / 2 : step % 2 ? 5000 : 9);
    const size_t height = step % 3 ? 1 + random() % std::min<size_t>(60, kBytes / (width + 40)) : 1;
    const auto pitch = [&] { return step % 5 ? (width + 3 + random() % 20) / 4 * 4 : width + random() % 3; };
    const size_t to_pitch = pitch(), from_pitch = pitch(), to_at = random() % 9, from_at = random() % 9;
    if (step % 4 == 0 && to >= 2) {
      CUDA_OK(cudaMemset2DAsync(buffers[to] + to_at, to_pitch, step, width, height, stream));
      for (size_t row = 0; row < height; ++row) std::memset(&model[to][to_at + row * to_pitch], step, width);
      continue;
    }
    CUDA_OK(cudaMemcpy2DAsync(buffers[to] + to_at, to_pitch, buffers[from] + from_at, from_pitch, width, height,
                              cudaMemcpyDefault, stream));
    for (size_t row = 0; row < height; ++row)
      std::memcpy(&model[to][to_at + row * to_pitch], &model[from][from_at + row * from_pitch], width);
    if (step % 50 == 0) call(stream, [] { std::this_thread::sleep_for(5ms); });
  }
  CUDA_OK(cudaStreamSynchronize(stream));
  for (size_t index = 0; index < buffers.size(); ++index) {
    std::vector<char> got(kBytes);
    CUDA_OK(cudaMemcpy(got.data(), buffers[index], kBytes, cudaMemcpyDefault));
    EXPECT(got == model[index], index);
  }
  CUDA_OK(cudaHostUnregister(registered.data()));
}

/// Kernels, copies and host functions keep their order within a stream, and across an event.
void ordering() {
  int *source, *result;
  CUDA_OK(cudaMallocHost(&source, sizeof(int)));
  CUDA_OK(cudaMallocHost(&result, sizeof(int)));
  int* between = to_device(std::vector<int>(1));
  const cudaStream_t first = new_stream(), second = new_stream();
  play([&](const Packet& packet) {
    std::this_thread::sleep_for(20ms);
    *source = number_in(packet) ? *result + 1 : 41;
  });
  const cudaEvent_t start = record(first);
  numbered<<<1, 1, 0, first>>>(0);
  CUDA_OK(cudaMemcpyAsync(between, source, sizeof(int), cudaMemcpyDefault, first));
  CUDA_OK(cudaStreamWaitEvent(second, record(first)));
  CUDA_OK(cudaMemcpyAsync(result, between, sizeof(int), cudaMemcpyDefault, second));
  numbered<<<1, 1, 0, second>>>(1);
  call(second, [&] { *source *= 2; });
  const cudaEvent_t end = record(second);
  CUDA_OK(cudaEventSynchronize(end));
  CUDA_OK(cudaStreamQuery(second));
  float milliseconds;
  CUDA_OK(cudaEventElapsedTime(&milliseconds, start, end));
  EXPECT(*source == 84 && milliseconds > 0, *source, milliseconds);
}

/// A host function that blocks holds up its own stream and those that wait for it, though all share a few rings.
void blocked_stream() {
  int* memory = to_device(std::vector<int>(2));
  std::atomic<long> sum{0};
  play([&](const Packet& packet) { sum += number_in(packet); });
  std::promise<void> open;
  const cudaStream_t blocked = new_stream(), follower = new_stream();
  call(blocked, [opened = open.get_future().share()] { opened.wait(); });
  int value = 5;
  CUDA_OK(cudaMemcpyAsync(memory, &value, sizeof value, cudaMemcpyHostToDevice, blocked));
  value = 6;
  numbered<<<1, 1, 0, blocked>>>(1000);
  CUDA_OK(cudaStreamWaitEvent(follower, record(blocked)));
  numbered<<<1, 1, 0, follower>>>(1000);
  const cudaStream_t gatherer = new_stream();
  for (int index = 0; index < 30; ++index) {
    const cudaStream_t stream = new_stream();
    numbered<<<1, 1, 0, stream>>>(1);
    CUDA_OK(cudaMemsetAsync(memory + 1, 0, sizeof(int), stream));
    CUDA_OK(cudaStreamWaitEvent(gatherer, record(stream)));
  }
  CUDA_OK(cudaStreamSynchronize(gatherer));
  EXPECT(sum == 30 && counts().queues == 8 && cudaStreamQuery(follower) == cudaErrorNotReady, sum.load());
  open.set_value();
  CUDA_OK(cudaStreamSynchronize(follower));
  EXPECT(sum == 2030 && to_host(memory, 1)[0] == 5);
}

void cooperative_grids() {
  std::atomic<int> running{0}, runs{0};
  play([&](const Packet& packet) {
    EXPECT(++running == 1 && facts_in(packet).grid_barrier);
    std::this_thread::sleep_for(10ms);
    --running, ++runs;
  });
  long number = 0;
  void* arguments[] = {&number};
  for (int index = 0; index < 7; ++index)
    CUDA_OK(cudaLaunchCooperativeKernel(numbered, 4, 1024, arguments, 0, new_stream()));
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(runs == 7 && cudaLaunchCooperativeKernel(numbered, 5, 1024, arguments) == cudaErrorCooperativeLaunchTooLarge);
}

/// No wait hangs on the work behind a fault, and after a trap a reset gives everything back.
void fault(StandInOutcome outcome, sateen::services::Fault cause, cudaError_t status) {
  int* memory = to_device(std::vector<int>(1));
  std::promise<void> queued;
  kernel_part = [&](const Packet& packet) {
    EXPECT(number_in(packet) == 1);
    queued.get_future().wait();
    facts_in(packet).output->fault = cause;
    return outcome;
  };
  const cudaStream_t first = new_stream(), second = new_stream();
  numbered<<<1, 1, 0, first>>>(1);
  CUDA_OK(cudaMemsetAsync(memory, 0, sizeof(int), first));
  numbered<<<1, 1, 0, first>>>(2);
  CUDA_OK(cudaStreamWaitEvent(second, record(first)));
  numbered<<<1, 1, 0, second>>>(3);
  cudaError_t told = cudaSuccess;
  const auto tell = [](cudaStream_t, cudaError_t error, void* to) { *static_cast<cudaError_t*>(to) = error; };
  CUDA_OK(cudaStreamAddCallback(second, tell, &told, 0));
  numbered<<<1, 1, 0, second>>>(4);
  const cudaEvent_t last = record(second);
  queued.set_value();
  EXPECT(cudaEventSynchronize(last) == status && told == status && cudaDeviceSynchronize() == status);

  CUDA_OK(cudaDeviceReset());
  if (outcome != StandInOutcome::kTrap) {
    numbered<<<1, 1>>>(5);
    EXPECT(cudaGetLastError() == cudaErrorDevicesUnavailable && cudaMalloc(&memory, 4) == cudaErrorDevicesUnavailable);
    return;
  }
  const StandInCounts left = counts();
  EXPECT(left.queues + left.executables + left.device_blocks + left.argument_blocks == 0, left.queues,
         left.device_blocks);
  long seen = 0;
  play([&](const Packet& packet) { seen = number_in(packet); });
  numbered<<<1, 1>>>(5);
  CUDA_OK(cudaDeviceSynchronize());
  EXPECT(seen == 5);
}

/// The fault comes while the program waits for a copy, or while ROCr does: to load a kernel, or to clear the heap.
void fault_during(StandInOutcome outcome, const std::function<void(int*)>& next) {
  int* memory = to_device(std::vector<int>(2));
  cudaFuncAttributes attributes;
  CUDA_OK(cudaFuncGetAttributes(&attributes, recursive));
  kernel_part = [=](const Packet&) { return std::this_thread::sleep_for(200ms), outcome; };
  numbered<<<1, 1>>>(1);
  CUDA_OK(cudaMemcpyAsync(memory, memory + 1, sizeof(int), cudaMemcpyDefault));
  next(memory);
  EXPECT(cudaDeviceSynchronize() ==
         (outcome == StandInOutcome::kTrap ? cudaErrorLaunchFailure : cudaErrorIllegalAddress));
}
void read_back(int* memory) {
  int value = 0;
  EXPECT(cudaMemcpy(&value, memory, sizeof value, cudaMemcpyDeviceToHost) == cudaErrorIllegalAddress);
}
void load_kernel(int* memory) { mixed<<<1, 1>>>(0, {}, 0, memory); }
void use_heap(int*) { recursive<<<1, 1>>>(nullptr); }

void fault_on_two_cards() {
  static std::atomic<int> started{0};
  static std::promise<void> queued;
  kernel_part = [](const Packet&) {
    if (started++) pause();
    return queued.get_future().wait(), StandInOutcome::kMemoryFault;
  };
  for (const int device : {0, 1}) {
    CUDA_OK(cudaSetDevice(device));
    numbered<<<1, 1>>>(1);
  }
  queued.set_value();
  for (const int device : {0, 1}) {
    cudaSetDevice(device);
    EXPECT(cudaDeviceSynchronize() == cudaErrorIllegalAddress, device);
  }
}

void cards_without_serial_numbers() {
  cudaDeviceProp first, second;
  CUDA_OK(cudaGetDeviceProperties(&first, 0));
  CUDA_OK(cudaGetDeviceProperties(&second, 1));
  EXPECT(std::memcmp(first.uuid.bytes, second.uuid.bytes, 16) != 0);
}

void peers() {
  int linked, unlinked;
  CUDA_OK(cudaDeviceCanAccessPeer(&linked, 0, 1));
  CUDA_OK(cudaDeviceCanAccessPeer(&unlinked, 0, 2));
  EXPECT(linked && !unlinked);
  CUDA_OK(cudaSetDevice(1));
  int* before = to_device(std::vector<int>{3});
  CUDA_OK(cudaSetDevice(0));
  CUDA_OK(cudaDeviceEnablePeerAccess(1, 0));
  EXPECT(to_host(before, 1)[0] == 3);
}

int main(int, char** arguments) {
  using sateen::services::Fault;
  const std::map<std::string, std::function<void()>> scenarios = {
      {"properties", properties},
      {"packets", packets},
      {"variables", variables},
      {"many_launches", many_launches},
      {"transfers", transfers},
      {"ordering", ordering},
      {"blocked_stream", blocked_stream},
      {"cooperative_grids", cooperative_grids},
      {"peers", peers},
      {"trap", [] { fault(StandInOutcome::kTrap, Fault::kNone, cudaErrorLaunchFailure); }},
      {"assertion", [] { fault(StandInOutcome::kTrap, Fault::kAssertion, cudaErrorAssert); }},
      {"memory_fault", [] { fault(StandInOutcome::kMemoryFault, Fault::kNone, cudaErrorIllegalAddress); }},
      {"reset", [] { fault(StandInOutcome::kReset, Fault::kNone, cudaErrorLaunchFailure); }},
      {"fault_during_copy", [] { fault_during(StandInOutcome::kMemoryFault, read_back); }},
      {"fault_during_load", [] { fault_during(StandInOutcome::kMemoryFault, load_kernel); }},
      {"fault_during_heap", [] { fault_during(StandInOutcome::kMemoryFault, use_heap); }},
      {"trap_during_heap", [] { fault_during(StandInOutcome::kTrap, use_heap); }},
      {"fault_on_two_cards", fault_on_two_cards},
      {"cards_without_serial_numbers", cards_without_serial_numbers},
  };
  scenarios.at(arguments[1])();
}
