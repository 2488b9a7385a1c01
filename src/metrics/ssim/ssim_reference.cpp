// In decibels, the last bit of a binary32 SSIM shows, so libvmaf's roundings are kept. Where it computes in
// binary64, which GPUs may lack, this code reaches the same precision with binary32 operations alone.
#include <algorithm>
#include <bit>

#include "metrics/grid.h"
#include "metrics/ssim/ssim.h"

namespace acuity::ssim {
namespace {

using Levels = Grid<f32>;

// Rounds each product, and then only the total. The running sum starts at an anchor above every term, so two
// subtractions give what an addition lost. Adding up those losses is exact unless samples are next to 0.
class CompensatedSum {
 public:
  explicit CompensatedSum(f32 anchor) : anchor_(anchor), high_(anchor) {}

  void add(f32 tap, f32 value) {
    const f32 product = tap * value;
    const f32 next = high_ + product;
    low_ += product - (next - high_);
    high_ = next;
  }

  [[nodiscard]] f32 total() const { return (high_ - anchor_) + low_; }

 private:
  f32 anchor_;
  f32 high_;
  f32 low_ = 0;
};

// The sum has at most 52 bits, so it is exact in any order.
Levels shrink(const Levels& from, const Pyramid& pyramid) {
  const int box = pyramid.box;
  return {pyramid.side(from.width(), 0), pyramid.side(from.height(), 0), [&](int x, int y) {
            double sum = 0;
            for (int down = 0; down < box; ++down) {
              for (int across = 0; across < box; ++across) {
                sum += pyramid.box_weight() * from(mirror(x * box - box / 2 + across, from.width()),
                                                   mirror(y * box - box / 2 + down, from.height()));
              }
            }
            return sum;
          }};
}

Levels halve(const Levels& from) {
  return {divide_up(from.width(), 2), divide_up(from.height(), 2), [&](int x, int y) {
            CompensatedSum sum(kSampleAnchor);
            for (int down = -kHalvingRadius; down <= kHalvingRadius; ++down) {
              for (int across = -kHalvingRadius; across <= kHalvingRadius; ++across) {
                sum.add(kHalvingTaps[down + kHalvingRadius][across + kHalvingRadius],
                        from(mirror(2 * x + across, from.width()), mirror(2 * y + down, from.height())));
              }
            }
            return sum.total();
          }};
}

// Applies the window along one axis, wherever it fits.
Levels filter(const Levels& from, f32 anchor, int step_x, int step_y) {
  return {from.width() - step_x * (kWindow - 1), from.height() - step_y * (kWindow - 1), [&](int x, int y) {
            CompensatedSum sum(anchor);
            for (int k = 0; k < kWindow; ++k) sum.add(kWindowTaps[k], from(x + k * step_x, y + k * step_y));
            return sum.total();
          }};
}

Levels window_means(const Levels& from, f32 anchor) {
  return filter(filter(from, anchor, 1, 0), anchor, 0, 1);
}

Levels product_means(const Levels& a, const Levels& b) {
  return window_means({a.width(), a.height(), [&](int x, int y) { return a(x, y) * b(x, y); }},
                      kProductAnchor);
}

// What rounding takes from a * b (Dekker's product).
f32 product_error(f32 a, f32 b) {
  const auto upper_half = [](f32 value) {
    return std::bit_cast<f32>(std::bit_cast<u32>(value) & kUpperHalf);
  };
  const f32 a_high = upper_half(a);
  const f32 b_high = upper_half(b);
  return a_high * b_high - a * b + a_high * (b - b_high) + (a - a_high) * b_high +
         (a - a_high) * (b - b_high);
}

// whole - (a + b). Where that is small, the first subtraction is exact.
f32 shortfall(f32 whole, f32 a, f32 b) { return whole - std::max(a, b) - std::min(a, b); }

// 1 - (1 - a) * (1 - b)
f32 joint_loss(f32 a, f32 b) { return a + b - a * b; }

u64 to_fixed(f32 loss) { return std::llrint(std::clamp(loss, -kLossLimit, kLossLimit) * kLossScale); }

// The terms are near 1, so their losses hold many more bits than they would themselves.
void add_window(f32 mean_x, f32 mean_y, f32 mean_xx, f32 mean_yy, f32 mean_xy, std::span<u64> sums) {
  const f32 variance_x = std::max(mean_xx - mean_x * mean_x, 0.0F);
  const f32 variance_y = std::max(mean_yy - mean_y * mean_y, 0.0F);
  f32 covariance = mean_xy - mean_x * mean_y;
  if (variance_x == 0 || variance_y == 0) covariance = std::max(covariance, 0.0F);
  const f32 root = std::sqrt(std::max(variance_x * variance_y, kNegligible));

  // The luminance term is (2 * mean_x * mean_y + C1) / brightness, and the contrast (2 * root + C2) / spread.
  const f32 brightness = mean_x * mean_x + mean_y * mean_y + kC1;
  const f32 spread = variance_x + variance_y + kC2;
  const f32 luminance =
      (shortfall(brightness, 2 * (mean_x * mean_y), kC1) - 2 * product_error(mean_x, mean_y)) / brightness;
  const f32 contrast = shortfall(spread, 2 * root, kC2) / spread;
  const f32 structure = 1 - (covariance + kC3) / (root + kC3);

  sums[kLuminanceLoss] += to_fixed(luminance);
  sums[kContrastLoss] += to_fixed(contrast);
  sums[kStructureLoss] += to_fixed(structure);
  sums[kSsimLoss] += to_fixed(joint_loss(joint_loss(luminance, contrast), structure));
  if (mean_x != mean_y || variance_x != variance_y || covariance != variance_x) ++sums[kUnequalWindows];
}

void compare(const Levels& reference, const Levels& distorted, std::span<u64> sums) {
  const Levels mean_x = window_means(reference, kSampleAnchor);
  const Levels mean_y = window_means(distorted, kSampleAnchor);
  const Levels mean_xx = product_means(reference, reference);
  const Levels mean_yy = product_means(distorted, distorted);
  const Levels mean_xy = product_means(reference, distorted);
  for (int y = 0; y < mean_x.height(); ++y) {
    for (int x = 0; x < mean_x.width(); ++x) {
      add_window(mean_x(x, y), mean_y(x, y), mean_xx(x, y), mean_yy(x, y), mean_xy(x, y), sums);
    }
  }
}

Levels first_scale(const Plane& plane, const Pyramid& pyramid) {
  const f32 unit = pyramid.unit();
  const Levels full(plane.width, plane.height,
                    [&](int x, int y) { return sample_at(plane, pyramid.bits, x, y) * unit; });
  return shrink(full, pyramid);
}

}  // namespace

void reference_compare_planes(const Plane& reference, const Plane& distorted, const Pyramid& pyramid,
                              AlignedArray<f32>& /*memory*/, std::span<u64> sums) {
  Levels x = first_scale(reference, pyramid);
  Levels y = first_scale(distorted, pyramid);
  for (int scale = 0; scale < pyramid.scales; ++scale) {
    if (scale > 0) {
      x = halve(x);
      y = halve(y);
    }
    compare(x, y, sums.subspan(scale * kScaleSums, kScaleSums));
  }
}

}  // namespace acuity::ssim
