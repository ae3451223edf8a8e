// Several videos play at once on a wall of four screens, each of which now and then wipes to the next video. It writes
// wall.mp4 and wall.png, and checks the video by reading it back. Given no videos, it first makes six.
//
//   sateen-cc -std=c++20 -O2 --extended-lambda video_wall.cu -lsateen-video -lsateen-image -o video_wall
//   ./video_wall [FRAMES [VIDEO...]]
//
// Each reader decodes and uploads on its own thread and stream, and the writer downloads and encodes on another, so
// this thread has only the kernels to queue.
#include <chrono>
#include <cmath>

#include "common.h"

constexpr int kWidth = 480, kHeight = 270, kScreens = 4, kFramesInTurn = 48, kFramesInWipe = 30;
constexpr double kRate = 30;

std::vector<std::string> make_videos(int frames) {
  std::vector<std::string> names;
  std::vector<vision::VideoWriter> writers;
  for (int k = 0; k < 6; ++k)
    writers.emplace_back(names.emplace_back("wall_" + std::to_string(k) + ".mp4"),
                         vision::VideoSettings{.size = {640, 360}, .preset = "veryfast"});
  for (int frame = 0; frame < frames; ++frame)
    for (int k = 0; k < 6; ++k)
      writers[k].write(
          painted({640, 360}, [angle = 1.5f + 0.27f * k + 0.004f * frame, hue = 1.05f * k] __device__(int x, int y) {
            return julia((x - 320) / 190.0f, (y - 180) / 190.0f, angle, hue);
          }));
  for (vision::VideoWriter& writer : writers) writer.close();
  return names;
}

/// A video at its own rate, over and over, at a screen's size.
class Player {
 public:
  explicit Player(const std::string& name) : reader_(name) {}

  const vision::Image& at(double time) {
    while (!shown_ || ends_at_ < time + 1e-6) {
      auto frame = reader_.read();
      if (!frame) reader_.seek(0), started_at_ = ends_at_, frame = reader_.read();
      expect(frame.has_value(), "a video has no frames");
      shown_ = resize(frame->image, {kWidth, kHeight}), ends_at_ = started_at_ + frame->time + 1 / reader_.facts().rate;
    }
    return *shown_;
  }

 private:
  vision::VideoReader reader_;
  std::optional<vision::Image> shown_;
  double started_at_ = 0, ends_at_ = 0;
};

struct Wall {
  struct Screen {
    const uchar3 *leaving, *coming;
    float progress;
  } screens[kScreens];

  /// When a place changes over, from 0 to 1: a slant, a circle, blinds and a clock.
  __device__ static float moment(int screen, float x, float y) {
    if (screen == 0) return (x + 0.4f * y + 1.2f) / 2.4f;
    if (screen == 1) return sqrtf(x * x + y * y) / 1.15f;
    return screen == 2 ? 4 * x - floorf(4 * x) : 0.5f + atan2f(-x, y) / 6.2832f;
  }

  __device__ float3 operator()(int column, int row) const {
    const int k = row / kHeight * 2 + column / kWidth, x = column % kWidth, y = row % kHeight;
    if (min(min(x, kWidth - 1 - x), min(y, kHeight - 1 - y)) < 2) return {0.05f, 0.05f, 0.05f};
    const Screen screen = k == 0 ? screens[0] : k == 1 ? screens[1] : k == 2 ? screens[2] : screens[3];
    const float share =
        __saturatef(41 * screen.progress - 40 * moment(k, (2.0f * x - kWidth) / kWidth, (2.0f * y - kHeight) / kWidth));
    const uchar3 a = screen.leaving[y * kWidth + x], b = screen.coming[y * kWidth + x];
    const auto mixed = [&](float from, float to) { return (from + (to - from) * share) / 255; };
    return {mixed(a.x, b.x), mixed(a.y, b.y), mixed(a.z, b.z)};
  }
};

void play(int frames, std::vector<std::string> names) {
  expect(frames > 0, "usage: video_wall [FRAMES [VIDEO...]]");
  if (names.empty()) names = make_videos(std::min(frames, 90));
  const auto start = std::chrono::steady_clock::now();
  std::vector<Player> players(names.begin(), names.end());
  vision::VideoWriter video("wall.mp4", {.size = {2 * kWidth, 2 * kHeight}, .rate = kRate, .preset = "veryfast"});
  const int checked = std::min(frames - 1, kFramesInTurn - 18);
  std::vector<unsigned char> wanted;
  for (int frame = 0; frame < frames; ++frame) {
    std::vector<const uchar3*> now;
    for (Player& player : players) now.push_back(player.at(frame / kRate).data<uchar3>());
    Wall wall;
    for (int k = 0; k < kScreens; ++k) {
      const int own = frame + 2 * k, turn = k + 3 * (own / kFramesInTurn);
      wall.screens[k] = {now[turn % now.size()], now[(turn + 3) % now.size()],
                         std::max(own % kFramesInTurn - (kFramesInTurn - kFramesInWipe), 0) / float{kFramesInWipe}};
    }
    const vision::Image image = painted({2 * kWidth, 2 * kHeight}, wall);
    video.write(image);
    if (frame == checked) save(image, "wall.png"), wanted = to_host(image);
  }
  video.close();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

  vision::VideoReader written("wall.mp4");
  written.seek(checked / kRate);
  double error = 0;
  for (size_t i = 0; const unsigned char found : to_host(written.read().value().image))
    error += std::abs(found - wanted[i++]);
  std::printf("%zu videos in and one out, at %.0f frames a second. Mean error: %.1f of 255\n", names.size(),
              frames / taken.count(), error /= wanted.size());
  expect(written.facts().frames == frames && error < 8, "the video is not what was drawn");
}

int main(int argc, char** argv) {
  return run("video_wall", [&] { play(argc > 1 ? std::atoi(argv[1]) : 240, {argv + std::min(argc, 2), argv + argc}); });
}
