// Part of adm_simd.cpp: weighting, masking, and the sums of cubes of one row.

// One row of the restored or of the additive part.
struct WeightedRow {
  DetailRows magnitude;
  i32* neighbour_share;  // of all three bands
  i32* centre_extra;     // what the centre's share adds to that
};

// Above scale 0. part(band, x) gives the coefficients.
template <class Part>
HWY_INLINE void weigh_row(Part part, const std::array<u32, kBands> weights, const Axis axis,
                          const WeightedRow out) {
  for (int x = axis.detail.begin; x < axis.detail.end; x += kLanes32) {
    // The shares add up in the high words of the even and of the odd lanes' products. Each is 1 less than its
    // rounded product.
    const VU32 start = hn::BitCast(kU32, hn::Set(kI32, -kBands));
    VU32 neighbours[]{start, start};
    VU32 centres[]{start, start};
    HWY_UNROLL(3)
    for (int band = 0; band < kBands; ++band) {
      const VI32 value = part(band, x);
      const VU32 size = hn::BitCast(kU32, hn::Abs(value));
      // Ties of a negative value round towards zero.
      const VU64 halves = hn::BitCast(kU64, hn::Set(kI32, 1 << 27) + hn::ShiftRight<31>(value));
      const auto weigh = [&](int lane, VU32 sizes, VU64 half) HWY_ATTR {
        const VU32 magnitude =
            hn::BitCast(kU32, hn::ShiftRight<28>(hn::MulEven(sizes, hn::Set(kU32, weights[band])) + half));
        const auto share = [&](u32 factor) HWY_ATTR {
          return hn::BitCast(kU32,
                             hn::MulEven(magnitude, hn::Set(kU32, factor)) + hn::Set(kU64, u64{1} << 31));
        };
        neighbours[lane] = neighbours[lane] + share(kNeighbourShare);
        centres[lane] = centres[lane] + share(kCentreShare);
        return hn::BitCast(kI32, magnitude);
      };
      const VI32 even = weigh(0, size, halves & hn::Set(kU64, 0xffffffff));
      const VI32 odd = weigh(1, odd_lanes(size), hn::ShiftRight<32>(halves));
      hn::StoreU(hn::OddEven(hn::DupEven(odd), even), kI32, out.magnitude[band] + x);
    }
    const auto joined = [](const VU32* sums) HWY_ATTR {
      return hn::BitCast(kI32, high_words(hn::BitCast(kU64, sums[0]), hn::BitCast(kU64, sums[1])));
    };
    const VI32 neighbour = joined(neighbours);
    hn::StoreU(neighbour, kI32, out.neighbour_share + x);
    hn::StoreU(joined(centres) - neighbour, kI32, out.centre_extra + x);
  }
  mirror_ends(out.neighbour_share, axis.size);
}

static HWY_NOINLINE void weigh_parts(const DetailRows restored, const DetailRows distorted,
                                     const std::array<u32, kBands>& weights, const Axis& axis,
                                     const std::array<WeightedRow, 2>& out) {
  const auto restored_at = [restored](int band, int x)
                               HWY_ATTR { return hn::LoadU(kI32, restored[band] + x); };
  weigh_row(restored_at, weights, axis, out[0]);
  weigh_row([=](int band, int x)
                HWY_ATTR { return hn::LoadU(kI32, distorted[band] + x) - restored_at(band, x); },
            weights, axis, out[1]);
}

// Sums rounded products of each value with its square, as square_of() shortens it.
class CubeSum {
 public:
  HWY_INLINE explicit CubeSum(const SumRounding& rounding)
      : sum_(hn::Zero(kU64)),
        half_(hn::Set(kU64, (u64{1} << rounding.term_shift) >> 1)),
        shift_(hn::Set(kU64, rounding.term_shift)),
        row_shift_(rounding.row_shift) {}

  template <class Square>
  HWY_INLINE void add(VI32 values, Square square_of) {
    const auto add_even = [&](VU32 value) HWY_ATTR {
      const VU64 cube = hn::MulEven(hn::BitCast(kU32, square_of(hn::MulEven(value, value))), value);
      sum_ = sum_ + ((cube + half_) >> shift_);
    };
    add_even(hn::BitCast(kU32, values));
    add_even(odd_lanes(hn::BitCast(kU32, values)));
  }

