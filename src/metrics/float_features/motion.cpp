// float_motion: the mean absolute difference between blurred reference frames.
#include <cmath>

#include "metrics/float_features/filter.h"
#include "metrics/float_features/outputs.h"
#include "metrics/float_features/resizer.h"
#include "metrics/float_features/variant_metric.h"
#include "metrics/motion/series.h"

namespace acuity {
namespace float_features {
namespace {

constexpr int kLeastSide = 3;

std::vector<f32> blur_taps(int filter_size) {
  if (filter_size == 1) return {1};
  if (filter_size == 3) return {0.166378498f, 0.667243004f, 0.166378498f};
  return {0.054488685f, 0.244201342f, 0.402619947f, 0.244201342f, 0.054488685f};
}

struct MotionSettings {
  Format format;
  std::vector<f32> taps;
  int planes;  // 0 if motion is forced to zero
  bool with_half_size;
};

class MeanDifference {
 public:
  MeanDifference(int width, int height) : width_(width), height_(height), sum_(width) {}

  // row_of(frame, y) gives the rows of frames 0 and 1.
  template <class RowOf>
  f32 operator()(const RowOf& row_of) {
    for (int y = 0; y < height_; ++y) {
      const f32* const first = row_of(0, y);
      std::transform(first, first + width_, row_of(1, y), sum_.next_row(),
                     [](f32 a, f32 b) { return std::abs(a - b); });
    }
    return sum_.take() / static_cast<f32>(width_ * height_);
  }

 private:
  int width_;
  int height_;
  OrderedSum sum_;
};

// A meter gets frames in any order, so it blurs both of them.
class PlaneMotion {
 public:
  PlaneMotion(const MotionSettings& settings, int width, int height, SimdLevel level)
      : blurs_{SeparableFilter(settings.taps, width, height, level),
               SeparableFilter(settings.taps, width, height, level)},
        full_size_(width, height),
        half_size_(divide_up(width, 2), divide_up(height, 2)) {
    for (int i = 0; i < 2 && settings.with_half_size; ++i) {
      halvers_.emplace_back(ResizeMethod::bilinear, width, height, divide_up(width, 2), divide_up(height, 2));
    }
  }

  f32 measure(const std::array<Image, 2>& frames) {
    const f32 motion = full_size_([&](int frame, int y) {
      const f32* const blurred = blurs_[frame].row(y, frames[frame]);
      if (!halvers_.empty()) {
        halvers_[frame].add_row(
            y, [&](int /*y*/, f32* row) { std::copy_n(blurred, frames[frame].width(), row); });
      }
      return blurred;
    });
    if (halvers_.empty()) return motion;
    return motion + half_size_([this](int frame, int y) { return halvers_[frame].result()[y]; });
  }

 private:
  std::array<SeparableFilter, 2> blurs_;
  std::vector<Resizer> halvers_;
  MeanDifference full_size_;
  MeanDifference half_size_;
};

class MotionMeter final : public Meter {
 public:
  MotionMeter(const MotionSettings& settings, SimdLevel level) : bits_(settings.format.bits) {
    for (int plane = 0; plane < settings.planes; ++plane) {
      planes_.emplace_back(settings, settings.format.plane_width(plane), settings.format.plane_height(plane),
                           level);
    }
  }

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    double motion = 0;
    for (std::size_t plane = 0; plane < planes_.size(); ++plane) {
      motion += planes_[plane].measure(
          {Image(frame.reference[1][plane], bits_), Image(frame.reference[0][plane], bits_)});
    }
    sums[0] = to_sum(motion);
  }

 private:
  int bits_;
  std::vector<PlaneMotion> planes_;
};

void require_chroma_size(const Format& format) {
  require_chroma("float_motion with motion_add_uv", format);
  require_size("float_motion with motion_add_uv", format, kLeastSide << format.chroma_shift_x(),
               kLeastSide << format.chroma_shift_y());
}

class Motion {
 public:
  static constexpr int kSums = 1;

  Motion(const Format& format, const Options& options)
      : settings_{.format = format,
                  .taps = blur_taps(options.integer("motion_filter_size")),
                  .planes = options.flag("motion_add_uv") ? kMaxPlanes : 1,
                  .with_half_size = options.flag("motion_add_scale1")},
        series_(options),
        debug_(options.flag("debug")) {
    if (series_.force_zero) settings_.planes = 0;
    if (settings_.planes > 0) require_size("float_motion", format, kLeastSide, kLeastSide);
    if (settings_.planes > 1) require_chroma_size(format);
  }

  [[nodiscard]] Needs needs() const {
    return {.reference = settings_.planes > 1 ? kAllPlanes : kLuma,
            .history = 1,
            .sums_after = 1,
            .every_frame = true};
  }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const {
    return std::make_unique<MotionMeter>(settings_, level);
  }

  // Unlike integer motion, this blends the differences before it limits them.
  void score(const SumWindow& window, int first_sum, std::vector<double>& values) const {
    const motion::Series series(
        series_, window, [&](i64 frame) { return from_sum(window.at(frame)[first_sum]) * series_.weight; });
    values.push_back(std::min(series.motion2(window.frame()), series_.limit));
    if (debug_) values.push_back(std::min(series.difference(window.frame()), series_.limit));
    values.push_back(series.motion3(window.frame()));
  }

 private:
  MotionSettings settings_;
  motion::SeriesSettings series_;
  bool debug_;
};

std::vector<Output> motion_outputs(const Options& options, const Format& /*format*/) {
  const bool force_zero = options.flag("motion_force_zero");
  std::vector<Output> all{model_input("motion2"), model_input("motion3", force_zero ? 0 : 1)};
  // libvmaf's order depends on the option. Where it is set, score() gives zeros only.
  if (options.flag("debug")) all.insert(all.end() - (force_zero ? 0 : 1), model_input("motion"));
  return all;
}

}  // namespace
}  // namespace float_features

MetricDefinition define_float_motion() {
  return {.name = "float_motion",
          .summary = "mean difference between neighbouring blurred reference frames, in floating point",
          .options = motion::with_series_options(
              {flag_option("motion_add_scale1", "mdc", "add the motion at half size"),
               flag_option("motion_add_uv", "mau", "add the motion of Cb and Cr"),
               number_option("motion_filter_size", "mfs", 5, {0, 9},
                             "taps of the blur: 1, 3, or 5 for any other value"),
               debug_option(true)}),
          .outputs = float_features::motion_outputs,
          .create = create_metric<float_features::VariantMetric<float_features::Motion>>};
}

}  // namespace acuity
