// The blurs of a strip, a band of rows at a time. Included once for each target, within its namespace.

// The sums of all rows of a band are in flight together, and share each tap.
template <class At, class Finish>
ACUITY_LANE_INLINE void apply_taps(const f32* taps, int radius, const At& at, const Finish& finish) {
  Real sums[kBandRows];
#pragma GCC unroll 4
  for (int y = 0; y < kBandRows; ++y) sums[y] = taps[0] * at(y, 0);
  for (int k = 1; k <= radius; ++k) {
    const Real tap = taps[k];
#pragma GCC unroll 4
    for (int y = 0; y < kBandRows; ++y) sums[y] = sums[y] + tap * (at(y, -k) + at(y, k));
  }
#pragma GCC unroll 4
  for (int y = 0; y < kBandRows; ++y) finish(y, sums[y]);
}

// Row i of `blurred` gets row top + i. `columns` is working memory.
ACUITY_FLATTEN inline void blur_band(const Strip& strip, int blur, const Ring& source, int top,
                                     const Ring& columns, const Ring& blurred) {
  const Blur& filter = strip.resolution->blurs[blur];
  const f32* const taps = filter.taps();
  const int radius = radius_of(blur);
  const int height = strip.height();
  const int span = strip.span;
  std::array<const f32*, 2 * radius_of(kLow) + kBandRows> rows;
  for (int i = 0, y = top - radius; i < 2 * radius + kBandRows; ++i, ++y)
    rows[i] = source.read(blur == kAdaptation ? mirrored(y, height) : y, height);
  std::array<f32, kBandRows> row_gains;
  for (int y = 0; y < kBandRows; ++y) row_gains[y] = filter.row_gains()[std::clamp(top + y, 0, height - 1)];

  f32* const between = columns[0];
  const int source_halo = blur == kAdaptation ? kLightHalo : kHalos[blur - 1];
  for (int x = -source_halo; x < span + source_halo; x += kLanes) {
    apply_taps(
        taps, radius, [&](int y, int k) HWY_ATTR { return load(rows[radius + y + k] + x); },
        [&](int y, const Real& sum) HWY_ATTR { store(sum * row_gains[y], between + y * Ring::kStride + x); });
  }

  f32* const target = blurred[0];
  const f32* const gains = filter.column_gains() + strip.left;
  for (int x = -kHalos[blur]; x < span + kHalos[blur]; x += kLanes) {
    const Real gain = load(gains + x);
    apply_taps(
        taps, radius, [&](int y, int k) HWY_ATTR { return load(between + y * Ring::kStride + x + k); },
        [&](int y, const Real& sum) HWY_ATTR { store(sum * gain, target + y * Ring::kStride + x); });
  }
}
