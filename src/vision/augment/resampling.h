// Pictures of mixed sizes become one batch of bytes, with the same bits as Pillow's bilinear resize on every device.
#pragma once
#include "vision/augment/framing.h"
#include "vision/image/staging.h"

namespace sateen::vision::augment {

/// A GPU is sent the decoded pixels. The CPU resamples each picture at once, while it is in the cache.
class Resampler {
 public:
  explicit Resampler(int device) : device_(device), staging_(device) {}

  void start();
  /// If it throws, the batch is as it was.
  void add(Decoder& decoder, const Framing& framing);
  /// Of shape (pictures, height, width, 3).
  Array finish();

  /// Where a picture's pixels and its two tables start, in bytes. The first pass's table is the first.
  struct Entry {
    int64_t pixels, tables[2];
    int taps[2], width;
    bool starts_down;
  };

 private:
  unsigned char* room(size_t bytes) { return staging_.room(used_ + bytes + 16, used_) + used_; }
  /// Gives the place of the bytes.
  int64_t keep(const void* bytes, size_t count);

  const int device_;
  bool is_on_host_ = false;
  Staging staging_;
  size_t used_ = 0;
  Size size_{};
  std::vector<Entry> entries_;
  Bytes decoded_, between_;
};

/// `from` has one byte to spare at its end. `between` is room to work in.
void resample_on_host(const unsigned char* from, const Framing& framing, Bytes& between, unsigned char* to);

}  // namespace sateen::vision::augment
