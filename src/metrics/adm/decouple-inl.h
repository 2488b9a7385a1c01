// Part of adm_simd.cpp: how much of each distorted coefficient is restored from the reference.

using DetailRows = std::array<i32*, kBands>;

// The low 32 bits of (a b + addend) >> kShift, with unsigned a and b, and addends for the even and odd lanes.
template <int kShift>
HWY_INLINE VI32 multiply_shift(VI32 a, VI32 b, VU64 even_addend, VU64 odd_addend) {
  const VU32 first = hn::BitCast(kU32, a);
  const VU32 second = hn::BitCast(kU32, b);
  const VU64 even = hn::ShiftRight<kShift>(hn::MulEven(first, second) + even_addend);
  const VU64 odd = hn::ShiftLeft<32 - kShift>(hn::MulEven(odd_lanes(first), odd_lanes(second)) + odd_addend);
  return hn::OddEven(hn::BitCast(kI32, odd), hn::BitCast(kI32, even));
}

template <int kShift>
HWY_INLINE VI32 multiply_round(VI32 a, VI32 b) {
  const VU64 half = hn::Set(kU64, u64{1} << (kShift - 1));
  return multiply_shift<kShift>(a, b, half, half);
}

// |round_shift(factor value, kShift)| for an unsigned factor. Ties of a negative value round towards zero.
template <int kShift>
HWY_INLINE VI32 multiply_round_magnitude(VI32 factor, VI32 value) {
  const VU64 halves = hn::BitCast(kU64, hn::Set(kI32, 1 << (kShift - 1)) + hn::ShiftRight<31>(value));
  return multiply_shift<kShift>(hn::Abs(value), factor, halves & hn::Set(kU64, 0xffffffff),
                                hn::ShiftRight<32>(halves));
}

// floor(2^30 / m) for m from 1 to 32768: an estimate that falls short, and the quotient of its remainder.
HWY_INLINE VI32 fixed_reciprocal(VI32 m) {
  const VF32 inverse = hn::Set(kF32, 1) / hn::ConvertTo(kF32, m);
  const VI32 estimate = truncate_to_i32(inverse * hn::Set(kF32, 0x1p30F - 1024));
  const VI32 remainder = hn::Set(kI32, 1 << 30) - estimate * m;
  return estimate + truncate_to_i32((hn::ConvertTo(kF32, remainder) + hn::Set(kF32, 0.5F)) * inverse);
}

// restored_part() where the gradients are not aligned. Twice the reference already gives a ratio above 1, so
// the distorted magnitude is capped there, which keeps the products in range.
template <bool kFinest>
HWY_INLINE VI32 restore(VI32 reference, VI32 distorted) {
  const VI32 zero = hn::Zero(kI32);
  const VI32 one = hn::Set(kI32, 1);
  const VI32 magnitude = hn::Max(hn::Abs(reference), one);
  const VI32 sign = hn::ShiftRight<31>(reference);
  const VU32 along = hn::BitCast(kU32, hn::Max((distorted ^ sign) - sign, zero));
  const VU32 capped = hn::Min(along, hn::BitCast(kU32, magnitude + magnitude));
  if constexpr (kFinest) {
    const VU32 product = hn::BitCast(kU32, fixed_reciprocal(magnitude)) * capped;
    const VU32 ratio = hn::Min(hn::ShiftRight<15>(product + hn::Set(kU32, 1 << 14)), hn::Set(kU32, 32768));
    return hn::ShiftRight<15>(hn::BitCast(kI32, ratio) * reference + hn::Set(kI32, 1 << 14));
  } else {
    // The top 16 bits convert exactly, and their exponent is how many bits exceed 15.
    const VI32 exponent =
        hn::ShiftRight<23>(hn::BitCast(kI32, hn::ConvertTo(kF32, hn::ShiftRight<15>(magnitude))));
    const VU32 excess = hn::BitCast(kU32, hn::Max(exponent - hn::Set(kI32, 126), zero));
    const VU32 top =
        hn::ShiftRight<1>((hn::BitCast(kU32, magnitude + magnitude) >> excess) + hn::Set(kU32, 1));
    const VI32 scaled = hn::BitCast(kI32, capped << (hn::Set(kU32, 16) - excess));
    const VI32 ratio =
        hn::Min(multiply_round<31>(fixed_reciprocal(hn::BitCast(kI32, top)), scaled), hn::Set(kI32, 32768));
    return (multiply_round_magnitude<15>(ratio, reference) ^ sign) - sign;
  }
}

