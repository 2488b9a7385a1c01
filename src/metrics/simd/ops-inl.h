// Vector operations that Highway 1.0 lacks. Included once for each target, after hwy/highway.h.
#if defined(ACUITY_METRICS_SIMD_OPS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ACUITY_METRICS_SIMD_OPS_INL_H
#undef ACUITY_METRICS_SIMD_OPS_INL_H
#else
#define ACUITY_METRICS_SIMD_OPS_INL_H
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "core/numbers.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Whole vectors. Their width is known at compile time on every target that Acuity builds.
using VI16 = hn::Vec<hn::ScalableTag<i16>>;
using VU16 = hn::Vec<hn::ScalableTag<u16>>;
using VI32 = hn::Vec<hn::ScalableTag<i32>>;
using VU32 = hn::Vec<hn::ScalableTag<u32>>;
using VI64 = hn::Vec<hn::ScalableTag<i64>>;
using VU64 = hn::Vec<hn::ScalableTag<u64>>;
using VF32 = hn::Vec<hn::ScalableTag<f32>>;
inline constexpr hn::ScalableTag<i16> kI16;
inline constexpr hn::ScalableTag<u16> kU16;
inline constexpr hn::ScalableTag<i32> kI32;
inline constexpr hn::ScalableTag<u32> kU32;
inline constexpr hn::ScalableTag<i64> kI64;
inline constexpr hn::ScalableTag<u64> kU64;
inline constexpr hn::ScalableTag<f32> kF32;
inline constexpr int kLanes16 = hn::MaxLanes(kI16);
inline constexpr int kLanes32 = hn::MaxLanes(kI32);

// One vector of 16-bit lanes from 8- or 16-bit samples.
HWY_INLINE VU16 load_samples(const u8* from) {
  return hn::PromoteTo(kU16, hn::LoadU(hn::Rebind<u8, decltype(kU16)>(), from));
}
HWY_INLINE VU16 load_samples(const u16* from) { return hn::LoadU(kU16, from); }

// One vector of 32-bit lanes from the same.
template <class Sample>
HWY_INLINE VI32 widen_samples(const Sample* from) {
  return hn::PromoteTo(kI32, hn::LoadU(hn::Rebind<Sample, decltype(kI32)>(), from));
}

// Asks for what lies `bytes` further on, which need not be valid memory. Processors foresee the next part of
// a row, but not the next row.
HWY_INLINE void prefetch_ahead(const void* at, std::ptrdiff_t bytes) {
  hwy::Prefetch(reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(at) + bytes));
}

// Two 16-bit values in one 32-bit lane.
constexpr i32 pack_pair(int even, int odd) {
  return static_cast<i32>((static_cast<u32>(even) & 0xffff) | static_cast<u32>(odd) << 16);
}

// Makes the compiler hold a vector in a register, and forget how it was made. g++ otherwise regroups long
// sums so that all their terms are spilled first, and repeats a load for each of its uses.
template <class V>
HWY_INLINE V in_register(V v) {
#if HWY_ARCH_X86
  asm volatile("" : "+v"(v.raw));
#endif
  return v;
}

// a[2i] * b[2i] + a[2i + 1] * b[2i + 1] in lane i, for signed 16-bit values.
template <class A, class B>
HWY_INLINE VI32 multiply_add_pairs(A a, B b) {
  VI32 other = hn::Zero(kI32);
  const VI32 sum =
      hn::ReorderWidenMulAccumulate(kI32, hn::BitCast(kI16, a), hn::BitCast(kI16, b), other, other);
  return hn::RearrangeToOddPlusEven(sum, other);
}

// Sums of products of signed 16-bit pairs, modulo 2^32.
class PairSum {
 public:
  HWY_INLINE explicit PairSum(VI32 start) : sum_(start), other_(hn::Zero(kI32)) {
#if HWY_ARCH_ARM
    // NEON holds products of lower and upper halves, and pairs them up at the end.
    start_ = start;
    sum_ = other_;
#endif
  }

  // Adds a[2i] * b[2i] + a[2i + 1] * b[2i + 1] to lane i.
  template <class A, class B>
  HWY_INLINE void add(A a, B b) {
#if HWY_TARGET == HWY_AVX3_DL
    // Highway 1.0 checks for this instruction, but does not enable its intrinsic.
    asm("vpdpwssd %2, %1, %0" : "+v"(sum_.raw) : "v"(b.raw), "vm"(a.raw));
#else
    sum_ = in_register(
        hn::ReorderWidenMulAccumulate(kI32, hn::BitCast(kI16, a), hn::BitCast(kI16, b), sum_, other_));
#endif
  }

