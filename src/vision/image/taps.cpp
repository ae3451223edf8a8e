#include "vision/image/taps.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "vision/image/image.h"

namespace sateen::vision {
namespace {

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

/// Keys' cubic, whose slope at 1 is `a`.
double cubic(double x, double a) {
  x = std::abs(x);
  return x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : x < 2 ? (((x - 5) * x + 8) * x - 4) * a : 0;
}

struct Curve {
  double radius;
  double (*at)(double x);
};

Curve curve_for(Method method, Like like) {
  const bool is_pillow = like == Like::kPillow;
  if (method == Method::kBilinear) return {1, [](double x) { return std::max(1 - std::abs(x), 0.0); }};
  if (method == Method::kBicubic)
    return is_pillow ? Curve{2, [](double x) { return cubic(x, -0.5); }}
                     : Curve{2, [](double x) { return cubic(x, -0.75); }};
  if (method == Method::kLanczos)
    return is_pillow ? Curve{3, [](double x) { return std::abs(x) < 3 ? sinc(x) * sinc(x / 3) : 0; }}
                     : Curve{4, [](double x) { return std::abs(x) < 4 ? sinc(x) * sinc(x / 4) : 0; }};
  if (!is_pillow) fail(Cause::kValue, "OpenCV has no box or hamming method: its nearest to them is area");
  if (method == Method::kArea) fail(Cause::kValue, "Pillow has no area method: its nearest to that is box");
  if (method == Method::kBox) return {0.5, [](double x) { return x > -0.5 && x <= 0.5 ? 1.0 : 0.0; }};
  return {1, [](double x) { return std::abs(x) < 1 ? sinc(x) * (0.54F + 0.46F * std::cos(std::numbers::pi * x)) : 0; }};
}

/// The inputs from `first` up to `end`. One outside the image stands for the nearest inside.
struct Window {
  int first, end;
};

template <class WindowOf, class Weight>
Taps tabulated(int inputs, int outputs, const WindowOf& window_of, const Weight& weight) {
  Taps taps;
  std::vector<Window> windows;
  for (int out = 0; out < outputs; ++out) {
    windows.push_back(window_of(out));
    taps.count = std::max(taps.count, std::min(windows.back().end - windows.back().first, inputs));
  }
  taps.weights.resize(size_t{1} * outputs * taps.count);
  for (int out = 0; out < outputs; ++out) {
    const int first = taps.firsts.emplace_back(std::clamp(windows[out].first, 0, inputs - taps.count));
    const auto own = std::span(taps.weights).subspan(size_t{1} * out * taps.count, taps.count);
    for (int in = windows[out].first; in < windows[out].end; ++in)
      own[std::clamp(in, 0, inputs - 1) - first] += weight(out, in);
    if (const double total = std::accumulate(own.begin(), own.end(), 0.0); total != 0)
      for (double& each : own) each /= total;
  }
  return taps;
}

Taps like_pillow(int inputs, int outputs, Method method) {
  const double scale = static_cast<double>(inputs) / outputs;
  if (method == Method::kNearest) {
    // It adds up its steps, and their rounding decides ties.
    double next = scale / 2;
    const auto window = [&](int) {
      const int in = static_cast<int>(std::exchange(next, next + scale));
      return Window{in, in + 1};
    };
    return tabulated(inputs, outputs, window, [](int, int) { return 1.0; });
  }
  // A filter is widened to shrink, and is cut off at the edges.
  const Curve curve = curve_for(method, Like::kPillow);
  const double widening = std::max(scale, 1.0), radius = curve.radius * widening, narrowing = 1 / widening;
  const auto window = [&](int out) {
    const double centre = (out + 0.5) * scale;
    return Window{std::max(static_cast<int>(std::floor(centre - radius + 0.5)), 0),
                  std::min(static_cast<int>(std::floor(centre + radius + 0.5)), inputs)};
  };
  return tabulated(inputs, outputs, window,
                   [&](int out, int in) { return curve.at((in - (out + 0.5) * scale + 0.5) * narrowing); });
}

Taps like_opencv(int inputs, int outputs, Method method, bool both_shrink) {
  const double growth = static_cast<double>(outputs) / inputs, scale = 1 / growth;
  const auto from_floor = [&](int length) {
    return [=](int out) { return Window{static_cast<int>(out * scale), static_cast<int>(out * scale) + length}; };
  };
  if (method == Method::kNearest) return tabulated(inputs, outputs, from_floor(1), [](int, int) { return 1.0; });
  if (method == Method::kArea && both_shrink)
    return tabulated(inputs, outputs, from_floor(static_cast<int>(std::ceil(scale)) + 1), [&](int out, int in) {
      return std::max(std::min({(out + 1) * scale, in + 1.0, 1.0 * inputs}) - std::max(out * scale, 1.0 * in), 0.0);
    });
  if (method == Method::kArea)
    return tabulated(inputs, outputs, from_floor(2), [&](int out, int in) {
      const int first = static_cast<int>(out * scale);
      const auto beyond = static_cast<float>(out + 1 - (first + 1) * growth);
      const double share = beyond <= 0 ? 0 : beyond - std::floor(beyond);
      return in == first ? 1 - share : share;
    });
  const Curve curve = curve_for(method, Like::kOpenCv);
  const auto centre = [&](int out) { return (out + 0.5) * scale - 0.5; };
  const auto window = [&, radius = static_cast<int>(curve.radius)](int out) {
    const int before = static_cast<int>(std::floor(centre(out)));
    return Window{before - radius + 1, before + radius + 1};
  };
  return tabulated(inputs, outputs, window, [&](int out, int in) { return curve.at(in - centre(out)); });
}

}  // namespace

Taps taps_for(int inputs, int outputs, Method method, Like like, bool both_shrink) {
  return like == Like::kPillow ? like_pillow(inputs, outputs, method)
                               : like_opencv(inputs, outputs, method, both_shrink);
}

void Taps::append_to(std::vector<int32_t>& table, bool is_fixed) const {
  table.insert(table.end(), firsts.begin(), firsts.end());
  for (int tap = 0; tap < count; ++tap)
    for (size_t out = 0; out < firsts.size(); ++out) {
      const double weight = weights[out * count + tap];
      table.push_back(is_fixed ? static_cast<int32_t>(std::lround(weight * (1 << kWeightBits)))
                               : std::bit_cast<int32_t>(static_cast<float>(weight)));
    }
}

Taps Taps::part(int first, int length, bool is_reversed) const {
  Taps kept{count};
  for (int k = 0; k < length; ++k) {
    const int64_t out = first + (is_reversed ? length - 1 - k : k);
    kept.firsts.push_back(firsts[out]);
    kept.weights.insert(kept.weights.end(), weights.begin() + out * count, weights.begin() + (out + 1) * count);
  }
  return kept;
}

}  // namespace sateen::vision
