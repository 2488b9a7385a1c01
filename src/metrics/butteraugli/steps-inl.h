// What follows each blur, on one row of a strip. Included once for each target, within its namespace.

// One row of a picture's planes.
struct PlaneRows {
  PlaneRows(const SidePlanes& rings, int planes, int y) {
    for (int plane = 0; plane < planes; ++plane) rows[plane] = rings[plane][y];
  }
  [[nodiscard]] ACUITY_LANE_INLINE Real at(int plane, int x) const { return load(rows[plane] + x); }
  [[nodiscard]] ACUITY_LANE_INLINE Triple triple_at(int x) const {
    return triple(at(0, x), at(1, x), at(2, x));
  }
  [[nodiscard]] ACUITY_LANE_INLINE FineBands fine_at(int x) const {
    return {at(0, x), at(1, x), at(2, x), at(3, x)};
  }
  ACUITY_LANE_INLINE void put(int x, const Triple& value) const {
    store(value.x, rows[0] + x);
    store(value.y, rows[1] + x);
    store(value.b, rows[2] + x);
  }

  std::array<f32*, kSidePlanes> rows{};
};

// Row `y` of the picture is row `band_row` of the blurred band.
struct Place {
  const Strip& strip;
  int y;
  int band_row;
};

// Makes what the next blur reads, and turns this blur's results into its band of frequencies.
template <int kBlur>
ACUITY_FLATTEN HWY_NOINLINE void split_row(const Place& place, f32 intensity, const Side& side) {
  const PlaneRows own(side.sources[kBlur], planes_of(kBlur), place.y);
  const PlaneRows blurred(side.blurred, kSidePlanes, place.band_row);
  const PlaneRows next(side.sources[kBlur + 1], planes_of(kBlur + 1), place.y);
  for (int x = -kHalos[kBlur], end = place.strip.span + kHalos[kBlur]; x < end; x += kLanes) {
    if constexpr (kBlur == kAdaptation) {
      next.put(x, to_opponent(own.triple_at(x), blurred.triple_at(x), intensity));
    } else if constexpr (kBlur == kLow) {
      const Triple low = blurred.triple_at(x);
      next.put(x, without(own.triple_at(x), low));
      blurred.put(x, low_band(low));
    } else if constexpr (kBlur == kMiddle) {
      const Triple middle = blurred.triple_at(x);
      const Triple top = top_planes(own.triple_at(x), middle);
      store(top.x, next.rows[0] + x);
      store(top.y, next.rows[1] + x);
      blurred.put(x, middle_band(middle));
    } else {
      const FineBands bands = fine_bands(own.at(0, x), own.at(1, x), blurred.at(0, x), blurred.at(1, x));
      store(activity(bands), next.rows[0] + x);
      blurred.put(x, triple(bands.high_x, bands.high_y, bands.ultra_x));
      store(bands.ultra_y, blurred.rows[3] + x);
    }
  }
  for (int plane = 0; plane < planes_of(kBlur + 1); ++plane)
    place.strip.fill_outside(next.rows[plane], kHalos[kBlur], 0);
}

// Lines reach beside the strip, so the bands that have them are compared there too.
template <int kBlur>
ACUITY_FLATTEN HWY_NOINLINE void compare_row(const Place& place, const Side& reference, const Side& distorted,
                                             const Errors& errors) {
  constexpr int kFirstBand = kBlur == kMiddle ? 0 : kFirstHighBand;
  constexpr int kBands = kBlur == kMiddle ? 2 : kBlur == kHigh ? 4 : 0;
  constexpr int kHalo = kBands > 0 ? kHalos[kBlur] : 0;
  const PlaneRows r(reference.blurred, kSidePlanes, place.band_row);
  const PlaneRows d(distorted.blurred, kSidePlanes, place.band_row);
  f32* const error = (kBlur == kLow ? errors.dc : errors.ac)[place.y];
  std::array<f32*, kSidePlanes> terms{};
  for (int i = 0; i < kBands; ++i) terms[i] = errors.terms[kFirstBand + i][place.y];
  for (int x = -kHalo, end = place.strip.span + kHalo; x < end; x += kLanes) {
#pragma GCC unroll 4
    for (int i = 0; i < kBands; ++i) store(line_term(kFirstBand + i, r.at(i, x), d.at(i, x)), terms[i] + x);
    if constexpr (kBlur == kLow) store(low_error(r.triple_at(x), d.triple_at(x)), error + x);
    if constexpr (kBlur == kMiddle) store(middle_error(r.triple_at(x), d.triple_at(x)), error + x);
    if constexpr (kBlur == kHigh)
      store(with_high_error(load(error + x), r.fine_at(x), d.fine_at(x)), error + x);
    if constexpr (kBlur == kMask) store(with_mask_error(load(error + x), r.at(0, x), d.at(0, x)), error + x);
  }
  for (int i = 0; i < kBands; ++i) place.strip.fill_outside(terms[i], kHalo, 0);
}

