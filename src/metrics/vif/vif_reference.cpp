// VIF as plain loops. Samples are scaled to 16 bits, which gives the same sums at every depth.
#include <algorithm>

#include "metrics/borders.h"
#include "metrics/grid.h"
#include "metrics/vif/vif.h"

namespace acuity::vif {
namespace {

using Image = Grid<u64>;

// Below 2^48, for values below 2^32.
template <class Function>
u64 gaussian(int scale, int centre, int size, Function value_at) {
  u64 sum = 0;
  for (int k = -radius_of(scale); k <= radius_of(scale); ++k) {
    sum += tap_of(scale, std::abs(k)) * value_at(reflect(centre + k, size));
  }
  return sum;
}

// Columns first, rounded to the precision of the input. The result has 16 more fraction bits.
Image blur(const Image& image, int scale) {
  const int width = image.width();
  const int height = image.height();
  const Image columns(width, height, [&](int x, int y) {
    return round_shift(gaussian(scale, y, height, [&](int at) { return image(x, at); }), 16);
  });
  return {width, height,
          [&](int x, int y) { return gaussian(scale, x, width, [&](int at) { return columns(at, y); }); }};
}

// With the filter of the scale that it makes.
Image shrink(const Image& image, int scale) {
  const Image blurred = blur(image, scale);
  return {image.width() / 2, image.height() / 2,
          [&](int x, int y) { return round_shift(blurred(2 * x, 2 * y), 16); }};
}

// With 16 fraction bits, within +-(2^30 + 2^16). Rounding can make even a variance negative.
Grid<i32> covariance(const Image& first, const Image& first_mean, const Image& second,
                     const Image& second_mean, int scale) {
  const int width = first.width();
  const int height = first.height();
  const Image product_mean =
      blur({width, height, [&](int x, int y) { return first(x, y) * second(x, y); }}, scale);
  return {width, height, [&](int x, int y) {
            return round_shift(product_mean(x, y), 16) -
                   round_shift(first_mean(x, y) * second_mean(x, y), 32);
          }};
}

void add_pixel(i32 reference, i32 distorted, i32 shared, std::span<const double> gain_limits,
               std::span<u64> sums) {
  if (reference < kNoiseVariance) {
    sums[kFlatCount] += 1;
    sums[kFlatVariance] += std::max(distorted, 0);
    return;
  }
  sums[kReferenceInformation] += fixed_log(reference + kNoiseVariance) - kLogOfNoise;
  if (distorted <= 0 || shared <= 0) return;
  for (std::size_t i = 0; i < gain_limits.size(); ++i) {
    const VarianceSplit split = split_variance(reference, distorted, shared, gain_limits[i]);
    const u32 noise = split.residual + kNoiseVariance;
    sums[kKeptInformation + i] += fixed_log(noise + split.signal) - fixed_log(noise);
  }
}

class ReferenceMeter final : public Meter {
 public:
  explicit ReferenceMeter(const Work& work) : work_(work) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    Image reference = to_16_bits(frame.reference[0][0]);
    Image distorted = to_16_bits(frame.distorted[0][0]);
    for (int scale = 0; scale < kScales; ++scale) {
      if (scale > 0) {
        reference = shrink(reference, scale);
        distorted = shrink(distorted, scale);
      }
      if (scale >= work_.first_scale) add_scale(reference, distorted, scale, work_.sums_of(scale, sums));
    }
  }

 private:
  [[nodiscard]] Image to_16_bits(const Plane& plane) const {
    const int bits = work_.format.bits;
    return {plane.width, plane.height,
            [&](int x, int y) { return static_cast<u16>(sample_at(plane, bits, x, y) << (16 - bits)); }};
  }

  void add_scale(const Image& reference, const Image& distorted, int scale, std::span<u64> sums) const {
    const Image reference_mean = blur(reference, scale);
    const Image distorted_mean = blur(distorted, scale);
    const Grid<i32> a = covariance(reference, reference_mean, reference, reference_mean, scale);
    const Grid<i32> b = covariance(distorted, distorted_mean, distorted, distorted_mean, scale);
    const Grid<i32> c = covariance(reference, reference_mean, distorted, distorted_mean, scale);
    for (int y = 0; y < reference.height(); ++y) {
      for (int x = 0; x < reference.width(); ++x)
        add_pixel(a(x, y), b(x, y), c(x, y), work_.gain_limits, sums);
    }
  }

  const Work& work_;
};

}  // namespace

// Both results are below 1.7e9.
VarianceSplit split_variance(i32 reference, i32 distorted, i32 covariance, double gain_limit) {
  const double gain = covariance / (reference + kEpsilon);
  const double limited = std::min(gain, gain_limit);
  return {.signal = static_cast<u32>(limited * limited * reference),
          .residual = static_cast<u32>(std::max(distorted - gain * covariance, 0.0))};
}

std::unique_ptr<Meter> make_reference_meter(const Work& work) {
  return std::make_unique<ReferenceMeter>(work);
}

}  // namespace acuity::vif
