// Detail loss and additive impairment: options and scores.
#include "metrics/adm/adm.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "metrics/adm/sensitivity.h"

namespace acuity {
namespace adm {
namespace {

// The viewing distance in pixels, at which the defaults are and below which libvmaf refuses.
constexpr double kNearestDistance = 3 * 1080;

using BandValues = std::array<float, kBands>;

Viewing read_viewing(const Options& options) {
  const Viewing viewing{.mode = options.integer("adm_csf_mode"),
                        .distance = options.number("adm_norm_view_dist"),
                        .display_height = options.integer("adm_ref_display_height"),
                        .straight_scale = options.number("adm_csf_scale"),
                        .diagonal_scale = options.number("adm_csf_diag_scale")};
  if (viewing.distance * viewing.display_height < kNearestDistance) {
    throw Error(
        ErrorKind::option,
        fmt::format("adm_norm_view_dist times adm_ref_display_height is {:g}, but must be at least {:g}",
                    viewing.distance * viewing.display_height, kNearestDistance));
  }
  return viewing;
}

u32 fixed_weight(const Viewing& viewing, float weight, int scale, int band) {
  // libvmaf has these two as constants, a little above what the formula gives.
  if (scale == 0 && viewing.mode == 0 &&
      std::abs(viewing.distance * viewing.display_height - kNearestDistance) < 1e-8) {
    return band == kDiagonal ? 49417 : 36453;
  }
  const double fixed = std::ldexp(double{weight}, scale > 0 ? 32 : band == kDiagonal ? 23 : 21);
  if (fixed >= (scale > 0 ? 0x1p32 : 0x1p16)) {
    throw Error(ErrorKind::option,
                fmt::format("the weight {:g} of adm's scale {} is too large; with adm_csf_mode=1, lower {}",
                            weight, scale, band == kDiagonal ? "adm_csf_diag_scale" : "adm_csf_scale"));
  }
  return static_cast<u32>(fixed);
}

// libvmaf's power of a rounded third, which is not the cube root.
float root(float value) { return std::pow(value, 1.0F / 3); }

float pool(const BandValues& cubes, float noise) {
  return (root(cubes[0]) + noise) + (root(cubes[1]) + noise) + (root(cubes[2]) + noise);
}

struct Variant {
  int masking = 0;  // index
  int first_scale = 0;
  bool with_additive = true;
  bool debug = false;
  double noise_weight = 0;
  double detail_share = 0;
  double lowest_blend = 0;
  std::array<BandValues, kScales> weights{};
};

struct ScaleScore {
  float restored = 0;
  float reference = 1e-10F;  // as libvmaf reports a skipped scale
  float additive = 0;
};

class Adm final : public Metric {
 public:
  Adm(const Format& format, std::span<const Options> variants) : work_{.format = format, .first_scale = 1} {
    require_size("adm", format, 17, 17);
    work_.scales = make_geometry(format.width, format.height);
    for (const Options& options : variants) add_variant(options);
  }

  [[nodiscard]] Needs needs() const override {
    return {.reference = kLuma, .distorted = kLuma, .sums = kScales * work_.sums_per_scale()};
  }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return level == SimdLevel::reference ? make_reference_meter(work_) : make_simd_meter(work_, level);
  }

  void plan(gpu::Plan& plan) const override { plan_kernels(work_, plan); }

  void score(int index, const SumWindow& window, std::vector<double>& values) const override {
    const Variant& variant = variants_[index];
    std::array<ScaleScore, kScales> scales;
    double restored = 0;
    double reference = 0;
    double additive = 0;
    for (int scale = 0; scale < kScales; ++scale) {
      if (scale >= variant.first_scale)
        scales[scale] = score_scale(variant, scale, work_.sums_of(scale, window.current()));
      restored += scales[scale].restored;
      reference += scales[scale].reference;
      additive += scales[scale].additive;
    }
    const double negligible = 1e-10 * (work_.format.width * work_.format.height) / (1920 * 1080);
    if (restored < negligible) restored = 0;
    if (reference < negligible) reference = 0;

    const double detail = reference == 0 ? 1 : restored / reference;
    const double impairment = reference == 0 ? 0 : additive / reference;
    const double blend = detail * variant.detail_share + (1 - impairment) * (1 - variant.detail_share);
    values.insert(values.end(), {detail, impairment, std::max(blend, variant.lowest_blend)});
    for (const ScaleScore& scale : scales) values.push_back(double{scale.restored} / scale.reference);
    if (!variant.debug) return;
    values.insert(values.end(), {detail, restored, reference});
    for (const ScaleScore& scale : scales) values.insert(values.end(), {scale.restored, scale.reference});
  }

