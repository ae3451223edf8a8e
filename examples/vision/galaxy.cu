// Two galaxies pass and draw out each other's stars, under the gravity of all pairs of their stars. It writes
// galaxy.mp4 and galaxy.png, and checks that energy is kept.
//
//   sateen-cc -std=c++20 -O2 --extended-lambda galaxy.cu -lsateen-video -lsateen-image -o galaxy
//   ./galaxy [STARS [FRAMES]]
#include <cmath>
#include <random>

#include "common.h"

constexpr int kTile = 256, kStepsInFrame = 4, kWidth = 960, kHeight = 540;
constexpr float kTimeStep = 0.025f, kSofteningSquared = 0.15f * 0.15f, kDiscMass = 0.15f, kPixelsInUnit = 62;

// A body is a position and, in w, a mass. The result is its acceleration and, in w, its potential.
__global__ void __launch_bounds__(kTile) attract(const float4* bodies, float4* fields, int count) {
  __shared__ float4 tile[kTile];
  const int i = blockIdx.x * kTile + threadIdx.x;
  const float4 self = bodies[min(i, count - 1)];
  float4 sum{0, 0, 0, self.w * rsqrtf(kSofteningSquared)};
  for (int first = 0; first < count; first += kTile) {
    tile[threadIdx.x] = first + threadIdx.x < count ? bodies[first + threadIdx.x] : float4{};
    __syncthreads();
    for (const float4 other : tile) {
      const float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
      const float inverse = rsqrtf(kSofteningSquared + dx * dx + dy * dy + dz * dz), well = other.w * inverse;
      const float pull = well * inverse * inverse;
      sum.x += dx * pull, sum.y += dy * pull, sum.z += dz * pull, sum.w -= well;
    }
    __syncthreads();
  }
  if (i < count) fields[i] = sum;
}

__global__ void move(float4* bodies, float3* velocities, const float4* fields, int count, float kick, float drift) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float3& v = velocities[i];
  v.x += fields[i].x * kick, v.y += fields[i].y * kick, v.z += fields[i].z * kick;
  bodies[i].x += v.x * drift, bodies[i].y += v.y * drift, bodies[i].z += v.z * drift;
}

// Each galaxy has a channel, and a star's light is shared among four pixels. The first two bodies are the cores.
__global__ void expose(const float4* bodies, int count, float* light) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float x = kWidth / 2 + bodies[i].x * kPixelsInUnit, y = kHeight / 2 - bodies[i].y * kPixelsInUnit;
  if (!(x >= 0 && y >= 0 && x < kWidth - 1 && y < kHeight - 1)) return;
  for (int k = 0; k < 4; ++k) {
    const int left = int(x) + k % 2, top = int(y) + k / 2;
    atomicAdd(light + 2 * (top * kWidth + left) + i % 2,
              (1 - fabsf(x - left)) * (1 - fabsf(y - top)) * (i < 2 ? 300 : 16384.0f / count));
  }
}

vision::Image picture(const float4* bodies, int count) {
  const vision::Image light({kWidth, kHeight}, 2, vision::Element::kFloat);
  check(cudaMemsetAsync(light.data(), 0, kWidth * kHeight * sizeof(float2)));
  expose<<<blocks_for(count, kTile), kTile>>>(bodies, count, light.data<float>());
  const vision::Image stars = gaussian_blur(light, 0.55), glow = gaussian_blur(light, 4);
  return painted(light.size(), [sharp = stars.data<float2>(), soft = glow.data<float2>()] __device__(int x, int y) {
    const int i = y * kWidth + x;
    const float blue = 0.9f * sharp[i].x + 1.1f * soft[i].x, gold = 0.9f * sharp[i].y + 1.1f * soft[i].y;
    const auto film = [](float amount) { return powf(1 - expf(-amount), 0.8f); };
    return float3{film(0.3f * blue + gold), film(0.55f * blue + 0.6f * gold), film(blue + 0.25f * gold + 0.02f)};
  });
}

struct Bodies {
  std::vector<float4> places;
  std::vector<float3> velocities;
};

Bodies two_discs(int count) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> share;
  Bodies made;
  for (int i = 0; i < count; ++i) {
    const float side = i % 2 == 0 ? 1 : -1, tilt = i % 2 == 0 ? 0.25f : 0.9f;
    const float inside = share(random), radius = i < 2 ? 0 : 0.25f + 1.5f * std::pow(inside, 1.3f),
                angle = 6.2832f * share(random);
    const float speed =
        radius * std::sqrt((1 + kDiscMass * inside) / std::pow(radius * radius + kSofteningSquared, 1.5f));
    const float x = std::cos(angle), y = std::sin(angle);
    made.places.push_back({side * 4 + radius * x, side * -0.6f + radius * y * std::cos(tilt),
                           radius * y * std::sin(tilt), i < 2 ? 1 : 2 * kDiscMass / (count - 2)});
    made.velocities.push_back(
        {side * -0.24f - speed * y, side * 0.255f + speed * x * std::cos(tilt), speed * x * std::sin(tilt)});
  }
  return made;
}

void simulate(int count, int frames) {
  expect(count >= 16 && count <= 1 << 24 && frames > 0, "usage: galaxy [STARS [FRAMES]], with 16 to 16777216 stars");
  const Bodies start = two_discs(count);
  const Buffer<float4> bodies(start.places), fields(count);
  const Buffer<float3> velocities(start.velocities);
  const unsigned blocks = blocks_for(count, kTile);
  const auto energy = [&] {
    const auto field = fields.to_host();
    double total = 0;
    for (int i = 0; const float3 v : velocities.to_host())
      total += 0.5 * start.places[i].w * (v.x * v.x + v.y * v.y + v.z * v.z + field[i].w), ++i;
    return total;
  };

  attract<<<blocks, kTile>>>(bodies, fields, count);
  const double before = energy();
  vision::VideoWriter video("galaxy.mp4", {.size = {kWidth, kHeight}, .preset = "veryfast"});
  for (int frame = 0; frame < frames; ++frame) {
    for (int step = 0; step < kStepsInFrame; ++step) {
      move<<<blocks, kTile>>>(bodies, velocities, fields, count, kTimeStep / 2, kTimeStep);
      attract<<<blocks, kTile>>>(bodies, fields, count);
      move<<<blocks, kTile>>>(bodies, velocities, fields, count, kTimeStep / 2, 0);
    }
    const vision::Image image = picture(bodies, count);
    video.write(image);
    if (frame == frames * 4 / 5) save(image, "galaxy.png");
  }
  video.close();
  const double drift = std::fabs(energy() / before - 1);
  std::printf("%d stars, %d frames. Energy drift: %.1e\n", count, frames, drift);
  expect(drift < 0.01, "energy was not kept");
}

int main(int argc, char** argv) {
  return run("galaxy", [&] { simulate(argc > 1 ? std::atoi(argv[1]) : 8192, argc > 2 ? std::atoi(argv[2]) : 200); });
}
