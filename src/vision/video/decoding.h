// From a file to frames on the host, in the order in which they show.
#pragma once
#include "vision/video/ffmpeg.h"
#include "vision/video/video.h"

namespace sateen::vision::video {

/// Times that are nearer than this, in seconds, are the same.
inline constexpr double kSlack = 1e-6;

/// How a frame is stood upright: it is turned counter-clockwise, and then mirrored from left to right.
struct Pose {
  int quarter_turns = 0;
  bool is_mirrored = false;
};

class Decoding {
 public:
  /// `card` is the number by which the card's own runtime knows it.
  Decoding(std::filesystem::path path, std::optional<int> card);

  const VideoFacts& facts() const { return facts_; }
  Pose pose() const { return pose_; }
  static Encoding encoding_of(AVColorSpace space, AVColorRange range);

  /// It is null at the end.
  HostFrame next(double& time);
  /// The next frame is then one that shows at this time or before.
  void seek(double time);

 private:
  struct Close {
    void operator()(AVFormatContext* held) const { avformat_close_input(&held); }
    void operator()(AVIOContext* held) const { avio_close(held); }
  };

  /// Reads the file from its start.
  void open();
  void open_codec(bool is_afresh);
  void restart();
  /// Goes to a key frame. It says whether it did so by the index, and not by going to the start.
  bool jump(double time);
  int64_t first_stamp() const;
  bool is_cut_short() const;
  /// Both are null at the end.
  Packet next_packet();
  HostFrame decode();
  /// Gives the codec one packet, or tells it that no more will come.
  void feed();
  void note_damage(std::string why);
  void note_failure(int code);

  const std::filesystem::path path_;
  const std::optional<int> card_;
  /// It is opened once, since its name may later be another file's.
  std::unique_ptr<AVIOContext, Close> bytes_;
  std::unique_ptr<AVFormatContext, Close> file_;
  AVStream* stream_ = nullptr;
  Codec codec_;
  VideoFacts facts_{};
  Pose pose_;
  bool is_raw_ = false, is_drained_ = false, is_afresh_ = true;
  /// Since the start or the last jump.
  int64_t frames_ = 0, packets_ = 0;
  /// The packet before one that could not be decoded.
  std::optional<int64_t> last_good_;
  /// Until the first frame after a seek.
  std::optional<double> sought_;
  std::string damage_;
};

}  // namespace sateen::vision::video
