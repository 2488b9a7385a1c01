// Motion: options, device plan and scores. There is one sum for each frame distance in use.
#include "metrics/motion/motion.h"

#include <algorithm>
#include <utility>

#include "kernels/motion_difference.h"
#include "metrics/motion/series.h"

namespace acuity {
namespace motion {
namespace {

struct Variant {
  explicit Variant(const Options& options) : settings(options), debug(options.flag("debug")) {
    settings.distance = options.flag("motion_five_frame_window") ? 2 : 1;
    settings.moving_average = options.flag("motion_moving_average");
  }

  SeriesSettings settings;
  bool debug;
  int sum = 0;  // index
};

class MotionMeter final : public Meter {
 public:
  MotionMeter(BlurredDifference difference, std::vector<int> distances, int bits)
      : difference_(difference), distances_(std::move(distances)), bits_(bits) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    for (std::size_t i = 0; i < distances_.size(); ++i) {
      sums[i] = difference_(frame.reference[distances_[i]][0], frame.reference[0][0], bits_, memory_);
    }
  }

 private:
  BlurredDifference difference_;
  std::vector<int> distances_;
  int bits_;
  AlignedArray<std::byte> memory_;
};

class Motion final : public Metric {
 public:
  Motion(const Format& format, std::span<const Options> variants)
      : format_(format), variants_(variants.begin(), variants.end()) {
    for (Variant& variant : variants_) {
      if (!variant.settings.force_zero) variant.sum = index_among(distances_, variant.settings.distance);
    }
  }

  [[nodiscard]] Needs needs() const override {
    if (distances_.empty()) return {.sums = 1};
    const int farthest = std::ranges::max(distances_);
    return {.reference = kLuma,
            .sums = static_cast<int>(distances_.size()),
            .history = farthest,
            .sums_before = farthest,
            .sums_after = farthest,
            .every_frame = true};
  }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return std::make_unique<MotionMeter>(
        level == SimdLevel::reference ? reference_blurred_difference : simd_blurred_difference(level),
        distances_, format_.bits);
  }

  void plan(gpu::Plan& plan) const override {
    const gpu::DevicePlane later = plan.reference(0);
    for (std::size_t i = 0; i < distances_.size(); ++i) {
      plan.launch(kernels::motion_difference[format_.sample_bytes() - 1],
                  {divide_up(later.width, kTileWidth), divide_up(later.height, kTileHeight)},
                  DifferenceParameters{plan.reference(0, distances_[i]).address, later.address,
                                       plan.sums() + i * sizeof(u64), later.stride, later.width, later.height,
                                       format_.bits});
    }
  }

  void score(int index, const SumWindow& window, std::vector<double>& values) const override {
    const Variant& variant = variants_[index];
    const Series series(variant.settings, window, [&](i64 frame) {
      const double mean =
          static_cast<double>(window.at(frame)[variant.sum]) / 256 / (format_.width * format_.height);
      return std::min(mean * variant.settings.weight, variant.settings.limit);
    });
    values.insert(values.end(), variant.debug ? 2 : 1, series.difference(window.frame()));
    values.push_back(series.motion2(window.frame()));
    values.push_back(series.motion3(window.frame()));
  }

 private:
  Format format_;
  std::vector<Variant> variants_;
  std::vector<int> distances_;
};

std::vector<Output> outputs(const Options& options, const Format& /*format*/) {
  std::vector<Output> all{{"VMAF_integer_feature_motion_sad_score"}};
  if (options.flag("debug")) all.push_back({"integer_motion", "VMAF_integer_feature_motion_score"});
  all.push_back({.name = "integer_motion2", .key = "VMAF_integer_feature_motion2_score", .arrival = 2});
  all.push_back({.name = "integer_motion3", .key = "VMAF_integer_feature_motion3_score", .arrival = 2});
  return all;
}

}  // namespace
}  // namespace motion

MetricDefinition define_motion() {
  return {
      .name = "motion",
      .summary = "mean blurred difference between neighbouring reference frames",
      .runs_on_gpu = true,
      .options = motion::with_series_options(
          {flag_option("motion_five_frame_window", "mffw", "compare frames two apart, for high frame rates"),
           flag_option("motion_moving_average", "mma", "average motion3 over two frames"), debug_option()}),
      .outputs = motion::outputs,
      .create = create_metric<motion::Motion>};
}

}  // namespace acuity
