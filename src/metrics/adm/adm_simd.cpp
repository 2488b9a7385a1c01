// ADM in vectors. Rows stream through all four scales, so no band is ever stored whole.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/aligned_array.h"
#include "metrics/adm/adm.h"
#include "metrics/ladder_meter.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/adm/adm_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::adm::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

// Each part uses those before it.
// clang-format off
#include "metrics/adm/wavelet-inl.h"
#include "metrics/adm/decouple-inl.h"
#include "metrics/adm/masking-inl.h"
#include "metrics/adm/finest-inl.h"
// clang-format on

class SimdMeter final : public LadderMeter {
 public:
  explicit SimdMeter(const Work& work) : work_(work), reference_low_(new_low_rows()) {
    const Axis& finest = work.scales[0].x;
    for (u16*& pass : word_passes_) pass = new_row<u16>(finest.input_size, 0);
    for (FinestRows* rows : {&finest_reference_, &finest_distorted_}) *rows = new_rows<i16, kBands>(finest);
    wide_passes_ = new_rows<i32, 2>(finest);
    aligned_ = new_row(finest);
    column_shares_ = new_row(finest);
    for (int scale = 1; scale < kScales; ++scale) {
      for (DetailRows* rows : {&coarse_[scale].reference, &coarse_[scale].distorted, &coarse_[scale].restored,
                               &coarse_[scale].enhanced})
        *rows = new_rows<i32, kBands>(work.scales[scale].x);
    }
  }

  void measure_ladder(std::span<const Rung> rungs) override {
    while (encodes_.size() < rungs.size()) encodes_.push_back(new_encode());
    for (int scale = 0; scale < kScales; ++scale) next_row_[scale] = work_.scales[scale].y.needed.begin;
    const Axis& rows = work_.scales[0].y;
    for (int y = rows.needed.begin; y < rows.needed.end; ++y) add_row<0>(y, rungs);
  }

 private:
  using Parts = std::array<WeightedRow, 2>;  // restored, additive
  // For each scale, the last rows of the next scale's input.
  struct LowRows {
    std::array<u16*, 4> finest;
    std::array<std::array<i32*, 4>, kScales> coarse;
  };

  struct CoarseRows {
    DetailRows reference;
    DetailRows distorted;
    DetailRows restored;
    DetailRows enhanced;
  };

  struct Encode {
    LowRows low;
    std::array<std::vector<std::array<Parts, 3>>, kScales> weighted;  // of each masking: the last rows
  };

  // Has room for whole vectors beyond both ends, and column `aligned` starts a cache line.
  template <class T>
  T* new_row(int size, int aligned) {
    constexpr int kLine = kCacheLine / sizeof(T);
    std::byte* const bytes = memory_.emplace_back((size + 8 * kLine) * sizeof(T)).data();
    return reinterpret_cast<T*>(bytes) + 4 * kLine - aligned % kLine;
  }
  i32* new_row(const Axis& axis) { return new_row<i32>(axis.size, axis.detail.begin); }

  template <class T, int kCount>
  std::array<T*, kCount> new_rows(const Axis& axis) {
    std::array<T*, kCount> rows;
    for (T*& row : rows) row = new_row<T>(axis.size, axis.detail.begin);
    return rows;
  }

  LowRows new_low_rows() {
    LowRows low{new_rows<u16, 4>(work_.scales[0].x)};
    for (int scale = 1; scale < kScales; ++scale) low.coarse[scale] = new_rows<i32, 4>(work_.scales[scale].x);
    return low;
  }

  Encode new_encode() {
    Encode encode{new_low_rows()};
    for (int scale = 0; scale < kScales; ++scale) {
      const Axis& axis = work_.scales[scale].x;
      encode.weighted[scale].resize(work_.maskings.size());
      for (auto& ring : encode.weighted[scale]) {
        for (Parts& parts : ring) {
          for (WeightedRow& part : parts) part = {new_rows<i32, kBands>(axis), new_row(axis), new_row(axis)};
        }
      }
    }
    return encode;
  }

  template <int kScale>
  HWY_NOINLINE void transform(const Plane& plane, const LowRows& low, int y, bool of_reference) {
    const ScaleGeometry& geometry = work_.scales[kScale];
    const auto inputs = [&](auto row_at) {
      const auto row = [&](int k) -> const auto* {
        return row_at(mirror(2 * y - 1 + k, geometry.y.input_size));
      };
      return std::array{row(0), row(1), row(2), row(3)};
    };
    const DetailRows& detail = of_reference ? coarse_[kScale].reference : coarse_[kScale].distorted;
    if constexpr (kScale == 0) {
      const auto from = [&](auto sample) {
        using Sample = decltype(sample);
        (work_.first_scale == 0
             ? transform_samples<true, Sample>
             : transform_samples<false, Sample>)(inputs([&](int at) { return plane.row<Sample>(at); }),
                                                 work_.format.bits, geometry.x, word_passes_,
                                                 low.finest[y % 4],
                                                 of_reference ? finest_reference_ : finest_distorted_);
      };
      work_.format.bits > 8 ? from(u16{}) : from(u8{});
    } else if constexpr (kScale == 1) {
      transform_words(inputs([&](int at) { return low.finest[at % 4]; }), geometry.x, word_passes_,
                      low.coarse[1][y % 4], detail);
    } else {
      transform_coefficients<kScale>(inputs([&](int at) { return low.coarse[kScale - 1][at % 4]; }),
                                     geometry.x, wide_passes_[0], wide_passes_[1], low.coarse[kScale][y % 4],
                                     detail);
    }
  }

