#include "vision/video/decoding.h"

#include <cmath>

namespace sateen::vision::video {

Decoding::Decoding(std::filesystem::path path, std::optional<int> card) : path_(std::move(path)), card_(card) {
  quieten();
  open();
  const AVCodecParameters& given = *stream_->codecpar;
  if (const auto* matrix = av_stream_get_side_data(stream_, AV_PKT_DATA_DISPLAYMATRIX, nullptr))
    quarter_turns_ = std::lround(av_display_rotation_get(reinterpret_cast<const int32_t*>(matrix)) / 90) & 3;
  const AVRational rate = stream_->avg_frame_rate.num > 0 ? stream_->avg_frame_rate : stream_->r_frame_rate;
  facts_ = {.size = quarter_turns_ % 2 ? Size{given.height, given.width} : Size{given.width, given.height},
            .rate = rate.num > 0 && rate.den > 0 ? av_q2d(rate) : 25,
            .encoding = encoding_of(given.color_space, given.color_range)};
  if (is_raw_) return;
  if (stream_->nb_frames > 0) {
    // An edit list may hide some.
    facts_.frames = 0;
    for (int k = 0; k < avformat_index_get_entries_count(stream_); ++k)
      *facts_.frames += !(avformat_index_get_entry(stream_, k)->flags & AVINDEX_DISCARD_FRAME);
  }
  if (stream_->duration > 0)
    facts_.seconds = stream_->duration * av_q2d(stream_->time_base);
  else if (file_->duration > 0)
    facts_.seconds = static_cast<double>(file_->duration) / AV_TIME_BASE;
}

Encoding Decoding::encoding_of(AVColorSpace space, AVColorRange range) {
  return {space == AVCOL_SPC_BT709        ? Standard::kBt709
          : space == AVCOL_SPC_BT2020_NCL ? Standard::kBt2020
                                          : Standard::kBt601,
          range == AVCOL_RANGE_JPEG};
}

void Decoding::open() {
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "format_whitelist", "mov,matroska,h264", 0);
  av_dict_set(&options, "codec_whitelist", "h264", 0);
  AVFormatContext* opened = nullptr;
  const int code = avformat_open_input(&opened, url_of(path_).c_str(), nullptr, &options);
  av_dict_free(&options);
  checked(code, path_, "it is not an MP4, Matroska or raw H.264 file, or it was cut off before its index");
  file_.reset(opened);
  is_raw_ = std::string_view(file_->iformat->name) == "h264";

  // Finding out about a stream decodes a few of its frames, so the limit holds there too.
  std::vector<AVDictionary*> limits(file_->nb_streams);
  for (unsigned k = 0; k < file_->nb_streams; ++k) {
    const AVCodecParameters& given = *file_->streams[k]->codecpar;
    if (given.width > 0 && given.height > 0) require_size({given.width, given.height});
  }
  for (AVDictionary*& each : limits) av_dict_set_int(&each, "max_pixels", kMostPixels, 0);
  const int found = avformat_find_stream_info(file_.get(), limits.data());
  for (AVDictionary*& each : limits) av_dict_free(&each);
  checked(found, path_, "its streams cannot be read");
  stream_ = file_->streams[checked(av_find_best_stream(file_.get(), AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0), path_,
                                   "it has no video")];
  const AVCodecParameters& given = *stream_->codecpar;
  if (given.codec_id != AV_CODEC_ID_H264)
    fail(Cause::kValue, "{}: its video is {}, and only H.264 is read", path_.string(),
         avcodec_get_name(given.codec_id));
  if (given.width <= 0) fail(Cause::kValue, "{}: it has no frame that can be decoded", path_.string());
  require_size({given.width, given.height});

  const AVCodec* decoder = avcodec_find_decoder(given.codec_id);
  if (!decoder) fail(Cause::kValue, "this system's FFmpeg has no H.264 decoder");
  codec_.reset(avcodec_alloc_context3(decoder));
  checked(avcodec_parameters_to_context(codec_.get(), &given), path_, "its video cannot be decoded");
  codec_->max_pixels = kMostPixels, codec_->pkt_timebase = stream_->time_base;
  // Otherwise the decoder paints over what it cannot read.
  codec_->err_recognition = AV_EF_EXPLODE, codec_->thread_count = 0;
  if (card_)
    if (const int made = av_hwdevice_ctx_create(&codec_->hw_device_ctx, AV_HWDEVICE_TYPE_CUDA,
                                                std::to_string(*card_).c_str(), nullptr, 0);
        made < 0)
      fail(Cause::kDevice, "FFmpeg cannot use the card's decoder: {}", text_of_error(made));
  checked(avcodec_open2(codec_.get(), decoder, nullptr), path_, "its video cannot be decoded");
  frames_ = 0;
}

