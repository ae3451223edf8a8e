#include "vision/augment/loader.h"

#include "vision/augment/colouring.h"

namespace sateen::vision::augment {

Loaded Loader::load(const std::vector<std::filesystem::path>& files, const std::vector<uint64_t>& keys,
                    float own_share) {
  Loaded loaded;
  std::vector<uint64_t> kept;
  resampler_.start();
  for (size_t k = 0; k < files.size(); ++k) {
    try {
      const Bytes file = read_file(files[k]);
      const auto decoder = Decoder::of(file);
      const Framing framing = frame(steps_, decoder->size(), keys.at(k));
      resampler_.add(*decoder, framing);
      loaded.placements.push_back(framing.placement), kept.push_back(keys[k]);
    } catch (const std::filesystem::filesystem_error& error) {
      loaded.failures[k] = error.code().message();
    } catch (const libs::array::Failure& failure) {
      if (failure.cause != Cause::kValue) throw;
      loaded.failures[k] = failure.what();
    }
  }
  if (!kept.empty()) loaded.images = colour(resampler_.finish(), steps_, kept, own_share, has_channels_last_);
  return loaded;
}

}  // namespace sateen::vision::augment
