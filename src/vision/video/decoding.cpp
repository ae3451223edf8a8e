#include "vision/video/decoding.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <span>

#include "vision/video/syntax.h"

namespace sateen::vision::video {
namespace {

// FFmpeg 7 has only the newer form of each, and FFmpeg 5 only the older.
#if LIBAVCODEC_VERSION_MAJOR >= 61
std::span<const uint8_t> display_matrix(const AVStream& stream) {
  const AVPacketSideData* found = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  return found ? std::span(found->data, found->size) : std::span<uint8_t>();
}
/// A raw stream's average is only a default there.
AVRational rate_of_raw(const AVStream& stream) { return stream.codecpar->framerate; }
constexpr int kKeepsNumbers = AV_CODEC_FLAG_COPY_OPAQUE;
void give_number(AVCodecContext& /*codec*/, AVPacket* packet, int64_t number) {
  if (packet) packet->opaque = std::bit_cast<void*>(number);
}
int64_t number_of_packet(const AVFrame& frame) { return std::bit_cast<int64_t>(frame.opaque); }
#else
std::span<const uint8_t> display_matrix(const AVStream& stream) {
  size_t bytes = 0;
  const uint8_t* found = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, &bytes);
  return {found, bytes};
}
AVRational rate_of_raw(const AVStream& stream) { return stream.avg_frame_rate; }
constexpr int kKeepsNumbers = 0;
void give_number(AVCodecContext& codec, AVPacket* /*packet*/, int64_t number) { codec.reordered_opaque = number; }
int64_t number_of_packet(const AVFrame& frame) { return frame.reordered_opaque; }
#endif

}  // namespace

Decoding::Decoding(std::filesystem::path path, std::optional<int> card) : path_(std::move(path)), card_(card) {
  quieten();
  AVIOContext* opened = nullptr;
  checked(avio_open(&opened, url_of(path_).c_str(), AVIO_FLAG_READ), path_, "it cannot be opened");
  bytes_.reset(opened);
  open();
  const AVCodecParameters& given = *stream_->codecpar;
  if (const auto shown = display_matrix(*stream_); !shown.empty()) {
    int32_t matrix[9] = {};
    std::memcpy(matrix, shown.data(), std::min(shown.size(), sizeof matrix));
    pose_.is_mirrored = int64_t{matrix[0]} * matrix[4] < int64_t{matrix[1]} * matrix[3];
    av_display_matrix_flip(matrix, pose_.is_mirrored, 0);
    pose_.quarter_turns = std::lround(av_display_rotation_get(matrix) / 90) & 3;
  }
  const AVRational average = is_raw_ ? rate_of_raw(*stream_) : stream_->avg_frame_rate;
  const AVRational rate = average.num > 0 ? average : stream_->r_frame_rate;
  facts_ = {.size = pose_.quarter_turns % 2 ? Size{given.height, given.width} : Size{given.width, given.height},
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
  stream_ = nullptr, file_.reset();
  if (avio_seek(bytes_.get(), 0, SEEK_SET) < 0) fail(Cause::kValue, "{}: it cannot be read twice", path_.string());
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "file", 0);
  av_dict_set(&options, "format_whitelist", "mov,matroska,h264", 0);
  av_dict_set(&options, "codec_whitelist", "h264", 0);
  AVFormatContext* opened = avformat_alloc_context();
  opened->pb = bytes_.get();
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
  open_codec(true);
  restart();
}

void Decoding::open_codec(bool is_afresh) {
  const AVCodec* decoder = avcodec_find_decoder(AV_CODEC_ID_H264);
  if (!decoder) fail(Cause::kValue, "this system's FFmpeg has no H.264 decoder");
  codec_.reset(avcodec_alloc_context3(decoder));
  checked(avcodec_parameters_to_context(codec_.get(), stream_->codecpar), path_, "its video cannot be decoded");
  codec_->max_pixels = kMostPixels, codec_->pkt_timebase = stream_->time_base, codec_->flags |= kKeepsNumbers;
  // A decoder that is not strict paints over what it cannot read. But after an open GOP's key frame, whole streams name
  // pictures from before it. The decoder then turns strict later, which it cannot with a thread for each frame.
  is_afresh_ = is_afresh;
  codec_->thread_count = is_afresh ? 0 : 1, codec_->err_recognition = is_afresh ? AV_EF_EXPLODE : 0;
  if (card_)
    if (const int made = av_hwdevice_ctx_create(&codec_->hw_device_ctx, AV_HWDEVICE_TYPE_CUDA,
                                                std::to_string(*card_).c_str(), nullptr, 0);
        made < 0)
      fail(Cause::kDevice, "FFmpeg cannot use the card's decoder: {}", text_of_error(made));
  checked(avcodec_open2(codec_.get(), decoder, nullptr), path_, "its video cannot be decoded");
}

void Decoding::restart() {
  damage_.clear(), is_drained_ = false, frames_ = packets_ = 0;
  last_good_.reset();
}

void Decoding::note_damage(std::string why) {
  if (damage_.empty()) damage_ = std::move(why);
}

