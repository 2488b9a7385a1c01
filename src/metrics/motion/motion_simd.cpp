// Even and odd columns are kept apart, so that widening 16-bit values never crosses a lane.
#include "metrics/borders.h"
#include "metrics/motion/motion.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/motion/motion_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::motion::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

constexpr int kRows = 2 * kRadius + 1;

// The blur of 17-bit values, rounded by 16 bits. Halving the 33-bit sum loses only a bit that rounding drops.
HWY_INLINE VI32 blur_wide(VI32 centre, VI32 inner_sum, VI32 outer_sum) {
  const VI32 half = centre * hn::Set(kI32, kCentreTap / 2) + inner_sum * hn::Set(kI32, kInnerTap / 2) +
                    hn::ShiftRight<1>(outer_sum * hn::Set(kI32, kOuterTap));
  return hn::ShiftRight<15>(half + hn::Set(kI32, 1 << 14));
}

template <class Sample>
struct Rows {
  const Sample* earlier[kRows];
  const Sample* later[kRows];
};

// Up to 14 bits, where the sum of two differences fits 16.
template <class Sample>
HWY_INLINE void blur_columns_narrow(const Rows<Sample> rows, int width, int bits, i32* even, i32* odd) {
  const std::ptrdiff_t stride = (rows.later[1] - rows.later[0]) * std::ptrdiff_t{sizeof(Sample)};
  for (int x = 0; x < width; x += kLanes16) {
    const auto difference = [&](int k) HWY_ATTR {
      return load_samples(rows.earlier[k] + x) - load_samples(rows.later[k] + x);
    };
    prefetch_ahead(rows.earlier[kRows - 1] + x, 2 * stride);
    prefetch_ahead(rows.later[kRows - 1] + x, 2 * stride);
    const VU16 centre = difference(2);
    const VU16 inner = difference(1) + difference(3);
    const VU16 outer = difference(0) + difference(4);
    const auto blur = [&](int tap_shift) HWY_ATTR {
      PairSum sum(hn::Set(kI32, 1 << (bits - 1)));
      sum.add(centre, hn::Set(kI32, kCentreTap << tap_shift));
      sum.add(inner, hn::Set(kI32, kInnerTap << tap_shift));
      sum.add(outer, hn::Set(kI32, kOuterTap << tap_shift));
      return sizeof(Sample) == 1 ? hn::ShiftRight<8>(sum.total()) : hn::ShiftRightSame(sum.total(), bits);
    };
    hn::StoreU(blur(0), kI32, even + x / 2);
    hn::StoreU(blur(16), kI32, odd + x / 2);
  }
}

HWY_INLINE void blur_columns_wide(const Rows<u16> rows, int width, int bits, i32* even, i32* odd) {
  for (int x = 0; x < width; x += kLanes16) {
    const auto blur = [&](int half) HWY_ATTR {
      const auto load = [&](const u16* row) HWY_ATTR {
        const VU32 pairs = hn::BitCast(kU32, hn::ShiftLeftSame(load_samples(row + x), 16 - bits));
        return hn::BitCast(kI32, hn::ShiftRightSame(pairs, 16 * half) & hn::Set(kU32, 0xffff));
      };
      const auto difference = [&](int k) HWY_ATTR { return load(rows.earlier[k]) - load(rows.later[k]); };
      return blur_wide(difference(2), difference(1) + difference(3), difference(0) + difference(4));
    };
    hn::StoreU(blur(0), kI32, even + x / 2);
    hn::StoreU(blur(1), kI32, odd + x / 2);
  }
}

// Over `count` columns of one parity, where before[i] and before[i + 1] flank centre[i].
// A lane adds at most 2048 values of 16 bits.
HWY_INLINE VU32 sum_blurred_row(const i32* centre, const i32* before, int count) {
  const auto magnitude = [&](int i) HWY_ATTR {
    return hn::Abs(blur_wide(hn::LoadU(kI32, centre + i),
                             hn::LoadU(kI32, before + i) + hn::LoadU(kI32, before + i + 1),
                             hn::LoadU(kI32, centre + i - 1) + hn::LoadU(kI32, centre + i + 1)));
  };
  VI32 sum = hn::Zero(kI32);
  int i = 0;
  for (; i + kLanes32 <= count; i += kLanes32) sum = sum + magnitude(i);
  return hn::BitCast(kU32, sum + hn::IfThenElseZero(hn::FirstN(kI32, count - i), magnitude(i)));
}

template <class Sample>
u64 sum_plane(const Plane& earlier, const Plane& later, int bits, std::vector<i32>& row) {
  const int width = later.width;
  const int half_size = round_up(width, kLanes16) / 2 + 3 * kLanes32;
  row.resize(2 * static_cast<std::size_t>(half_size));
  i32* const even = row.data() + kLanes32;
  i32* const odd = even + half_size;
  const auto column = [&](int x) -> i32& { return even[(x & 1) * half_size + (x >> 1)]; };

  VU64 sum = hn::Zero(kU64);
  for (int y = 0; y < later.height; ++y) {
    Rows<Sample> rows;
    for (int k = 0; k < kRows; ++k) {
      rows.earlier[k] = earlier.row<Sample>(reflect(y + k - kRadius, later.height));
      rows.later[k] = later.row<Sample>(reflect(y + k - kRadius, later.height));
    }
    if (bits <= 14) {
      blur_columns_narrow(rows, width, bits, even, odd);
    } else if constexpr (sizeof(Sample) == 2) {
      blur_columns_wide(rows, width, bits, even, odd);
    }
    for (const int x : {-2, -1, width, width + 1}) column(x) = column(reflect(x, width));
    sum = add_widened(
        sum, sum_blurred_row(even, odd - 1, (width + 1) / 2) + sum_blurred_row(odd, even, width / 2));
  }
  return sum_of_lanes(sum);
}

u64 blurred_difference(const Plane& earlier, const Plane& later, int bits, std::vector<i32>& row) {
  return bits > 8 ? sum_plane<u16>(earlier, later, bits, row) : sum_plane<u8>(earlier, later, bits, row);
}

}  // namespace acuity::motion::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::motion {

HWY_EXPORT(blurred_difference);

BlurredDifference simd_blurred_difference(SimdLevel level) {
  return ACUITY_DISPATCH(blurred_difference, level);
}

}  // namespace acuity::motion
#endif
