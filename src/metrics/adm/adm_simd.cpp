// ADM in vectors. Rows stream through all four scales, so no band is ever stored whole.
#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/aligned_array.h"
#include "metrics/adm/adm.h"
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

class SimdMeter final : public Meter {
 public:
  explicit SimdMeter(const Work& work) : work_(work) {
    const Axis& finest = work.scales[0].x;
    low_pass_ = new_row(finest);
    high_pass_ = new_row(finest);
    aligned_ = new_row(finest);
    column_shares_ = new_row(finest);
    for (DetailRows* rows : {&reference_, &distorted_, &restored_, &enhanced_})
      *rows = new_detail_rows(finest);
    for (int scale = 0; scale < kScales; ++scale) {
      const Axis& axis = work.scales[scale].x;
      for (auto& ring : scales_[scale].low) std::ranges::generate(ring, [&] { return new_row(axis); });
      scales_[scale].weighted.resize(work.maskings.size());
      for (auto& ring : scales_[scale].weighted) {
        for (Parts& parts : ring) {
          for (WeightedRow& part : parts) part = {new_detail_rows(axis), new_row(axis), new_row(axis)};
        }
      }
    }
  }

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    for (int scale = 0; scale < kScales; ++scale)
      scales_[scale].next_row = work_.scales[scale].y.needed.begin;
    const Axis& rows = work_.scales[0].y;
    for (int y = rows.needed.begin; y < rows.needed.end; ++y) {
      for (int side = 0; side < 2; ++side) {
        const Plane& plane = side == 0 ? frame.reference[0][0] : frame.distorted[0][0];
        work_.format.bits > 8 ? transform_picture<u16>(plane, side, y)
                              : transform_picture<u8>(plane, side, y);
      }
      add_row<0>(y, sums);
    }
  }

 private:
  using Parts = std::array<WeightedRow, 2>;  // restored, additive

  struct Scale {
    std::array<std::array<i32*, 4>, 2> low;      // of each picture: the last rows of the next scale's input
    std::vector<std::array<Parts, 3>> weighted;  // of each masking: the last rows
    int next_row = 0;
  };

  // Has room for whole vectors beyond both ends, and its detail starts on a cache line.
  i32* new_row(const Axis& axis) {
    constexpr int kLine = kCacheLine / sizeof(i32);
    return memory_.emplace_back(axis.size + 8 * kLine).data() + 4 * kLine - axis.detail.begin % kLine;
  }
  DetailRows new_detail_rows(const Axis& axis) { return {new_row(axis), new_row(axis), new_row(axis)}; }

  BandRows output_rows(int scale, int side, int y) {
    return {scales_[scale].low[side][y % 4], side == 0 ? reference_ : distorted_};
  }

  template <class Sample>
  void transform_picture(const Plane& plane, int side, int y) {
    std::array<const Sample*, 4> rows;
    for (int k = 0; k < 4; ++k) rows[k] = plane.row<Sample>(mirror(2 * y - 1 + k, plane.height));
    transform_samples(rows, work_.format.bits, work_.scales[0].x, sample_low_pass_.data() + 2 * kLanes16,
                      sample_high_pass_.data() + 2 * kLanes16, output_rows(0, side, y));
  }

  // Transforms the rows of a scale whose input is complete with `input_row`.
  template <int kScale>
  void advance(int input_row, std::span<u64> sums) {
    const ScaleGeometry& geometry = work_.scales[kScale];
    int& y = scales_[kScale].next_row;
    for (; y < geometry.y.needed.end && std::min(2 * y + 2, geometry.y.input_size - 1) <= input_row; ++y) {
      for (int side = 0; side < 2; ++side) {
        std::array<const i32*, 4> rows;
        for (int k = 0; k < 4; ++k)
          rows[k] = scales_[kScale - 1].low[side][mirror(2 * y - 1 + k, geometry.y.input_size) % 4];
        transform_coefficients<kScale>(rows, geometry.x, low_pass_, high_pass_, output_rows(kScale, side, y));
      }
      add_row<kScale>(y, sums);
    }
  }

  // Takes the row that was just transformed.
  template <int kScale>
  void add_row(int y, std::span<u64> sums) {
    const Axis& rows = work_.scales[kScale].y;
    if (kScale >= work_.first_scale && rows.detail.contains(y)) {
      const std::span<u64> scale_sums = work_.sums_of(kScale, sums);
      for (int band = 0; band < kBands && rows.summed.contains(y); ++band) {
        scale_sums[band] += sum_reference_row<kScale>(reference_[band], work_.scales[kScale]);
      }
      split_row<kScale == 0>(kScale, y);
      if (rows.summed.contains(y - 1)) mask_row<kScale == 0>(kScale, y - 1, scale_sums);
      if (y == rows.size - 1 && rows.summed.contains(y)) mask_row<kScale == 0>(kScale, y, scale_sums);
    }
    if constexpr (kScale + 1 < kScales) advance<kScale + 1>(y, sums);
  }

  template <bool kFinest>
  void split_row(int scale, int y) {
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
                           scales_[scale].weighted[i][y % 3]);
    }
  }

  template <bool kFinest>
  void mask_row(int scale, int y, std::span<u64> sums) {
    const ScaleGeometry& geometry = work_.scales[scale];
    for (int i = 0; i < std::ssize(work_.maskings); ++i) {
      const auto parts = [&](int row) -> const Parts& {
        return scales_[scale].weighted[i][mirror(row, geometry.y.size) % 3];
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
  std::array<Scale, kScales> scales_;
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
