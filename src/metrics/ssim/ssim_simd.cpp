// The reference explains the arithmetic. Pictures are read in place; only reduced scales are kept as floats.
#include <algorithm>
#include <numeric>

#include "metrics/simd/dispatch.h"
#include "metrics/ssim/ssim.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/ssim/ssim_simd.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::ssim::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

using VF64 = hn::Vec<hn::ScalableTag<double>>;
constexpr hn::ScalableTag<double> kF64;
constexpr hn::Half<hn::ScalableTag<f32>> kHalfF32;

// Columns of windows that are compared together. Their 11 rows of means take 28 KB.
constexpr int kStrip = 128;
// Vectors that the halving filter works on at once, to hide the latency of its long sums.
constexpr int kHalvingVectors = 4;
constexpr int kHalvingStep = kHalvingVectors * kLanes32;

HWY_INLINE VF32 splat(f32 value) { return hn::Set(kF32, value); }
HWY_INLINE VF64 lower_doubles(VF32 v) { return hn::PromoteTo(kF64, hn::LowerHalf(kHalfF32, v)); }
HWY_INLINE VF64 upper_doubles(VF32 v) { return hn::PromoteTo(kF64, hn::UpperHalf(kHalfF32, v)); }

// a - b. Some processors have multiply-add units beside their adders, and this gives those a share.
HWY_INLINE VF32 subtract_aside(VF32 a, VF32 b) {
#if HWY_TARGET == HWY_AVX2
  return hn::NegMulAdd(b, splat(1), a);
#else
  return a - b;
#endif
}

template <int kCount>
struct CompensatedSums {
  HWY_INLINE void start(int i, f32 anchor) {
    high[i] = splat(anchor);
    low[i] = hn::Zero(kF32);
  }
  HWY_INLINE void add(int i, VF32 tap, VF32 value) {
    const VF32 product = tap * value;
    const VF32 next = high[i] + product;
    low[i] = low[i] + subtract_aside(product, next - high[i]);
    high[i] = next;
  }
  [[nodiscard]] HWY_INLINE VF32 total(int i, f32 anchor) const { return (high[i] - splat(anchor)) + low[i]; }

  VF32 high[kCount];
  VF32 low[kCount];
};

// A plane of a picture, or of floats.
struct Source {
  Plane plane;
  int sample_bytes;
  f32 unit;

  // Passes each vector of levels from column `left` on to use(offset, levels).
  template <class Function>
  HWY_INLINE void read(int y, int left, int count, Function use) const {
    const VF32 scale = splat(unit);
    const auto read_integers = [&](const auto* row) HWY_ATTR {
      const hn::Rebind<std::remove_cvref_t<decltype(*row)>, decltype(kF32)> samples;
      for (int i = 0; i < count; i += kLanes32) {
        use(i, hn::ConvertTo(kF32, hn::PromoteTo(kI32, hn::LoadU(samples, row + i))) * scale);
      }
    };
    if (sample_bytes == 1) return read_integers(plane.row<u8>(y) + left);
    if (sample_bytes == 2) return read_integers(plane.row<u16>(y) + left);
    const f32* const row = plane.row<f32>(y) + left;
    for (int i = 0; i < count; i += kLanes32) use(i, hn::LoadU(kF32, row + i));
  }

  HWY_INLINE void copy(int y, int left, int count, f32* to) const {
    read(y, left, count, [to](int i, VF32 levels) HWY_ATTR { hn::StoreU(levels, kF32, to + i); });
  }

  HWY_INLINE void prefetch(int y, int left, int count) const {
    const std::byte* const start = plane.row<std::byte>(y) + left * sample_bytes;
    for (int i = 0; i < count * sample_bytes; i += kCacheLine) hwy::Prefetch(start + i);
  }
};

// Of a row of floats, with room for whole steps of the halving filter and for a strip's last vector.
constexpr int padded(int width) { return round_up(width, kHalvingStep) + kLanes32; }

// Short loops of unknown length are slow, so the factors of 720p, 1080p and 2160p get loops of their own.
void add_across(const double* columns, int box, int count, f32* to) {
  const auto add = [&](int size) HWY_ATTR {
    for (int x = 0; x < count; ++x) {
      const double* const first = columns + x * size;
      to[x] = static_cast<f32>(std::accumulate(first + 1, first + size, *first));
    }
  };
  if (box == 3) return add(3);
  if (box == 4) return add(4);
  if (box == 8) return add(8);
  add(box);
}

