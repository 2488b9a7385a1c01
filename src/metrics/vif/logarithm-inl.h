// Part of vif_simd.cpp: sums of fixed_log(), for values from 2^17 to 2^31 - 1.

// The bits of a binary32 whose top 16 digits are those of the value.
HWY_INLINE VI32 leading_digits(VI32 value) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return hn::BitCast(
      kI32, VF32{_mm512_maskz_cvt_roundepi32_ps(0xffff, value.raw, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC)});
#else
  // With the 17th digit cleared, the conversion cannot round up into those above it.
  return hn::BitCast(kI32, hn::ConvertTo(kF32, hn::AndNot(hn::ShiftRight<16>(value), value)));
#endif
}

// Each lane takes up to 4,096 values, and its sum is kLogOffset short for each.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
constexpr i32 kLogOffset = 213 - 127 * 2048;

// Faster than a gather. A mantissa in eighth j of its range is multiplied by about 2^-((256 j + 213) / 2048),
// which leaves 1 + r with |r| < 0.08. The constants are fitted so that, with fused operations, a polynomial
// in r rounds each of the 32768 mantissas to its table entry; a test checks them all.
class LogSum {
 public:
  HWY_INLINE LogSum() : eighths_(hn::Zero(kI32)), rest_(hn::Set(kF32, kWholeNumbers)) {}

  HWY_INLINE void add(VI32 value) {
    // Twice, since a permutation of 16 lanes also reads a bit of the exponent.
    alignas(kCacheLine) static constexpr f32 kFactors[16]{
        0x1.dc639cp-1F, 0x1.b4d9cap-1F, 0x1.909806p-1F, 0x1.6f58ap-1F,  0x1.50dba6p-1F, 0x1.34e66ep-1F,
        0x1.1b433ep-1F, 0x1.03c0c6p-1F, 0x1.dc639cp-1F, 0x1.b4d9cap-1F, 0x1.909806p-1F, 0x1.6f58ap-1F,
        0x1.50dba6p-1F, 0x1.34e66ep-1F, 0x1.1b433ep-1F, 0x1.03c0c6p-1F};
    const VI32 bits = leading_digits(value);
    const VI32 eighths = hn::ShiftRight<20>(bits);
    const VF32 factor = hn::TableLookupLanes(hn::Load(kF32, kFactors),
                                             decltype(hn::IndicesFromVec(kF32, eighths)){eighths.raw});
    const VF32 mantissa =
        hn::BitCast(kF32, hn::OrAnd(hn::Set(kI32, 0x3f800000), bits, hn::Set(kI32, 0x7fff00)));
    const VF32 r = hn::MulSub(mantissa, factor, hn::Set(kF32, 1));
    VF32 slope = hn::MulAdd(r, hn::Set(kF32, -0x1.6f3b04p+9F), hn::Set(kF32, 0x1.ee6078p+9F));
    slope = hn::MulAdd(r, slope, hn::Set(kF32, -0x1.7155bcp+10F));
    slope = hn::MulAdd(r, slope, hn::Set(kF32, 0x1.71544cp+11F));
    rest_ = hn::MulAdd(r, slope, rest_);
    eighths_ = eighths_ + eighths;
  }

  [[nodiscard]] HWY_INLINE VI32 lanes() const {
    return hn::ShiftLeft<8>(eighths_) + nearest_int(rest_ - hn::Set(kF32, kWholeNumbers));
  }

 private:
  static constexpr f32 kWholeNumbers = 0x1.8p23F;  // around this, each sum is rounded to one

  VI32 eighths_;
  VF32 rest_;
};
#else
constexpr i32 kLogOffset = -127 * 2048;

class LogSum {
 public:
  HWY_INLINE LogSum() : sum_(hn::Zero(kI32)), table_(mantissa_logs().data()) {}

  HWY_INLINE void add(VI32 value) {
    const VI32 bits = leading_digits(value);
    sum_ = sum_ + hn::ShiftRight<12>(bits & hn::Set(kI32, 0x7f800000)) +
           hn::GatherIndex(kI32, table_, hn::ShiftRight<8>(bits & hn::Set(kI32, 0x7fff00)));
  }

  [[nodiscard]] HWY_INLINE VI32 lanes() const { return sum_; }

 private:
  VI32 sum_;
  const i32* table_;
};
#endif

// A row's logarithms add up to less than 2^28.
HWY_INLINE i32 total_of(const LogSum& sum) { return hn::GetLane(hn::SumOfLanes(kI32, sum.lanes())); }
