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

// Up to this depth, the sum of any two differences fits 16 bits.
constexpr int kMostNarrowBits = 14;

// The rows of differences around one row.
using Differences = std::array<const i16*, kRows>;

// Returns whether all are small: below half the range, so that they and their blur fit 16 bits.
template <class Sample>
HWY_INLINE bool subtract_row(const Plane& earlier, const Plane& later, int y, int bits, i16* to) {
  const Sample* const first = earlier.row<Sample>(y);
  const Sample* const second = later.row<Sample>(y);
  const std::ptrdiff_t ahead = 2 * later.stride;
  const auto subtract = [&](int x) HWY_ATTR {
    prefetch_ahead(first + x, ahead);
    prefetch_ahead(second + x, ahead);
    const VU16 a = load_samples(first + x);
    const VU16 b = load_samples(second + x);
    hn::Store(hn::BitCast(kI16, a - b), kI16, to + x);
    return hn::SaturatedSub(a, b) | hn::SaturatedSub(b, a);
  };
  const int width = later.width;
  VU16 sizes = hn::Zero(kU16);
  int x = 0;
  for (; x + kLanes16 < width; x += kLanes16) sizes = sizes | subtract(x);
  sizes = sizes | hn::IfThenElseZero(hn::FirstN(kU16, width - x), subtract(x));
  return hn::AllTrue(kU16, hn::ShiftRightSame(sizes, bits - 1) == hn::Zero(kU16));
}

// Calls take(x, even, odd) with the sums of each vector of columns, which have `bits` too many fraction bits.
template <class Take>
HWY_INLINE void blur_columns(const Differences rows, int width, int bits, Take take) {
  const VI32 half = hn::Set(kI32, 1 << (bits - 1));
  const auto load = [&rows](int k, int x) HWY_ATTR { return hn::Load(kI16, rows[k] + x); };
  // `shift` is 0 for the even columns, and 16 for the odd ones.
  const auto tap = [](i32 value, int shift) HWY_ATTR { return hn::Set(kI32, value << shift); };
  const auto blur_all = [&](auto folds) HWY_ATTR {
    for (int x = 0; x < width; x += kLanes16) {
      const auto blur = [&](int shift) HWY_ATTR {
        PairSum sum(half);
        sum.add(load(kRadius, x), tap(kCentreTap, shift));
        const auto add_both = [&](int distance, VI32 taps) HWY_ATTR {
          const VI16 above = load(kRadius - distance, x);
          const VI16 below = load(kRadius + distance, x);
          sum.add(folds ? above + below : above, taps);
          if (!folds) sum.add(below, taps);
        };
        add_both(1, tap(kInnerTap, shift));
        add_both(2, tap(kOuterTap, shift));
        return sum.total();
      };
      take(x, blur(0), blur(16));
    }
  };
  bits <= kMostNarrowBits ? blur_all(std::true_type()) : blur_all(std::false_type());
}

// Both passes for small differences, all in 16 bits.
HWY_INLINE VU32 sum_small_row(const Differences& rows, int width, int bits, u16* blurred) {
  const VU32 scale = hn::Set(kU32, 16 - bits);
  blur_columns(rows, width, bits, [&](int x, VI32 even, VI32 odd) HWY_ATTR {
    hn::Store(high_halves(hn::BitCast(kU32, even) << scale, hn::BitCast(kU32, odd) << scale), kU16,
              blurred + x);
  });
  reflect_ends(blurred, width, kRadius);
  const auto magnitudes = [blurred](int x) HWY_ATTR {
    constexpr int kTaps[]{0, kOuterTap, kInnerTap, kCentreTap, kInnerTap, kOuterTap, 0};
    PairSum even(hn::Set(kI32, 1 << 15));
    PairSum odd = even;
    for (int k = 0; k < kRows; k += 2) {
      const VU16 pairs = in_register(hn::LoadU(kU16, blurred + x + k - kRadius));
      even.add(pairs, hn::Set(kI32, pack_pair(kTaps[k + 1], kTaps[k + 2])));
      odd.add(pairs, hn::Set(kI32, pack_pair(kTaps[k], kTaps[k + 1])));
    }
    return hn::Abs(hn::BitCast(kI16, high_halves(even.total(), odd.total())));
  };
  const VI16 one = hn::Set(kI16, 1);
  VI32 sum = hn::Zero(kI32);
  int x = 0;
  for (; x + kLanes16 < width; x += kLanes16) sum = sum + multiply_add_pairs(magnitudes(x), one);
  return hn::BitCast(
      kU32, sum + multiply_add_pairs(magnitudes(x), hn::IfThenElseZero(hn::FirstN(kI16, width - x), one)));
}

