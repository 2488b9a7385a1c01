#include "metrics/psnr/psnr.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/psnr/psnr_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::psnr::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

template <class Sample>
HWY_INLINE VU16 distance(const Sample* first, const Sample* second) {
  const VU16 a = load_samples(first);
  const VU16 b = load_samples(second);
  return hn::Sub(hn::Max(a, b), hn::Min(a, b));
}

// A row of 8-bit squares fits 32-bit lanes. A 16-bit distance 256 h + l is squared in parts that do too.
template <class Sample>
u64 plane_error(const Plane& reference, const Plane& distorted) {
  const VU64 none = hn::Zero(kU64);
  const auto row_total = [&](const PairSum& sum)
                             HWY_ATTR { return add_widened(none, hn::BitCast(kU32, sum.total())); };
  VU64 total = none;
  for (int y = 0; y < reference.height; ++y) {
    const Sample* const first = reference.row<Sample>(y);
    const Sample* const second = distorted.row<Sample>(y);
    PairSum low_low(hn::Zero(kI32));
    PairSum high_low = low_low;
    PairSum high_high = low_low;
    const auto add = [&](VU16 gap) HWY_ATTR {
      if constexpr (sizeof(Sample) == 1) {
        low_low.add(gap, gap);
      } else {
        const VU16 low = hn::And(gap, hn::Set(kU16, 255));
        const VU16 high = hn::ShiftRight<8>(gap);
        low_low.add(low, low);
        high_low.add(high, low);
        high_high.add(high, high);
      }
    };
    int x = 0;
    for (; x + kLanes16 <= reference.width; x += kLanes16) add(distance(first + x, second + x));
    add(hn::IfThenElseZero(hn::FirstN(kU16, reference.width - x), distance(first + x, second + x)));
    total = total + row_total(low_low) + hn::ShiftLeft<9>(row_total(high_low)) +
            hn::ShiftLeft<16>(row_total(high_high));
  }
  return sum_of_lanes(total);
}

u64 squared_error(const Plane& reference, const Plane& distorted, int bits) {
  return bits > 8 ? plane_error<u16>(reference, distorted) : plane_error<u8>(reference, distorted);
}

}  // namespace acuity::psnr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::psnr {

HWY_EXPORT(squared_error);

SquaredError simd_squared_error(SimdLevel level) { return ACUITY_DISPATCH(squared_error, level); }

}  // namespace acuity::psnr
#endif
