// ADM as plain loops over whole bands. Coefficients are within +-22930 at scale 0, and +-1.5e9 above it.
#include <algorithm>
#include <bit>
#include <cmath>

#include "metrics/adm/adm.h"
#include "metrics/grid.h"

namespace acuity::adm {
namespace {

using Band = Grid<i32>;
using Detail = std::array<Band, kBands>;

template <class Function>
i64 wavelet_pass(bool high_pass, int index, int size, int shift, Function value_at) {
  i64 sum = 0;
  for (int k = 0; k < 4; ++k)
    sum += i64{wavelet_tap(high_pass, k)} * value_at(mirror(2 * index - 1 + k, size));
  return round_shift(sum, shift);
}

Band wavelet_band(const Band& input, int scale, bool high_in_columns, bool high_in_rows) {
  const Band columns(input.width(), divide_up(input.height(), 2), [&](int x, int y) {
    return wavelet_pass(high_in_columns, y, input.height(), column_shift(scale),
                        [&](int at) { return input(x, at); });
  });
  return {divide_up(input.width(), 2), columns.height(), [&](int x, int y) {
            return wavelet_pass(high_in_rows, x, input.width(), row_shift(scale),
                                [&](int at) { return columns(at, y); });
          }};
}

Detail wavelet_detail(const Band& input, int scale) {
  return {wavelet_band(input, scale, true, false), wavelet_band(input, scale, false, true),
          wavelet_band(input, scale, true, true)};
}

// The reference times the ratio of the two, clamped to 0..1. Where they are aligned, contrast was enhanced,
// and more of the distorted coefficient counts as restored.
i64 restored_part(i64 reference, i64 distorted, bool aligned, double gain_limit) {
  if (reference == 0) return 0;
  const i64 sign = reference < 0 ? -1 : 1;
  // The reciprocal is that of the top 15 bits.
  const int excess = std::max(0, 64 - std::countl_zero<u64>(sign * reference) - 15);
  const i64 reciprocal = (i64{1} << 30) / round_shift(sign * reference, excess);
  const i64 ratio = std::clamp<i64>(round_shift(sign * reciprocal * distorted, 15 + excess), 0, 32768);
  const i64 restored = round_shift(ratio * reference, 15);
  if (!aligned) return restored;
  return sign *
         std::min(static_cast<i64>(static_cast<double>(sign * restored) * gain_limit), std::abs(distorted));
}

// Only very large weights, in CSF mode 1, make it wrap.
u32 weighted_magnitude(i64 value, u32 weight, int scale, int band) {
  if (scale > 0) return static_cast<u32>(std::abs(round_shift(value * weight, 28)));
  return std::abs(band == kDiagonal ? (value * weight + 65535) >> 17 : round_shift(value * weight, 15));
}

// Above scale 0 libvmaf subtracts the half that it means to add, so no detail gives -1.
i64 masking_share(i64 magnitude, bool centre, int scale) {
  if (scale == 0) return round_shift(magnitude * (centre ? kFinestCentreShare : kFinestNeighbourShare), 12);
  return (magnitude * (centre ? kCentreShare : kNeighbourShare) - (i64{1} << 31)) >> 32;
}

// One threshold serves the three bands of a position.
Grid<i64> thresholds(const Detail& masker, const std::array<u32, kBands>& weights, int scale) {
  const int width = masker[0].width();
  const int height = masker[0].height();
  return {width, height, [&](int x, int y) {
            i64 sum = 0;
            for (int band = 0; band < kBands; ++band) {
              for (int i = 0; i < 9; ++i) {
                const i32 value = masker[band](mirror(x + i % 3 - 1, width), mirror(y + i / 3 - 1, height));
                sum += masking_share(weighted_magnitude(value, weights[band], scale, band), i == 4, scale);
              }
            }
            return sum;
          }};
}

u64 masked_cube(i64 value, i64 threshold, u32 weight, int scale, int band) {
  const i64 excess = scale == 0
                         ? std::abs(value * weight) - (threshold << threshold_shift(band))
                         : static_cast<i32>(weighted_magnitude(value, weight, scale, band) - threshold);
  const u64 visible = std::max<i64>(excess, 0);
  return round_shift(visible * visible, square_shift(scale == 0, band)) * visible;
}

u64 reference_cube(i64 value, int scale) {
  const u64 square = value * value;
  return (scale == 0 ? square : (square >> reference_square_shift(scale)) + 1) * std::abs(value);
}

template <class Function>
u64 sum_region(const ScaleGeometry& geometry, const SumRounding& rounding, Function term_at) {
  u64 sum = 0;
  for (int y = geometry.y.summed.begin; y < geometry.y.summed.end; ++y) {
    u64 row = 0;
    for (int x = geometry.x.summed.begin; x < geometry.x.summed.end; ++x) {
      row += round_shift(term_at(x, y), rounding.term_shift);
    }
    sum += round_shift(row, rounding.row_shift);
  }
  return sum;
}

class ReferenceMeter final : public Meter {
 public:
  explicit ReferenceMeter(const Work& work) : work_(work) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    Band reference = centred(frame.reference[0][0]);
    Band distorted = centred(frame.distorted[0][0]);
    for (int scale = 0; scale < kScales; ++scale) {
      if (scale >= work_.first_scale) {
        add_scale(wavelet_detail(reference, scale), wavelet_detail(distorted, scale), scale,
                  work_.sums_of(scale, sums));
      }
      reference = wavelet_band(reference, scale, false, false);
      distorted = wavelet_band(distorted, scale, false, false);
    }
  }

