// Each strip flows through all steps in bands of rows, and only the half-size map is ever held whole.
#include <utility>

#include "metrics/butteraugli/strip.h"
#include "metrics/ladder_meter.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/butteraugli/butteraugli_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define ACUITY_LANE_VECTORS 2
#include "metrics/lanes/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::butteraugli::HWY_NAMESPACE {
using namespace vector_lanes::HWY_NAMESPACE;
namespace {

struct Window {
  std::array<const f32*, 2 * kLineRadius + 1> rows{};
  int x = 0;
};

ACUITY_LANE_INLINE Real term_at(const Window& window, int rows, int columns) {
  return load(window.rows[kLineRadius + rows] + window.x + columns);
}

#include "metrics/butteraugli/bands.k"
#include "metrics/butteraugli/errors.k"
#include "metrics/butteraugli/lines.k"

// These follow the formulas that they call.
#include "metrics/butteraugli/blur-inl.h"
#include "metrics/butteraugli/steps-inl.h"

// What becomes of the map of one pass over the pictures.
struct Pass {
  const linear_rgb::Reading& reading;
  bool halved = false;
  bool follows_another = false;  // whose map is stored
  bool stores = false;           // in place of summing
};

class SimdMeter final : public LadderMeter {
 public:
  SimdMeter(const Setup& setup, SimdLevel level)
      : setup_(setup), rows_(linear_rgb::simd_row_functions(level)) {}

  void measure_ladder(std::span<const Rung> rungs) override { run(rungs, false); }

  [[nodiscard]] Grid<f32> map(const FramePictures& frame) override {
    const Rung only{frame};
    run({&only, 1}, true);
    return std::exchange(errors_[0].whole_map, {});
  }

 private:
  static constexpr int kWideStride = 2 * Ring::kStride;

  void run(std::span<const Rung> rungs, bool stores) {
    rungs_ = rungs;
    sides_.resize(std::max(sides_.size(), rungs.size() + 1));
    errors_.resize(sides_.size() - 1);
    for (const linear_rgb::Reading& reading : setup_.readings) {
      // The light is made twice, which costs less than holding it.
      if (setup_.resolutions.size() > 1) run_pass({.reading = reading, .halved = true, .stores = true});
      run_pass({.reading = reading,
                .follows_another = &reading != setup_.readings.data(),
                .stores = stores || &reading != &setup_.readings.back()});
    }
  }

  void run_pass(const Pass& pass) {
    const Resolution& resolution = setup_.resolutions[pass.halved ? 1 : 0];
    for (std::size_t rung = 0; rung < rungs_.size() && pass.stores; ++rung) {
      Grid<f32>& map = pass.halved ? errors_[rung].half_map : errors_[rung].whole_map;
      if (map.width() == 0) map = {resolution.width, resolution.height};
    }
    for (const Strip& strip : strips_of(resolution)) {
      for (int top = 0; top - kMapLag < strip.height(); top += kBandRows) {
        for (int y = top; y < std::min(top + kBandRows, strip.height()); ++y) make_light(pass, strip, y);
        step<kAdaptation>(strip, top);
        step<kLow>(strip, top);
        step<kMiddle>(strip, top);
        step<kHigh>(strip, top);
        step<kMask>(strip, top);
        for (int y = std::max(top - kMapLag, 0); y < std::min(top - kMapLag + kBandRows, strip.height()); ++y)
          make_map(pass, strip, y);
      }
    }
  }

  void make_light(const Pass& pass, const Strip& strip, int y) const {
    const int first = std::max(-kLightHalo, -strip.left);
    const int end = std::min(strip.span + kLightHalo, strip.picture_end());
    for (std::size_t side = 0; side <= rungs_.size(); ++side) {
      const Picture& picture =
          side == 0 ? rungs_[0].pictures.reference[0] : rungs_[side - 1].pictures.distorted[0];
      const SidePlanes& light = sides_[side].sources[kAdaptation];
      const linear_rgb::RowSet rows{light[0][y] + first, light[1][y] + first, light[2][y] + first};
      if (pass.halved) {
        decode_halved(pass.reading, picture, y, strip.left + first, end - first, rows);
      } else {
        rows_.decode(pass.reading, picture, y, strip.left + first, end - first, rows);
      }
      for (f32* const start : rows) mirror_outside(strip, start - first);
    }
  }