ACUITY_FLATTEN inline void add_line_errors(const Strip& strip, int y, int band, const Errors& errors) {
  Window window;
  for (int i = 0; i < std::ssize(window.rows); ++i)
    window.rows[i] = errors.terms[band].read(y + i - kLineRadius, strip.height());
  f32* const ac = errors.ac[y];
  for (const int span = strip.span; window.x < span; window.x += kLanes)
    store(with_line_error(load(ac + window.x), band, window), ac + window.x);
}

// Rows 0 and 1 of `weights` get those of the AC and the DC error.
ACUITY_FLATTEN inline void erode_row(const Strip& strip, int y, const Ring& mask, const Ring& weights) {
  const std::array rows{mask.read(y - kErosionStep, strip.height()), mask.read(y, strip.height()),
                        mask.read(y + kErosionStep, strip.height())};
  f32* const ac = weights[0];
  f32* const dc = weights[1];
  for (int x = 0, span = strip.span; x < span; x += kLanes) {
    Smallest smallest = start_erosion(load(rows[1] + x));
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) {
      if (i != 4) smallest = erode(smallest, load(rows[i / 3] + x + (i % 3 - 1) * kErosionStep));
    }
    const Masking masking = masking_of(smallest);
    store(masking.ac, ac + x);
    store(masking.dc, dc + x);
  }
}

// `half` is null, or the row of the half-size map with each value twice.
ACUITY_FLATTEN inline void map_row(const Strip& strip, int y, const Ring& weights, const Errors& errors,
                                   const f32* half, f32* map) {
  const std::array<const f32*, 4> rows{weights[0], weights[1], errors.ac[y], errors.dc[y]};
  for (int x = 0, span = strip.span; x < span; x += kLanes) {
    const Real value =
        map_value({load(rows[0] + x), load(rows[1] + x)}, load(rows[2] + x), load(rows[3] + x));
    store(half != nullptr ? with_half_map(value, load(half + x)) : value, map + x);
  }
}

ACUITY_FLATTEN inline void pool_row(const Strip& strip, int y, f32* map, const Ring& column_sums,
                                    std::span<u64> sums) {
  std::fill(map + strip.count, map + strip.span, 0);
  f32* const first = column_sums[0];
  f32* const largest = column_sums[kPowerSums];
  if (y % float_sum::kRunRows == 0) std::fill_n(first, kPowerSums * Ring::kStride + strip.span, 0);
  for (int x = 0, span = strip.span; x < span; x += kLanes) {
    const Real value = pooled_value(load(map + x));
    store(max(load(largest + x), value), largest + x);
    const Powers powers = powers_of(value);
#pragma GCC unroll 4
    for (int i = 0; i < kPowerSums; ++i) {
      f32* const total = first + i * Ring::kStride + x;
      store(load(total) + powers.of[i], total);
    }
  }
  if ((y + 1) % float_sum::kRunRows != 0 && y + 1 != strip.height()) return;
  for (int i = 0; i < kPowerSums; ++i)
    float_sum::add_runs(column_sums[i], strip.count, &sums[i * float_sum::kSumWords]);
  u32 bits = 0;
  for (int x = 0; x < strip.count; ++x) bits = std::max(bits, std::bit_cast<u32>(largest[x]));
  sums[kLargestWord] = std::max<u64>(sums[kLargestWord], bits);
}