 private:
  [[nodiscard]] Band centred(const Plane& plane) const {
    const int bits = work_.format.bits;
    return {plane.width, plane.height, [&](int x, int y) {
              return static_cast<u16>(sample_at(plane, bits, x, y) << (16 - bits)) - 32768;
            }};
  }

  void add_scale(const Detail& reference, const Detail& distorted, int scale, std::span<u64> sums) const {
    const ScaleGeometry& geometry = work_.scales[scale];
    for (int band = 0; band < kBands; ++band) {
      sums[band] = sum_region(geometry, geometry.reference_rounding,
                              [&](int x, int y) { return reference_cube(reference[band](x, y), scale); });
    }
    for (int index = 0; index < std::ssize(work_.maskings); ++index) {
      const Masking& masking = work_.maskings[index];
      Detail restored;
      Detail additive;
      for (int band = 0; band < kBands; ++band) {
        restored[band] = {
            geometry.x.size, geometry.y.size, [&](int x, int y) {
              const bool aligned =
                  is_aligned(reference[0](x, y), reference[1](x, y), distorted[0](x, y), distorted[1](x, y));
              return restored_part(reference[band](x, y), distorted[band](x, y), aligned, masking.gain_limit);
            }};
        additive[band] = {geometry.x.size, geometry.y.size,
                          [&](int x, int y) { return distorted[band](x, y) - restored[band](x, y); }};
      }
      sum_masked(restored, additive, masking.weights[scale], scale, sums.subspan(Work::restored_sums(index)));
      sum_masked(additive, restored, masking.weights[scale], scale, sums.subspan(Work::additive_sums(index)));
    }
  }

  void sum_masked(const Detail& signal, const Detail& masker, const std::array<u32, kBands>& weights,
                  int scale, std::span<u64> sums) const {
    const ScaleGeometry& geometry = work_.scales[scale];
    const Grid<i64> threshold = thresholds(masker, weights, scale);
    for (int band = 0; band < kBands; ++band) {
      sums[band] = sum_region(geometry, geometry.masked_rounding[band], [&](int x, int y) {
        return masked_cube(signal[band](x, y), threshold(x, y), weights[band], scale, band);
      });
    }
  }

  const Work& work_;
};

}  // namespace

bool is_aligned(i32 reference0, i32 reference1, i32 distorted0, i32 distorted1) {
  // Each exact sum is rounded to binary32 first.
  const auto dot = [](i64 a0, i64 a1, i64 b0, i64 b1) {
    return double{static_cast<float>(a0 * b0 + a1 * b1)};
  };
  const double between = dot(reference0, reference1, distorted0, distorted1);
  return between >= 0 && between * between >= kCosineSquared * 0x1p-24 *
                                                  dot(reference0, reference1, reference0, reference1) *
                                                  dot(distorted0, distorted1, distorted0, distorted1);
}

std::unique_ptr<Meter> make_reference_meter(const Work& work) {
  return std::make_unique<ReferenceMeter>(work);
}

}  // namespace acuity::adm
