// Motion: options, device plan and scores. There is one sum for each frame distance in use.
#include "metrics/motion/motion.h"

#include <algorithm>
#include <utility>

#include "kernels/motion_difference.h"

namespace acuity {
namespace motion {
namespace {

struct Variant {
  explicit Variant(const Options& options)
      : distance(options.flag("motion_five_frame_window") ? 2 : 1),
        force_zero(options.flag("motion_force_zero")),
        moving_average(options.flag("motion_moving_average")),
        debug(options.flag("debug")),
        blend_factor(options.number("motion_blend_factor")),
        blend_offset(options.number("motion_blend_offset")),
        weight(options.number("motion_fps_weight")),
        limit(options.number("motion_max_val")) {}

  int distance;  // between the two frames of a difference
  bool force_zero;
  bool moving_average;
  bool debug;
  double blend_factor;
  double blend_offset;
  double weight;
  double limit;
  int sum = 0;  // index
};

// The scores of any frame in a window, for one variant.
class Series {
 public:
  Series(const Variant& variant, const SumWindow& window, double pixels)
      : variant_(variant), window_(window), pixels_(pixels) {}

  [[nodiscard]] double mean_difference(i64 frame) const {
    if (frame < variant_.distance || variant_.force_zero) return 0;
    const auto sum = static_cast<double>(window_.at(frame)[variant_.sum]);
    return std::min(sum / 256 / pixels_ * variant_.weight, variant_.limit);
  }

  // The smaller of two neighbouring differences, which hides a scene cut.
  [[nodiscard]] double motion2(i64 frame) const {
    if (frame < variant_.distance) return 0;
    if (!window_.has(frame + 1)) return mean_difference(frame);
    const i64 earlier = frame + 1 - variant_.distance;
    if (earlier < variant_.distance) return mean_difference(frame + 1);
    return std::min(mean_difference(earlier), mean_difference(frame + 1));
  }

  [[nodiscard]] double motion3(i64 frame) const {
    if (!variant_.moving_average || frame < variant_.distance) return blended(frame);
    return (blended(frame) + blended(frame - 1)) / 2;
  }

 private:
  // The leading frames, which have no difference of their own, take the first one that exists.
  [[nodiscard]] double blended(i64 frame) const {
    if (!window_.has(variant_.distance)) return 0;
    const double value = frame < variant_.distance ? mean_difference(variant_.distance) : motion2(frame);
    const double factor = variant_.blend_factor;
    return std::min(value * factor + (1 - factor) * std::min(variant_.blend_offset, value), variant_.limit);
  }

  const Variant& variant_;
  const SumWindow& window_;
  double pixels_;
};

class MotionMeter final : public Meter {
 public:
  MotionMeter(BlurredDifference difference, std::vector<int> distances, int bits)
      : difference_(difference), distances_(std::move(distances)), bits_(bits) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    for (std::size_t i = 0; i < distances_.size(); ++i) {
      sums[i] = difference_(frame.reference[distances_[i]][0], frame.reference[0][0], bits_, row_);
    }
  }

 private:
  BlurredDifference difference_;
  std::vector<int> distances_;
  int bits_;
  std::vector<i32> row_;
};

class Motion final : public Metric {
 public:
  Motion(const Format& format, std::span<const Options> variants)
      : format_(format), variants_(variants.begin(), variants.end()) {
    for (Variant& variant : variants_) {
      if (!variant.force_zero) variant.sum = index_among(distances_, variant.distance);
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

  void score(int variant, const SumWindow& window, std::vector<double>& values) const override {
    const Series series(variants_[variant], window, format_.width * format_.height);
    values.insert(values.end(), variants_[variant].debug ? 2 : 1, series.mean_difference(window.frame()));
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
  return {.name = "motion",
          .summary = "mean blurred difference between neighbouring reference frames",
          .runs_on_gpu = true,
          .options = {number_option("motion_blend_factor", "mbf", 1.0, {0, 1},
                                    "share of motion above the offset that motion3 keeps"),
                      number_option("motion_blend_offset", "mbo", 40.0, {0, 1000},
                                    "motion above which motion3 is blended"),
                      flag_option("motion_five_frame_window", "mffw",
                                  "compare frames two apart, for high frame rates"),
                      flag_option("motion_force_zero", "force_0", "report no motion"),
                      number_option("motion_fps_weight", "mfw", 1.0, {0, 5}, "factor on all motion scores"),
                      number_option("motion_max_val", "mmxv", 10000.0, {0, 10000},
                                    "upper limit of all motion scores"),
                      flag_option("motion_moving_average", "mma", "average motion3 over two frames"),
                      debug_option()},
          .outputs = motion::outputs,
          .create = create_metric<motion::Motion>};
}

}  // namespace acuity