 private:
  void add_variant(const Options& options) {
    Variant variant{.first_scale = options.flag("adm_skip_scale0") ? 1 : 0,
                    .with_additive = !options.flag("adm_skip_aim"),
                    .debug = options.flag("debug"),
                    .noise_weight = options.number("adm_noise_weight"),
                    .detail_share = options.number("adm_dlm_weight"),
                    .lowest_blend = options.number("adm_min_val")};
    const Viewing viewing = read_viewing(options);
    Masking masking{.gain_limit = options.number("adm_enhn_gain_limit")};
    for (int scale = variant.first_scale; scale < kScales; ++scale) {
      const auto [straight, diagonal] = sensitivity(viewing, scale);
      variant.weights[scale] = {straight, straight, diagonal};
      for (int band = 0; band < kBands; ++band) {
        masking.weights[scale][band] = fixed_weight(viewing, variant.weights[scale][band], scale, band);
      }
    }
    variant.masking = index_among(work_.maskings, masking);
    work_.first_scale = std::min(work_.first_scale, variant.first_scale);
    variants_.push_back(variant);
  }

  [[nodiscard]] ScaleScore score_scale(const Variant& variant, int scale, std::span<const u64> sums) const {
    const ScaleGeometry& geometry = work_.scales[scale];
    BandValues reference;
    BandValues restored;
    BandValues additive;
    for (int band = 0; band < kBands; ++band) {
      const double weight = variant.weights[scale][band];
      reference[band] = static_cast<float>(
          std::ldexp(static_cast<double>(sums[band]), -geometry.reference_rounding.fraction_bits) *
          std::pow(weight, 3));
      const auto masked = [&](int first_sum) {
        const u64 sum = sums[first_sum + band];
        const float rounded =
            scale == 0 ? static_cast<float>(static_cast<double>(sum)) : static_cast<float>(sum);
        return std::ldexp(rounded, -geometry.masked_rounding[band].fraction_bits);
      };
      restored[band] = masked(Work::restored_sums(variant.masking));
      additive[band] = masked(Work::additive_sums(variant.masking));
    }
    const float noise =
        root(static_cast<float>(geometry.x.summed.size() * geometry.y.summed.size() * variant.noise_weight));
    return {pool(restored, noise), pool(reference, noise), variant.with_additive ? pool(additive, 0) : 0};
  }

  Work work_;
  std::vector<Variant> variants_;
};

std::vector<Output> outputs(const Options& options, const Format& /*format*/) {
  std::vector<Output> all;
  for (const char* name : {"adm2", "aim", "adm3"}) {
    all.push_back({fmt::format("integer_{}", name), fmt::format("VMAF_integer_feature_{}_score", name)});
  }
  for (int scale = 0; scale < kScales; ++scale) all.push_back({fmt::format("integer_adm_scale{}", scale)});
  if (options.flag("debug")) append_ratio_outputs("integer_adm", kScales, all);
  return all;
}

}  // namespace
}  // namespace adm

MetricDefinition define_adm() {
  return {
      .name = "adm",
      .summary = "visible luma detail that is kept (adm2), added (aim), and a blend of both (adm3)",
      .runs_on_gpu = true,
      .options = {number_option("adm_csf_diag_scale", "scfd", 1.0, {0, 50},
                                "factor on the diagonal band in CSF mode 1"),
                  number_option("adm_csf_mode", "csf", 0, {0, 3},
                                "contrast sensitivity: 0 Watson, 1 Barten, 2 and 3 blends"),
                  number_option("adm_csf_scale", "scf", 1.0, {0, 50},
                                "factor on the other bands in CSF mode 1"),
                  number_option("adm_dlm_weight", "dlmw", 0.5, {0, 1}, "share of adm2 in adm3"),
                  number_option("adm_enhn_gain_limit", "egl", 100.0, {1, 100},
                                "most that added contrast may count; 1 for the NEG models"),
                  number_option("adm_min_val", "min", 0.0, {0, 1}, "lower limit of adm3"),
                  number_option("adm_noise_weight", "nw", 0.03125, {0, 1500}, "noise floor of each band"),
                  number_option("adm_norm_view_dist", "nvd", 3.0, {0.75, 24},
                                "viewing distance in display heights"),
                  number_option("adm_ref_display_height", "rdh", 1080, {1, 4320}, "display height in pixels"),
                  flag_option("adm_skip_scale0", "ssz", "leave out the finest scale"),
                  flag_option("adm_skip_aim", "", "report aim as 0, in adm3 too", Merge::false_wins),
                  debug_option()},
      .outputs = adm::outputs,
      .create = create_metric<adm::Adm>};
}

}  // namespace acuity
