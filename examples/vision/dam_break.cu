// A column of water falls and runs along a tank, by smoothed-particle hydrodynamics in two dimensions. It writes
// dam_break.mp4 and dam_break.png, and checks the water's front against an experiment.
//
//   sateen-cc -std=c++20 -O2 --extended-lambda dam_break.cu -lsateen-video -lsateen-image -o dam_break
//   ./dam_break [PARTICLES_ACROSS [FRAMES]]
//
// With `-DLIVE -lglfw -lGL` it also shows the water in a window. Lengths are in widths of the column, and gravity and
// the density are 1.
#include <algorithm>
#include <cmath>

#include "common.h"
#ifdef LIVE
#include "live_view.h"
#endif

constexpr float kTankWidth = 5.4f, kTankHeight = 8, kSound = 20, kViscosity = 0.03f, kDiffusion = 0.1f,
                kFrameTime = 0.03f;
constexpr int kMostNeighbours = 96, kStepsInMap = 5, kThreads = 256, kWidth = 960, kHeight = 540;

// Where the front is at each time, which is in units of sqrt(width / 2g), for a column twice as high as it is wide.
// J. C. Martin and W. J. Moyce, Phil. Trans. R. Soc. A 244 (1952) 312, figure 3, for a width of 2.25 inches, as the
// PySPH project read it.
constexpr float kExperiment[][2] = {{0.83f, 1.22f}, {1.22f, 1.47f}, {2.00f, 2.29f}, {2.55f, 3.00f}, {3.35f, 4.13f}};

struct alignas(8) Particle {
  float x, y, u, v, density, pressure;
};

struct Tank {
  int count;
  /// Particles act within twice the smoothing length. Neighbours are listed a little further, so a list lasts some
  /// steps.
  float spacing, smoothing = 1.3f * spacing, reach = 2 * smoothing + 0.7f * spacing;
  int columns = kTankWidth / reach + 1, rows = kTankHeight / reach + 1;

  __device__ int cell_of(float x, float y) const { return min(int(y / reach), rows - 1) * columns + int(x / reach); }
};

// The spatial index: particles are sorted by their cell of a grid, so that a cell's start leads to its particles.

__global__ void count_cells(Tank tank, const Particle* particles, int* counts, int* ranks) {
  if (const int i = blockIdx.x * kThreads + threadIdx.x; i < tank.count)
    ranks[i] = atomicAdd(counts + tank.cell_of(particles[i].x, particles[i].y), 1);
}

// One block turns the counts into starts.
__global__ void start_cells(int* counts, int cells) {
  __shared__ int totals[kThreads];
  const int each = (cells + kThreads - 1) / kThreads, first = threadIdx.x * each, end = min(first + each, cells);
  int sum = 0;
  for (int k = first; k < end; ++k) sum += counts[k];
  totals[threadIdx.x] = sum;
  __syncthreads();
  sum = 0;
  for (int k = 0; k < threadIdx.x; ++k) sum += totals[k];
  for (int k = first; k < end; ++k) sum += counts[k], counts[k] = sum - counts[k];
}

__global__ void sort_by_cell(Tank tank, const Particle* particles, const int* starts, const int* ranks,
                             Particle* sorted) {
  if (const int i = blockIdx.x * kThreads + threadIdx.x; i < tank.count)
    sorted[starts[tank.cell_of(particles[i].x, particles[i].y)] + ranks[i]] = particles[i];
}

template <class Visit>
__device__ void each_near(const Tank& tank, const int* starts, float x, float y, Visit visit) {
  const int cell = tank.cell_of(x, y), row = cell / tank.columns, column = cell % tank.columns;
  for (int r = max(row - 1, 0); r <= min(row + 1, tank.rows - 1); ++r) {
    const int* line = starts + r * tank.columns;
    for (int j = line[max(column - 1, 0)], end = line[min(column + 2, tank.columns)]; j < end; ++j) visit(j);
  }
}

// The neighbour map: row 0 counts each particle's neighbours, and the other rows list them. It is its own neighbour.
__global__ void map_neighbours(Tank tank, const Particle* particles, const int* starts, int* map, int* overflows) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= tank.count) return;
  const float x = particles[i].x, y = particles[i].y;
  int found = 0;
  each_near(tank, starts, x, y, [&](int j) {
    const float dx = particles[j].x - x, dy = particles[j].y - y;
    if (dx * dx + dy * dy < tank.reach * tank.reach && ++found <= kMostNeighbours) map[found * tank.count + i] = j;
  });
  if (found > kMostNeighbours) atomicAdd(overflows, 1);
  map[i] = min(found, kMostNeighbours);
}

