// XPSNR: definition, device plan, and the weights and scores that follow from the blocks' sums.
#include "metrics/xpsnr/xpsnr.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "kernels/xpsnr_blocks.h"

namespace acuity {
namespace xpsnr {
namespace {

constexpr std::array<const char*, kMaxPlanes> kScoreNames{"xpsnr_y", "xpsnr_u", "xpsnr_v"};
constexpr double kUhdPixels = 3840.0 * 2160;
constexpr int kMostPixelsOfSmall = 640 * 480;    // whose weights are smoothed
constexpr int kMostPixelsOfPlain = 2048 * 1152;  // whose activity is measured sample by sample
constexpr double kRateOfSecondOrder = 32;
constexpr int kUnweightedBlock = 64;  // any would do

// A frame adds the root of each plane's error to the aggregates, which is below 2^38, and then the size of
// its chroma planes, since a log's format does not tell how they were rounded.
constexpr double kRootScale = 0x1p24;
constexpr int kChromaTerm = kMaxPlanes;

// No option enters the scores' names, so there is one variant.
class Xpsnr final : public Metric {
 public:
  Xpsnr(const PairDescription& pair, std::span<const Options> variants)
      : rate_(variants[0].number("fps") == 0 ? pair.source.frame_rate : variants[0].number("fps")),
        whole_chroma_(pair.source.whole_chroma),
        outputs_(pair.chroma == Chroma::grey ? 1 : kMaxPlanes) {
    const int pixels = pair.width * pair.height;
    const double share = pixels / kUhdPixels;
    const int block = 4 * static_cast<int>(std::lround(32 * std::sqrt(share)));
    weighted_ = block > 0;
    gain_ =
        weighted_ ? std::sqrt(std::ldexp(16, 2 * pair.bits - 9) / std::sqrt(std::max(share, 0.00001))) : 1;
    geometry_ = {{.width = pair.width,
                  .height = pair.height,
                  .chroma_width = pair.chroma_width(),
                  .chroma_height = pair.chroma_height(),
                  .shift_x = pair.chroma_shift_x(),
                  .shift_y = pair.chroma_shift_y(),
                  .block = weighted_ ? block : kUnweightedBlock,
                  .cell = pixels > kMostPixelsOfPlain ? 2 : 1,
                  .order = rate_ < kRateOfSecondOrder ? 1 : 2},
                 pair.bits};
  }

  [[nodiscard]] Needs needs() const override {
    const PlaneSet planes = geometry_.planes() == 1 ? kLuma : kAllPlanes;
    return {.reference = planes,
            .distorted = planes,
            .sums = geometry_.columns() * geometry_.rows() * kBlockSums,
            .history = geometry_.order,
            .every_frame = true,
            .whole_chroma = whole_chroma_};
  }

  [[nodiscard]] OptionValues choices() const override { return {{"fps", fmt::format("{:g}", rate_)}}; }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return level == SimdLevel::reference ? make_reference_meter(geometry_)
                                         : make_simd_meter(geometry_, level);
  }

  void plan(gpu::Plan& plan) const override {
    plan.launch(kernels::xpsnr_blocks[geometry_.bits > 8 ? 1 : 0],
                {geometry_.columns(), geometry_.rows(), geometry_.planes() == 1 ? 2 : 3},
                BlockParameters{.reference_y = plan.reference(0).address,
                                .reference_cb = plan.reference(1).address,
                                .reference_cr = plan.reference(2).address,
                                .distorted_y = plan.distorted(0).address,
                                .distorted_cb = plan.distorted(1).address,
                                .distorted_cr = plan.distorted(2).address,
                                .previous = plan.reference(0, 1).address,
                                .before_previous = plan.reference(0, geometry_.order).address,
                                .sums = plan.sums(),
                                .luma_stride = plan.reference(0).stride,
                                .chroma_stride = plan.reference(1).stride,
                                .block_columns = geometry_.columns(),
                                .blocks = geometry_});
  }

  // Infinite for equal planes.
  void score(int /*variant*/, const SumWindow& window, std::vector<double>& values) const override {
    const std::array<double, kMaxPlanes> errors = weighted_errors(window);
    for (int plane = 0; plane < outputs_; ++plane) values.push_back(decibels(samples(plane), errors[plane]));
  }

  [[nodiscard]] bool has_aggregates() const override { return true; }
  [[nodiscard]] int term_count() const override { return kChromaTerm + 1; }

  void append_terms(const SumWindow& window, std::vector<u64>& terms) const override {
    for (const double error : weighted_errors(window))
      terms.push_back(std::llround(std::sqrt(error) * kRootScale));
    terms.push_back(samples(1));
  }

