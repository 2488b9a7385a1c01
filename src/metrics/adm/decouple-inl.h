// Part of adm_simd.cpp: how much of each distorted coefficient is restored from the reference.

// The low 32 bits of round_shift(a b, kShift).
template <int kShift, class V>
HWY_INLINE VI32 multiply_round(V a, V b) {
  const auto rounded = [](auto product) HWY_ATTR {
    return hn::BitCast(kU64, product) + hn::Set(kU64, u64{1} << (kShift - 1));
  };
  const VU64 even = hn::ShiftRight<kShift>(rounded(hn::MulEven(a, b)));
  const VU64 odd = hn::ShiftLeft<32 - kShift>(rounded(hn::MulEven(odd_lanes(a), odd_lanes(b))));
  return hn::OddEven(hn::BitCast(kI32, odd), hn::BitCast(kI32, even));
}

// floor(2^30 / m) for m from 1 to 32768: an estimate that falls short, and the quotient of its remainder.
HWY_INLINE VI32 fixed_reciprocal(VI32 m) {
  const VF32 inverse = hn::Set(kF32, 1) / hn::ConvertTo(kF32, m);
  const VI32 estimate = truncate_to_i32(inverse * hn::Set(kF32, 0x1p30F - 1024));
  const VI32 remainder = hn::Set(kI32, 1 << 30) - estimate * m;
  return estimate + truncate_to_i32((hn::ConvertTo(kF32, remainder) + hn::Set(kF32, 0.5F)) * inverse);
}

// restored_part() where the gradients are not aligned, in two steps: its chain is so long that a processor
// overlaps only a few.
struct Divisor {
  VU32 reciprocal;  // of the magnitude's top 15 bits
  VU32 excess;      // how many more it has
};

HWY_INLINE Divisor divisor_of(VI32 reference) {
  const VI32 magnitude = hn::Max(hn::Abs(reference), hn::Set(kI32, 1));
  // The top 16 bits convert exactly.
  const VU32 exponent =
      hn::ShiftRight<23>(hn::BitCast(kU32, hn::ConvertTo(kF32, hn::ShiftRight<15>(magnitude))));
  const VU32 excess = hn::BitCast(kU32, hn::SaturatedSub(hn::BitCast(kU16, exponent), hn::Set(kU16, 126)));
  const VU32 top = hn::ShiftRight<1>((hn::BitCast(kU32, magnitude + magnitude) >> excess) + hn::Set(kU32, 1));
  return {hn::BitCast(kU32, fixed_reciprocal(hn::BitCast(kI32, top))), excess};
}

// Twice the reference already gives a ratio above 1, so the distorted magnitude is capped there, which keeps
// the products in range.
HWY_INLINE VI32 restore(VI32 reference, const Divisor& divisor, VI32 distorted) {
  const VU32 magnitude = hn::BitCast(kU32, hn::Abs(reference));
  const VI32 sign = hn::ShiftRight<31>(reference);
  const VU32 along = hn::BitCast(kU32, hn::Max((distorted ^ sign) - sign, hn::Zero(kI32)));
  const VU32 scaled = hn::Min(along, magnitude + magnitude) << (hn::Set(kU32, 16) - divisor.excess);
  return multiply_round<15>(hn::Min(multiply_round<31>(divisor.reciprocal, scaled), hn::Set(kI32, 32768)),
                            reference);
}

static HWY_NOINLINE void restore_row(const i32* reference, const i32* distorted, Interval columns,
                                     i32* restored) {
  Divisor divisor = divisor_of(hn::Load(kI32, reference + columns.begin));
  for (int x = columns.begin; x < columns.end; x += kLanes32) {
    const Divisor next = divisor_of(hn::Load(kI32, reference + x + kLanes32));
    hn::Store(restore(hn::Load(kI32, reference + x), divisor, hn::Load(kI32, distorted + x)), kI32,
              restored + x);
    divisor = next;
  }
}

// -1 where is_aligned(), and 0 elsewhere.
static HWY_NOINLINE VI32 align_exactly(VI32 reference0, VI32 reference1, VI32 distorted0, VI32 distorted1) {
  i32 lanes[4][kLanes32];
  hn::StoreU(reference0, kI32, lanes[0]);
  hn::StoreU(reference1, kI32, lanes[1]);
  hn::StoreU(distorted0, kI32, lanes[2]);
  hn::StoreU(distorted1, kI32, lanes[3]);
  i32 aligned[kLanes32];
  for (int i = 0; i < kLanes32; ++i)
    aligned[i] = is_aligned(lanes[0][i], lanes[1][i], lanes[2][i], lanes[3][i]) ? -1 : 0;
  return hn::LoadU(kI32, aligned);
}

// The same for a row. Binary32 settles all but a few positions in 10,000.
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

// Where aligned, takes the product with the gain limit, and stops at the distorted coefficient.
HWY_INLINE VI32 enhance(VI32 plain, VI32 amplified, VI32 distorted, VI32 aligned) {
  const VI32 limit = hn::Abs(distorted);
  return hn::IfVecThenElse(aligned, hn::Clamp(amplified, hn::Neg(limit), limit), plain);
}

static HWY_NOINLINE void enhance_row(const i32* restored, const i32* distorted, const i32* aligned,
                                     double gain_limit, Interval columns, i32* enhanced) {
  const auto apply = [&](auto amplify) HWY_ATTR {
    for (int x = columns.begin; x < columns.end; x += kLanes32) {
      const VI32 plain = hn::LoadU(kI32, restored + x);
      hn::StoreU(enhance(plain, amplify(plain), hn::LoadU(kI32, distorted + x), hn::LoadU(kI32, aligned + x)),
                 kI32, enhanced + x);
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
