// Each row passes through all five scales as soon as it is read, so the working set is a few rows whatever
// the size of the picture.
#include <algorithm>

#include "metrics/cambi/cambi.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/cambi/cambi_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/cambi/banding-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::cambi::HWY_NAMESPACE {

HWY_INLINE VU16 mode(VU16 a, VU16 b, VU16 c) {
  return hn::IfThenElse(hn::Or(hn::Eq(a, b), hn::Eq(a, c)), a,
                        hn::IfThenElse(hn::Eq(b, c), b, hn::Min(a, hn::Min(b, c))));
}

// Writes the values at even positions.
HWY_INLINE void halve_row(const u16* from, int half_width, u16* to) {
  for (int x = 0; x < half_width; x += kLanes16) {
    store(hn::ConcatEven(kU16, load(from + 2 * x + kLanes16), load(from + 2 * x)), to + x);
  }
}

// Mode-filters rows of pixels, and hands them to its map and, halved, to the next scale.
class Scale {
 public:
  Scale(const Measurement& measurement, int scale, const Footprints& footprints)
      : width_(measurement.width(scale)),
        height_(measurement.height(scale)),
        lowest_(measurement.lowest_level()),
        highest_(measurement.highest_level()),
        pixels_(width_, 2),
        across_(width_, 3),
        filtered_(width_, 1),
        map_(measurement, scale, footprints),
        next_(scale + 1 < kScales ? std::make_unique<Scale>(measurement, scale + 1, footprints) : nullptr) {}

  [[nodiscard]] BandingMap& map(int scales_down) {
    return scales_down == 0 ? map_ : next_->map(scales_down - 1);
  }
  [[nodiscard]] u16* row(int y) const { return pixels_[y]; }

  // After row(y) is written.
  void add_row(int y) {
    filter_across(y);
    if (y >= 2) {
      filter_down(y - 1);
      pass_on(y - 1, filtered_[0]);
    }
    if (y == 0 || y == height_ - 1) pass_on(y, pixels_[y]);
  }

 private:
  void filter_across(int y) const {
    const u16* const pixels = pixels_[y];
    u16* const across = across_[y];
    const VU16 level = splat(kLevelMask);
    for (int x = 0, width = width_; x < width; x += kLanes16) {
      store(mode(load(pixels + x - 1) & level, load(pixels + x) & level, load(pixels + x + 1) & level),
            across + x);
    }
    for (const int x : {0, width_ - 1}) across[x] = pixels[x] & kLevelMask;
  }

  void filter_down(int y) const {
    const u16* const above = across_[y - 1];
    const u16* const centre = across_[y];
    const u16* const below = across_[y + 1];
    const u16* const pixels = pixels_[y];
    u16* const filtered = filtered_[0];
    for (int x = 0, width = width_; x < width; x += kLanes16) {
      const VU16 flat = load(pixels + x) & splat(kFlatBit);
      store(mode(load(above + x), load(centre + x), load(below + x)) | flat, filtered + x);
    }
  }

  void pass_on(int y, u16* filtered) {
    store(hn::Zero(kU16), filtered + width_);
    u16* const bins = map_.bins(y);
    const VU16 first_bin = splat(kFirstBin + lowest_);
    const VU16 last_bin = splat(kFirstBin + highest_);
    VU16 any = hn::Zero(kU16);
    for (int x = 0, width = width_; x < width; x += kLanes16) {
      // This is negative where the pixel is not flat.
      const VU16 bin = (load(filtered + x) ^ splat(kFlatBit)) + splat(kFirstBin);
      const VU16 counted = where_between(bin, first_bin, last_bin, bin);
      store(counted, bins + x);
      any = any | counted;
    }
    map_.add_row(y, !all_zero(any));
    if (!next_ || y % 2 != 0) return;
    halve_row(filtered, next_->width_, next_->row(y / 2));
    next_->add_row(y / 2);
  }

