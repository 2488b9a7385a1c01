// PSNR-HVS: definition, device plan and scores. The sums are each plane's coarse and fine visible error.
#include "metrics/psnr_hvs/psnr_hvs.h"

#include <fmt/core.h>

#include <cmath>

#include "kernels/psnr_hvs_blocks.h"

namespace acuity {
namespace psnr_hvs {
namespace {

constexpr int kMaxBits = 12;  // the transform would overflow
constexpr int kPlaneSums = 2;

using AllWeights = std::array<Weights, kMaxPlanes>;

class PsnrHvsMeter final : public Meter {
 public:
  PsnrHvsMeter(PlaneError plane_error, int bits, const AllWeights& weights)
      : plane_error_(plane_error), bits_(bits), weights_(weights) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const ErrorSums error =
          plane_error_(frame.reference[0][plane], frame.distorted[0][plane], bits_, weights_[plane]);
      sums[kPlaneSums * plane] = error.coarse;
      sums[kPlaneSums * plane + 1] = error.fine;
    }
  }

 private:
  PlaneError plane_error_;
  int bits_;
  const AllWeights& weights_;
};

class PsnrHvs final : public Metric {
 public:
  PsnrHvs(const Format& format, std::span<const Options> /*variants*/)
      : format_(format), weights_{make_weights(0), make_weights(1), make_weights(2)} {
    if (format.chroma == Chroma::grey) require_chroma("psnr_hvs", format);
    require_size("psnr_hvs", format, kBlockSize << format.chroma_shift_x(),
                 kBlockSize << format.chroma_shift_y());
    if (format.bits > kMaxBits) {
      throw Error(ErrorKind::unsupported,
                  fmt::format("psnr_hvs needs samples of at most {} bits, but these pictures are {}",
                              kMaxBits, to_string(format)));
    }
  }

  [[nodiscard]] Needs needs() const override {
    return {.reference = kAllPlanes, .distorted = kAllPlanes, .sums = kPlaneSums * kMaxPlanes};
  }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return std::make_unique<PsnrHvsMeter>(
        level == SimdLevel::reference ? reference_plane_error : simd_plane_error(level), format_.bits,
        weights_);
  }

  // The largest picture needs 42,779 groups, which every device allows.
  void plan(gpu::Plan& plan) const override {
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const gpu::DevicePlane reference = plan.reference(plane);
      plan.launch(kernels::psnr_hvs_blocks[format_.sample_bytes() - 1],
                  {divide_up(blocks(plane), kGroupBlocks)},
                  BlocksParameters{.reference = reference.address,
                                   .distorted = plan.distorted(plane).address,
                                   .weights = plan.table(weights_[plane]),
                                   .sums = plan.sums() + kPlaneSums * plane * sizeof(u64),
                                   .stride = reference.stride,
                                   .columns = blocks_along(reference.width),
                                   .blocks = blocks(plane),
                                   .peak = peak()});
    }
  }

  // Infinite where no error is visible.
  void score(int /*variant*/, const SumWindow& window, std::vector<double>& values) const override {
    std::array<double, kMaxPlanes> errors{};
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const std::span<const u64> sums = window.current().subspan(kPlaneSums * plane);
      const double units = static_cast<double>(sums[0]) + static_cast<double>(sums[1]) / kFineUnitsPerCoarse;
      const double terms = static_cast<double>(blocks(plane)) * kBlockSize * kBlockSize;
      errors[plane] = units / kInverseCoarseUnit / terms / (peak() * peak());
    }
    for (const double error :
         {errors[0], errors[1], errors[2], 0.8 * errors[0] + 0.1 * (errors[1] + errors[2])}) {
      values.push_back(-10 * std::log10(error));
    }
  }

 private:
  [[nodiscard]] int peak() const { return (1 << format_.bits) - 1; }
  [[nodiscard]] int blocks(int plane) const {
    return blocks_along(format_.plane_width(plane)) * blocks_along(format_.plane_height(plane));
  }

  Format format_;
  AllWeights weights_;
};

std::vector<Output> outputs(const Options& /*options*/, const Format& /*format*/) {
  std::vector<Output> all{
      {"psnr_hvs_y"}, {"psnr_hvs_cb"}, {"psnr_hvs_cr"}, {.name = "psnr_hvs", .headline = true}};
  for (Output& output : all) output.better = Better::higher;
  return all;
}

}  // namespace
}  // namespace psnr_hvs

MetricDefinition define_psnr_hvs() {
  return {.name = "psnr_hvs",
          .summary = "PSNR of DCT errors, weighted by contrast sensitivity and masking",
          .runs_on_gpu = true,
          .outputs = psnr_hvs::outputs,
          .create = create_metric<psnr_hvs::PsnrHvs>};
}

}  // namespace acuity