void shrink(const Source& from, const Pyramid& pyramid, const WritablePlane& to) {
  constexpr int kChunk = 1024;  // columns
  constexpr int kLargestBox = kMaxSide / 256;
  const int box = pyramid.box;
  const int width = from.plane.width;
  const VF32 weight = splat(pyramid.box_weight());
  HWY_ALIGN double padded_columns[kLargestBox + kChunk + kLargestBox];
  double* const columns = padded_columns + kLargestBox;
  for (int y = 0; y < to.height; ++y) {
    for (int first = 0; first < to.width; first += kChunk / box - 2) {
      const int end = std::min(first + kChunk / box - 2, to.width);
      // One box more on each side holds all that the edges mirror.
      const int left = std::max((first - 1) * box - box / 2, 0);
      const int count = std::min((end + 1) * box - box / 2, width) - left;
      std::fill_n(columns, round_up(count, kLanes32), 0.0);
      for (int down = 0; down < box; ++down) {
        from.read(mirror(y * box - box / 2 + down, from.plane.height), left, count,
                  [&](int i, VF32 levels) HWY_ATTR {
                    double* const upper = columns + i + kLanes32 / 2;
                    hn::Store(hn::Load(kF64, columns + i) + lower_doubles(weight * levels), kF64,
                              columns + i);
                    hn::Store(hn::Load(kF64, upper) + upper_doubles(weight * levels), kF64, upper);
                  });
      }
      const auto column = [&](int x) -> double& { return columns[x - left]; };
      for (int x = first * box - box / 2; x < 0; ++x) column(x) = column(mirror(x, width));
      for (int x = width; x < end * box - box / 2; ++x) column(x) = column(mirror(x, width));
      add_across(&column(first * box - box / 2), box, end - first, to.row<f32>(y) + first);
    }
  }
}

// Floats for halving to this width: a ring of rows and one more, each twice as wide.
constexpr int halving_memory(int width) { return (kHalvingSpan + 1) * 2 * padded(width); }

void halve(const Source& from, const WritablePlane& to, f32* memory) {
  const int width = from.plane.width;
  const int half_size = padded(to.width);
  // A row of the ring holds its even columns, then its odd ones, from kHalvingRadius left of the picture.
  const auto ring_row = [&](int y) { return memory + (y + kHalvingRadius) % kHalvingSpan * 2 * half_size; };
  f32* const line = memory + kHalvingSpan * 2 * half_size;
  f32* const inside = line + kHalvingRadius;

  int next_row = -kHalvingRadius;
  for (int y = 0; y < to.height; ++y) {
    for (; next_row <= 2 * y + kHalvingRadius; ++next_row) {
      from.copy(mirror(next_row, from.plane.height), 0, width, inside);
      for (int i = 0; i < kHalvingRadius; ++i) {
        inside[-1 - i] = inside[i];
        inside[width + i] = inside[width - 1 - i];
      }
      f32* const split = ring_row(next_row);
      for (int x = 0; x < half_size; x += kLanes32) {
        const VF32 first = hn::Load(kF32, line + 2 * x);
        const VF32 second = hn::Load(kF32, line + 2 * x + kLanes32);
        hn::Store(hn::ConcatEven(kF32, second, first), kF32, split + x);
        hn::Store(hn::ConcatOdd(kF32, second, first), kF32, split + half_size + x);
      }
    }
    const f32* rows[kHalvingSpan];
    for (int down = 0; down < kHalvingSpan; ++down) rows[down] = ring_row(2 * y + down - kHalvingRadius);
    for (int x = 0; x < to.width; x += kHalvingStep) {
      CompensatedSums<kHalvingVectors> sums;
      for (int i = 0; i < kHalvingVectors; ++i) sums.start(i, kSampleAnchor);
      for (int down = 0; down < kHalvingSpan; ++down) {
        for (int across = 0; across < kHalvingSpan; ++across) {
          const VF32 tap = splat(kHalvingTaps[down][across]);
          const f32* const levels = rows[down] + across % 2 * half_size + across / 2 + x;
          for (int i = 0; i < kHalvingVectors; ++i) sums.add(i, tap, hn::LoadU(kF32, levels + i * kLanes32));
        }
      }
      for (int i = 0; i < kHalvingVectors; ++i) {
        hn::Store(sums.total(i, kSampleAnchor), kF32, to.row<f32>(y) + x + i * kLanes32);
      }
    }
  }
}

