// FFmpeg's objects and errors, in C++'s terms.
#pragma once
extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/display.h>
#include <libavutil/hwcontext.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
}

#include <filesystem>
#include <memory>

#include "vision/image/image.h"

namespace sateen::vision::video {

struct Free {
  void operator()(AVCodecContext* held) const { avcodec_free_context(&held); }
  void operator()(AVFrame* held) const { av_frame_free(&held); }
  void operator()(AVPacket* held) const { av_packet_free(&held); }
};
using Codec = std::unique_ptr<AVCodecContext, Free>;
using HostFrame = std::unique_ptr<AVFrame, Free>;
using Packet = std::unique_ptr<AVPacket, Free>;

/// Keeps FFmpeg's remarks off standard error, unless the program has chosen their level. What matters is thrown.
inline void quieten() {
  if (av_log_get_level() == AV_LOG_INFO) av_log_set_level(AV_LOG_FATAL);
}

inline std::string text_of_error(int code) {
  char text[AV_ERROR_MAX_STRING_SIZE];
  return av_make_error_string(text, sizeof text, code);
}

/// A name is never taken for an address.
inline std::string url_of(const std::filesystem::path& path) { return "file:" + path.string(); }

/// Throws if the code is an error: as the system's, if it is one of those.
inline int checked(int code, const std::filesystem::path& path, std::string_view what) {
  if (code >= 0) return code;
  if (code > -256 && code != AVERROR(EINVAL))
    throw std::filesystem::filesystem_error(std::string(what), path, {AVUNERROR(code), std::generic_category()});
  fail(Cause::kValue, "{}: {} ({})", path.string(), what, text_of_error(code));
}

}  // namespace sateen::vision::video