  int width_;
  int height_;
  int lowest_;  // of the levels that are counted
  int highest_;
  RowRing pixels_;
  RowRing across_;
  RowRing filtered_;
  BandingMap map_;
  std::unique_ptr<Scale> next_;
};

// Converts to levels, and returns the lanes' largest samples.
template <class Sample>
HWY_INLINE VU16 convert_row(const Sample* samples, int width, int bits, u16* levels) {
  VU16 largest = hn::Zero(kU16);
  const VU16 peak = splat((1U << bits) - 1);
  const auto convert_all = [&](auto to_level) HWY_ATTR {
    const auto convert = [&](int x, VU16 values) HWY_ATTR {
      largest = hn::Max(largest, values);
      store(to_level(hn::Min(values, peak)), levels + x);
    };
    int x = 0;
    for (; x + kLanes16 < width; x += kLanes16) convert(x, load_samples(samples + x));
    convert(x, hn::IfThenElseZero(hn::FirstN(kU16, width - x), load_samples(samples + x)));
  };
  if (bits <= kLevelBits) {
    convert_all([&](VU16 values) HWY_ATTR { return hn::ShiftLeftSame(values, kLevelBits - bits); });
  } else {
    convert_all([&](VU16 values) HWY_ATTR {
      return hn::AverageRound(hn::ShiftRightSame(values, bits - kLevelBits - 1), hn::Zero(kU16));
    });
  }
  return largest;
}

class SimdMeter final : public PlaneMeter {
 public:
  explicit SimdMeter(const Measurement& measurement)
      : m_(measurement),
        width_(m_.working_width()),
        height_(m_.working_height()),
        picked_(width_, 1),
        unsmoothed_(width_, 2),
        levels_(width_, kMaskRadius + 2),
        history_(width_, 1),
        column_counts_(width_, 1),
        pixels_(width_, 1),
        footprints_(m_.radius),
        first_scale_(m_, 0, footprints_) {}

  void measure(const Plane& plane, std::span<u64> sums) override {
    for (int scale = 0; scale < kScales; ++scale) {
      first_scale_.map(scale).start(m_.keeps_maps ? &std::as_writable_bytes(sums)[m_.map_offset(scale)]
                                                  : nullptr);
    }
    largest_ = m_.resamples && m_.bits > 8 ? largest_sample(plane) : 0;
    std::fill_n(history_[0], width_, 0);
    std::fill_n(column_counts_[0], width_, 0);

    if (m_.smooths) read_row(plane, 0, unsmoothed_[0]);
    make_levels(plane, 0);
    for (int y = 0; y < height_ + kMaskRadius; ++y) {
      if (y + 1 < height_) make_levels(plane, y + 1);
      count_uniform(y);
      const int centre = y - kMaskRadius;
      if (centre >= 0 && (centre & m_.halvings) == 0) pass_on(centre);
    }

    for (int scale = 0; scale < kScales; ++scale) sums[scale] = first_scale_.map(scale).finish();
    if (largest_ > m_.peak()) sums[kExcessSum] = largest_;
  }

 private:
  static int largest_sample(const Plane& plane) {
    u16 largest = 0;
    for (int y = 0; y < plane.height; ++y) {
      const u16* const row = plane.row<u16>(y);
      for (int x = 0; x < plane.width; ++x) largest = std::max(largest, row[x]);
    }
    return largest;
  }

  template <class Sample>
  HWY_INLINE VU16 read_samples(const Sample* samples, u16* levels) const {
    if (!m_.resamples) return convert_row(samples, width_, m_.bits, levels);
    u16* const picked = picked_[0];
    for (int x = 0; x < width_; ++x) picked[x] = samples[m_.columns[x]];
    return convert_row(picked, width_, m_.bits, levels);
  }

