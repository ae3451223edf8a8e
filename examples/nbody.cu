// Gravity between all pairs of bodies in a star cluster. This is ordinary CUDA, and nvcc builds it too.
//
//   sateen run examples/nbody.cu [-- BODIES [STEPS]]
#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <utility>
#include <vector>

constexpr int kTile = 256;
constexpr float kTimeStep = 0.005f;
constexpr float kSofteningSquared = 0.05f * 0.05f;

// A body is a position and, in w, a mass. The block copies the bodies to shared memory a tile at a time, and each of
// its threads visits them all. A tile is padded with bodies that have no mass.
template <class Visit>
__device__ void for_each_body(const float4* bodies, int count, Visit visit) {
  __shared__ float4 tile[kTile];
  for (int first = 0; first < count; first += kTile) {
    const int j = first + threadIdx.x;
    tile[threadIdx.x] = j < count ? bodies[j] : make_float4(0, 0, 0, 0);
    __syncthreads();
    for (int k = 0; k < kTile; ++k) visit(tile[k]);
    __syncthreads();
  }
}

// A leapfrog step: velocities advance by `kick`, then positions by `drift`. Other blocks are still reading `bodies`, so
// the new positions go to a second buffer.
__global__ void step(const float4* bodies, float4* moved, float4* velocities, int count, float kick, float drift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 self = bodies[i < count ? i : 0];
  float ax = 0, ay = 0, az = 0;
  for_each_body(bodies, count, [&](float4 other) {
    const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    const float inverse = rsqrtf(kSofteningSquared + dx * dx + dy * dy + dz * dz);
    const float pull = other.w * inverse * inverse * inverse;
    ax += dx * pull, ay += dy * pull, az += dz * pull;
  });
  if (i >= count) return;
  float4 v = velocities[i];
  v.x += ax * kick, v.y += ay * kick, v.z += az * kick;
  velocities[i] = v;
  moved[i] = make_float4(self.x + v.x * drift, self.y + v.y * drift, self.z + v.z * drift, self.w);
}

__global__ void energies(const float4* bodies, const float4* velocities, float* energy, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 self = bodies[i < count ? i : 0];
  float potential = self.w * rsqrtf(kSofteningSquared);  // Cancels the body's pull on itself.
  for_each_body(bodies, count, [&](float4 other) {
    const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    potential -= other.w * rsqrtf(kSofteningSquared + dx * dx + dy * dy + dz * dz);
  });
  if (i >= count) return;
  const float4 v = velocities[i];
  energy[i] = 0.5f * self.w * (v.x * v.x + v.y * v.y + v.z * v.z + potential);
}

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "nbody: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

template <class T>
T* to_device(const std::vector<T>& host) {
  T* device = nullptr;
  check(cudaMalloc(&device, host.size() * sizeof(T)));
  check(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

std::vector<float4> gaussian_cloud(int count, float spread, float w, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal(0, spread);
  std::vector<float4> cloud(count);
  for (float4& point : cloud) point = {normal(random), normal(random), normal(random), w};
  return cloud;
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? std::atoi(argv[1]) : 16384;
  const int steps = argc > 2 ? std::atoi(argv[2]) : 20;
  if (argc > 3 || count < 2 || count > 1 << 24 || steps < 1) {
    std::fprintf(stderr, "usage: nbody [BODIES [STEPS]], with 2 to 16777216 bodies and at least one step\n");
    return 2;
  }
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("Device: %s (%d processors)\n", device.name, device.multiProcessorCount);

  float4* bodies = to_device(gaussian_cloud(count, 1.0f, 1.0f / count, 1));
  float4* moved = to_device(std::vector<float4>(count));
  float4* velocities = to_device(gaussian_cloud(count, 0.3f, 0, 2));
  std::vector<float> energy(count);
  float* device_energy = to_device(energy);
  const int blocks = (count + kTile - 1) / kTile;

  const auto advance = [&](float kick, float drift) {
    step<<<blocks, kTile>>>(bodies, moved, velocities, count, kick, drift);
    check(cudaGetLastError());
    std::swap(bodies, moved);
  };
  const auto total_energy = [&] {
    energies<<<blocks, kTile>>>(bodies, velocities, device_energy, count);
    check(cudaGetLastError());
    check(cudaMemcpy(energy.data(), device_energy, count * sizeof(float), cudaMemcpyDeviceToHost));
    double total = 0;
    for (float part : energy) total += part;
    return total;
  };

  // Velocities run half a step ahead of positions, so the first and the last kick are halves. The first launch may
  // compile the kernel, and is not timed.
  const double energy_before = total_energy();
  advance(kTimeStep / 2, kTimeStep);
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  check(cudaEventRecord(start));
  for (int i = 1; i < steps; ++i) advance(kTimeStep, kTimeStep);
  advance(kTimeStep / 2, 0);
  check(cudaEventRecord(stop));
  check(cudaEventSynchronize(stop));
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, stop));

  std::printf("%d bodies, %d steps in %.1f ms\n", count, steps, milliseconds);
  std::printf("Interactions a second: %.2f billion\n", 1e-6 * count * count * steps / milliseconds);
  std::printf("Energy drift: %.1e\n", std::fabs(total_energy() / energy_before - 1));
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  for (void* buffer : std::initializer_list<void*>{bodies, moved, velocities, device_energy}) check(cudaFree(buffer));
}
