// float_vif: options, windows and scores.
#include "metrics/float_features/vif.h"

#include <fmt/core.h>

#include <cmath>

#include "metrics/float_features/outputs.h"
#include "metrics/float_features/variant_metric.h"

namespace acuity {
namespace float_features {
namespace {

// Each scale must be larger than the radius of its window.
void require_room_for_windows(const VifSettings& settings, double prescale) {
  int least = 0;
  for (int scale = 0; scale < kVifScales; ++scale) {
    least = std::max(least, static_cast<int>(settings.windows[scale].size() / 2 + 1) << scale);
  }
  least = size_before_prescale(least, prescale);
  require_size(prescale == 1 ? "float_vif" : fmt::format("float_vif with vif_prescale={:g}", prescale),
               settings.format, least, least);
}

VifSettings make_settings(const Format& format, const Options& options) {
  const double prescale = options.number("vif_prescale");
  VifSettings settings{.format = format,
                       .width = prescaled_size(format.width, prescale),
                       .height = prescaled_size(format.height, prescale),
                       .prescale_method = parse_resize_method(options.text("vif_prescale_method")),
                       .gain_limit = static_cast<f32>(options.number("vif_enhn_gain_limit")),
                       .noise = options.number("vif_sigma_nsq"),
                       .skip_scale0 = options.flag("vif_skip_scale0")};
  if (settings.noise == 0) {
    throw Error(
        ErrorKind::option,
        "option vif_sigma_nsq of float_vif is 0, but must be more: without noise, information is infinite");
  }
  const f32 kernel_scale = checked_kernel_scale("float_vif", options, "vif_kernelscale");
  for (int scale = 0; scale < kVifScales; ++scale) {
    settings.windows[scale] = gaussian_taps(static_cast<f32>((16 >> scale) + 1) * kernel_scale, 1);
  }
  require_room_for_windows(settings, prescale);
  return settings;
}

class Vif {
 public:
  static constexpr int kSums = 2 * kVifScales;

  Vif(const Format& format, const Options& options)
      : settings_(make_settings(format, options)),
        debug_(options.flag("debug")),
        least_{-HUGE_VAL, options.number("vif_scale1_min_val"), options.number("vif_scale2_min_val"),
               options.number("vif_scale3_min_val")} {}

  [[nodiscard]] static Needs needs() { return {.reference = kLuma, .distorted = kLuma}; }
  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const {
    return make_vif_meter(settings_, level);
  }

  void score(const SumWindow& window, int first_sum, std::vector<double>& values) const {
    const auto surviving = [&](int scale) { return from_sum(window.current()[first_sum + 2 * scale]); };
    const auto original = [&](int scale) { return from_sum(window.current()[first_sum + 2 * scale + 1]); };
    const int first_scale = settings_.skip_scale0 ? 1 : 0;
    double all_surviving = 0;
    double all_original = 0;
    if (settings_.skip_scale0) values.push_back(0);
    for (int scale = first_scale; scale < kVifScales; ++scale) {
      values.push_back(std::max(surviving(scale) / original(scale), least_[scale]));
      all_surviving += surviving(scale);
      all_original += original(scale);
    }
    if (!debug_) return;
    values.insert(values.end(), {all_surviving / all_original, all_surviving, all_original});
    if (settings_.skip_scale0) values.insert(values.end(), {0, -1});
    for (int scale = first_scale; scale < kVifScales; ++scale) {
      values.insert(values.end(), {surviving(scale), original(scale)});
    }
  }

 private:
  VifSettings settings_;
  bool debug_;
  std::array<double, kVifScales> least_;
};

std::vector<Output> vif_outputs(const Options& options, const Format& /*format*/) {
  std::vector<Output> all;
  all.reserve(kVifScales);
  for (int scale = 0; scale < kVifScales; ++scale)
    all.push_back(model_input(fmt::format("vif_scale{}", scale)));
  if (options.flag("debug")) append_ratio_outputs("vif", kVifScales, all);
  return all;
}

}  // namespace
}  // namespace float_features

MetricDefinition define_float_vif() {
  return {.name = "float_vif",
          .summary = "share of the reference's information that survives, in floating point",
          .options = {number_option("vif_enhn_gain_limit", "egl", 100.0, {1, 100},
                                    "largest contrast gain that counts as information"),
                      number_option("vif_kernelscale", "ks", 1.0, {0.1, 4},
                                    "factor on the size of the windows, from a fixed list"),
                      number_option("vif_prescale", "ps", 1.0, {0.1, 4},
                                    "factor by which both pictures are resized first"),
                      resize_method_option("vif_prescale_method", "pm"),
                      number_option("vif_scale1_min_val", "s1miv", 0.0, {0, 1}, "lower limit of vif_scale1"),
                      number_option("vif_scale2_min_val", "s2miv", 0.0, {0, 1}, "lower limit of vif_scale2"),
                      number_option("vif_scale3_min_val", "s3miv", 0.0, {0, 1}, "lower limit of vif_scale3"),
                      number_option("vif_sigma_nsq", "snsq", 2.0, {0, 5},
                                    "variance of the noise of vision; not 0"),
                      flag_option("vif_skip_scale0", "ssclz", "leave out the finest scale"), debug_option()},
          .outputs = float_features::vif_outputs,
          .create = create_metric<float_features::VariantMetric<float_features::Vif>>};
}

}  // namespace acuity
