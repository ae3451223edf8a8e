#include <cmath>
#include <cstring>
#include <thread>

#include "libs/array/transfer.h"
#include "vision/image/draft.h"
#include "vision/image/staging.h"
#include "vision/video/cards.h"
#include "vision/video/ffmpeg.h"
#include "vision/video/relay.h"
#include "vision/video/video.h"

namespace sateen::vision::video {
namespace {

const char* container_for(const std::filesystem::path& path) {
  const std::pair<const char*, const char*> known[] = {
      {".mp4", "mp4"}, {".mov", "mov"}, {".mkv", "matroska"}, {".h264", "h264"}, {".264", "h264"}};
  for (const auto& [suffix, name] : known)
    if (strcasecmp(path.extension().c_str(), suffix) == 0) return name;
  fail(Cause::kValue, "video is written as .mp4, .mov, .mkv, .h264 or .264, not as '{}'", path.extension().string());
}

void require_valid(const VideoSettings& settings) {
  const auto [width, height] = settings.size;
  require_size(settings.size);
  if (width % 2 != 0 || height % 2 != 0)
    fail(Cause::kValue, "video needs an even width and height, not {} by {}", width, height);
  if (!(settings.rate >= 0.01 && settings.rate <= 1000) || settings.quality < 0 || settings.quality > 51 ||
      settings.bit_rate < 0)
    fail(Cause::kValue,
         "video needs 0.01 to 1000 frames a second, a quality from 0 to 51 and no negative bit rate, not {}, {} and {}",
         settings.rate, settings.quality, settings.bit_rate);
  if (settings.space != Space::kRgb && settings.space != Space::kNv12 && settings.space != Space::kI420)
    fail(Cause::kValue, "video is written from RGB, NV12 or I420");
}

}  // namespace

struct Writer::State {
  struct Close {
    void operator()(AVFormatContext* held) const { avio_closep(&held->pb), avformat_free_context(held); }
  };

  const pid_t process = getpid();
  const std::filesystem::path path;
  const VideoSettings settings;
  const char* const container = container_for(path);
  Draft draft{path};
  std::unique_ptr<AVFormatContext, Close> file;
  Codec codec;
  std::optional<double> last_time;
  int device = -1;
  Relay<Frame> relay;
  std::thread thread;

  State(std::filesystem::path path, VideoSettings settings) : path(std::move(path)), settings(std::move(settings)) {}
  State(const State&) = delete;
  ~State() { stop(); }

  void stop() {
    relay.close();
    if (thread.joinable()) thread.join();
  }