// Part of a row of each moment, or of its means.
constexpr int kStripSpan = kStrip + round_up(kWindow - 1, kLanes32);
struct MomentRow {
  HWY_ALIGN f32 values[kMoments][kStripSpan];
};

// Applies the window to `count` columns, whose tap k lies at taps[k] in the first moment.
HWY_NOINLINE void filter(const std::array<const f32*, kWindow>& taps, int count, MomentRow& means) {
  for (int x = 0; x < count; x += kLanes32) {
    CompensatedSums<kMoments> sums;
    for (int m = 0; m < kMoments; ++m) sums.start(m, moment_anchor(m));
#pragma GCC unroll 1
    for (int k = 0; k < kWindow; ++k) {
      const VF32 tap = splat(kWindowTaps[k]);
      for (int m = 0; m < kMoments; ++m) sums.add(m, tap, hn::LoadU(kF32, taps[k] + m * kStripSpan + x));
    }
    for (int m = 0; m < kMoments; ++m) hn::Store(sums.total(m, moment_anchor(m)), kF32, means.values[m] + x);
  }
}

HWY_INLINE VF32 product_error(VF32 a, VF32 b) {
  const VF32 upper_half = hn::BitCast(kF32, hn::Set(kU32, kUpperHalf));
  const VF32 a_high = hn::And(a, upper_half);
  const VF32 b_high = hn::And(b, upper_half);
  return a_high * b_high - a * b + a_high * (b - b_high) + (a - a_high) * b_high +
         (a - a_high) * (b - b_high);
}

HWY_INLINE VF32 shortfall(VF32 whole, VF32 a, f32 b) {
  return whole - hn::Max(a, splat(b)) - hn::Min(a, splat(b));
}

HWY_INLINE VF32 joint_loss(VF32 a, VF32 b) { return a + b - a * b; }

// A strip's row of fixed-point losses has at most 45 bits, which binary64 adds exactly.
void add_windows(const MomentRow& means, int count, std::span<u64> sums) {
  const VF32 zero = hn::Zero(kF32);
  VF64 totals[kUnequalWindows];
  for (VF64& total : totals) total = hn::Zero(kF64);
  u64 unequal = 0;
  for (int x = 0; x < count; x += kLanes32) {
    const auto inside = hn::FirstN(kF32, std::min(count - x, kLanes32));
    const auto mean = [&](int moment) HWY_ATTR { return hn::Load(kF32, means.values[moment] + x); };
    const auto add = [&](int sum, VF32 loss) HWY_ATTR {
      const VF32 limited = hn::Clamp(loss, splat(-kLossLimit), splat(kLossLimit));
      const VF32 fixed = hn::IfThenElseZero(inside, hn::Round(limited * splat(kLossScale)));
      totals[sum] = totals[sum] + (lower_doubles(fixed) + upper_doubles(fixed));
    };
    const VF32 mean_x = mean(0);
    const VF32 mean_y = mean(1);
    const VF32 product = mean_x * mean_y;
    const VF32 variance_x = hn::Max(mean(2) - mean_x * mean_x, zero);
    const VF32 variance_y = hn::Max(mean(3) - mean_y * mean_y, zero);
    const VF32 covariance = hn::IfThenElse(hn::Min(variance_x, variance_y) == zero,
                                           hn::Max(mean(4) - product, zero), mean(4) - product);
    const VF32 root = hn::Sqrt(hn::Max(variance_x * variance_y, splat(kNegligible)));

    const VF32 brightness = mean_x * mean_x + mean_y * mean_y + splat(kC1);
    const VF32 spread = variance_x + variance_y + splat(kC2);
    const VF32 error = product_error(mean_x, mean_y);
    const VF32 luminance = (shortfall(brightness, product + product, kC1) - (error + error)) / brightness;
    const VF32 contrast = shortfall(spread, root + root, kC2) / spread;
    const VF32 structure = splat(1) - (covariance + splat(kC3)) / (root + splat(kC3));
    add(kLuminanceLoss, luminance);
    add(kContrastLoss, contrast);
    add(kStructureLoss, structure);
    add(kSsimLoss, joint_loss(joint_loss(luminance, contrast), structure));
    const auto equal = hn::And(mean_x == mean_y, hn::And(variance_x == variance_y, covariance == variance_x));
    unequal += hn::CountTrue(kF32, hn::AndNot(equal, inside));
  }
  for (int sum = 0; sum < kUnequalWindows; ++sum) {
    sums[sum] += static_cast<i64>(hn::GetLane(hn::SumOfLanes(kF64, totals[sum])));
  }
  sums[kUnequalWindows] += unequal;
}