  // Adds the rows of a scale whose input is complete with `input_row`.
  template <int kScale>
  void advance(int input_row, std::span<const Rung> rungs) {
    const Axis& rows = work_.scales[kScale].y;
    int& y = next_row_[kScale];
    for (; y < rows.needed.end && std::min(2 * y + 2, rows.input_size - 1) <= input_row; ++y)
      add_row<kScale>(y, rungs);
  }

  template <int kScale>
  void add_row(int y, std::span<const Rung> rungs) {
    const Axis& rows = work_.scales[kScale].y;
    const bool counts = kScale >= work_.first_scale && rows.detail.contains(y);
    transform<kScale>(rungs[0].pictures.reference[0][0], reference_low_, y, true);
    for (int band = 0; band < kBands && counts && rows.summed.contains(y); ++band) {
      const u64 sum = kScale == 0
                          ? sum_finest_reference_row(finest_reference_[band], work_.scales[0])
                          : sum_reference_row<kScale>(coarse_[kScale].reference[band], work_.scales[kScale]);
      for (const Rung& rung : rungs) work_.sums_of(kScale, rung.sums)[band] += sum;
    }
    for (std::size_t i = 0; i < rungs.size(); ++i) {
      const Encode& encode = encodes_[i];
      transform<kScale>(rungs[i].pictures.distorted[0][0], encode.low, y, false);
      if (!counts) continue;
      const std::span<u64> sums = work_.sums_of(kScale, rungs[i].sums);
      kScale == 0 ? split_finest(encode, y) : split_coarse(encode, kScale, y);
      if (rows.summed.contains(y - 1)) mask_row<kScale == 0>(encode, kScale, y - 1, sums);
      if (y == rows.size - 1 && rows.summed.contains(y)) mask_row<kScale == 0>(encode, kScale, y, sums);
    }
    if constexpr (kScale + 1 < kScales) advance<kScale + 1>(y, rungs);
  }

  void split_finest(const Encode& encode, int y) {
    for (std::size_t i = 0; i < work_.maskings.size(); ++i) {
      const Masking& masking = work_.maskings[i];
      (masking.gain_limit == 1 ? split_finest_row<false>
                               : split_finest_row<true>)(finest_reference_, finest_distorted_,
                                                         masking.gain_limit, masking.weights[0],
                                                         work_.scales[0].x, encode.weighted[0][i][y % 3]);
    }
  }

  void split_coarse(const Encode& encode, int scale, int y) {
    const Axis& axis = work_.scales[scale].x;
    const auto& [reference, distorted, restored, enhanced] = coarse_[scale];
    for (int band = 0; band < kBands; ++band)
      restore_row(reference[band], distorted[band], axis.detail, restored[band]);
    align_row(reference, distorted, axis.detail, aligned_);
    for (std::size_t i = 0; i < work_.maskings.size(); ++i) {
      const Masking& masking = work_.maskings[i];
      for (int band = 0; band < kBands; ++band)
        enhance_row(restored[band], distorted[band], aligned_, masking.gain_limit, axis.detail,
                    enhanced[band]);
      weigh_parts(enhanced, distorted, masking.weights[scale], axis, encode.weighted[scale][i][y % 3]);
    }
  }

  template <bool kFinest>
  void mask_row(const Encode& encode, int scale, int y, std::span<u64> sums) {
    const ScaleGeometry& geometry = work_.scales[scale];
    for (int i = 0; i < std::ssize(work_.maskings); ++i) {
      const auto parts = [&](int row) -> const Parts& {
        return encode.weighted[scale][i][mirror(row, geometry.y.size) % 3];
      };
      for (int signal = 0; signal < 2; ++signal) {
        const int masker = 1 - signal;
        sum_masked_row<kFinest>(parts(y)[signal].magnitude,
                                {parts(y - 1)[masker].neighbour_share, parts(y)[masker].neighbour_share,
                                 parts(y + 1)[masker].neighbour_share},
                                parts(y)[masker].centre_extra, geometry, column_shares_,
                                sums.subspan(signal == 0 ? Work::restored_sums(i) : Work::additive_sums(i)));
      }
    }
  }

  const Work& work_;
  std::vector<AlignedArray<std::byte>> memory_;
  LowRows reference_low_;
  std::vector<Encode> encodes_;
  std::array<int, kScales> next_row_{};
  // The row in progress, at whichever scale.
  std::array<u16*, 4> word_passes_;
  std::array<i32*, 2> wide_passes_;
  FinestRows finest_reference_;
  FinestRows finest_distorted_;
  std::array<CoarseRows, kScales> coarse_{};
  i32* aligned_;
  i32* column_shares_;
};

std::unique_ptr<Meter> make_meter(const Work& work) { return std::make_unique<SimdMeter>(work); }

}  // namespace acuity::adm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::adm {

HWY_EXPORT(make_meter);

std::unique_ptr<Meter> make_simd_meter(const Work& work, SimdLevel level) {
  return ACUITY_DISPATCH(make_meter, level)(work);
}

}  // namespace acuity::adm
#endif
