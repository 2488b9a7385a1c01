// CAMBI, the contrast-aware multiscale banding index: options and scores.
#include "metrics/cambi/cambi.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "metrics/cambi/heat_maps.h"

namespace acuity {
namespace cambi {
namespace {

constexpr int kShortestEncodeSide = 144;
constexpr int kLongestEncodeSide = 7680;

class CambiMeter final : public Meter {
 public:
  CambiMeter(std::span<const Measurement> measurements, SimdLevel level) : measurements_(measurements) {
    for (const Measurement& measurement : measurements) {
      meters_.push_back(level == SimdLevel::reference ? make_reference_meter(measurement)
                                                      : make_simd_meter(measurement, level));
    }
  }

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    for (std::size_t i = 0; i < meters_.size(); ++i) {
      const Measurement& measurement = measurements_[i];
      const Picture& picture = measurement.of_reference ? frame.reference[0] : frame.distorted[0];
      meters_[i]->measure(picture[0], sums.first(measurement.sum_count()));
      sums = sums.subspan(measurement.sum_count());
    }
  }

 private:
  std::span<const Measurement> measurements_;
  std::vector<std::unique_ptr<PlaneMeter>> meters_;
};

class Cambi final : public Metric {
 public:
  Cambi(const Format& format, std::span<const Options> variants) {
    for (const Options& options : variants) {
      const MeasurementPair pair = plan_measurements(format, options);
      Variant variant{.distorted = index_among(measurements_, pair.distorted),
                      .limit = options.number("cambi_max_val"),
                      .heat_map_folder = options.text("heatmaps_path")};
      if (options.flag("full_ref")) variant.reference = index_among(measurements_, pair.reference);
      if (pair.distorted.keeps_maps) create_heat_map_folder(variant.heat_map_folder);
      variants_.push_back(std::move(variant));
    }
    for (const Measurement& measurement : measurements_) {
      first_sums_.push_back(needs_.sums);
      needs_.sums += static_cast<int>(measurement.sum_count());
      (measurement.of_reference ? needs_.reference : needs_.distorted) = kLuma;
    }
  }

  [[nodiscard]] Needs needs() const override { return needs_; }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return std::make_unique<CambiMeter>(measurements_, level);
  }

  void plan(gpu::Plan& plan) const override { plan_on_device(measurements_, plan); }

  void score(int index, const SumWindow& window, std::vector<double>& values) const override {
    const Variant& variant = variants_[index];
    const double distorted = banding_index(variant.distorted, window);
    values.push_back(std::min(distorted, variant.limit));
    if (variant.reference) {
      const double reference = banding_index(*variant.reference, window);
      values.push_back(std::min(reference, variant.limit));
      values.push_back(std::clamp(distorted - reference, 0.0, variant.limit));
    }
    if (!variant.heat_map_folder.empty()) {
      write_heat_maps(variant.heat_map_folder, measurements_[variant.distorted],
                      sums_of(variant.distorted, window), window.frame());
    }
  }

 private:
  struct Variant {
    int distorted = 0;  // index of a measurement
    std::optional<int> reference;
    double limit = 0;
    std::filesystem::path heat_map_folder;
  };

  [[nodiscard]] std::span<const u64> sums_of(int index, const SumWindow& window) const {
    return window.current().subspan(first_sums_[index], measurements_[index].sum_count());
  }

  // Each scale weighs twice as much as the next.
  [[nodiscard]] double banding_index(int index, const SumWindow& window) const {
    const Measurement& measurement = measurements_[index];
    const std::span<const u64> sums = sums_of(index, window);
    if (sums[kExcessSum] != 0) {
      throw Error(
          ErrorKind::input,
          fmt::format("cambi found a luma sample of {} in frame {} of the {} video, but {}-bit samples "
                      "end at {}",
                      sums[kExcessSum], window.frame(), measurement.of_reference ? "reference" : "distorted",
                      measurement.bits, measurement.peak()));
    }
    double total = 0;
    for (int scale = 0; scale < kScales; ++scale) {
      const double mean =
          std::ldexp(static_cast<double>(sums[scale]), -kFractionBits) / measurement.pooled(scale);
      total += std::ldexp(mean, kScales - 1 - scale);
    }
    return total / measurement.window_area();
  }

