// float_psnr and float_moment, which are means over luma samples. Their sums are whole numbers of codes.
#include <cmath>

#include "metrics/float_features/outputs.h"
#include "metrics/float_features/variant_metric.h"

namespace acuity {
namespace float_features {
namespace {

// Rounded to binary32, which changes it only above 12 bits. It stays below 2^32.
template <class Sample>
u32 rounded_square(int value) {
  if constexpr (sizeof(Sample) == 1) return static_cast<u16>(value * value);
  return static_cast<u32>(static_cast<f32>(value) * static_cast<f32>(value));
}

// A row of 8-bit squares fits 32 bits.
template <class Sample>
using RowSum = std::conditional_t<sizeof(Sample) == 1, u32, u64>;

template <class Mean>
class MeanMeter final : public Meter {
 public:
  explicit MeanMeter(int bits) : bits_(bits) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    const Plane& reference = frame.reference[0][0];
    const Plane& distorted = frame.distorted[0][0];
    for (int y = 0; y < reference.height; ++y) {
      if (bits_ > 8) {
        Mean::add_row(reference.row<u16>(y), distorted.row<u16>(y), reference.width, sums);
      } else {
        Mean::add_row(reference.row<u8>(y), distorted.row<u8>(y), reference.width, sums);
      }
    }
  }

 private:
  int bits_;
};

template <class Mean>
class LumaMean {
 public:
  LumaMean(const Format& format, const Options& /*options*/) : format_(format) {}

  [[nodiscard]] static Needs needs() { return {.reference = kLuma, .distorted = kLuma}; }
  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel /*level*/) const {
    return std::make_unique<MeanMeter<Mean>>(bits());
  }

 protected:
  [[nodiscard]] int bits() const { return format_.bits; }

  // In 8-bit levels, for a sum of codes to this power.
  [[nodiscard]] double mean(u64 sum, int power) const {
    return std::ldexp(static_cast<double>(sum), power * (8 - bits())) / (format_.width * format_.height);
  }

 private:
  Format format_;
};

struct Psnr : LumaMean<Psnr> {
  using LumaMean::LumaMean;
  static constexpr int kSums = 1;

  template <class Sample>
  static void add_row(const Sample* reference, const Sample* distorted, int width, std::span<u64> sums) {
    RowSum<Sample> sum = 0;
    for (int x = 0; x < width; ++x) sum += rounded_square<Sample>(reference[x] - distorted[x]);
    sums[0] += sum;
  }

  void score(const SumWindow& window, int first_sum, std::vector<double>& values) const {
    values.push_back(peak_decibels(mean(window.current()[first_sum], 2), 1, bits()));
  }
};

struct Moments : LumaMean<Moments> {
  using LumaMean::LumaMean;
  static constexpr int kSums = 4;  // in the order of the outputs

  template <class Sample>
  static void add_row(const Sample* reference, const Sample* distorted, int width, std::span<u64> sums) {
    for (int side = 0; side < 2; ++side) {
      const Sample* const row = side == 0 ? reference : distorted;
      u32 sum = 0;
      RowSum<Sample> squares = 0;
      for (int x = 0; x < width; ++x) {
        sum += row[x];
        squares += rounded_square<Sample>(row[x]);
      }
      sums[side] += sum;
      sums[2 + side] += squares;
    }
  }

  void score(const SumWindow& window, int first_sum, std::vector<double>& values) const {
    for (int i = 0; i < kSums; ++i) values.push_back(mean(window.current()[first_sum + i], 1 + i / 2));
  }
};

}  // namespace
}  // namespace float_features

MetricDefinition define_float_psnr() {
  return {
      .name = "float_psnr",
      .summary = "peak signal-to-noise ratio of luma",
      .outputs =
          [](const Options&, const Format&) {
            return std::vector<Output>{{.name = "float_psnr", .better = Better::higher, .headline = true}};
          },
      .create = create_metric<float_features::VariantMetric<float_features::Psnr>>};
}

MetricDefinition define_float_moment() {
  return {.name = "float_moment",
          .summary = "mean and mean square of each picture's luma",
          .outputs =
              [](const Options&, const Format&) {
                return std::vector<Output>{{"float_moment_ref1st"},
                                           {"float_moment_dis1st"},
                                           {"float_moment_ref2nd"},
                                           {"float_moment_dis2nd"}};
              },
          .create = create_metric<float_features::VariantMetric<float_features::Moments>>};
}

}  // namespace acuity