// Calls `visit(other, dx, dy, distance squared, slope)`, where the gradient of Wendland's kernel, times a particle's
// mass, is slope * (dx, dy). A wall is a mirror: the water near it meets its own image.
template <class Visit>
__device__ void each_neighbour(const Tank& tank, const Particle* particles, const int* map, int i, Visit visit) {
  const Particle self = particles[i];
  const float h = tank.smoothing, scale = -35 / (4 * 3.14159265f) * tank.spacing * tank.spacing / (h * h * h * h);
  const float wall = self.x < kTankWidth / 2 ? 0 : kTankWidth;
  const int near = (fabsf(self.x - wall) < 2 * h) | (self.y < 2 * h) << 1;
  for (int mirrors = 0; mirrors <= near; ++mirrors) {
    if (mirrors & ~near) continue;
    for (int k = 1, count = map[i]; k <= count; ++k) {
      Particle other = particles[map[k * tank.count + i]];
      if (mirrors & 1) other.x = 2 * wall - other.x, other.u = -other.u;
      if (mirrors & 2) other.pressure += 2 * other.y, other.y = -other.y, other.v = -other.v;
      const float dx = self.x - other.x, dy = self.y - other.y, square = dx * dx + dy * dy;
      const float rest = fmaxf(1 - sqrtf(square) / (2 * h), 0);
      visit(other, dx, dy, square + 0.01f * h * h, scale * rest * rest * rest);
    }
  }
}

// The density follows the flow, with a little diffusion that damps sound. The pressure follows the density.
__global__ void compress(Tank tank, const Particle* particles, const int* map, Particle* next, float dt) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= tank.count) return;
  Particle self = particles[i];
  float change = 0;
  each_neighbour(tank, particles, map, i, [&](const Particle& other, float dx, float dy, float, float slope) {
    const float excess = self.density - other.density + dy / (kSound * kSound) * (other.y > 0);
    change +=
        slope * ((self.u - other.u) * dx + (self.v - other.v) * dy + 2 * kDiffusion * tank.smoothing * kSound * excess);
  });
  self.density = fmaxf(self.density + dt * change, 1);
  self.pressure = kSound * kSound * (self.density - 1);
  next[i] = self;
}

// Pressure, viscosity and gravity move each particle.
__global__ void accelerate(Tank tank, const Particle* particles, const int* map, Particle* next, float dt) {
  const int i = blockIdx.x * kThreads + threadIdx.x;
  if (i >= tank.count) return;
  Particle self = particles[i];
  float ax = 0, ay = -1;
  each_neighbour(tank, particles, map, i, [&](const Particle& other, float dx, float dy, float square, float slope) {
    const float closing = ((self.u - other.u) * dx + (self.v - other.v) * dy) / square;
    const float push = kViscosity * tank.smoothing * kSound * closing -
                       (self.pressure + other.pressure) / (self.density * other.density);
    ax += push * slope * dx, ay += push * slope * dy;
  });
  self.u += dt * ax, self.v += dt * ay, self.x += dt * self.u, self.y += dt * self.v;
  const float margin = 0.2f * tank.spacing;
  if (self.x < margin || self.x > kTankWidth - margin)
    self.x = fminf(fmaxf(self.x, margin), kTankWidth - margin), self.u = 0;
  if (self.y < margin) self.y = margin, self.v = 0;
  next[i] = self;
}

class Water {
 public:
  explicit Water(int across) : tank_{2 * across * across, 1.0f / across} {}

  void advance(float time) {
    const int maps = std::ceil(time / (kStepsInMap * 0.4f * tank_.smoothing / kSound));
    const float dt = time / (maps * kStepsInMap);
    for (int k = 0; k < maps; ++k) {
      index();
      map_neighbours<<<blocks_, kThreads>>>(tank_, particles_, starts_, map_, overflows_);
      for (int step = 0; step < kStepsInMap; ++step) {
        compress<<<blocks_, kThreads>>>(tank_, particles_, map_, spare_, dt);
        accelerate<<<blocks_, kThreads>>>(tank_, spare_, map_, particles_, dt);
      }
    }
    expect(overflows_.to_host()[0] == 0, "a particle has too many neighbours");
  }

  float front() const { return std::ranges::max(particles_.to_host(), {}, &Particle::x).x + tank_.spacing / 2; }

