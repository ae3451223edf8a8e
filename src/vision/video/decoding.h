// From a file to frames on the host, in the order in which they show.
#pragma once
#include "vision/video/ffmpeg.h"
#include "vision/video/video.h"

namespace sateen::vision::video {

class Decoding {
 public:
  /// `card` is the number by which the card's own runtime knows it.
  Decoding(std::filesystem::path path, std::optional<int> card);

  const VideoFacts& facts() const { return facts_; }
  /// Counter-clockwise, to stand a frame upright.
  int quarter_turns() const { return quarter_turns_; }
  static Encoding encoding_of(AVColorSpace space, AVColorRange range);

  /// It is null at the end.
  HostFrame next(double& time);
  void seek(double time);

 private:
  struct Close {
    void operator()(AVFormatContext* held) const { avformat_close_input(&held); }
  };

  void open();
  /// Gives the codec one packet, or tells it that no more will come.
  void feed();
  void note_damage(std::string why);

  const std::filesystem::path path_;
  const std::optional<int> card_;
  std::unique_ptr<AVFormatContext, Close> file_;
  AVStream* stream_ = nullptr;
  Codec codec_;
  VideoFacts facts_{};
  int quarter_turns_ = 0;
  bool is_raw_ = false, is_drained_ = false;
  int64_t frames_ = 0;
  /// How far the packets have reached, in seconds.
  double reached_ = 0;
  std::string damage_;
};

}  // namespace sateen::vision::video
