// H.264 as frames on a device. Each reader and writer has a thread and a stream of its own, and works a few frames away
// from its caller, so several of them overlap each other and the caller's kernels. Each is for one caller at a time.
#pragma once
#include <filesystem>
#include <memory>

#include "vision/image/colour.h"

namespace sateen::vision::video {

struct Frame {
  Array image;
  /// In seconds from the first.
  double time;
};

// <sateen/vision.h> says what their members do.

class Reader {
 public:
  Reader(const std::filesystem::path& path, Space space, bool uses_card, int device);
  ~Reader();

  const VideoFacts& facts() const { return facts_; }
  std::optional<Frame> read();
  void seek(double time);
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
  VideoFacts facts_;
};

class Writer {
 public:
  Writer(const std::filesystem::path& path, const VideoSettings& settings);
  ~Writer();

  void write(const Array& image, std::optional<double> time = {});
  void close();
  void discard();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sateen::vision::video
