// Butteraugli: definition, blurs and scores.
#include "metrics/butteraugli/butteraugli.h"

#include <fmt/core.h>

namespace acuity {
namespace butteraugli {

Blur::Blur(int blur, int width, int height)
    : width_(width), table_(kFirstColumnGain + width + kGainMargin + height) {
  constexpr std::array<double, kBlurs> kSigmas{1.2, 7.15593339443, 3.22489901262, 1.56416327805, 2.7};
  const int radius = radius_of(blur);
  std::vector<double> taps;
  for (int i = 0; i <= radius; ++i)
    taps.push_back(std::exp(-i * i / (2 * kSigmas.at(blur) * kSigmas.at(blur))));
  const auto sum_between = [&](int first, int last) {
    double sum = 0;
    for (int i = std::max(first, -radius); i <= std::min(last, radius); ++i) sum += taps[std::abs(i)];
    return sum;
  };
  const double whole = sum_between(-radius, radius);
  for (int i = 0; i <= radius; ++i) table_[i] = static_cast<f32>(taps[i] / whole);
  const auto set_gains = [&](int start, int size) {
    for (int i = 0; i < size; ++i)
      table_[start + i] = blur == kAdaptation ? 1 : static_cast<f32>(whole / sum_between(-i, size - 1 - i));
  };
  set_gains(kFirstColumnGain, width);
  set_gains(kFirstColumnGain + width + kGainMargin, height);
}

namespace {

constexpr int kLeastSideToHalve = 15;
constexpr double kStillIntensity = 80;   // libjxl's
constexpr double kVideoIntensity = 203;  // Vship's and Av1an's

// No option enters the scores' names, so there is one variant.
class Butteraugli final : public Metric {
 public:
  Butteraugli(const PairDescription& pair, std::span<const Options> variants)
      : stage_("butteraugli", pair, variants[0]), intensity_(variants[0].number("intensity_target")) {
    if (intensity_ == 0) intensity_ = stage_.is_rgb() ? kStillIntensity : kVideoIntensity;
    setup_.intensity = static_cast<f32>(intensity_);
    setup_.readings = stage_.readings(pair.source.has_alpha(), {0, 1});
    add_resolution(pair.width, pair.height);
    if (std::min(pair.width, pair.height) >= kLeastSideToHalve)
      add_resolution(linear_rgb::halve(pair.width), linear_rgb::halve(pair.height));
  }

  [[nodiscard]] Needs needs() const override { return stage_.needs(kLargestWord + 1); }

  [[nodiscard]] OptionValues choices() const override {
    OptionValues all = stage_.choices();
    all["intensity_target"] = fmt::format("{}", intensity_);
    return all;
  }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return level == SimdLevel::reference ? make_reference_meter(setup_) : make_simd_meter(setup_, level);
  }

  void plan(gpu::Plan& plan) const override { plan_on_device(setup_, plan); }

  void score(int /*variant*/, const SumWindow& window, std::vector<double>& values) const override {
    const std::span<const u64> sums = window.current();
    const double pixels = setup_.resolutions[0].width * setup_.resolutions[0].height;
    const auto mean = [&](int sum) { return float_sum::value_of(sums, sum) / pixels; };
    const double third = std::cbrt(mean(0));
    const double sixth = std::cbrt(std::sqrt(mean(1)));
    const double twelfth = std::cbrt(std::sqrt(std::sqrt(mean(2) * 0x1p-96 + mean(3) * 0x1p96)));
    values.insert(values.end(), {(third + sixth + twelfth) / 3,
                                 std::bit_cast<f32>(static_cast<u32>(sums[kLargestWord])), third});
  }

 private:
  void add_resolution(int width, int height) {
    Resolution& resolution = setup_.resolutions.emplace_back(Resolution{width, height});
    for (int blur = 0; blur < kBlurs; ++blur) resolution.blurs.at(blur) = {blur, width, height};
  }

  linear_rgb::Stage stage_;
  double intensity_;
  Setup setup_;
};

std::vector<Output> outputs(const Options& /*options*/, const Format& /*format*/) {
  return {{.name = "butteraugli", .better = Better::lower, .headline = true},
          {.name = "butteraugli_max", .better = Better::lower},
          {.name = "butteraugli_l3", .better = Better::lower}};
}

}  // namespace
}  // namespace butteraugli

MetricDefinition define_butteraugli() {
  std::vector<OptionSpec> options = linear_rgb::colour_options();
  options.push_back(number_option("intensity_target", "", 0.0, {1, 10000},
                                  "white in cd/m2; by default 80 for RGB and stills, and 203 for video"));
  return {.name = "butteraugli",
          .summary =
              "Butteraugli: visible difference; 0 for equal pictures, and about 1 where it can just be seen",
          .runs_on_gpu = true,
          .options = std::move(options),
          .outputs = butteraugli::outputs,
          .create = create_metric<butteraugli::Butteraugli>,
          .reads_colour = true,
          .full_damage = 4};
}

}  // namespace acuity
