// The lane types of a shared formula as whole vectors, with the operations of one_lane.k. Included once for
// each target, after hwy/highway.h. The includer defines ACUITY_LANE_VECTORS, the number of vectors in a
// value: with several, the processor overlaps their chains of dependent operations.
#if defined(ACUITY_METRICS_LANES_VECTOR_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ACUITY_METRICS_LANES_VECTOR_INL_H
#undef ACUITY_METRICS_LANES_VECTOR_INL_H
#else
#define ACUITY_METRICS_LANES_VECTOR_INL_H
#endif

#include <hwy/highway.h>

#include "metrics/lanes/host_macros.h"
#include "metrics/simd/ops-inl.h"

// ACUITY_FLATTEN goes before a function that calls a formula. Instrumenting every temporary of an inlined
// formula takes minutes, so sanitizer and debug builds keep the calls.
#if !defined(NDEBUG) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define ACUITY_LANE_INLINE inline
#define ACUITY_FLATTEN
#else
#define ACUITY_LANE_INLINE HWY_INLINE
#define ACUITY_FLATTEN HWY_FLATTEN
#endif

HWY_BEFORE_NAMESPACE();
namespace acuity::vector_lanes::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;
namespace {  // each includer has its own kVectors

inline constexpr int kVectors = ACUITY_LANE_VECTORS;
inline constexpr int kLanes = kVectors * kLanes32;

// A number converts to either type, and fills every lane.
struct Real {
  Real() = default;
  ACUITY_LANE_INLINE Real(f32 value) {
    for (VF32& part : parts) part = hn::Set(kF32, value);
  }
  VF32 parts[kVectors];
};

struct Int {
  Int() = default;
  ACUITY_LANE_INLINE Int(i32 value) {
    for (VI32& part : parts) part = hn::Set(kI32, value);
  }
  VI32 parts[kVectors];
};

struct Condition {
  hn::Mask<hn::ScalableTag<f32>> parts[kVectors];
};

// Defines a function that gives `expression` as each part i of its result.
#define ACUITY_EACH_PART(Result, signature, expression)                                      \
  [[maybe_unused]] ACUITY_LANE_INLINE Result signature {                                     \
    Result result;                                                                           \
    _Pragma("GCC unroll 4") for (int i = 0; i < kVectors; ++i) result.parts[i] = expression; \
    return result;                                                                           \
  }

// clang-format off
ACUITY_EACH_PART(Real, operator+(Real a, Real b), hn::Add(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Real, operator-(Real a, Real b), hn::Sub(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Real, operator*(Real a, Real b), hn::Mul(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Real, rounded_quotient(Real a, Real b), hn::Div(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Real, min(Real a, Real b), hn::Min(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Real, max(Real a, Real b), hn::Max(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Real, abs(Real a), hn::Abs(a.parts[i]))
ACUITY_EACH_PART(Condition, operator>(Real a, Real b), hn::Gt(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Condition, operator<(Real a, Real b), hn::Lt(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Real, pick(Condition c, Real a, Real b), hn::IfThenElse(c.parts[i], a.parts[i], b.parts[i]))

ACUITY_EACH_PART(Int, operator+(Int a, Int b), hn::Add(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Int, operator-(Int a, Int b), hn::Sub(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Int, operator*(Int a, Int b), hn::Mul(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Int, operator&(Int a, Int b), hn::And(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Int, operator>>(Int a, int shift), hn::ShiftRightSame(a.parts[i], shift))
ACUITY_EACH_PART(Int, min(Int a, Int b), hn::Min(a.parts[i], b.parts[i]))
ACUITY_EACH_PART(Int, load_int(const i32* aligned), hn::Load(kI32, aligned + i * kLanes32))
ACUITY_EACH_PART(Int, load(const i32* from), hn::LoadU(kI32, from + i * kLanes32))
ACUITY_EACH_PART(Int, load_widened(const u8* from), widen_samples(from + i * kLanes32))
ACUITY_EACH_PART(Int, load_widened(const u16* from), widen_samples(from + i * kLanes32))
ACUITY_EACH_PART(Real, load(const f32* from), hn::LoadU(kF32, from + i * kLanes32))

ACUITY_EACH_PART(Real, to_real(Int a), hn::ConvertTo(kF32, a.parts[i]))
ACUITY_EACH_PART(Int, to_int(Real a), hn::ConvertTo(kI32, a.parts[i]))
ACUITY_EACH_PART(Int, real_bits(Real a), hn::BitCast(kI32, a.parts[i]))
ACUITY_EACH_PART(Real, real_from_bits(Int a), hn::BitCast(kF32, a.parts[i]))
// clang-format on

#undef ACUITY_EACH_PART

[[maybe_unused]] ACUITY_LANE_INLINE Int less_upper_half(i32 start, Int bits, i32 factor) {
#pragma GCC unroll 4
  for (VI32& part : bits.parts) {
    PairSum sum(hn::Set(kI32, start));
    sum.add(hn::Set(kI32, pack_pair(0, -factor)), part);
    part = sum.total();
  }
  return bits;
}

template <class Value, class Lane>
ACUITY_LANE_INLINE void store(const Value& value, Lane* to) {
#pragma GCC unroll 4
  for (int i = 0; i < kVectors; ++i) hn::StoreU(value.parts[i], hn::ScalableTag<Lane>(), to + i * kLanes32);
}

#include "metrics/lanes/roots.k"

}  // namespace
}  // namespace acuity::vector_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
