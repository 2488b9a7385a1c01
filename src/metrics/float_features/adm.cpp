// float_adm: options, band weights and scores.
#include "metrics/float_features/adm.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "metrics/adm/sensitivity.h"
#include "metrics/float_features/outputs.h"
#include "metrics/float_features/variant_metric.h"

namespace acuity {
namespace float_features {
namespace {

// For the horizontal and vertical bands, and for the diagonal one, by scale.
constexpr std::array<std::array<std::string_view, kAdmScales>, 2> kWeightOptions{
    {{"adm_f1s0", "adm_f1s1", "adm_f1s2", "adm_f1s3"}, {"adm_f2s0", "adm_f2s1", "adm_f2s2", "adm_f2s3"}}};

// Modes 0 and 1 are those of integer ADM, but its blends are unknown here: 2 is a curve, and the rest mean 0.
adm::Sensitivity model_sensitivity(const Options& options, int scale) {
  const int mode = options.integer("adm_csf_mode");
  const adm::Viewing viewing{.mode = mode == 1 ? 1 : 0,
                             .distance = options.number("adm_norm_view_dist"),
                             .display_height = options.integer("adm_ref_display_height"),
                             .straight_scale = options.number("adm_csf_scale"),
                             .diagonal_scale = options.number("adm_csf_diag_scale")};
  if (mode != 2) return adm::sensitivity(viewing, scale);
  const double cycles_per_degree =
      viewing.distance * viewing.display_height * std::numbers::pi / 180 / (2 << scale);
  const auto curve = [](double cycles) {
    return static_cast<f32>((0.31 + 0.69 * cycles) * std::exp(-0.29 * cycles));
  };
  return {curve(cycles_per_degree), curve(cycles_per_degree / 0.7)};
}

BandWeights band_weights(const Options& options, int scale) {
  const auto given_or = [&](int kind, f32 modelled) {
    const double given = options.number(kWeightOptions[kind][scale]);
    return given < 0 ? modelled : static_cast<f32>(given);
  };
  const adm::Sensitivity model = model_sensitivity(options, scale);
  return {given_or(0, model.straight), given_or(0, model.straight), given_or(1, model.diagonal)};
}

class Adm {
 public:
  static constexpr int kSums = kAdmScales * kDetailKinds;

  Adm(const Format& format, const Options& options)
      : settings_{.format = format,
                  .gain_limit = options.number("adm_enhn_gain_limit"),
                  .noise_weight = options.number("adm_noise_weight"),
                  .norm = options.number("adm_p_norm"),
                  .masking = options.integer("adm_bypass_cm") == 0},
        debug_(options.flag("debug")),
        skip_scale0_(options.flag("adm_skip_scale0")),
        harmonic_(options.flag("adm_adm3_apply_hm")),
        scale_without_aim_(options.integer("adm_skip_aim_scale")),
        detail_share_(options.number("adm_dlm_weight")),
        least_adm3_(options.number("adm_min_val")) {
    require_size("float_adm", format, 17, 17);
    for (int scale = 0; scale < kAdmScales; ++scale) settings_.weights[scale] = band_weights(options, scale);
  }

  [[nodiscard]] static Needs needs() { return {.reference = kLuma, .distorted = kLuma}; }
  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const {
    return make_adm_meter(settings_, level);
  }

  void score(const SumWindow& window, int first_sum, std::vector<double>& values) const {
    const auto pooled = [&](int scale, Detail kind) -> double {
      if (scale == 0 && skip_scale0_) return kind == Detail::original ? 1e-10f : 0;
      return from_sum(window.current()[first_sum + scale * kDetailKinds + static_cast<int>(kind)]);
    };
    const auto total = [&](Detail kind, int skipped_scale) {
      double sum = 0;
      for (int scale = 0; scale < kAdmScales; ++scale)
        sum += scale == skipped_scale ? 0 : pooled(scale, kind);
      return sum;
    };
    const double negligible = 1e-10 * (settings_.format.width * settings_.format.height) / (1920 * 1080);
    const auto significant = [=](double sum) { return sum < negligible ? 0 : sum; };
    // Where the reference has no detail, none is lost.
    const auto kept_share = [](double restored, double original) {
      return original == 0 ? 1 : restored / original;
    };

    const double restored = significant(total(Detail::restored, -1));
    const double original = significant(total(Detail::original, -1));
    const double aim_base = total(Detail::original, scale_without_aim_);
    const double adm2 = kept_share(restored, original);
    const double aim = original == 0 || aim_base == 0
                           ? 0
                           : std::min(total(Detail::added, scale_without_aim_) / aim_base, 1.0);
    values.insert(values.end(), {adm2, aim, std::max(combine(adm2, aim), least_adm3_)});
    for (int scale = 0; scale < kAdmScales; ++scale) {
      values.push_back(kept_share(pooled(scale, Detail::restored), pooled(scale, Detail::original)));
    }
    if (!debug_) return;
    values.insert(values.end(), {adm2, restored, original});
    for (int scale = 0; scale < kAdmScales; ++scale) {
      values.insert(values.end(), {pooled(scale, Detail::restored), pooled(scale, Detail::original)});
    }
  }

