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
// clang-format on

class SimdMeter final : public LadderMeter {
 public:
  explicit SimdMeter(const Work& work) : work_(work) {
    const Axis& finest = work.scales[0].x;
    low_pass_ = new_row(finest);
    high_pass_ = new_row(finest);
    aligned_ = new_row(finest);
    column_shares_ = new_row(finest);
    for (DetailRows* rows : {&reference_, &distorted_, &restored_, &enhanced_})
      *rows = new_detail_rows(finest);
    for (int scale = 0; scale < kScales; ++scale) reference_low_[scale] = new_low_rows(scale);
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
  using LowRows = std::array<std::array<i32*, 4>, kScales>;

  struct Encode {
    LowRows low;
    std::array<std::vector<std::array<Parts, 3>>, kScales> weighted;  // of each masking: the last rows
  };

  // Has room for whole vectors beyond both ends, and its detail starts on a cache line.
  i32* new_row(const Axis& axis) {
    constexpr int kLine = kCacheLine / sizeof(i32);
    return memory_.emplace_back(axis.size + 8 * kLine).data() + 4 * kLine - axis.detail.begin % kLine;
  }
  DetailRows new_detail_rows(const Axis& axis) { return {new_row(axis), new_row(axis), new_row(axis)}; }

  std::array<i32*, 4> new_low_rows(int scale) {
    const Axis& axis = work_.scales[scale].x;
    return {new_row(axis), new_row(axis), new_row(axis), new_row(axis)};
  }

  Encode new_encode() {
    Encode encode;
    for (int scale = 0; scale < kScales; ++scale) {
      const Axis& axis = work_.scales[scale].x;
      encode.low[scale] = new_low_rows(scale);
      encode.weighted[scale].resize(work_.maskings.size());
      for (auto& ring : encode.weighted[scale]) {
        for (Parts& parts : ring) {
          for (WeightedRow& part : parts) part = {new_detail_rows(axis), new_row(axis), new_row(axis)};
        }
      }
    }
    return encode;
  }

  template <class Sample>
  void transform_picture(const Plane& plane, int y, const BandRows& output) {
    std::array<const Sample*, 4> rows;
    for (int k = 0; k < 4; ++k) rows[k] = plane.row<Sample>(mirror(2 * y - 1 + k, plane.height));
    transform_samples(rows, work_.format.bits, work_.scales[0].x, sample_low_pass_.data() + 2 * kLanes16,
                      sample_high_pass_.data() + 2 * kLanes16, output);
  }

  template <int kScale>
  HWY_NOINLINE void transform(const Plane& plane, const LowRows& low, int y, const DetailRows& details) {
    const BandRows output{low[kScale][y % 4], details};
    if constexpr (kScale == 0) {
      work_.format.bits > 8 ? transform_picture<u16>(plane, y, output)
                            : transform_picture<u8>(plane, y, output);
    } else {
      const ScaleGeometry& geometry = work_.scales[kScale];
      std::array<const i32*, 4> rows;
      for (int k = 0; k < 4; ++k) rows[k] = low[kScale - 1][mirror(2 * y - 1 + k, geometry.y.input_size) % 4];
      transform_coefficients<kScale>(rows, geometry.x, low_pass_, high_pass_, output);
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
    transform<kScale>(rungs[0].pictures.reference[0][0], reference_low_, y, reference_);
    for (int band = 0; band < kBands && counts && rows.summed.contains(y); ++band) {
      const u64 sum = sum_reference_row<kScale>(reference_[band], work_.scales[kScale]);
      for (const Rung& rung : rungs) work_.sums_of(kScale, rung.sums)[band] += sum;
    }
    for (std::size_t i = 0; i < rungs.size(); ++i) {
      const Encode& encode = encodes_[i];
      transform<kScale>(rungs[i].pictures.distorted[0][0], encode.low, y, distorted_);
      if (!counts) continue;
      const std::span<u64> sums = work_.sums_of(kScale, rungs[i].sums);
      split_row<kScale == 0>(encode, kScale, y);
      if (rows.summed.contains(y - 1)) mask_row<kScale == 0>(encode, kScale, y - 1, sums);
      if (y == rows.size - 1 && rows.summed.contains(y)) mask_row<kScale == 0>(encode, kScale, y, sums);
    }
    if constexpr (kScale + 1 < kScales) advance<kScale + 1>(y, rungs);
  }

  template <bool kFinest>
  void split_row(const Encode& encode, int scale, int y) {
    const Axis& axis = work_.scales[scale].x;
    for (int band = 0; band < kBands; ++band)
      restore_row<kFinest>(reference_[band], distorted_[band], axis.detail, restored_[band]);
    bool has_alignment = false;
    for (std::size_t i = 0; i < work_.maskings.size(); ++i) {
      const Masking& masking = work_.maskings[i];
      // At scale 0 a restored coefficient never exceeds the distorted one, so a limit of 1 changes nothing.
      const bool enhance = !kFinest || masking.gain_limit != 1;
      if (enhance && !std::exchange(has_alignment, true))
        align_row(reference_, distorted_, axis.detail, aligned_);
      for (int band = 0; band < kBands && enhance; ++band) {
        enhance_row(restored_[band], distorted_[band], aligned_, masking.gain_limit, axis.detail,
                    enhanced_[band]);
      }
      weigh_parts<kFinest>(enhance ? enhanced_ : restored_, distorted_, masking.weights[scale], axis,
                           encode.weighted[scale][i][y % 3]);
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
  std::vector<AlignedArray<i32>> memory_;
  LowRows reference_low_;
  std::vector<Encode> encodes_;
  std::array<int, kScales> next_row_{};
  // The row in progress, at whichever scale.
  AlignedArray<u16> sample_low_pass_{static_cast<std::size_t>(work_.format.width + 5 * kLanes16)};
  AlignedArray<u16> sample_high_pass_{sample_low_pass_.size()};
  i32* low_pass_;
  i32* high_pass_;
  DetailRows reference_;
  DetailRows distorted_;
  DetailRows restored_;
  DetailRows enhanced_;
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
