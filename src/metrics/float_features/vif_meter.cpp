// The pyramid, local statistics and information of float VIF.
#include <bit>
#include <optional>

#include "metrics/float_features/filter.h"
#include "metrics/float_features/resizer.h"
#include "metrics/float_features/variant_metric.h"
#include "metrics/float_features/vif.h"

namespace acuity::float_features {
namespace {

constexpr f32 kEpsilon = 1e-10f;

// libvmaf's polynomial for log2, whose error the models were trained with. For value >= 1.
f32 polynomial_log2(f32 value) {
  constexpr std::array kCoefficients{-0.012671635276421f, 0.064841182402670f,  -0.157048836463065f,
                                     0.257167726303123f,  -0.353800560300520f, 0.480131410397451f,
                                     -0.721314327952201f, 1.442694803896991f};
  const auto bits = std::bit_cast<i32>(value);
  const f32 fraction = std::bit_cast<f32>((bits & 0x7fffff) | 0x3f800000) - 1;
  f32 sum = kCoefficients[0] * fraction;
  for (std::size_t i = 1; i < kCoefficients.size(); ++i) sum = (sum + kCoefficients[i]) * fraction;
  return static_cast<f32>((bits >> 23) - 127) + sum;
}

// One row of local means, where x is the reference and y the distorted picture.
struct Means {
  const f32* x;
  const f32* y;
  const f32* xx;
  const f32* yy;
  const f32* xy;
};

// Models y as x times a gain, plus noise. Every case is computed and one is chosen, so that the loop
// vectorises.
void write_information(const Means mean, int width, f32 gain_limit, double noise, f32* __restrict surviving,
                       f32* __restrict original) {
  const auto flat_slope = static_cast<f32>(noise * noise / (255 * 255));
  for (int i = 0; i < width; ++i) {
    const f32 variance_x = std::max(mean.xx[i] - mean.x[i] * mean.x[i], 0.0f);
    const f32 variance_y = std::max(mean.yy[i] - mean.y[i] * mean.y[i], 0.0f);
    const f32 covariance = mean.xy[i] - mean.x[i] * mean.y[i];
    const f32 free_gain = covariance / (variance_x + kEpsilon);
    const f32 residual = std::max(variance_y - free_gain * covariance, kEpsilon);
    const f32 gain = std::min(free_gain, gain_limit);
    const f32 received = polynomial_log2(static_cast<f32>(1 + gain * gain * variance_x / (residual + noise)));
    const f32 sent = polynomial_log2(static_cast<f32>(1 + variance_x / noise));

    const bool flat = variance_x < static_cast<f32>(noise);
    const bool lost = covariance < 0 || std::min(variance_x, variance_y) < kEpsilon;
    const f32 textured = lost ? 0 : received;
    surviving[i] = flat ? 1 - variance_y * flat_slope : textured;
    original[i] = flat ? 1 : sent;
  }
}

class Information {
 public:
  Information(const VifSettings& settings, int scale, SimdLevel level)
      : settings_(settings),
        x_(make_filter(scale, level)),
        y_(make_filter(scale, level)),
        xx_(make_filter(scale, level)),
        yy_(make_filter(scale, level)),
        xy_(make_filter(scale, level)),
        surviving_(settings.width >> scale),
        original_(settings.width >> scale) {}

  void measure(const Image& reference, const Image& distorted, std::span<u64> sums) {
    const int width = reference.width();
    const auto product = [width](const SeparableFilter& a, const SeparableFilter& b) {
      return [&a, &b, width](int y, f32* row) {
        std::transform(a.input(y), a.input(y) + width, b.input(y), row, std::multiplies());
      };
    };
    for (int y = 0; y < reference.height(); ++y) {
      // In this order: the products read the rows that the first two filters hold.
      const Means means{x_.row(y, reference), y_.row(y, distorted), xx_.row(y, product(x_, x_)),
                        yy_.row(y, product(y_, y_)), xy_.row(y, product(x_, y_))};
      write_information(means, width, settings_.gain_limit, settings_.noise, surviving_.next_row(),
                        original_.next_row());
    }
    sums[0] = to_sum(surviving_.take());
    sums[1] = to_sum(original_.take());
  }

 private:
  [[nodiscard]] SeparableFilter make_filter(int scale, SimdLevel level) const {
    return {settings_.windows[scale], settings_.width >> scale, settings_.height >> scale, level};
  }

  const VifSettings& settings_;
  SeparableFilter x_;
  SeparableFilter y_;
  SeparableFilter xx_;
  SeparableFilter yy_;
  SeparableFilter xy_;
  OrderedSum surviving_;
  OrderedSum original_;
};

// Makes a scale from the one before it: blurs with the new scale's window, and keeps even rows and columns.
class Halver {
 public:
  Halver(const VifSettings& settings, int scale, SimdLevel level)
      : blur_(settings.windows[scale], settings.width >> (scale - 1), settings.height >> (scale - 1), level),
        half_(settings.width >> scale, settings.height >> scale) {}

  Image operator()(const Image& image) {
    for (int y = 0; y < half_.count(); ++y) {
      const f32* const blurred = blur_.row(2 * y, image);
      f32* const row = half_[y];
      for (int x = 0; x < half_.width(); ++x) row[x] = blurred[2 * x];
    }
    return Image(half_);
  }

 private:
  SeparableFilter blur_;
  Rows half_;
};

// The scales of one picture.
class Pyramid {
 public:
  Pyramid(const VifSettings& settings, SimdLevel level) : bits_(settings.format.bits) {
    const Format& format = settings.format;
    if (settings.width != format.width || settings.height != format.height) {
      prescaler_.emplace(settings.prescale_method, format.width, format.height, settings.width,
                         settings.height);
    }
    for (int scale = 1; scale < kVifScales; ++scale) halvers_.emplace_back(settings, scale, level);
  }

  Image first_scale(const Plane& luma) {
    const Image image(luma, bits_);
    if (!prescaler_) return image;
    for (int y = 0; y < image.height(); ++y) prescaler_->add_row(y, image);
    return Image(prescaler_->result());
  }
  Image next_scale(int scale, const Image& previous) { return halvers_[scale - 1](previous); }

 private:
  int bits_;
  std::optional<Resizer> prescaler_;
  std::vector<Halver> halvers_;
};

class VifMeter final : public Meter {
 public:
  VifMeter(const VifSettings& settings, SimdLevel level)
      : skip_scale0_(settings.skip_scale0), reference_(settings, level), distorted_(settings, level) {
    for (int scale = 0; scale < kVifScales; ++scale) scales_.emplace_back(settings, scale, level);
  }

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    Image reference = reference_.first_scale(frame.reference[0][0]);
    Image distorted = distorted_.first_scale(frame.distorted[0][0]);
    if (!skip_scale0_) scales_[0].measure(reference, distorted, sums);
    for (int scale = 1; scale < kVifScales; ++scale) {
      reference = reference_.next_scale(scale, reference);
      distorted = distorted_.next_scale(scale, distorted);
      scales_[scale].measure(reference, distorted, sums.subspan(2 * scale));
    }
  }

 private:
  bool skip_scale0_;
  Pyramid reference_;
  Pyramid distorted_;
  std::vector<Information> scales_;
};

}  // namespace

std::unique_ptr<Meter> make_vif_meter(const VifSettings& settings, SimdLevel level) {
  return std::make_unique<VifMeter>(settings, level);
}

}  // namespace acuity::float_features
