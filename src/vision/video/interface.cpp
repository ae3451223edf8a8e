// The video of <sateen/vision.h>.
#include <sateen/vision.h>

#include "libs/array/devices.h"
#include "vision/video/video.h"

namespace sateen::vision {

VideoReader::VideoReader(const std::filesystem::path& path, Space space, bool uses_card)
    : reader_(std::make_shared<video::Reader>(path, space, uses_card, libs::array::current_ordinal())) {}

const VideoFacts& VideoReader::facts() const { return reader_->facts(); }
void VideoReader::seek(double time) { reader_->seek(time); }

std::optional<VideoReader::Frame> VideoReader::read() {
  const std::optional<video::Frame> frame = reader_->read();
  if (!frame) return {};
  return Frame{Image(frame->image), frame->time};
}

VideoWriter::VideoWriter(const std::filesystem::path& path, const VideoSettings& settings)
    : writer_(std::make_shared<video::Writer>(path, settings)) {}

void VideoWriter::write(const Image& image, std::optional<double> time) {
  writer_->write(image.channels() == 1 && image.array().rank() == 3 ? without_axis(image.array(), 2) : image.array(),
                 time);
}
void VideoWriter::close() { writer_->close(); }

}  // namespace sateen::vision