  void open_codec(std::optional<int> card) {
    const AVCodec* encoder = avcodec_find_encoder_by_name(card ? "h264_nvenc" : "libx264");
    if (!encoder) fail(Cause::kValue, "this system's FFmpeg was built without {}", card ? "NVENC" : "libx264");
    codec.reset(avcodec_alloc_context3(encoder));
    codec->width = static_cast<int>(settings.size.width), codec->height = static_cast<int>(settings.size.height);
    codec->pix_fmt = AV_PIX_FMT_NV12, codec->framerate = av_d2q(settings.rate, 60'000), codec->thread_count = 0;
    // A raw stream has one rate, and a container has room for any times.
    const int ticks = codec->framerate.num * (60'000 / codec->framerate.num + 1);
    codec->time_base = std::string_view(container) == "h264" ? av_inv_q(codec->framerate) : AVRational{1, ticks};
    constexpr AVColorSpace kSpaces[] = {AVCOL_SPC_SMPTE170M, AVCOL_SPC_BT709, AVCOL_SPC_BT2020_NCL};
    codec->colorspace = kSpaces[static_cast<int>(settings.encoding.standard)];
    codec->color_range = settings.encoding.is_full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    codec->chroma_sample_location = AVCHROMA_LOC_CENTER;
    codec->bit_rate = settings.bit_rate;
    if (file->oformat->flags & AVFMT_GLOBALHEADER) codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    if (settings.bit_rate == 0) av_opt_set_int(codec->priv_data, card ? "cq" : "crf", settings.quality, 0);
    if (card)
      av_opt_set_int(codec->priv_data, "gpu", *card, 0);
    else
      av_opt_set(codec->priv_data, "preset", settings.preset.c_str(), 0);
    if (const int code = avcodec_open2(codec.get(), encoder, nullptr); code < 0)
      fail(card ? Cause::kDevice : Cause::kValue, "{} cannot encode {} by {} with the preset '{}': {}", encoder->name,
           codec->width, codec->height, settings.preset, text_of_error(code));
  }

  void open() {
    AVFormatContext* made = nullptr;
    checked(avformat_alloc_output_context2(&made, nullptr, container, url_of(draft.path()).c_str()), path,
            "it cannot be made");
    file.reset(made);
    open_codec(card_of(libs::array::current_ordinal(), settings.uses_card));
    AVStream* stream = avformat_new_stream(file.get(), nullptr);
    stream->time_base = codec->time_base, stream->avg_frame_rate = codec->framerate;
    checked(avcodec_parameters_from_context(stream->codecpar, codec.get()), path, "it cannot be made");
    checked(avio_open(&file->pb, file->url, AVIO_FLAG_WRITE), path, "it cannot be made");
    // With the index first, a file that is later cut short still gives its frames.
    AVDictionary* options = nullptr;
    av_dict_set(&options, "movflags", "+faststart", 0);
    const int code = avformat_write_header(file.get(), &options);
    av_dict_free(&options);
    checked(code, path, "it cannot be written");
  }

  /// Null ends the stream.
  void encode(const AVFrame* frame) const {
    checked(avcodec_send_frame(codec.get(), frame), path, "a frame cannot be encoded");
    const Packet packet(av_packet_alloc());
    for (int code;
         (code = avcodec_receive_packet(codec.get(), packet.get())) != AVERROR(EAGAIN) && code != AVERROR_EOF;) {
      checked(code, path, "a frame cannot be encoded");
      packet->duration = av_rescale_q(1, av_inv_q(codec->framerate), codec->time_base);
      av_packet_rescale_ts(packet.get(), codec->time_base, file->streams[0]->time_base);
      checked(av_interleaved_write_frame(file.get(), packet.get()), path, "it cannot be written");
    }
  }

  int64_t ticks_at(double time) const { return std::llround(time / av_q2d(codec->time_base)); }

  void consume() {
    const OwnStream stream(device);
    Staging staging(device);
    // It owns no buffer, so the encoder copies what it keeps.
    const HostFrame frame(av_frame_alloc());
    frame->format = codec->pix_fmt, frame->height = codec->height;
    frame->width = frame->linesize[0] = frame->linesize[1] = codec->width;
    while (const std::optional<Frame> given = relay.take()) {
      frame->data[0] = const_cast<unsigned char*>(staging.receive(given->image));
      frame->data[1] = frame->data[0] + int64_t{codec->width} * codec->height, frame->pts = ticks_at(given->time);
      encode(frame.get());
    }
  }
};

Writer::Writer(const std::filesystem::path& path, const VideoSettings& settings) {
  require_valid(settings);
  quieten();
  state_ = std::make_unique<State>(path, settings);
  state_->open();
}

Writer::~Writer() { discard(); }

void Writer::write(const Array& image, std::optional<double> time) {
  if (!unless_forked(state_)) fail(Cause::kValue, "the writer is closed in this process");
  State& state = *state_;
  const VideoSettings& settings = state.settings;
  const auto [width, height] = settings.size;
  const Dims shape = settings.space == Space::kRgb ? Dims{height, width, 3} : Dims{height / 2 * 3, width};
  if (image.type != Type::kUint8 || image.shape != shape)
    fail(Cause::kValue, "this video's frames are uint8 of shape {}, not {} of shape {}", libs::array::text_of(shape),
         name_of(image.type), libs::array::text_of(image.shape));
  if (time && std::string_view(state.container) == "h264") fail(Cause::kValue, "a raw stream has no times");
  if (!time) time = state.last_time ? *state.last_time + 1 / av_q2d(state.codec->framerate) : 0;
  if (!(*time >= 0 && *time < 1e9) || (state.last_time && state.ticks_at(*time) <= state.ticks_at(*state.last_time)))
    fail(Cause::kValue, "each frame's time must be later than the last's, and not negative: {} is not", *time);
  if (state.device < 0) {
    state.device = image.device();
    state.thread = std::thread([&state] {
      try {
        state.consume();
      } catch (...) {
        state.relay.close(std::current_exception());
      }
    });
  }
  const Array converted = convert(image, settings.space, Space::kNv12, settings.encoding);
  if (!state.relay.give(
          {image.device() == state.device ? converted : libs::array::copy_to(converted, state.device), *time}))
    state.relay.throw_if_failed();
  state.last_time = time;
}

void Writer::close() {
  const std::unique_ptr<State> state = std::move(unless_forked(state_));
  if (!state) return;
  state->stop();
  state->relay.throw_if_failed();
  if (!state->last_time) fail(Cause::kValue, "{}: a video needs at least one frame", state->path.string());
  state->encode(nullptr);
  checked(av_write_trailer(state->file.get()), state->path, "it cannot be written");
  checked(avio_closep(&state->file->pb), state->path, "it cannot be written");
  state->draft.publish();
}

void Writer::discard() { unless_forked(state_).reset(); }

}  // namespace sateen::vision::video