bool Decoding::is_cut_short() const {
  if (std::string_view(file_->iformat->name).starts_with("matroska")) return is_cut_matroska(*file_->pb);
  const int entries = is_raw_ ? 0 : avformat_index_get_entries_count(stream_);
  const AVIndexEntry* last = entries > 0 ? avformat_index_get_entry(stream_, entries - 1) : nullptr;
  return last && last->pos + last->size > avio_size(file_->pb);
}

Packet Decoding::next_packet() {
  Packet packet(av_packet_alloc());
  int code = 0;
  // A recording may begin between two key frames.
  const auto is_of_use = [&] {
    return packet->stream_index == stream_->index &&
           (packets_ > 0 || (packet->flags & AV_PKT_FLAG_KEY) || starts_afresh(*packet, *stream_->codecpar));
  };
  while (damage_.empty() && (code = av_read_frame(file_.get(), packet.get())) >= 0 && !is_of_use())
    av_packet_unref(packet.get());
  if (code < 0 && code != AVERROR_EOF) note_damage(text_of_error(code));
  if (code >= 0 && (packet->flags & AV_PKT_FLAG_CORRUPT)) note_damage("a frame's data ends too soon");
  if (code == AVERROR_EOF && is_cut_short()) note_damage("it is shorter than it says");
  return code >= 0 && damage_.empty() ? std::move(packet) : nullptr;
}

void Decoding::feed() {
  const Packet packet = next_packet();
  is_drained_ = !packet;
  if (packet && packets_ == 0)
    if (const bool is_afresh = starts_afresh(*packet, *stream_->codecpar); !is_afresh || !is_afresh_)
      open_codec(is_afresh);
  if (packet && !sought_ && stream_->start_time == AV_NOPTS_VALUE) stream_->start_time = packet->pts;
  // Twice as many as a decoder keeps.
  constexpr int kFramesToSettle = 32;
  if (frames_ >= kFramesToSettle) codec_->err_recognition = AV_EF_EXPLODE;
  give_number(*codec_, packet.get(), packets_++);
  if (const int sent = avcodec_send_packet(codec_.get(), packet.get()); sent < 0) note_failure(sent);
}

void Decoding::note_failure(int code) {
  note_damage(text_of_error(code));
  // With several threads, a packet's error is told after those that followed it have been taken.
  const int behind = codec_->active_thread_type & FF_THREAD_FRAME ? codec_->thread_count - 1 : 0;
  if (!last_good_) last_good_ = packets_ - 2 - behind;
}

HostFrame Decoding::decode() {
  HostFrame frame(av_frame_alloc());
  while (true) {
    const int code = avcodec_receive_frame(codec_.get(), frame.get());
    if (code == AVERROR(EAGAIN) && !is_drained_) {
      feed();
      continue;
    }
    if (code < 0 && code != AVERROR_EOF) note_damage(text_of_error(code));
    const bool is_spoilt = code >= 0 && (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) ||
                                         (last_good_ && number_of_packet(*frame) > *last_good_));
    if (is_spoilt) note_damage("a frame has errors");
    if (code >= 0 && !is_spoilt) return frame;
    if (damage_.empty()) return nullptr;
    fail(Cause::kValue, "{}: it is damaged or cut short: {}", path_.string(), damage_);
  }
}

int64_t Decoding::first_stamp() const { return stream_->start_time == AV_NOPTS_VALUE ? 0 : stream_->start_time; }

HostFrame Decoding::next(double& time) {
  HostFrame frame;
  // An index may lead too far: it can hold the times of decoding, and a key frame may take a while to give a picture.
  for (double back = 0.25;; back *= 2) {
    frame = decode();
    if (frame) {
      const int64_t stamp = frame->best_effort_timestamp;
      time = is_raw_ || stamp == AV_NOPTS_VALUE ? frames_ / facts_.rate
                                                : av_sat_sub64(stamp, first_stamp()) * av_q2d(stream_->time_base);
    }
    if (!sought_ || (frame && time <= *sought_ + kSlack)) break;
    if (!jump(*sought_ - back)) sought_.reset();
  }
  sought_.reset();
  if (!frame) return nullptr;
  ++frames_;
  // All that follows a whole picture is whole, but FFmpeg forgets that for those that it holds at the stream's end.
  if (!is_afresh_) codec_->flags |= AV_CODEC_FLAG_OUTPUT_CORRUPT;
  if (!frame->hw_frames_ctx) return frame;
  HostFrame fetched(av_frame_alloc());
  checked(av_hwframe_transfer_data(fetched.get(), frame.get(), 0), path_, "a frame cannot be had from the card");
  av_frame_copy_props(fetched.get(), frame.get());
  return fetched;
}

bool Decoding::jump(double time) {
  // A raw stream has no times to look for, so it is read again from its start.
  if (!stream_ || is_raw_ || time <= 0) return open(), false;
  const auto stamp = static_cast<int64_t>(std::min(time / av_q2d(stream_->time_base), 0x1p60));
  if (av_seek_frame(file_.get(), stream_->index, av_sat_add64(first_stamp(), stamp), AVSEEK_FLAG_BACKWARD) < 0)
    return open(), false;
  avcodec_flush_buffers(codec_.get());
  return restart(), true;
}

void Decoding::seek(double time) {
  time = std::min(time, 1e9);
  sought_ = jump(time) ? std::optional(time) : std::nullopt;
}

}  // namespace sateen::vision::video
