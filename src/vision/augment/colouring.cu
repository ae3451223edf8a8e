// Each picture has a short program of changes to one pixel, and one kernel runs them all. Only a blur makes it store
// anything before the end. A change of contrast needs a mean, for which the program is run that far.
#include "vision/augment/colouring.h"
#include "vision/augment/draws.cuh"
#include "vision/image/hues.cuh"
#include "vision/image/pixels.cuh"

namespace sateen::vision::augment {
namespace {

constexpr int kThreads = 1024;

struct Change {
  enum Kind { kNone, kBrightness, kContrast, kSaturation, kHue, kNoise, kErase, kLine } kind = kNone;
  float numbers[7];
  uint64_t seed;

  __device__ float3 of(float3 c, int pixel, int width) const {
    const float* n = numbers;
    if (kind == kLine) return {c.x * n[0] + n[3], c.y * n[1] + n[4], c.z * n[2] + n[5]};
    if (kind == kErase) {
      const int x = pixel % width, y = pixel / width;
      return x >= n[0] && x < n[1] && y >= n[2] && y < n[3] ? float3{n[4], n[4], n[4]} : c;
    }
    if (kind == kHue) return c = to_hsv(c), from_hsv({c.x + 6 * n[0], c.y, c.z});
    if (kind == kNoise) {
      const auto noisy = [&](float value, int channel) {
        const uint64_t bits = analytics::random_bits(seed, 3 * int64_t{pixel} + channel);
        const float radius = sqrtf(-2 * logf((uint32_t(bits >> 40) + 1) * 0x1p-24f));
        return __saturatef(value + n[0] * radius * cospif(uint32_t(bits & 0xff'ffff) * 0x1p-23f));
      };
      return {noisy(c.x, 0), noisy(c.y, 1), noisy(c.z, 2)};
    }
    if (kind == kNone) return c;
    const float rest = (1 - n[0]) * (kind == kSaturation ? grey_of(c) : n[1]);
    return {__saturatef(c.x * n[0] + rest), __saturatef(c.y * n[0] + rest), __saturatef(c.z * n[0] + rest)};
  }
};

struct Programs {
  /// Bytes with their channels together, or planes of floats.
  const void* source;
  bool is_planar;
  int pictures, width, pixels;
  /// Each picture has room for `pitch`. A mixup comes before the one at `mixes_at`, if that is not negative.
  Change* changes;
  int pitch, mixes_at;
  float own_share;

  __device__ float3 read(int picture, int pixel) const {
    const int64_t first = int64_t{3} * pixels * picture;
    if (const float* plane = static_cast<const float*>(source) + first; is_planar)
      return {plane[pixel], plane[pixels + pixel], plane[2 * pixels + pixel]};
    const uchar3 bytes = reinterpret_cast<const uchar3*>(static_cast<const char*>(source) + first)[pixel];
    return {bytes.x * (1.0f / 255), bytes.y * (1.0f / 255), bytes.z * (1.0f / 255)};
  }

  /// After the changes before `end`.
  __device__ float3 run(int picture, int pixel, int end) const {
    float3 other{}, c{};
#pragma unroll 1
    for (int is_own = mixes_at < 0; is_own < 2; ++is_own) {
      const int from = is_own ? picture : (picture + pictures - 1) % pictures;
      other = c, c = read(from, pixel);
      for (int k = 0; k <= (is_own ? end : mixes_at - 1); ++k) {
        if (const float rest = 1 - own_share; is_own && k == mixes_at)
          c = {c.x * own_share + other.x * rest, c.y * own_share + other.y * rest, c.z * own_share + other.z * rest};
        if (k < end) c = changes[from * pitch + k].of(c, pixel, width);
      }
    }
    return c;
  }
};

/// For each picture that has a change of contrast among the four before `end`. Integers are summed, in any order.
__global__ void __launch_bounds__(kThreads) mean_kernel(const Programs programs, int end) {
  __shared__ unsigned long long total;
  Change* own = programs.changes + blockIdx.x * programs.pitch;
  int place = end - 4;
  while (place < end && own[place].kind != Change::kContrast) ++place;
  if (place == end) return;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  long long sum = 0;
  for (int pixel = threadIdx.x; pixel < programs.pixels; pixel += kThreads)
    sum += __float2int_rn(grey_of(programs.run(blockIdx.x, pixel, place)) * 0x1p20f);
  atomicAdd(&total, sum);
  __syncthreads();
  if (threadIdx.x == 0) own[place].numbers[1] = static_cast<long long>(total) * 0x1p-20f / programs.pixels;
}

__global__ void __launch_bounds__(kThreads)
    run_kernel(const Programs programs, int end, bool has_channels_last, float* to) {
  const int pixel = blockIdx.x * kThreads + threadIdx.x, pixels = programs.pixels;
  if (pixel >= pixels) return;
  const float3 c = programs.run(blockIdx.y, pixel, end);
  to += int64_t{3} * pixels * blockIdx.y;
  if (has_channels_last)
    reinterpret_cast<float3*>(to)[pixel] = c;
  else
    to[pixel] = c.x, to[pixels + pixel] = c.y, to[2 * pixels + pixel] = c.z;
}

/// Along one axis. Each picture has weights of its own, for its three planes.
__global__ void __launch_bounds__(kThreads)
    blur_kernel(const float* from, float* to, int width, int height, bool is_across, const float* weights, int size,
                Surround surround) {
  const int element = blockIdx.x * kThreads + threadIdx.x, row = element / width;
  if (row >= 3 * height) return;
  const int place = is_across ? element - row * width : row % height, step = is_across ? 1 : width;
  const int length = is_across ? width : height;
  const int64_t first = int64_t{3} * width * height * blockIdx.y;
  from += first, weights += blockIdx.y * size;
  float sum = 0;
  if (place >= size / 2 && place + size / 2 < length)
    for (int k = 0; k < size; ++k) sum += weights[k] * from[element + (k - size / 2) * step];
  else
    for (int k = 0; k < size; ++k)
      sum += weights[k] * from[element + (surround.place(place + k - size / 2, length) - place) * step];
  to[first + element] = sum;
}

class Colourer {
 public:
  Colourer(const Array& batch, std::span<const uint64_t> keys, float own_share)
      : work_(batch.device()),
        source_(batch),
        size_{batch.shape[2], batch.shape[1]},
        keys_(keys),
        own_share_(own_share),
        changes_(keys.size()) {}

  void take(const Step& step, size_t place) {
    const auto each = [&](const auto& add) {
      for (size_t k = 0; k < keys_.size(); ++k) add(Draws(keys_[k], place), changes_[k]);
    };
    const Overloaded cases{
        [&](const ColourJitter& jitter) {
          each([&](Draws draws, Changes& to) { add_jitter(jitter, draws, to); });
          if (jitter.contrast != Range{1, 1}) means_.push_back({length(), mixes_at_});
        },
        [&](const Noise& noise) {
          each([&](Draws draws, Changes& to) {
            to.push_back({draws.happens(noise.chance) ? Change::kNoise : Change::kNone,
                          {float(draws.between(noise.sigma))},
                          draws.bits()});
          });
        },
        [&](const Erase& erase) {
          each([&](Draws draws, Changes& to) {
            const auto box = draws.happens(erase.chance) ? draws.box_in(size_, erase.share, erase.ratio) : std::nullopt;
            const auto [x, y, width, height] = box.value_or(Box{});
            to.push_back({box ? Change::kErase : Change::kNone,
                          {float(x), float(x + width), float(y), float(y + height), float(erase.value)}});
          });
        },
        [&](const Normalize& normalize) {
          Change line{Change::kLine};
          for (int c = 0; c < 3; ++c)
            line.numbers[c] = 1 / normalize.deviations[c],
            line.numbers[3 + c] = -normalize.means[c] / normalize.deviations[c];
          for (Changes& to : changes_) to.push_back(line);
        },
        [&](const Mixup&) { mixes_at_ = length(); },
        [&](const Blur& step) { blur(step, place); },
        [](const auto&) {}};
    std::visit(cases, step);
  }

  /// Runs the programs, and starts new ones on the result.
  Array flush(bool has_channels_last) {
    const int count = keys_.size(), pixels = size_.width * size_.height;
    Changes all;
    for (const Changes& own : changes_) all.insert(all.end(), own.begin(), own.end());
    const Array table = table_of(work_, all),
                result = work_.make({count, 3, size_.height, size_.width}, Type::kFloat32);
    Programs programs{work_.read(source_),
                      source_.type == Type::kFloat32,
                      count,
                      int(size_.width),
                      pixels,
                      work_.write<Change>(table),
                      length(),
                      -1,
                      own_share_};
    for (const auto [end, mixes_at] : std::exchange(means_, {})) {
      programs.mixes_at = mixes_at;
      libs::launch(mean_kernel, {unsigned(count), kThreads}, work_.context(), programs, end);
    }
    programs.mixes_at = std::exchange(mixes_at_, -1);
    libs::launch(run_kernel, {dim3(libs::divide_up(pixels, kThreads), count), kThreads}, work_.context(), programs,
                 length(), has_channels_last, work_.write<float>(result));
    for (Changes& own : changes_) own.clear();
    source_ = result;
    if (!has_channels_last) return result;
    return libs::array::move_axis(*libs::array::view_as(result, {count, size_.height, size_.width, 3}), 3, 1);
  }

 private:
  using Changes = std::vector<Change>;

  int length() const { return changes_[0].size(); }

  static void add_jitter(const ColourJitter& jitter, Draws draws, Changes& to) {
    const bool happens = draws.happens(jitter.chance);
    const Range ranges[] = {jitter.brightness, jitter.contrast, jitter.saturation, jitter.hue};
    for (int k = 0; k < 4; ++k) {
      const float amount = draws.between(ranges[k]);
      to.push_back({happens && amount != (k < 3) ? Change::Kind(Change::kBrightness + k) : Change::kNone, {amount}});
      std::swap(to.back(), to.end()[-1 - draws.up_to(k)]);
    }
  }

  void blur(const Blur& step, size_t place) {
    std::vector<float> weights;
    for (const uint64_t key : keys_) {
      Draws draws(key, place);
      const double sigma = draws.happens(step.chance) ? draws.between(step.sigma) : 0;
      double total = 0;
      for (int k = -step.size / 2; k <= step.size / 2; ++k)
        total += weights.emplace_back(k == 0 ? 1 : std::exp(-0.5 * k * k / (sigma * sigma)));
      for (float& weight : std::span(weights).last(step.size)) weight /= total;
    }
    const Array table = table_of(work_, weights), planes = flush(false),
                between = work_.make(planes.shape, planes.type);
    const dim3 grid(libs::divide_up(3 * size_.width * size_.height, kThreads), keys_.size());
    for (const bool is_across : {true, false})
      libs::launch(blur_kernel, {grid, kThreads}, work_.context(), work_.read<float>(is_across ? planes : between),
                   work_.write<float>(is_across ? between : planes), size_.width, size_.height, is_across,
                   work_.read<float>(table), step.size, Surround({}));
  }

  const Work work_;
  Array source_;
  const Size size_;
  const std::span<const uint64_t> keys_;
  const float own_share_;
  std::vector<Changes> changes_;
  int mixes_at_ = -1;
  /// Where each jitter that needs a mean ends, and where a mixup before it is.
  std::vector<std::array<int, 2>> means_;
};

}  // namespace

Array colour(const Array& batch, const std::vector<Step>& steps, std::span<const uint64_t> keys, float own_share,
             bool has_channels_last) {
  Colourer colourer(batch, keys, own_share);
  for (size_t place = 0; place < steps.size(); ++place) colourer.take(steps[place], place);
  return colourer.flush(has_channels_last);
}

}  // namespace sateen::vision::augment