void compare(const Source& reference, const Source& distorted, std::span<u64> sums) {
  constexpr int kPrefetchRows = 2;
  const int height = reference.plane.height;
  const int windows = reference.plane.width - kWindow + 1;
  MomentRow moments{};
  MomentRow row_means[kWindow];  // a ring
  MomentRow means;
  std::array<const f32*, kWindow> along_row;
  for (int k = 0; k < kWindow; ++k) along_row[k] = moments.values[0] + k;

  for (int left = 0; left < windows; left += kStrip) {
    const int count = std::min(kStrip, windows - left);
    const int span = count + kWindow - 1;
    for (int y = 0; y < height; ++y) {
      reference.prefetch(std::min(y + kPrefetchRows, height - 1), left, span);
      distorted.prefetch(std::min(y + kPrefetchRows, height - 1), left, span);
      reference.copy(y, left, span, moments.values[0]);
      distorted.read(y, left, span, [&](int i, VF32 bad) HWY_ATTR {
        const VF32 good = hn::Load(kF32, moments.values[0] + i);
        hn::Store(bad, kF32, moments.values[1] + i);
        hn::Store(good * good, kF32, moments.values[2] + i);
        hn::Store(bad * bad, kF32, moments.values[3] + i);
        hn::Store(good * bad, kF32, moments.values[4] + i);
      });
      filter(along_row, count, row_means[y % kWindow]);
      if (y < kWindow - 1) continue;
      std::array<const f32*, kWindow> down_column;
      for (int k = 0; k < kWindow; ++k) down_column[k] = row_means[(y + 1 + k) % kWindow].values[0];
      filter(down_column, count, means);
      add_windows(means, count, sums);
    }
  }
}

void compare_planes(const Plane& reference, const Plane& distorted, const Pyramid& pyramid,
                    AlignedArray<f32>& memory, std::span<u64> sums) {
  const auto width = [&](int scale) { return pyramid.side(reference.width, scale); };
  const auto height = [&](int scale) { return pyramid.side(reference.height, scale); };
  const auto floats = [&](int scale) -> std::size_t {
    return scale == 0 && pyramid.box == 1 ? 0
                                          : static_cast<std::size_t>(padded(width(scale))) * height(scale);
  };
  const std::size_t ring_size = pyramid.scales > 1 ? halving_memory(width(1)) : 0;
  std::size_t size = ring_size;
  for (int scale = 0; scale < pyramid.scales; ++scale) size += 2 * floats(scale);
  if (memory.size() < size) memory = AlignedArray<f32>(size);

  const int sample_bytes = pyramid.bits > 8 ? 2 : 1;
  Source sources[] = {{reference, sample_bytes, pyramid.unit()}, {distorted, sample_bytes, pyramid.unit()}};
  f32* unused = memory.data() + ring_size;
  for (int scale = 0; scale < pyramid.scales; ++scale) {
    for (Source& source : sources) {
      if (floats(scale) == 0) continue;
      const WritablePlane to{reinterpret_cast<std::byte*>(unused),
                             static_cast<std::ptrdiff_t>(padded(width(scale)) * sizeof(f32)), width(scale),
                             height(scale)};
      unused += floats(scale);
      if (scale == 0) {
        shrink(source, pyramid, to);
      } else {
        halve(source, to, memory.data());
      }
      source = {{to.data, to.stride, to.width, to.height}, sizeof(f32), 1};
    }
    compare(sources[0], sources[1], sums.subspan(scale * kScaleSums, kScaleSums));
  }
}

}  // namespace acuity::ssim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::ssim {

HWY_EXPORT(compare_planes);

ComparePlanes simd_compare_planes(SimdLevel level) { return ACUITY_DISPATCH(compare_planes, level); }

}  // namespace acuity::ssim
#endif
