#include "vision/video/syntax.h"

#include <bit>
#include <cstring>

namespace sateen::vision::video {

bool starts_afresh(const AVPacket& packet, const AVCodecParameters& stream) {
  const auto is_idr = [&](int64_t place) { return (packet.data[place] & 31) == 5; };
  // In a container each unit follows its length. In a raw stream it follows a mark.
  if (stream.extradata_size < 5 || stream.extradata[0] != 1) {
    for (int64_t place = 3; place < packet.size; ++place)
      if (std::memcmp(packet.data + place - 3, "\0\0\1", 3) == 0 && is_idr(place)) return true;
    return false;
  }
  const int width = (stream.extradata[4] & 3) + 1;
  for (int64_t place = 0; place + width < packet.size;) {
    int64_t length = 0;
    for (int k = 0; k < width; ++k) length = length << 8 | packet.data[place++];
    if (is_idr(place)) return true;
    place += length;
  }
  return false;
}

bool is_cut_matroska(AVIOContext& file) {
  // An element is a name and a length, whose first bit that is set tells its width. All ones is no length.
  const auto length_after = [&](unsigned name) -> int64_t {
    if (avio_rb32(&file) != name) return -1;
    int64_t length = avio_r8(&file);
    const int width = std::countl_zero(static_cast<uint8_t>(length | 1)) + 1;
    for (int k = 1; k < width; ++k) length = length << 8 | avio_r8(&file);
    const int64_t ones = (int64_t{1} << 7 * width) - 1;
    return (length & ones) == ones ? -1 : length & ones;
  };
  constexpr unsigned kHeader = 0x1a45dfa3, kSegment = 0x18538067;
  const int64_t before = avio_tell(&file);
  if (!(file.seekable & AVIO_SEEKABLE_NORMAL) || avio_seek(&file, 0, SEEK_SET) < 0) return false;
  const int64_t header = length_after(kHeader);
  const int64_t segment = header >= 0 && avio_skip(&file, header) >= 0 ? length_after(kSegment) : -1;
  const bool is_cut = segment >= 0 && avio_tell(&file) + segment > avio_size(&file);
  avio_seek(&file, before, SEEK_SET);
  return is_cut;
}

}  // namespace sateen::vision::video