  [[nodiscard]] HWY_INLINE VI32 total() const {
#if HWY_ARCH_ARM
    return hn::Add(start_, hn::RearrangeToOddPlusEven(sum_, other_));
#else
    return hn::RearrangeToOddPlusEven(sum_, other_);
#endif
  }

 private:
  VI32 sum_;
  VI32 other_;
#if HWY_ARCH_ARM
  VI32 start_;
#endif
};

// Each 32-bit lane takes the low halves of the same lane of `first` and of `second`, in that order.
// With high_halves() this is a 2x2 transposition, which never crosses a lane.
template <class V>
HWY_INLINE VU16 low_halves(V first, V second) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const __m512i up = _mm512_set4_epi32(0x0d0c0000, 0x09080000, 0x05040000, 0x01000000);
  return {_mm512_mask_shuffle_epi8(first.raw, 0xcccccccccccccccc, second.raw, up)};
#else
  return hn::OddEven(hn::BitCast(kU16, hn::ShiftLeft<16>(hn::BitCast(kU32, second))),
                     hn::BitCast(kU16, first));
#endif
}
template <class V>
HWY_INLINE VU16 high_halves(V first, V second) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  const __m512i down = _mm512_set4_epi32(0x0f0e, 0x0b0a, 0x0706, 0x0302);
  return {_mm512_mask_shuffle_epi8(second.raw, 0x3333333333333333, first.raw, down)};
#else
  return hn::OddEven(hn::BitCast(kU16, second),
                     hn::BitCast(kU16, hn::ShiftRight<16>(hn::BitCast(kU32, first))));
#endif
}

// Bits 8 to 23.
HWY_INLINE VU16 middle_halves(VI32 first, VI32 second) {
  return hn::OddEven(hn::BitCast(kU16, hn::ShiftLeft<8>(second)),
                     hn::BitCast(kU16, hn::ShiftRight<8>(first)));
}

// The same for 64-bit lanes: the high halves of the products of the even and of the odd lanes, back in order.
HWY_INLINE VU32 high_words(VU64 even, VU64 odd) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_mask_shuffle_epi32(odd.raw, 0x5555, even.raw, _MM_PERM_DDBB)};
#else
  return hn::OddEven(hn::BitCast(kU32, odd), hn::BitCast(kU32, hn::ShiftRight<32>(even)));
#endif
}

// Moves the odd 32-bit lanes to where hn::MulEven reads them.
template <class V>
HWY_INLINE V odd_lanes(V v) {
  return hn::Shuffle2301(v);
}

// Conversions of values that fit, without the saturation that Highway adds on x86.
HWY_INLINE VI32 nearest_int(VF32 v) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_cvtps_epi32(v.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_cvtps_epi32(v.raw)};
#else
  return hn::NearestInt(v);
#endif
}
HWY_INLINE hn::Vec<hn::Half<decltype(kI32)>> truncate_to_i32(hn::Vec<hn::ScalableTag<double>> v) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_cvttpd_epi32(v.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_cvttpd_epi32(v.raw)};
#else
  return hn::DemoteTo(hn::Half<decltype(kI32)>(), v);
#endif
}

HWY_INLINE VI32 truncate_to_i32(VF32 v) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return {_mm512_cvttps_epi32(v.raw)};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_cvttps_epi32(v.raw)};
#else
  return hn::ConvertTo(kI32, v);
#endif
}

// The products in binary64, rounded towards zero and saturated.
HWY_INLINE VI32 multiply_truncate(VI32 v, double factor) {
  const hn::ScalableTag<double> real;
  const hn::Half<decltype(kI32)> half;
  const auto scaled = [&](auto lanes) HWY_ATTR {
    return hn::DemoteTo(half, hn::PromoteTo(real, lanes) * hn::Set(real, factor));
  };
  return hn::Combine(kI32, scaled(hn::UpperHalf(half, v)), scaled(hn::LowerHalf(half, v)));
}

// Adds all 32-bit lanes to 64-bit ones.
HWY_INLINE VU64 add_widened(VU64 sum, VU32 v) {
  const VU64 pairs = hn::BitCast(kU64, v);
  return hn::Add(hn::Add(sum, hn::ShiftRight<32>(pairs)), hn::And(pairs, hn::Set(kU64, 0xffffffff)));
}

// Modulo 2^64. For AVX-512, hn::SumOfLanes adds signed numbers, which may not overflow.
HWY_INLINE u64 sum_of_lanes(VU64 v) {
  u64 lanes[hn::MaxLanes(kU64)];
  hn::StoreU(v, kU64, lanes);
  u64 sum = 0;
  for (const u64 lane : lanes) sum += lane;
  return sum;
}

}  // namespace acuity::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