  /// The water is where particles are dense, and is lighter where it is fast.
  vision::Image picture() {
    index();
    const Particle* particles = particles_;
    return painted({kWidth, kHeight}, [tank = tank_, particles, starts = static_cast<const int*>(starts_)] __device__(
                                          int column, int row) {
      const float x = (column + 0.5f) * (kTankWidth / kWidth), y = (kHeight - row - 0.5f) * (kTankWidth / kWidth);
      float cover = 0, speed = 0;
      each_near(tank, starts, x, y, [&](int j) {
        const Particle& p = particles[j];
        const float rest =
            fmaxf(1 - ((p.x - x) * (p.x - x) + (p.y - y) * (p.y - y)) / (2.5f * tank.spacing * tank.spacing), 0);
        cover += rest * rest, speed += rest * rest * sqrtf(p.u * p.u + p.v * p.v);
      });
      const float water = __saturatef(4 * cover - 1.5f), fast = __saturatef(speed / (cover + 1e-6f) / 2.6f),
                  sky = 0.1f - 0.02f * y;
      return float3{sky + water * (0.85f * fast * fast - 0.05f), 1.1f * sky + water * (0.17f + 0.7f * fast),
                    1.5f * sky + water * (0.5f + 0.4f * fast)};
    });
  }

 private:
  std::vector<Particle> column() const {
    std::vector<Particle> made;
    for (int i = 0, across = std::lround(1 / tank_.spacing); i < tank_.count; ++i)
      made.push_back({(i % across + 0.5f) * tank_.spacing, (i / across + 0.5f) * tank_.spacing, 0, 0, 1, 0});
    return made;
  }

  void index() {
    starts_.clear();
    count_cells<<<blocks_, kThreads>>>(tank_, particles_, starts_, ranks_);
    start_cells<<<1, kThreads>>>(starts_, tank_.columns * tank_.rows + 1);
    sort_by_cell<<<blocks_, kThreads>>>(tank_, particles_, starts_, ranks_, spare_);
    std::swap(particles_, spare_);
  }

  const Tank tank_;
  const unsigned blocks_ = blocks_for(tank_.count, kThreads);
  Buffer<Particle> particles_{column()}, spare_{column()};
  Buffer<int> starts_{size_t(tank_.columns * tank_.rows + 1)}, ranks_{size_t(tank_.count)},
      map_{size_t(tank_.count) * (kMostNeighbours + 1)}, overflows_{1};
};

void simulate(int across, int frames) {
  expect(across >= 8 && across <= 2000 && frames >= 80,
         "usage: dam_break [PARTICLES_ACROSS [FRAMES]], with 8 to 2000 across and at least 80 frames");
  Water water(across);
  vision::VideoWriter video("dam_break.mp4", {.size = {kWidth, kHeight}, .preset = "veryfast"});
#ifdef LIVE
  LiveView view("Dam break", {kWidth, kHeight});
#endif
  std::vector<float> fronts{1};
  for (int frame = 0; frame < frames; ++frame) {
    water.advance(kFrameTime);
    fronts.push_back(water.front());
    const vision::Image image = water.picture();
    video.write(image);
    if (frame == std::min(frames - 1, 228)) save(image, "dam_break.png");
#ifdef LIVE
    view.show(image);
#endif
  }
  video.close();

  // This dam vanishes at once, so this water is ahead of the real. One delay, fitted to the first point, allows for
  // that.
  const float frames_in_unit = 1 / (std::sqrt(2.0f) * kFrameTime);
  const auto front_at = [&](float time) {
    const float place = std::max(time, 0.0f) * frames_in_unit;
    return std::lerp(fronts[int(place)], fronts[int(place) + 1], place - int(place));
  };
  float delay = 0, worst = 0;
  while (front_at(kExperiment[0][0] - delay) > kExperiment[0][1]) delay += 0.002f;
  std::printf("time  experiment   simulation  delayed by %.2f\n", delay);
  for (const auto [time, measured] : kExperiment) {
    const float found = front_at(time), delayed = front_at(time - delay);
    std::printf("%4.2f %11.2f %7.2f %+3.0f%% %11.2f %+3.0f%%\n", time, measured, found, 100 * (found / measured - 1),
                delayed, 100 * (delayed / measured - 1));
    worst = std::max(worst, std::fabs(delayed / measured - 1));
  }
  expect(delay < 0.3f && worst < 0.06f, "the front is not where Martin and Moyce found it");
}

int main(int argc, char** argv) {
  return run("dam_break", [&] { simulate(argc > 1 ? std::atoi(argv[1]) : 48, argc > 2 ? std::atoi(argv[2]) : 270); });
}