void Decoding::note_damage(std::string why) {
  if (damage_.empty()) damage_ = std::move(why);
}

void Decoding::feed() {
  const Packet packet(av_packet_alloc());
  int code = 0;
  while (damage_.empty() && (code = av_read_frame(file_.get(), packet.get())) >= 0 &&
         packet->stream_index != stream_->index)
    av_packet_unref(packet.get());
  if (code < 0 && code != AVERROR_EOF) note_damage(text_of_error(code));
  if (code >= 0 && (packet->flags & AV_PKT_FLAG_CORRUPT)) note_damage("a frame's data ends too soon");
  if (const int entries = is_raw_ ? 0 : avformat_index_get_entries_count(stream_); code == AVERROR_EOF && entries > 0) {
    const AVIndexEntry& last = *avformat_index_get_entry(stream_, entries - 1);
    if (last.pos + last.size > avio_size(file_->pb)) note_damage("its index lists frames past its end");
  }
  // Matroska's index is at its end, but its length is at its start. The other streams may last a little longer.
  if (code == AVERROR_EOF && !is_raw_ && !facts_.frames && file_->nb_streams == 1 && facts_.seconds &&
      reached_ < *facts_.seconds - 0.5 / facts_.rate)
    note_damage("it is shorter than it says");
  is_drained_ = code < 0 || !damage_.empty();
  if (!is_drained_ && packet->pts != AV_NOPTS_VALUE)
    reached_ = std::max(reached_, packet->pts * av_q2d(stream_->time_base) +
                                      std::max(packet->duration * av_q2d(stream_->time_base), 1 / facts_.rate));
  if (const int sent = avcodec_send_packet(codec_.get(), is_drained_ ? nullptr : packet.get()); sent < 0)
    note_damage(text_of_error(sent));
}

HostFrame Decoding::next(double& time) {
  HostFrame frame(av_frame_alloc());
  while (true) {
    const int code = avcodec_receive_frame(codec_.get(), frame.get());
    if (code == AVERROR(EAGAIN) && !is_drained_) {
      feed();
      continue;
    }
    if (code < 0 && code != AVERROR_EOF) note_damage(text_of_error(code));
    const bool is_spoilt = code >= 0 && (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT));
    if (is_spoilt) note_damage("a frame has errors");
    if (code >= 0 && !is_spoilt) break;
    if (damage_.empty()) return nullptr;
    fail(Cause::kValue, "{}: it is damaged or cut short: {}", path_.string(), damage_);
  }
  const int64_t stamp = frame->best_effort_timestamp,
                start = stream_->start_time == AV_NOPTS_VALUE ? 0 : stream_->start_time;
  time = is_raw_ || stamp == AV_NOPTS_VALUE ? frames_ / facts_.rate : (stamp - start) * av_q2d(stream_->time_base);
  ++frames_;
  if (!frame->hw_frames_ctx) return frame;
  HostFrame fetched(av_frame_alloc());
  checked(av_hwframe_transfer_data(fetched.get(), frame.get(), 0), path_, "a frame cannot be had from the card");
  av_frame_copy_props(fetched.get(), frame.get());
  return fetched;
}

void Decoding::seek(double time) {
  damage_.clear(), is_drained_ = false, reached_ = 0;
  const int64_t start = stream_->start_time == AV_NOPTS_VALUE ? 0 : stream_->start_time;
  const auto stamp = static_cast<int64_t>(std::min(time / av_q2d(stream_->time_base), 0x1p60));
  // A raw stream has no times to look for, so it is read again from its start.
  if (is_raw_ || av_seek_frame(file_.get(), stream_->index, start + stamp, AVSEEK_FLAG_BACKWARD) < 0) return open();
  avcodec_flush_buffers(codec_.get());
}

}  // namespace sateen::vision::video
