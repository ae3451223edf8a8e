// The two facts of a file's own bytes that FFmpeg reads and does not tell.
#pragma once
#include "vision/video/ffmpeg.h"

namespace sateen::vision::video {

/// Whether it has an IDR picture, after which nothing refers to an earlier one. Other key frames do not promise that.
bool starts_afresh(const AVPacket& packet, const AVCodecParameters& stream);

/// Whether a Matroska file has fewer bytes than its head says. A live recording's does not say.
bool is_cut_matroska(AVIOContext& file);

}  // namespace sateen::vision::video
