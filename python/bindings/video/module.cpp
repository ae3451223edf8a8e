// sateen._video, which is apart so that images need no FFmpeg. _video.pyi gives its types.
#include <nanobind/stl/filesystem.h>

#include "bindings/casts.h"
#include "vision/video/video.h"

NB_MODULE(_video, module) {
  namespace nb = nanobind;
  using namespace nb::literals;
  using namespace sateen::vision;
  using sateen::python::Unlocked, video::Reader, video::Writer;
  nb::module_::import_("sateen._vision");

  nb::class_<Reader>(module, "Reader")
      .def(nb::init<std::filesystem::path, Space, bool, int>(), Unlocked())
      .def("facts",
           [](const Reader& self) {
             const auto& [size, rate, frames, seconds, encoding] = self.facts();
             return std::tuple(size.width, size.height, rate, frames, seconds, encoding.standard,
                               encoding.is_full_range);
           })
      .def(
          "read",
          [](Reader& self) {
            const auto frame = self.read();
            return frame ? std::optional(std::pair(frame->image, frame->time)) : std::nullopt;
          },
          Unlocked())
      .def("seek", &Reader::seek, Unlocked())
      .def("close", &Reader::close, Unlocked());
  nb::class_<VideoSettings>(module, "Settings")
      .def(nb::init<Size, double, int, int64_t, std::string, Space, Encoding, bool>());
  nb::class_<Writer>(module, "Writer")
      .def(nb::init<std::filesystem::path, VideoSettings>(), Unlocked())
      .def("write", &Writer::write, "image"_a, "time"_a.none(), Unlocked())
      .def("close", &Writer::close, Unlocked())
      .def("discard", &Writer::discard, Unlocked());
}
