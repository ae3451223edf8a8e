// sateen._vision. Its functions are private to the package, and _vision.pyi gives their types.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>

#include "bindings/casts.h"
#include "bindings/names.h"
#include "vision/augment/loader.h"
#include "vision/image/colour.h"
#include "vision/image/filters.h"
#include "vision/image/geometry.h"
#include "vision/image/histogram.h"
#include "vision/infer/layers.h"
#include "vision/infer/suppression.h"

namespace sateen::python {
namespace {

#define SATEEN_BIND(name) module.def(#name, &name, Unlocked())

template <class Record, class... Fields>
void bind_record(nb::module_& module, const char* name) {
  nb::class_<Record>(module, name).def(nb::init<Fields...>());
}

void bind_images(nb::module_& module) {
  using namespace vision;
  bind_names<Border>(module, "Border", {"constant", "replicate", "reflect", "reflect101", "wrap"});
  bind_names<Method>(module, "Method", {"nearest", "bilinear", "bicubic", "lanczos", "box", "hamming", "area"});
  bind_names<Like>(module, "Like", {"pillow", "opencv"});
  bind_names<Space>(module, "Space", {"rgb", "bgr", "rgba", "grey", "hsv", "yuv", "nv12", "i420"});
  bind_names<Standard>(module, "Standard", {"bt601", "bt709", "bt2020"});
  bind_record<Size, int64_t, int64_t>(module, "Size");
  bind_record<Outside, Border, std::array<float, 4>>(module, "Outside");
  bind_record<Filter, Size, std::vector<float>>(module, "Filter");
  bind_record<Encoding, Standard, bool>(module, "Encoding");

  SATEEN_BIND(resize), SATEEN_BIND(crop), SATEEN_BIND(flip), SATEEN_BIND(turn), SATEEN_BIND(warp), SATEEN_BIND(convert);
  SATEEN_BIND(normalize), SATEEN_BIND(gaussian_blur), SATEEN_BIND(sobel), SATEEN_BIND(canny), SATEEN_BIND(median_blur);
  SATEEN_BIND(extreme_of), SATEEN_BIND(histogram), SATEEN_BIND(equalize), SATEEN_BIND(load_file),
      SATEEN_BIND(save_file);
  module.def(
      "correlate",
      [](const Array& image, const Filter& filter, const Outside& outside, bool gives_floats) {
        return correlate(image, filter, outside, gives_floats ? Type::kFloat32 : Type::kUint8);
      },
      Unlocked());
  using Weights = const std::vector<float>&;
  module.def(
      "correlate_separable",
      [](const Array& image, Weights across, Weights down, const Outside& outside, bool gives_floats) {
        return correlate(image, across, down, outside, gives_floats ? Type::kFloat32 : Type::kUint8);
      },
      Unlocked());
  module.def("require_size", &require_size);
  module.def("decode", [](const nb::bytes& file, int channels, bool turns_upright, int device) {
    const std::span bytes(static_cast<const unsigned char*>(file.data()), file.size());
    const Unlock unlock;
    return decode(bytes, channels, turns_upright, device);
  });
  module.def("encode", [](const Array& image, const std::string& suffix, int quality) {
    const Bytes file = (Unlock(), encode(image, suffix, quality));
    return nb::bytes(file.data(), file.size());
  });
}

void bind_augmentation(nb::module_& module) {
  using namespace vision::augment;
  using vision::Size;
  bind_record<RandomResizedCrop, Size, Range, Range>(module, "RandomResizedCrop");
  bind_record<Resize, Size>(module, "Resize");
  bind_record<ResizeShorterSide, int64_t>(module, "ResizeShorterSide");
  bind_record<Crop, Size, bool>(module, "Crop");
  bind_record<Flip, double, double>(module, "Flip");
  bind_record<ColourJitter, double, Range, Range, Range, Range>(module, "ColourJitter");
  bind_record<Blur, double, int, Range>(module, "Blur");
  bind_record<Noise, double, Range>(module, "Noise");
  bind_record<Erase, double, Range, Range, double>(module, "Erase");
  bind_record<Mixup>(module, "Mixup");
  bind_record<Normalize, std::array<float, 3>, std::array<float, 3>>(module, "Normalize");
  nb::class_<Loader>(module, "Loader")
      .def(nb::init<std::vector<Step>, bool, int>())
      .def(
          "load",
          [](Loader& self, const std::vector<std::filesystem::path>& files, const std::vector<uint64_t>& keys,
             float own_share) {
            const Loaded loaded = self.load(files, keys, own_share);
            return std::tuple(loaded.images.memory ? std::optional(loaded.images) : std::nullopt, loaded.placements,
                              loaded.failures);
          },
          Unlocked());
}

void bind_inference(nb::module_& module) {
  using namespace vision::infer;
  using namespace nb::literals;
  bind_names<Function>(module, "Function",
                       {"identity", "clip", "leaky_relu", "elu", "sigmoid", "swish", "hard_sigmoid", "hard_swish",
                        "softplus", "mish", "erf", "gelu", "gelu_tanh"});
  bind_names<vision::infer::Pool>(module, "Pool", {"maximum", "mean_with_padding", "mean_without_padding"});
  bind_record<Activation, Function, float, float>(module, "Activation");
  bind_record<Window, Pair, Pair, Pair>(module, "Window");
  SATEEN_BIND(activate), SATEEN_BIND(arranged), SATEEN_BIND(convolve_transposed), SATEEN_BIND(pool);
  SATEEN_BIND(interpolate), SATEEN_BIND(suppress);
  module.def("convolve", &convolve, "x"_a, "filter"_a, "bias"_a.none(), "residual"_a.none(), "window"_a, "groups"_a,
             "activation"_a, "allows_tf32"_a, Unlocked());
}

}  // namespace
}  // namespace sateen::python

NB_MODULE(_vision, module) {
  using namespace sateen::python;
  // That one registers the array class and the exceptions.
  nb::module_::import_("sateen._native");
  bind_images(module), bind_augmentation(module), bind_inference(module);
}
