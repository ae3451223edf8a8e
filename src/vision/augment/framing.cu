#include "vision/augment/draws.cuh"
#include "vision/augment/framing.h"

namespace sateen::vision::augment {
namespace {

Size extent_of(Box box) { return {box.width, box.height}; }

/// The largest box in the middle whose ratio is in the range.
Box middle_of(Size whole, Range ratio) {
  const int width = std::clamp<double>(std::rint(whole.height * ratio[1]), 1, whole.width);
  const int height = std::clamp<double>(std::rint(whole.width / ratio[0]), 1, whole.height);
  return {int(whole.width - width) / 2, int(whole.height - height) / 2, width, height};
}

/// One axis: `length` pixels from `first` are resized to `resized`, of which `kept` from `start` are the result.
struct Axis {
  int first, length, resized, start, kept;
  bool is_flipped;

  /// Says which pixels the taps need.
  Taps taps(int& needed_first, int& needed_length) const {
    Taps found =
        taps_for(length, resized, length == resized ? Method::kNearest : Method::kBilinear, Like::kPillow, false)
            .part(start, kept, is_flipped);
    const auto [least, most] = std::ranges::minmax(found.firsts);
    for (int& each : found.firsts) each -= least;
    needed_first = first + least, needed_length = most - least + found.count;
    return found;
  }
  double factor() const { return (is_flipped ? -1.0 : 1.0) * resized / length; }
  double term() const { return -first * factor() + (is_flipped ? kept + start : -start); }
};

}  // namespace

Framing frame(const std::vector<Step>& steps, Size picture, uint64_t key) {
  Box source{0, 0, int(picture.width), int(picture.height)}, window = source;
  Size resized = picture;
  bool flips_x = false, flips_y = false;
  const auto narrow = [&](Box to) { window = {window.x + to.x, window.y + to.y, to.width, to.height}; };
  const auto resize = [&](Size to) {
    require_size(to);
    source = window, resized = to, window = {0, 0, int(to.width), int(to.height)};
  };
  for (size_t place = 0; place < steps.size(); ++place) {
    Draws draws(key, place);
    const Size seen = extent_of(window);
    const Overloaded take{[&](const RandomResizedCrop& step) {
                            narrow(draws.box_in(seen, step.share, step.ratio).value_or(middle_of(seen, step.ratio)));
                            resize(step.size);
                          },
                          [&](const Resize& step) { resize(step.size); },
                          [&](const ResizeShorterSide& step) {
                            const int64_t shorter = std::min(seen.width, seen.height);
                            resize({step.length * seen.width / shorter, step.length * seen.height / shorter});
                          },
                          [&](const Crop& step) {
                            if (step.size.width > seen.width || step.size.height > seen.height)
                              fail(Cause::kValue, "at {} by {} it is too small for a crop of {} by {}", seen.width,
                                   seen.height, step.size.width, step.size.height);
                            const auto corner = [&](int64_t spare) {
                              return step.is_random ? draws.up_to(spare) : int(std::rint(spare / 2.0));
                            };
                            narrow({corner(seen.width - step.size.width), corner(seen.height - step.size.height),
                                    int(step.size.width), int(step.size.height)});
                          },
                          [&](const Flip& step) {
                            flips_x ^= draws.happens(step.horizontal_chance),
                                flips_y ^= draws.happens(step.vertical_chance);
                          },
                          [](const auto&) {}};
    std::visit(take, steps[place]);
  }
  const Axis x{source.x, source.width, int(resized.width), window.x, window.width, flips_x},
      y{source.y, source.height, int(resized.height), window.y, window.height, flips_y};
  Framing framing{.starts_down = pillow_starts_down(extent_of(source), resized),
                  .placement = {x.factor(), x.term(), y.factor(), y.term()}};
  framing.across = x.taps(framing.needed.x, framing.needed.width);
  framing.down = y.taps(framing.needed.y, framing.needed.height);
  return framing;
}

}  // namespace sateen::vision::augment
