#include "metrics/cambi/measurement.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "metrics/cambi/visibility.h"

namespace acuity::cambi {
namespace {

struct Size {
  int width;
  int height;
};

Size option_size(const Options& options, std::string_view width, std::string_view height, Size unset) {
  const Size size{options.integer(width), options.integer(height)};
  return size.width != 0 && size.height != 0 ? size : unset;
}

bool speeds_up(int lines, Size size) {
  return (lines == 1080 || lines == 1440 || lines == 2160) &&
         size.width * size.height >= lines * 16 / 9 * lines;
}

// The nearest of `from` samples for each of `to`. The position drifts as it is added up in binary32, and
// libvmaf's scores depend on that.
std::vector<i32> pick_samples(int from, int to) {
  const f32 ratio = static_cast<f32>(from) / static_cast<f32>(to);
  std::vector<i32> picks(to);
  f32 position = ratio / 2 - 0.5F;
  for (i32& pick : picks) {
    pick = std::min(static_cast<int>(std::floor(position + 0.5)), from - 1);
    position += ratio;
  }
  return picks;
}

int flat_threshold(Size size) {
  const unsigned blocks = std::max(1, (size.width / 64) * (size.height / 64));
  return (15 + 3 * static_cast<int>(std::bit_width(blocks - 1))) / 2;
}

int window_radius(int side_at_2160p, Size size, int halvings) {
  const int radius = side_at_scale(side_at_2160p * (size.width + size.height) / 6000, halvings) / 2;
  if (radius <= kMaxRadius) return radius;
  throw Error(
      ErrorKind::unsupported,
      fmt::format("cambi needs a window of at most {} pixels, but at {}x{} it is {}; lower window_size{}",
                  2 * kMaxRadius + 1, size.width, size.height, 2 * radius + 1,
                  halvings == 0 ? " or set cambi_high_res_speedup" : ""));
}

Measurement at_size(Measurement measurement, Size size, const Format& format, const Options& options) {
  if (std::max(size.width, size.height) < kShortestLongSide) {
    throw Error(
        ErrorKind::unsupported,
        fmt::format("cambi needs pictures with a side of at least {}, but these are measured at {}x{}",
                    kShortestLongSide, size.width, size.height));
  }
  measurement.columns = pick_samples(format.width, size.width);
  measurement.rows = pick_samples(format.height, size.height);
  measurement.resamples = size.width != format.width || size.height != format.height;
  measurement.flat_threshold = flat_threshold(size);
  measurement.radius = window_radius(options.integer("window_size"), size, measurement.halvings);
  // Only pictures of more than 100 million pixels can overflow a sum.
  if ((i64{measurement.largest_value()} + 1) * measurement.pooled(0) >= i64{1} << (64 - kFractionBits)) {
    throw Error(ErrorKind::unsupported, fmt::format("cambi needs a lower max_log_contrast or topk at {}x{}",
                                                    size.width, size.height));
  }
  return measurement;
}

}  // namespace

int Measurement::pooled(int scale) const {
  const int pixels = width(scale) * height(scale);
  return std::clamp(static_cast<int>(pooled_fraction * pixels), 1, pixels);
}

int Measurement::lowest_level() const {
  return std::max(0, std::ranges::min(steps, {}, &Step::lowest).lowest - step_count());
}

int Measurement::highest_level() const {
  return std::min(kTopLevel, std::ranges::max(steps, {}, &Step::highest).highest + step_count());
}

std::vector<Step> Measurement::grouped_steps() const {
  std::vector<Step> grouped = steps;
  grouped.resize(round_up(step_count(), kStepGroup));
  return grouped;
}

MeasurementPair plan_measurements(const Format& format, const Options& options) {
  const Size picture{format.width, format.height};
  Size encoded = option_size(options, "enc_width", "enc_height", picture);
  if (encoded.width > picture.width || encoded.height > picture.height) encoded = picture;
  const Size source = option_size(options, "src_width", "src_height", picture);

  // Of two options for one setting, the first counts unless it is at its default.
  const bool pq = options.text("cambi_eotf") == "pq" || options.text("eotf") == "pq";
  const double topk = options.number("topk");
  const int encoded_bits = options.integer("enc_bitdepth");
  const Measurement common{
      .bits = format.bits,
      .smooths = (encoded_bits == 0 ? format.bits : encoded_bits) < kLevelBits,
      .halvings = speeds_up(options.integer("cambi_high_res_speedup"), encoded) ? 1 : 0,
      .steps = visible_steps(pq ? Eotf::pq : Eotf::bt1886, 1 << options.integer("max_log_contrast"),
                             options.number("tvi_threshold"), options.number("cambi_vis_lum_threshold")),
      .pooled_fraction = topk != kDefaultPooledFraction ? topk : options.number("cambi_topk")};

  MeasurementPair pair{at_size(common, encoded, format, options), at_size(common, source, format, options)};
  if ((source.width - encoded.width) * (source.height - encoded.height) < 0) {
    throw Error(ErrorKind::option,
                fmt::format("cambi cannot compare a source of {}x{} with an encode of {}x{}: one side is "
                            "longer and the other shorter",
                            source.width, source.height, encoded.width, encoded.height));
  }
  pair.distorted.keeps_maps = !options.text("heatmaps_path").empty();
  pair.reference.of_reference = true;
  return pair;
}

}  // namespace acuity::cambi