// For 16-bit samples, whose differences take 17.
HWY_INLINE void blur_deep_columns(const Plane& earlier, const Plane& later, int y, i32* even, i32* odd) {
  const u16* rows[kRows][2];
  for (int k = 0; k < kRows; ++k) {
    const int at = reflect(y + k - kRadius, later.height);
    rows[k][0] = earlier.row<u16>(at);
    rows[k][1] = later.row<u16>(at);
  }
  for (int x = 0, width = later.width; x < width; x += kLanes16) {
    const auto blur = [&](int half) HWY_ATTR {
      const auto load = [&](const u16* row) HWY_ATTR {
        const VU32 pairs = hn::BitCast(kU32, load_samples(row + x));
        return hn::BitCast(kI32, half == 0 ? pairs & hn::Set(kU32, 0xffff) : hn::ShiftRight<16>(pairs));
      };
      const auto difference = [&](int k) HWY_ATTR { return load(rows[k][0]) - load(rows[k][1]); };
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
u64 sum_plane(const Plane& earlier, const Plane& later, int bits, AlignedArray<std::byte>& memory) {
  const int width = later.width;
  const int height = later.height;
  // Rows with a vector of margin on both sides: the differences, their blur, its even and odd columns, and
  // slack.
  const std::size_t row_bytes = (round_up(width, kLanes16) + 2 * kLanes16) * sizeof(i16);
  if (memory.size() < (kRows + 4) * row_bytes) memory = AlignedArray<std::byte>((kRows + 4) * row_bytes);
  const auto row = [&](int index) { return memory.data() + index * row_bytes + kLanes16 * sizeof(i16); };
  const auto differences_of = [&](int y) { return reinterpret_cast<i16*>(row(y % kRows)); };
  i32* const even = reinterpret_cast<i32*>(row(kRows + 1));
  i32* const odd = reinterpret_cast<i32*>(row(kRows + 2));
  const auto column = [&](int x) -> i32& { return x % 2 == 0 ? even[x >> 1] : odd[x >> 1]; };

  VU64 sum = hn::Zero(kU64);
  int subtracted = 0;
  int small_from = 0;  // no large difference reaches the rows from here on
  for (int y = 0; y < height; ++y) {
    for (; subtracted < std::min(y + kRadius + 1, height); ++subtracted) {
      if (!subtract_row<Sample>(earlier, later, subtracted, bits, differences_of(subtracted)))
        small_from = subtracted + kRadius + 1;
    }
    Differences rows;
    for (int k = 0; k < kRows; ++k) rows[k] = differences_of(reflect(y + k - kRadius, height));
    if (y >= small_from) {
      sum = add_widened(sum, sum_small_row(rows, width, bits, reinterpret_cast<u16*>(row(kRows))));
      continue;
    }
    if (bits < 16) {
      blur_columns(rows, width, bits, [&](int x, VI32 even_sums, VI32 odd_sums) HWY_ATTR {
        hn::Store(hn::ShiftRightSame(even_sums, bits), kI32, even + x / 2);
        hn::Store(hn::ShiftRightSame(odd_sums, bits), kI32, odd + x / 2);
      });
    } else if constexpr (sizeof(Sample) == 2) {
      blur_deep_columns(earlier, later, y, even, odd);
    }
    for (const int x : {-2, -1, width, width + 1}) column(x) = column(reflect(x, width));
    sum = add_widened(
        sum, sum_blurred_row(even, odd - 1, (width + 1) / 2) + sum_blurred_row(odd, even, width / 2));
  }
  return sum_of_lanes(sum);
}

u64 blurred_difference(const Plane& earlier, const Plane& later, int bits, AlignedArray<std::byte>& memory) {
  return bits > 8 ? sum_plane<u16>(earlier, later, bits, memory)
                  : sum_plane<u8>(earlier, later, bits, memory);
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