 private:
  // The harmonic mean takes aim itself, not 1 - aim, because libvmaf's does.
  [[nodiscard]] double combine(double adm2, double aim) const {
    if (harmonic_) return adm2 + aim == 0 ? 0 : 2 * adm2 * aim / (adm2 + aim);
    return detail_share_ * adm2 + (1 - detail_share_) * (1 - aim);
  }

  AdmSettings settings_;
  bool debug_;
  bool skip_scale0_;
  bool harmonic_;
  int scale_without_aim_;  // or -1
  double detail_share_;
  double least_adm3_;
};

std::vector<Output> adm_outputs(const Options& options, const Format& /*format*/) {
  std::vector<Output> all{model_input("adm2"), model_input("aim"), model_input("adm3")};
  for (int scale = 0; scale < kAdmScales; ++scale)
    all.push_back(model_input(fmt::format("adm_scale{}", scale)));
  if (!options.flag("debug")) return all;
  append_ratio_outputs("adm", kAdmScales, all);
  std::ranges::find(all, "adm", &Output::name)->takes_suffix = false;
  return all;
}

std::vector<OptionSpec> option_specs() {
  std::vector<OptionSpec> all{
      flag_option("adm_adm3_apply_hm", "aah", "make adm3 the harmonic mean of adm2 and aim"),
      number_option("adm_bypass_cm", "bcm", 0, {0, 1}, "1 turns contrast masking off"),
      number_option("adm_csf_diag_scale", "scfd", 1.0, {0, 50},
                    "factor on the diagonal band's weight in mode 1"),
      number_option("adm_csf_mode", "csf", 0, {0, 9},
                    "contrast sensitivity: 1 Barten, 2 exponential, others Watson"),
      number_option("adm_csf_scale", "scf", 1.0, {0, 50}, "factor on the other bands' weights in mode 1"),
      number_option("adm_dlm_weight", "dlmw", 0.5, {0, 1}, "share of adm2 in adm3"),
      number_option("adm_enhn_gain_limit", "egl", 100.0, {1, 100},
                    "largest contrast gain that counts as restored detail"),
      number_option("adm_min_val", "min", 0.0, {0, 1}, "lower limit of adm3"),
      number_option("adm_noise_weight", "nw", 0.03125, {0, 1500},
                    "floor under the pooled detail, for each coefficient"),
      number_option("adm_norm_view_dist", "nvd", 3.0, {0.75, 24}, "viewing distance in display heights"),
      number_option("adm_p_norm", "apn", 3.0, {1, 20}, "exponent of pooling"),
      number_option("adm_ref_display_height", "rdf", 1080, {1, 4320}, "display height in pixels"),
      number_option("adm_skip_aim_scale", "sasc", -1, {0, 3}, "a scale to leave out of aim"),
      flag_option("adm_skip_scale0", "ssz", "leave out the finest scale")};
  constexpr std::array kHelp{"unless negative, the weight of this scale's horizontal and vertical bands",
                             "unless negative, the weight of this scale's diagonal band"};
  for (std::size_t kind = 0; kind < kWeightOptions.size(); ++kind) {
    for (const std::string_view name : kWeightOptions[kind]) {
      all.push_back(number_option(name, name.substr(name.find('_') + 1), -1.0, {-1, 10}, kHelp[kind]));
    }
  }
  all.push_back(debug_option());
  return all;
}

}  // namespace
}  // namespace float_features

MetricDefinition define_float_adm() {
  return {.name = "float_adm",
          .summary = "wavelet detail that is kept and added, in floating point",
          .options = float_features::option_specs(),
          .outputs = float_features::adm_outputs,
          .create = create_metric<float_features::VariantMetric<float_features::Adm>>};
}

}  // namespace acuity