template <bool kFinest>
HWY_NOINLINE void restore_row(const i32* reference, const i32* distorted, Interval columns, i32* restored) {
  for (int x = columns.begin; x < columns.end; x += kLanes32) {
    hn::StoreU(restore<kFinest>(hn::LoadU(kI32, reference + x), hn::LoadU(kI32, distorted + x)), kI32,
               restored + x);
  }
}

// Writes -1 where is_aligned(), and 0 elsewhere. Binary32 settles all but a few positions in 10,000.
static HWY_NOINLINE void align_row(const DetailRows reference, const DetailRows distorted, Interval columns,
                                   i32* aligned) {
  for (int x = columns.begin; x < columns.end; x += kLanes32) {
    const auto load = [x](const i32* row) HWY_ATTR { return hn::ConvertTo(kF32, hn::LoadU(kI32, row + x)); };
    const VF32 a0 = load(reference[0]);
    const VF32 a1 = load(reference[1]);
    const VF32 b0 = load(distorted[0]);
    const VF32 b1 = load(distorted[1]);
    const VF32 between = hn::MulAdd(a0, b0, a1 * b1);
    const VF32 bound =
        hn::MulAdd(a0, a0, a1 * a1) * hn::Set(kF32, kCosineSquared * 0x1p-24F) * hn::MulAdd(b0, b0, b1 * b1);
    const VF32 lead = hn::MulSub(between, hn::Abs(between), bound);
    hn::StoreU(hn::BitCast(kI32, hn::VecFromMask(kF32, lead >= hn::Zero(kF32))), kI32, aligned + x);
    if (HWY_LIKELY(hn::AllFalse(kF32, hn::Abs(lead) < bound * hn::Set(kF32, 0x1p-17F)))) continue;
    for (int i = x; i < std::min(x + kLanes32, columns.end); ++i) {
      aligned[i] = is_aligned(reference[0][i], reference[1][i], distorted[0][i], distorted[1][i]) ? -1 : 0;
    }
  }
}

// Where aligned, multiplies by the gain limit, and stops at the distorted coefficient.
static HWY_NOINLINE void enhance_row(const i32* restored, const i32* distorted, const i32* aligned,
                                     double gain_limit, Interval columns, i32* enhanced) {
  const auto apply = [&](auto amplify) HWY_ATTR {
    for (int x = columns.begin; x < columns.end; x += kLanes32) {
      const VI32 plain = hn::LoadU(kI32, restored + x);
      const VI32 limit = hn::Abs(hn::LoadU(kI32, distorted + x));
      const VI32 limited = hn::Clamp(amplify(plain), hn::Neg(limit), limit);
      hn::StoreU(hn::IfVecThenElse(hn::LoadU(kI32, aligned + x), limited, plain), kI32, enhanced + x);
    }
  };
  if (gain_limit != std::floor(gain_limit)) {
    apply([gain_limit](VI32 value) HWY_ATTR { return multiply_truncate(value, gain_limit); });
    return;
  }
  // A capped value's product is in range, and still beyond every coefficient.
  const auto gain = static_cast<i32>(gain_limit);
  const VI32 cap = hn::Set(kI32, std::numeric_limits<i32>::max() / gain);
  apply([&](VI32 value) HWY_ATTR { return hn::Clamp(value, hn::Neg(cap), cap) * hn::Set(kI32, gain); });
}
