// What a launch costs the host. Build it with sateen-cc and with nvcc, and run both on one machine:
//
//   sateen-cc -O2 -arch=sm_80 benchmarks/launch_cost.cu -o ours && ./ours
//   nvcc -O2 -arch=sm_80 benchmarks/launch_cost.cu -o theirs && ./theirs
//
// Each figure is the median of many short batches, in microseconds for one launch.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void store(int* out, int value, float scale, size_t index) { out[index] = static_cast<int>(value * scale); }

namespace {

constexpr int kBatches = 301, kLaunches = 200;

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(1);
}

// Whatever a batch leaves running is waited for outside its time.
template <class Batch>
void report(const char* name, Batch batch) {
  std::vector<double> times;
  for (int round = 0; round < kBatches; ++round) {
    const auto start = std::chrono::steady_clock::now();
    batch();
    times.push_back(std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count());
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  }
  std::nth_element(times.begin(), times.begin() + kBatches / 2, times.end());
  std::printf("%-32s %8.3f\n", name, times[kBatches / 2] / kLaunches);
}

}  // namespace

int main() {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("%s\n", device.name);
  int* out = nullptr;
  cudaStream_t stream;
  check(cudaMalloc(&out, sizeof(int)));
  check(cudaStreamCreate(&stream));
  const auto launch = [&](cudaStream_t where) { store<<<1, 32, 0, where>>>(out, 1, 2.0F, 0); };
  const auto repeated = [](auto step) {
    return [=] {
      for (int count = 0; count < kLaunches; ++count) step();
    };
  };

  report("launch, default stream", repeated([&] { launch(nullptr); }));
  report("launch, own stream", repeated([&] { launch(stream); }));
  report("launch and wait for the device", repeated([&] { launch(nullptr), check(cudaDeviceSynchronize()); }));
  report("launch and wait for the stream", repeated([&] { launch(stream), check(cudaStreamSynchronize(stream)); }));
  bool turn = false;
  report("launch, streams by turns", repeated([&] { launch((turn = !turn) ? stream : nullptr); }));

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  repeated([&] { launch(stream); })();
  check(cudaStreamEndCapture(stream, &graph));
  check(cudaGraphInstantiate(&executable, graph, 0));
  report("node of a graph, to its end",
         [&] { check(cudaGraphLaunch(executable, stream)), check(cudaStreamSynchronize(stream)); });
}
