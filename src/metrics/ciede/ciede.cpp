// The CIEDE2000 colour difference: definition, device plan and score. The one sum is the total difference.
#include "metrics/ciede/ciede.h"

#include <cmath>

#include "kernels/ciede_difference.h"

namespace acuity {
namespace ciede {
namespace {

class CiedeMeter final : public Meter {
 public:
  CiedeMeter(TotalDifference total, const Format& format) : total_(total), format_(format) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    sums[0] = total_(frame.reference[0], frame.distorted[0], format_);
  }

 private:
  TotalDifference total_;
  Format format_;
};

class Ciede final : public Metric {
 public:
  Ciede(const Format& format, std::span<const Options> /*variants*/) : format_(format) {
    require_chroma("ciede", format);
  }

  [[nodiscard]] Needs needs() const override {
    return {.reference = kAllPlanes, .distorted = kAllPlanes, .sums = 1};
  }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return std::make_unique<CiedeMeter>(
        level == SimdLevel::reference ? reference_total_difference : simd_total_difference(level), format_);
  }

  void plan(gpu::Plan& plan) const override {
    plan.launch(
        kernels::ciede_difference[format_.sample_bytes() - 1],
        {divide_up(format_.width, kTileWidth), divide_up(format_.height, kTileHeight)},
        DifferenceParameters{
            .reference = {plan.reference(0).address, plan.reference(1).address, plan.reference(2).address},
            .distorted = {plan.distorted(0).address, plan.distorted(1).address, plan.distorted(2).address},
            .sum = plan.sums(),
            .luma_stride = plan.reference(0).stride,
            .chroma_stride = plan.reference(1).stride,
            .width = format_.width,
            .height = format_.height,
            .chroma_shift_x = format_.chroma_shift_x(),
            .chroma_shift_y = format_.chroma_shift_y(),
            .codes = code_range(format_.bits)});
  }

  // Infinite for identical pictures.
  void score(int /*variant*/, const SumWindow& window, std::vector<double>& values) const override {
    const double total = static_cast<double>(window.current()[0]) / kDifferenceScale;
    values.push_back(45 - 20 * std::log10(total / (format_.width * format_.height)));
  }

 private:
  Format format_;
};

std::vector<Output> outputs(const Options& /*options*/, const Format& /*format*/) {
  return {{.name = "ciede2000", .better = Better::higher, .headline = true}};
}

}  // namespace
}  // namespace ciede

MetricDefinition define_ciede() {
  return {.name = "ciede",
          .summary = "mean CIEDE2000 colour difference, on a scale where higher is better",
          .runs_on_gpu = true,
          .outputs = ciede::outputs,
          .create = create_metric<ciede::Ciede>};
}

}  // namespace acuity
