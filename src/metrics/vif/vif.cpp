// Visual information fidelity: options and scores.
#include "metrics/vif/vif.h"

#include <fmt/core.h>

#include <algorithm>

namespace acuity {
namespace vif {
namespace {

struct Variant {
  int gain_limit;  // index
  int first_scale;
  bool debug;
};

class Vif final : public Metric {
 public:
  Vif(const Format& format, std::span<const Options> variants) : work_{.format = format, .first_scale = 1} {
    require_size("vif", format, 8, 8);
    for (const Options& options : variants) {
      variants_.push_back(
          {.gain_limit = index_among(work_.gain_limits, options.number("vif_enhn_gain_limit")),
           .first_scale = options.flag("vif_skip_scale0") ? 1 : 0,
           .debug = options.flag("debug")});
      work_.first_scale = std::min(work_.first_scale, variants_.back().first_scale);
    }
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
    // libvmaf reports a skipped scale as 0 over -1.
    std::array<float, kScales> kept{};
    std::array<float, kScales> total{-1};
    double all_kept = 0;
    double all_total = 0;
    if (variant.first_scale > 0) values.push_back(0);
    for (int scale = variant.first_scale; scale < kScales; ++scale) {
      const auto sum = [&](int which) {
        return static_cast<double>(work_.sums_of(scale, window.current())[which]);
      };
      kept[scale] = static_cast<float>(sum(kKeptInformation + variant.gain_limit) / 2048 +
                                       (sum(kFlatCount) - sum(kFlatVariance) / 16384 / 65025));
      total[scale] = static_cast<float>(sum(kReferenceInformation) / 2048 + sum(kFlatCount));  // at least 1
      values.push_back(kept[scale] / total[scale]);
      all_kept += kept[scale];
      all_total += total[scale];
    }
    if (!variant.debug) return;
    values.insert(values.end(), {all_kept / all_total, all_kept, all_total});
    for (int scale = 0; scale < kScales; ++scale) values.insert(values.end(), {kept[scale], total[scale]});
  }

 private:
  Work work_;
  std::vector<Variant> variants_;
};

std::vector<Output> outputs(const Options& options, const Format& /*format*/) {
  std::vector<Output> all;
  all.reserve(kScales);
  for (int scale = 0; scale < kScales; ++scale) {
    all.push_back({fmt::format("integer_vif_scale{}", scale),
                   fmt::format("VMAF_integer_feature_vif_scale{}_score", scale)});
  }
  if (options.flag("debug")) append_ratio_outputs("integer_vif", kScales, all);
  return all;
}

}  // namespace
}  // namespace vif

MetricDefinition define_vif() {
  return {.name = "vif",
          .summary = "visual information fidelity of luma at four scales",
          .runs_on_gpu = true,
          .options = {number_option("vif_enhn_gain_limit", "egl", 100.0, {1, 100},
                                    "most that added contrast may count; 1 for the NEG models"),
                      flag_option("vif_skip_scale0", "ssclz", "leave out the finest scale"), debug_option()},
          .outputs = vif::outputs,
          .create = create_metric<vif::Vif>};
}

}  // namespace acuity
