// float_ansnr: a lightly blurred reference against a more blurred distorted picture.
#include <array>

#include "metrics/float_features/filter.h"
#include "metrics/float_features/outputs.h"
#include "metrics/float_features/variant_metric.h"

namespace acuity {
namespace float_features {
namespace {

template <int kSize>
using Kernel = std::array<std::array<f32, kSize>, kSize>;

constexpr Kernel<3> kLightBlur{{{1, 2, 1}, {2, 4, 2}, {1, 2, 1}}};
constexpr int kLightBlurTotal = 16;
constexpr Kernel<5> kHeavyBlur{
    {{2, 7, 12, 7, 2}, {7, 31, 52, 31, 7}, {12, 52, 127, 52, 12}, {7, 31, 52, 31, 7}, {2, 7, 12, 7, 2}}};
constexpr int kHeavyBlurTotal = 571;

// Sums along each row of the kernel, and then over the rows.
template <int kSize>
class SquareFilter {
 public:
  SquareFilter(const Kernel<kSize>& weights, int total, int width, SimdLevel level)
      : taps_(weights),
        weighted_sum_(weighted_sum_for(level)),
        window_(width, kSize),
        work_(width, kSize + 1) {
    for (auto& row : taps_) {
      for (f32& tap : row) tap /= total;
    }
    ones_.fill(1);
  }

  // Valid until the next call. Each image starts with row 0.
  const f32* row(int y, const Image& image) {
    const auto read = [&image](int index, f32* samples) {
      image(index, samples);
      reflect_ends_unevenly(samples, image.width(), kRadius);
    };
    if (y == 0) window_.clear();
    std::array<const f32*, kSize> inputs;
    for (int i = 0; i < kSize; ++i) {
      const f32* const samples = window_.get(reflect_unevenly(y + i - kRadius, image.height()), read);
      for (int k = 0; k < kSize; ++k) inputs[k] = samples + k - kRadius;
      weighted_sum_(taps_[i], inputs.data(), image.width(), work_[i]);
    }
    for (int i = 0; i < kSize; ++i) inputs[i] = work_[i];
    weighted_sum_(ones_, inputs.data(), image.width(), work_[kSize]);
    return work_[kSize];
  }

 private:
  static constexpr int kRadius = kSize / 2;
  Kernel<kSize> taps_;
  std::array<f32, kSize> ones_;
  WeightedSum weighted_sum_;
  RowWindow window_;
  Rows work_;
};

class AnsnrMeter final : public Meter {
 public:
  AnsnrMeter(const Format& format, SimdLevel level)
      : format_(format),
        light_(kLightBlur, kLightBlurTotal, format_.width, level),
        heavy_(kHeavyBlur, kHeavyBlurTotal, format_.width, level),
        signal_(format_.width),
        noise_(format_.width) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    for (int y = 0; y < format_.height; ++y) {
      const f32* const reference = light_.row(y, {frame.reference[0][0], format_.bits});
      const f32* const distorted = heavy_.row(y, {frame.distorted[0][0], format_.bits});
      f32* const signal = signal_.next_row();
      f32* const noise = noise_.next_row();
      for (int x = 0; x < format_.width; ++x) {
        const f32 error = reference[x] - distorted[x];
        signal[x] = reference[x] * reference[x];
        noise[x] = error * error;
      }
    }
    sums[0] = to_sum(signal_.take());
    sums[1] = to_sum(noise_.take());
  }

 private:
  Format format_;
  SquareFilter<3> light_;
  SquareFilter<5> heavy_;
  OrderedSum signal_;
  OrderedSum noise_;
};

struct Ansnr {
  static constexpr int kSums = 2;  // the energies of signal and noise

  Ansnr(const Format& pictures, const Options& /*options*/) : format(pictures) {
    require_size("float_ansnr", format, 3, 3);
  }

  [[nodiscard]] static Needs needs() { return {.reference = kLuma, .distorted = kLuma}; }
  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const {
    return std::make_unique<AnsnrMeter>(format, level);
  }

  void score(const SumWindow& window, int first_sum, std::vector<double>& values) const {
    const auto signal = static_cast<f32>(from_sum(window.current()[first_sum]));
    const auto noise = static_cast<f32>(from_sum(window.current()[first_sum + 1]));
    values.push_back(noise == 0 ? decibel_cap(format.bits) : 10 * std::log10(double{signal / noise}));
    values.push_back(peak_decibels(noise, format.width * format.height, format.bits));
  }

  Format format;
};

}  // namespace
}  // namespace float_features

MetricDefinition define_float_ansnr() {
  using namespace float_features;
  return {.name = "float_ansnr",
          .summary = "signal-to-noise ratios of luma after blurring the noise",
          .outputs =
              [](const Options&, const Format&) {
                return std::vector<Output>{{.name = "float_ansnr", .better = Better::higher},
                                           {.name = "float_anpsnr", .better = Better::higher}};
              },
          .create = create_metric<VariantMetric<Ansnr>>};
}

}  // namespace acuity