  [[nodiscard]] HWY_INLINE u64 rounded_row() const { return round_shift(sum_of_lanes(sum_), row_shift_); }

 private:
  VU64 sum_;
  VU64 half_;
  VU64 shift_;
  int row_shift_;
};

// Calls add(x, clip) for each vector of the columns; clip() zeroes the lanes beyond them.
template <class Add>
HWY_INLINE void for_columns(Interval columns, Add add) {
  int x = columns.begin;
  for (; x + kLanes32 <= columns.end; x += kLanes32) add(x, [](VI32 v) HWY_ATTR { return v; });
  if (x < columns.end)
    add(x, [&](VI32 v) HWY_ATTR { return hn::IfThenElseZero(hn::FirstN(kI32, columns.end - x), v); });
}

template <int kScale>
HWY_NOINLINE u64 sum_reference_row(const i32* reference, const ScaleGeometry& geometry) {
  CubeSum sum(geometry.reference_rounding);
  for_columns(geometry.x.summed, [&](int x, auto clip) HWY_ATTR {
    sum.add(clip(hn::Abs(hn::LoadU(kI32, reference + x))), [](VU64 square) HWY_ATTR {
      return hn::ShiftRight<reference_square_shift(kScale)>(square) + hn::Set(kU64, 1);
    });
  });
  return sum.rounded_row();
}

// `shares` are the masker's neighbour shares of the rows above, at and below this one.
template <bool kFinest>
HWY_NOINLINE void sum_masked_row(const DetailRows signal, const std::array<const i32*, 3> shares,
                                 const i32* centre_extra, const ScaleGeometry& geometry, i32* column_shares,
                                 std::span<u64> sums) {
  for (int x = geometry.x.summed.begin - 1; x <= geometry.x.summed.end; x += kLanes32) {
    hn::StoreU(
        hn::LoadU(kI32, shares[0] + x) + hn::LoadU(kI32, shares[1] + x) + hn::LoadU(kI32, shares[2] + x),
        kI32, column_shares + x);
  }
  CubeSum cubes[kBands]{CubeSum(geometry.masked_rounding[0]), CubeSum(geometry.masked_rounding[1]),
                        CubeSum(geometry.masked_rounding[2])};
  for_columns(geometry.x.summed, [&](int x, auto clip) HWY_ATTR {
    const VI32 threshold = hn::LoadU(kI32, column_shares + x - 1) + hn::LoadU(kI32, column_shares + x) +
                           hn::LoadU(kI32, column_shares + x + 1) + hn::LoadU(kI32, centre_extra + x);
    const auto visible = [&](int band, VI32 level) HWY_ATTR {
      return clip(hn::Max(hn::LoadU(kI32, signal[band] + x) - level, hn::Zero(kI32)));
    };
    // The cap keeps the diagonal's threshold in range, and still above every signal.
    const VI32 straight_level = kFinest ? hn::ShiftLeft<threshold_shift(0)>(threshold) : threshold;
    const VI32 diagonal_level =
        kFinest ? hn::ShiftLeft<threshold_shift(kDiagonal)>(hn::Min(threshold, hn::Set(kI32, (1 << 19) - 1)))
                : threshold;
    const VI32 first = visible(0, straight_level);
    const VI32 second = visible(1, straight_level);
    const VI32 diagonal = visible(kDiagonal, diagonal_level);
    // The additive part is mostly masked altogether.
    if (hn::AllTrue(kI32, (first | second | diagonal) == hn::Zero(kI32))) return;
    const auto rounded = [](int band) HWY_ATTR {
      const int shift = square_shift(kFinest, band);
      return [shift](VU64 square) HWY_ATTR {
        return hn::ShiftRightSame(square + hn::Set(kU64, u64{1} << (shift - 1)), shift);
      };
    };
    cubes[0].add(first, rounded(0));
    cubes[1].add(second, rounded(1));
    cubes[kDiagonal].add(diagonal, rounded(kDiagonal));
  });
  for (int band = 0; band < kBands; ++band) sums[band] += cubes[band].rounded_row();
}