  std::vector<Variant> variants_;
  std::vector<Measurement> measurements_;
  std::vector<int> first_sums_;  // of each measurement
  Needs needs_;
};

std::vector<Output> outputs(const Options& options, const Format& /*format*/) {
  std::vector<Output> all{{.name = "cambi", .key = "Cambi_feature_cambi_score", .headline = true}};
  if (options.flag("full_ref")) {
    all.push_back({.name = "cambi_source", .takes_suffix = false});
    all.push_back({.name = "cambi_full_reference", .takes_suffix = false});
  }
  for (Output& output : all) output.better = Better::lower;
  return all;
}

// Banding is judged at the size and depth that the encode has of its own.
std::optional<Adaptation> adapt(const Format& scored, const Format& stored, const OptionValues& given) {
  if (std::ranges::any_of(given, [](const auto& option) { return option.first.starts_with("enc_"); }))
    return std::nullopt;
  const int long_side = std::max(stored.width, stored.height);
  Adaptation adapted{scored};
  if (stored.width <= scored.width && stored.height <= scored.height &&
      std::min(stored.width, stored.height) >= kShortestEncodeSide && long_side >= kShortestLongSide &&
      long_side <= kLongestEncodeSide) {
    adapted.judged.width = stored.width;
    adapted.judged.height = stored.height;
  }
  if (adapted.judged != scored)
    adapted.options = {{"enc_width", std::to_string(stored.width)},
                       {"enc_height", std::to_string(stored.height)}};
  adapted.judged.bits = stored.bits;
  if (stored.bits != scored.bits) adapted.options["enc_bitdepth"] = std::to_string(stored.bits);
  return adapted.options.empty() ? std::nullopt : std::optional(adapted);
}

// The window grows with the sum of the sides, so a strip can have either width of it.
Format shrink(const Format& format, std::span<Options> variants) {
  const Format strip{1690, 26, format.bits, format.chroma};
  for (Options& options : variants) {
    const auto [distorted, reference] = plan_measurements(format, options);
    const auto is_wide = [](const Measurement& measured) { return measured.radius > kNarrowRadius; };
    const auto width_for = [&](const Measurement& measured) {
      return !measured.resamples ? 0 : is_wide(measured) ? strip.width - 10 : strip.width / 2;
    };
    options.set("window_size",
                is_wide(distorted) || (options.flag("full_ref") && is_wide(reference)) ? 127 : 65);
    options.set("enc_width", width_for(distorted));
    options.set("enc_height", strip.height);
    options.set("src_width", width_for(reference));
    options.set("src_height", strip.height);
  }
  return strip;
}

OptionSpec eotf_option(std::string_view name, std::string_view alias, std::string_view help) {
  return {.name = name,
          .alias = alias,
          .default_value = std::string("bt1886"),
          .choices = {"bt1886", "pq"},
          .help = help};
}

std::vector<OptionSpec> options() {
  return {eotf_option("cambi_eotf", "ceot", "replaces eotf, unless it is bt1886"),
          number_option("cambi_high_res_speedup", "hrs", 0, {0, 2160},
                        "1080, 1440 or 2160: halve pictures that have at least the area of that format"),
          number_option("cambi_max_val", "cmxv", 1000.0, {0, 1000}, "upper limit of all CAMBI scores"),
          number_option("cambi_topk", "ctpk", kDefaultPooledFraction, {0.0001, 1},
                        "replaces topk, if that is 0.6"),
          number_option("cambi_vis_lum_threshold", "vlt", 0.0, {0, 300},
                        "luminance in cd/m^2 below which banding is not seen"),
          number_option("enc_bitdepth", "encbd", 0, {6, 16},
                        "bit depth of the encode; below 10, dither is smoothed"),
          number_option("enc_height", "ench", 0, {kShortestEncodeSide, kLongestEncodeSide},
                        "height of the encode before it was scaled up"),
          number_option("enc_width", "encw", 0, {kShortestEncodeSide, kLongestEncodeSide},
                        "width of the encode before it was scaled up"),
          eotf_option("eotf", "eotf", "transfer function of the display"),
          flag_option("full_ref", "", "also score the reference, and the banding that the encode adds",
                      Merge::true_wins),
          {.name = "heatmaps_path",
           .default_value = std::string(),
           .help = "folder for the banding maps",
           .names_folder = true},
          number_option("max_log_contrast", "mlc", 2, {0, 5},
                        "steps of up to 2 to this power 10-bit levels count"),
          number_option("src_height", "srch", 0, {200, 4320}, "height at which the reference is measured"),
          number_option("src_width", "srcw", 0, {320, 7680}, "width at which the reference is measured"),
          number_option("topk", "topk", kDefaultPooledFraction, {0.0001, 1},
                        "share of the worst pixels that is averaged"),
          number_option("tvi_threshold", "tvit", 0.019, {0.0001, 1},
                        "smallest relative change of luminance that is seen"),
          number_option("window_size", "ws", 65, {15, 127},
                        "side of the window at 3840x2160; it scales with the picture")};
}

}  // namespace
}  // namespace cambi

MetricDefinition define_cambi() {
  return {.name = "cambi",
          .summary = "visible banding in the distorted luma, from 0 for none",
          .runs_on_gpu = true,
          .options = cambi::options(),
          .outputs = cambi::outputs,
          .create = create_metric<cambi::Cambi>,
          .adapt = cambi::adapt,
          .shrink = cambi::shrink};
}

}  // namespace acuity