  // As FFmpeg prints them at the end: from the mean root of the frames' errors.
  [[nodiscard]] std::vector<Aggregate> aggregates(const ClipTotals& totals) const override {
    const auto mean = [&](int term) {
      return static_cast<double>(totals.sums[term]) / static_cast<double>(totals.frames);
    };
    std::vector<Aggregate> all;
    for (int plane = 0; plane < (totals.sums[kChromaTerm] == 0 ? 1 : kMaxPlanes); ++plane) {
      const double root = mean(plane) / kRootScale;
      all.push_back({kScoreNames[plane],
                     decibels(plane == 0 ? samples(0) : mean(kChromaTerm), root < 1 ? 0 : root * root)});
    }
    return all;
  }

 private:
  [[nodiscard]] int samples(int plane) const {
    return geometry_.plane_width(plane) * geometry_.plane_height(plane);
  }

  [[nodiscard]] double decibels(double count, double error) const {
    const double peak = (1 << geometry_.bits) - 1;
    return 10 * std::log10(count * peak * peak / error);
  }

  [[nodiscard]] double weight_of(int column, int row, std::span<const u64> sums, int earlier_frames) const {
    const auto [width, height, cell] = std::tuple(geometry_.width, geometry_.height, geometry_.cell);
    const int left = column * geometry_.block;
    const int top = row * geometry_.block;
    const int right = std::min(left + geometry_.block, width);
    const int bottom = std::min(top + geometry_.block, height);
    const int inner_right = std::min(right, width - cell);
    const int inner_width = inner_right - std::max(left, cell);
    const int inner_height = std::min(bottom, height - cell) - std::max(top, cell);
    if (!weighted_ || inner_width <= 0 || inner_height <= 0) return 1;
    // FFmpeg's filter for cells passes over a narrow last column.
    const bool narrow = cell == 2 && inner_right - left <= 12;
    const double spatial = narrow ? 0 : static_cast<double>(sums[kSpatialSum]) / (inner_width * inner_height);
    const double temporal =
        2 * static_cast<double>(sums[kTemporalSums + earlier_frames]) / ((right - left) * (bottom - top));
    return 1 / std::max(spatial + temporal, static_cast<double>(1 << (geometry_.bits - 6)));
  }

  // No block outweighs all of its neighbours to the left, to the right and above.
  void smooth(std::vector<double>& weights) const {
    const int columns = geometry_.columns();
    const int count = static_cast<int>(weights.size()) - (geometry_.rows() == 1 ? 1 : 0);
    for (int i = 0; i < count; ++i) {
      const double largest =
          std::max({i % columns > 0 ? weights[i - 1] : 0, i % columns + 1 < columns ? weights[i + 1] : 0,
                    i >= columns ? weights[i - columns] : 0});
      if (largest > 0) weights[i] = std::min(weights[i], largest);
    }
  }

  // Whole numbers.
  [[nodiscard]] std::array<double, kMaxPlanes> weighted_errors(const SumWindow& window) const {
    const std::span<const u64> sums = window.current();
    const auto earlier_frames = static_cast<int>(std::min<i64>(window.frame(), geometry_.order));
    std::vector<double> weights;
    weights.reserve(sums.size() / kBlockSums);
    for (int row = 0, rows = geometry_.rows(), columns = geometry_.columns(); row < rows; ++row) {
      for (int column = 0; column < columns; ++column)
        weights.push_back(weight_of(column, row, sums.subspan(weights.size() * kBlockSums), earlier_frames));
    }
    if (samples(0) <= kMostPixelsOfSmall) smooth(weights);
    std::array<double, kMaxPlanes> errors{};
    for (std::size_t block = 0; block < weights.size(); ++block) {
      for (int plane = 0; plane < kMaxPlanes; ++plane)
        errors[plane] += static_cast<double>(sums[block * kBlockSums + kErrorSums + plane]) * weights[block];
    }
    for (double& error : errors) error = std::floor(gain_ * error + 0.5);
    return errors;
  }

  double rate_;
  bool whole_chroma_;
  int outputs_;
  bool weighted_ = false;  // below 2025 pixels, XPSNR is PSNR
  double gain_ = 1;
  Geometry geometry_{};
};

std::vector<Output> outputs(const Options& /*options*/, const Format& format) {
  std::vector<Output> all(format.chroma == Chroma::grey ? 1 : kMaxPlanes);
  for (std::size_t plane = 0; plane < all.size(); ++plane)
    all[plane] = {.name = kScoreNames[plane], .better = Better::higher, .headline = plane == 0};
  return all;
}

}  // namespace
}  // namespace xpsnr

MetricDefinition define_xpsnr() {
  return {.name = "xpsnr",
          .summary = "PSNR of Y, Cb and Cr, with each block weighted by how little happens in it",
          .runs_on_gpu = true,
          .options = {number_option("fps", "", 0.0, {0, 1000},
                                    "the frame rate, which matters from 32 up; 0 takes the reference's")},
          .outputs = xpsnr::outputs,
          .create = create_metric<xpsnr::Xpsnr>,
          .sees_grey = true};
}

}  // namespace acuity