  void decode_halved(const linear_rgb::Reading& reading, const Picture& picture, int y, int left, int count,
                     const linear_rgb::RowSet& halved) const {
    const int columns = std::min(2 * count, reading.samples.width - 2 * left);
    std::array<linear_rgb::RowSet, 2> rows;
    for (int i = 0; i < 2; ++i) {
      for (int channel = 0; channel < 3; ++channel)
        rows[i][channel] = wide_.data() + (3 * i + channel) * kWideStride;
      rows_.decode(reading, picture, std::min(2 * y + i, reading.samples.height - 1), 2 * left, columns,
                   rows[i]);
    }
    rows_.halve(rows[0], rows[1], columns, halved);
  }

  static void mirror_outside(const Strip& strip, f32* row) {
    strip.fill_outside(row, kLightHalo, 0);
    const int end = strip.picture_end();
    for (int i = 0; i < radius_of(kAdaptation); ++i) {
      if (strip.left == 0) row[-1 - i] = row[i];
      if (end < strip.span + kLightHalo) row[end + i] = row[end - 1 - i];
    }
  }

  template <int kBlur>
  void step(const Strip& strip, int light_top) const {
    const int top = light_top - kLags[kBlur];
    const int first = std::max(top, 0);
    const int end = std::min(top + kBandRows, strip.height());
    for (std::size_t index = 0; index <= rungs_.size() && first < end; ++index) {
      const Side& side = sides_[index];
      for (int plane = 0; plane < planes_of(kBlur); ++plane)
        blur_band(strip, kBlur, side.sources[kBlur][plane], top, columns_, side.blurred[plane]);
      for (int y = first; y < end; ++y) {
        const Place place{strip, y, y - top};
        if constexpr (kBlur != kMask) split_row<kBlur>(place, setup_.intensity, side);
        if (kBlur == kMask && index == 0) keep_mask(place);
        if constexpr (kBlur != kAdaptation) {
          if (index > 0) compare_row<kBlur>(place, sides_[0], side, errors_[index - 1]);
        }
      }
    }
  }

  void keep_mask(const Place& place) const {
    constexpr int kHalo = kHalos[kMask];
    f32* const row = mask_[place.y];
    std::copy_n(sides_[0].blurred[0][place.band_row] - kHalo, place.strip.span + 2 * kHalo, row - kHalo);
    place.strip.fill_outside(row, kHalo, kNoMask);
  }

  void make_map(const Pass& pass, const Strip& strip, int y) {
    erode_row(strip, y, mask_, weights_);
    f32* const map = columns_[0];
    f32* const half = !pass.halved && setup_.resolutions.size() > 1 ? columns_[1] : nullptr;
    for (std::size_t rung = 0; rung < rungs_.size(); ++rung) {
      Errors& errors = errors_[rung];
      for (int band = 0; band < kLineBands; ++band) add_line_errors(strip, y, band, errors);
      if (half != nullptr) {
        const f32* const coarse = &errors.half_map(strip.left / 2, y / 2);
        for (int x = 0; x < linear_rgb::halve(strip.count); ++x) half[2 * x] = half[2 * x + 1] = coarse[x];
      }
      map_row(strip, y, weights_, errors, half, map);
      Grid<f32>& stored = pass.halved ? errors.half_map : errors.whole_map;
      for (int x = 0; pass.follows_another && x < strip.count; ++x)
        map[x] = std::max(map[x], stored(strip.left + x, y));
      if (pass.stores) {
        std::copy_n(map, strip.count, &stored(strip.left, y));
      } else {
        pool_row(strip, y, map, errors.column_sums, rungs_[rung].sums);
      }
    }
  }

  const Setup& setup_;
  linear_rgb::RowFunctions rows_;
  std::span<const Rung> rungs_;
  std::vector<Side> sides_;  // the reference, and then each encode
  std::vector<Errors> errors_;
  Ring mask_{2 * kErosionStep + kBandRows, kNoMask};
  Ring weights_{2};
  Ring columns_{kBandRows};
  AlignedArray<f32> wide_{6 * kWideStride};  // two rows of light, to be halved
};

std::unique_ptr<Meter> make_meter(const Setup& setup, SimdLevel level) {
  return std::make_unique<SimdMeter>(setup, level);
}

}  // namespace
}  // namespace acuity::butteraugli::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::butteraugli {

HWY_EXPORT(make_meter);

std::unique_ptr<Meter> make_simd_meter(const Setup& setup, SimdLevel level) {
  return ACUITY_DISPATCH(make_meter, level)(setup, level);
}

}  // namespace acuity::butteraugli
#endif
