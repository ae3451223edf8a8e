// From files to a batch. Several loaders, each with a thread and a stream, keep a device fed.
#pragma once
#include <map>

#include "vision/augment/resampling.h"

namespace sateen::vision::augment {

struct Loaded {
  /// Of the files that were read: (pictures, 3, height, width). It has no memory if none was.
  Array images;
  std::vector<std::array<double, 4>> placements;
  /// Why each of the others was not, by its place.
  std::map<size_t, std::string> failures;
};

class Loader {
 public:
  /// The steps must give every picture one size.
  Loader(std::vector<Step> steps, bool has_channels_last, int device)
      : steps_(std::move(steps)), has_channels_last_(has_channels_last), resampler_(device) {}

  /// A file's key fixes all that is drawn for it.
  Loaded load(const std::vector<std::filesystem::path>& files, const std::vector<uint64_t>& keys, float own_share);

 private:
  const std::vector<Step> steps_;
  const bool has_channels_last_;
  Resampler resampler_;
};

}  // namespace sateen::vision::augment
