// Rows of 16-bit values for CAMBI's vector code. Included once for each target, after hwy/highway.h.
#if defined(ACUITY_METRICS_CAMBI_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ACUITY_METRICS_CAMBI_ROWS_INL_H
#undef ACUITY_METRICS_CAMBI_ROWS_INL_H
#else
#define ACUITY_METRICS_CAMBI_ROWS_INL_H
#endif

#include "core/aligned_array.h"
#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::cambi::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

// The latest rows of a picture. They are aligned, start as zeros, and have margins on both sides.
class RowRing {
 public:
  static constexpr int kMargin = 64;  // two of the widest vectors

  RowRing(int width, int rows)
      : stride_(round_up(width, kMargin) + 2 * kMargin),
        rows_(rows),
        values_(std::size_t{1} * stride_ * rows) {}

  [[nodiscard]] u16* operator[](int y) const { return values_.data() + y % rows_ * stride_ + kMargin; }

 private:
  int stride_;
  int rows_;
  AlignedArray<u16> values_;
};

HWY_INLINE VU16 load(const u16* from) { return hn::LoadU(kU16, from); }
HWY_INLINE void store(VU16 values, u16* to) { hn::StoreU(values, kU16, to); }
HWY_INLINE VU16 splat(u32 value) { return hn::Set(kU16, static_cast<u16>(value)); }

// Compares the lanes as signed numbers, which x86 does in one instruction.
template <class V>
HWY_INLINE auto greater(V first, V second) {
  const hn::DFromV<V> unsigned_lanes;
  const hn::RebindToSigned<decltype(unsigned_lanes)> lanes;
  return hn::RebindMask(unsigned_lanes, hn::Gt(hn::BitCast(lanes, first), hn::BitCast(lanes, second)));
}

// `values` where `tested` is from `lowest` to `highest`, and elsewhere 0. The range may be empty.
template <class V>
HWY_INLINE V where_between(V tested, V lowest, V highest, V values) {
  return hn::IfThenZeroElse(hn::Or(greater(lowest, tested), greater(tested, highest)), values);
}

template <class V>
HWY_INLINE bool all_zero(V values) {
  const hn::Repartition<u8, hn::DFromV<V>> bytes;
  return hn::AllTrue(bytes, hn::Eq(hn::BitCast(bytes, values), hn::Zero(bytes)));
}

}  // namespace acuity::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
