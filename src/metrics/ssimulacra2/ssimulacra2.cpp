// SSIMULACRA 2: definition, device plan and score.
#include "metrics/ssimulacra2/ssimulacra2.h"

#include "kernels/ssimulacra2_compare.h"
#include "kernels/ssimulacra2_opponent.h"

namespace acuity {
namespace ssimulacra2 {
namespace {

using linear_rgb::DevicePlanes;

// A scale is halved while it measures 8 both ways, so the last may be 4x4.
std::vector<Scale> scales_of(const Format& format) {
  std::vector<Scale> scales{{format.width, format.height}};
  while (scales.size() < kMostScales && std::min(scales.back().width, scales.back().height) >= 8)
    scales.push_back({linear_rgb::halve(scales.back().width), linear_rgb::halve(scales.back().height)});
  return scales;
}

double score_of(double weighted_norms) {
  const double t = 0.9562382616834844 * weighted_norms;
  const double z = t * (2.326765642916932 + t * (-0.020884521182843837 + t * 0.00006248496625763138));
  return z > 0 ? 100 - 10 * std::pow(z, 0.6276336467831387) : 100;
}

// No option enters the score's name, so there is one variant.
class Ssimulacra2 final : public Metric {
 public:
  Ssimulacra2(const PairDescription& pair, std::span<const Options> variants)
      : stage_("ssimulacra2", pair, variants[0]),
        geometry_{stage_.readings(pair.source.reference_has_alpha, {0.1F, 0.9F}), scales_of(pair)} {}

  [[nodiscard]] Needs needs() const override { return stage_.needs(geometry_.first_word(readings(), 0, 0)); }
  [[nodiscard]] OptionValues choices() const override { return stage_.choices(); }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return level == SimdLevel::reference ? make_reference_meter(geometry_)
                                         : make_simd_meter(geometry_, level);
  }

  void plan(gpu::Plan& plan) const override {
    std::vector<DevicePlanes> planes;
    std::vector<DevicePlanes> next_light;
    for (const auto [width, height] : geometry_.scales) {
      if (!planes.empty()) next_light.emplace_back(plan, 2 * kChannels, width, height);
      planes.emplace_back(plan, 2 * kChannels, width, height);
    }
    for (int reading = 0; reading < readings(); ++reading) {
      const linear_rgb::Reading& read = geometry_.readings[reading];
      linear_rgb::launch_decoding(plan, kernels::ssimulacra2_opponent[read.bits > 8 ? 1 : 0], read, planes[0],
                                  next_light.data());
      plan.barrier();
      // The small scales follow each other quickly, and then all are compared at once.
      for (int scale = 1; scale < geometry_.scale_count(); ++scale) {
        const bool last = scale + 1 == geometry_.scale_count();
        plan_opponent(plan, scale, next_light[scale - 1].at(0), planes[scale].at(0),
                      last ? 0 : next_light[scale].at(0));
        plan.barrier();
      }
      for (int scale = 0; scale < geometry_.scale_count(); ++scale)
        plan_comparison(plan, reading, scale, planes[scale].at(0));
      plan.barrier();
    }
  }

  // Over two backdrops, the worse counts.
  void score(int /*variant*/, const SumWindow& window, std::vector<double>& values) const override {
    double lowest = 100;
    for (int reading = 0; reading < readings(); ++reading)
      lowest = std::min(lowest, score_of(weighted_norms(window.current(), reading)));
    values.push_back(lowest);
  }

 private:
  [[nodiscard]] int readings() const { return static_cast<int>(geometry_.readings.size()); }

  void plan_opponent(gpu::Plan& plan, int scale, Address light, Address planes, Address next_light) const {
    const auto [width, height] = geometry_.scales[scale];
    gpu::Groups groups = linear_rgb::cell_groups(width, height);
    groups.z = 2;
    plan.launch(kernels::ssimulacra2_opponent[2], groups,
                linear_rgb::CellParameters{.first = light,
                                           .whole = planes,
                                           .halved = next_light,
                                           .luma_stride = width,
                                           .samples = {width, height}});
  }

  void plan_comparison(gpu::Plan& plan, int reading, int scale, Address planes) const {
    const auto [width, height] = geometry_.scales[scale];
    int wanted = 0;
    for (int plane = 0; plane < kChannels; ++plane) wanted |= geometry_.wanted(plane, scale) << 2 * plane;
    plan.launch(kernels::ssimulacra2_compare[0],
                {divide_up(width, kTileWidth), divide_up(height, float_sum::kRunRows), kChannels},
                CompareParameters{.planes = planes,
                                  .sums = plan.sums() + geometry_.first_word(reading, 0, scale) * sizeof(u64),
                                  .plane_words = geometry_.first_word(0, 1, 0),
                                  .width = width,
                                  .height = height,
                                  .wanted = wanted});
  }

  [[nodiscard]] double weighted_norms(std::span<const u64> sums, int reading) const {
    double total = 0;
    for (int plane = 0; plane < kChannels; ++plane) {
      for (int scale = 0; scale < geometry_.scale_count(); ++scale) {
        const std::span<const u64> words = sums.subspan(geometry_.first_word(reading, plane, scale));
        const double pixels = geometry_.scales[scale].width * geometry_.scales[scale].height;
        for (int norm = 0; norm < kNorms; ++norm) {
          const double mean = float_sum::value_of(words, norm) / pixels;
          total += kWeights.at(geometry_.group(plane, scale))[norm] *
                   (norm < kMaps ? mean : std::sqrt(std::sqrt(mean)));
        }
      }
    }
    return total;
  }

  linear_rgb::Stage stage_;
  Geometry geometry_;
};

std::vector<Output> outputs(const Options& /*options*/, const Format& /*format*/) {
  return {{.name = "ssimulacra2", .better = Better::higher, .headline = true}};
}

}  // namespace
}  // namespace ssimulacra2

MetricDefinition define_ssimulacra2() {
  return {.name = "ssimulacra2",
          .summary = "SSIMULACRA 2: structure and edges in colour, at six scales; 100 for equal pictures",
          .runs_on_gpu = true,
          .options = linear_rgb::colour_options(),
          .outputs = ssimulacra2::outputs,
          .create = create_metric<ssimulacra2::Ssimulacra2>,
          .reads_colour = true};
}

}  // namespace acuity