  // Here and below, a row of levels ends with a copy of its last.
  void read_row(const Plane& plane, int y, u16* levels) {
    const VU16 largest = m_.bits > 8 ? read_samples(plane.row<u16>(m_.rows[y]), levels)
                                     : read_samples(plane.row<u8>(m_.rows[y]), levels);
    levels[width_] = levels[width_ - 1];
    if (all_zero(hn::SaturatedSub(largest, splat(m_.peak())))) return;
    std::array<u16, kLanes16> lanes{};
    store(largest, lanes.data());
    largest_ = std::max<int>(largest_, std::ranges::max(lanes));
  }

  void make_levels(const Plane& plane, int y) {
    u16* const levels = levels_[y];
    if (!m_.smooths) return read_row(plane, y, levels);
    if (y + 1 < height_) read_row(plane, y + 1, unsmoothed_[y + 1]);
    const u16* const upper = unsmoothed_[y];
    const u16* const lower = unsmoothed_[std::min(y + 1, height_ - 1)];
    for (int x = 0, width = width_; x < width; x += kLanes16) {
      const VU16 sum = load(upper + x) + load(upper + x + 1) + load(lower + x) + load(lower + x + 1);
      store(hn::ShiftRight<2>(sum), levels + x);
    }
    levels[width_] = levels[width_ - 1];
  }

  // Counts, in each column of the seven rows that end at y, the pixels that equal their right and lower
  // neighbours. A column's history has a bit for each of its latest rows.
  void count_uniform(int y) const {
    const u16* const upper = levels_[y];
    const u16* const lower = levels_[y + 1 < height_ ? y + 1 : y];
    u16* const history = history_[0];
    u16* const counts = column_counts_[0];
    const VU16 one = splat(1);
    const VU16 inside = y < height_ ? one : hn::Zero(kU16);
    for (int x = 0, width = width_; x < width; x += kLanes16) {
      const VU16 level = load(upper + x);
      const VU16 uniform = hn::IfThenElseZero(
          hn::And(hn::Eq(level, load(upper + x + 1)), hn::Eq(level, load(lower + x))), inside);
      const VU16 earlier = load(history + x);
      store(earlier + earlier + uniform, history + x);
      store(load(counts + x) + uniform - (hn::ShiftRight<2 * kMaskRadius>(earlier) & one), counts + x);
    }
    std::fill_n(counts + width_, kMaskRadius, 0);
  }

  void pass_on(int y) {
    const int scaled_y = y >> m_.halvings;
    u16* const pixels = m_.halvings == 0 ? first_scale_.row(y) : pixels_[0];
    const u16* const levels = levels_[y];
    const u16* const counts = column_counts_[0];
    const VU16 threshold = splat(m_.flat_threshold);
    for (int x = 0, width = width_; x < width; x += kLanes16) {
      VU16 count = load(counts + x);
      for (int i = 1; i <= kMaskRadius; ++i) count = count + load(counts + x - i) + load(counts + x + i);
      store(load(levels + x) | hn::IfThenElseZero(greater(count, threshold), splat(kFlatBit)), pixels + x);
    }
    if (m_.halvings != 0) halve_row(pixels, m_.width(0), first_scale_.row(scaled_y));
    first_scale_.add_row(scaled_y);
  }

  const Measurement& m_;
  int width_;
  int height_;
  int largest_ = 0;  // sample, if any exceeds the peak
  RowRing picked_;
  RowRing unsmoothed_;
  RowRing levels_;
  RowRing history_;
  RowRing column_counts_;
  RowRing pixels_;
  Footprints footprints_;
  Scale first_scale_;
};

std::unique_ptr<PlaneMeter> make_meter(const Measurement& measurement) {
  return std::make_unique<SimdMeter>(measurement);
}

}  // namespace acuity::cambi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::cambi {

HWY_EXPORT(make_meter);

std::unique_ptr<PlaneMeter> make_simd_meter(const Measurement& measurement, SimdLevel level) {
  return ACUITY_DISPATCH(make_meter, level)(measurement);
}

}  // namespace acuity::cambi
#endif
