#include <cstring>
#include <thread>

#include "libs/array/copying.h"
#include "libs/array/devices.h"
#include "vision/image/geometry.h"
#include "vision/image/staging.h"
#include "vision/video/cards.h"
#include "vision/video/decoding.h"
#include "vision/video/relay.h"

namespace sateen::vision::video {
namespace {

namespace array = libs::array;

/// The frame's planes go to the device in one copy, with their rows' padding.
Planes send(const AVFrame& frame, Staging& staging) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  if (format.nb_components != 3 || (format.flags & AV_PIX_FMT_FLAG_RGB))
    fail(Cause::kValue, "frames of {} are not supported", format.name);
  const int bits = format.comp[0].depth + format.comp[0].shift, size = bits > 8 ? 2 : 1;
  const auto extent = [&](int k) {
    return k == 0 ? Size{frame.width, frame.height}
                  : Size{AV_CEIL_RSHIFT(frame.width, format.log2_chroma_w),
                         AV_CEIL_RSHIFT(frame.height, format.log2_chroma_h)};
  };
  const int count = format.comp[2].plane + 1;
  int64_t starts[4] = {};
  for (int k = 0; k < count; ++k) starts[k + 1] = starts[k] + extent(k).height * frame.linesize[k];
  unsigned char* room = staging.room(starts[count]);
  for (int k = 0; k < count; ++k)
    std::memcpy(room + starts[k], frame.data[k],
                (extent(k).height - 1) * frame.linesize[k] + extent(k).width * format.comp[k].step);
  const Array sent = staging.send(starts[count]);
  const auto plane = [&](int k) {
    const AVComponentDescriptor& own = format.comp[k];
    Array view = sent;
    view.data += starts[own.plane] + own.offset, view.type = size == 2 ? Type::kUint16 : Type::kUint8;
    view.shape = {extent(k).height, extent(k).width},
    view.strides = {frame.linesize[own.plane] / size, own.step / size};
    return view;
  };
  return {plane(0), plane(1), plane(2), format.log2_chroma_w, format.log2_chroma_h, bits};
}

Array image_of(const AVFrame& frame, Space space, Pose pose, Staging& staging) {
  const auto upright = [&](const Array& stored) {
    const Array turned = pose.quarter_turns == 0 ? stored : turn(stored, pose.quarter_turns);
    return pose.is_mirrored ? flip(turned, true, false) : turned;
  };
  const Planes planes = send(frame, staging);
  if (space == Space::kRgb) return upright(to_rgb(planes, Decoding::encoding_of(frame.colorspace, frame.color_range)));
  if (planes.bits != 8 || planes.shift_x != 1 || planes.shift_y != 1)
    fail(Cause::kValue, "frames of {} can be read only as RGB",
         av_get_pix_fmt_name(static_cast<AVPixelFormat>(frame.format)));
  return packed({upright(planes.y), upright(planes.cb), upright(planes.cr)}, space);
}

}  // namespace

struct Reader::State {
  const pid_t process = getpid();
  Decoding decoding;
  const Space space;
  const int device;
  std::unique_ptr<Relay<Frame>> relay;
  std::thread thread;

  State(const std::filesystem::path& path, Space space, bool uses_card, int device)
      : decoding(path, card_of(device, uses_card)), space(space), device(device) {}
  State(const State&) = delete;
  ~State() { stop(); }

  void stop() {
    if (relay) relay->close();
    if (thread.joinable()) thread.join();
    relay.reset();
  }

  void produce(double wanted) {
    const OwnStream stream(device);
    Staging stagings[] = {Staging(device), Staging(device)};
    int64_t sent = 0;
    const auto give = [&](const AVFrame& frame, double time) {
      return relay->give({image_of(frame, space, decoding.pose(), stagings[sent++ % 2]), time});
    };
    // A frame before the wanted time is held, until the next one shows whether it lasts that long.
    HostFrame held;
    double time = 0, held_time = 0;
    while (HostFrame frame = decoding.next(time)) {
      if (time < wanted - kSlack) {
        held = std::move(frame), held_time = time;
        continue;
      }
      if (const HostFrame earlier = std::move(held); earlier && time > wanted + kSlack && !give(*earlier, held_time))
        return;
      if (!give(*frame, time)) return;
      held = nullptr, wanted = -INFINITY;
    }
    if (held && wanted < held_time + 1 / decoding.facts().rate - kSlack) give(*held, held_time);
  }

  void begin(double time) {
    relay = std::make_unique<Relay<Frame>>();
    thread = std::thread([this, time] {
      try {
        produce(time);
        relay->close();
      } catch (...) {
        relay->close(std::current_exception());
      }
    });
  }
};

Reader::Reader(const std::filesystem::path& path, Space space, bool uses_card, int device) {
  if (space != Space::kRgb && space != Space::kNv12 && space != Space::kI420)
    fail(Cause::kValue, "video is read as RGB, NV12 or I420");
  state_ = std::make_unique<State>(path, space, uses_card, device);
  facts_ = state_->decoding.facts();
  state_->begin(-INFINITY);
}

Reader::~Reader() { close(); }

std::optional<Frame> Reader::read() {
  if (!unless_forked(state_) || !state_->relay) fail(Cause::kValue, "the reader is closed in this process");
  std::optional<Frame> frame = state_->relay->take();
  if (!frame) state_->relay->throw_if_failed();
  return frame;
}

void Reader::seek(double time) {
  if (!unless_forked(state_)) fail(Cause::kValue, "the reader is closed in this process");
  if (!(time >= 0)) fail(Cause::kValue, "a time to seek is not negative, and {} is", time);
  state_->stop();
  state_->decoding.seek(time);
  state_->begin(time);
}

void Reader::close() { unless_forked(state_).reset(); }

}  // namespace sateen::vision::video
