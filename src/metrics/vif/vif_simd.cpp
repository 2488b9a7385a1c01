// VIF in vectors: whole pyramid levels, then each scale in strips that stay in cache.
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/aligned_array.h"
#include "metrics/borders.h"
#include "metrics/ladder_meter.h"
#include "metrics/simd/dispatch.h"
#include "metrics/vif/vif.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/vif/vif_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::vif::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

// Each part uses those before it.
// clang-format off
#include "metrics/vif/taps-inl.h"
#include "metrics/vif/pyramid-inl.h"
#include "metrics/vif/moments-inl.h"
#include "metrics/vif/logarithm-inl.h"
#include "metrics/vif/information-inl.h"
// clang-format on

class SimdMeter final : public LadderMeter {
 public:
  explicit SimdMeter(const Work& work) : work_(work), row_(work.format.width + 4 * kLanes16) {}

  void measure_ladder(std::span<const Rung> rungs) override {
    planes_.assign(1, rungs[0].pictures.reference[0][0]);
    for (const Rung& rung : rungs) planes_.push_back(rung.pictures.distorted[0][0]);
    while (pyramids_.size() < planes_.size()) pyramids_.push_back(make_pyramid());
    const std::size_t rows = rungs.size() > 1 ? work_.format.height : 1;
    if (reference_rows_.size() < rows) reference_rows_ = AlignedArray<ReferenceRow>(rows);

    const int bits = work_.format.bits;
    if (work_.first_scale == 0) bits == 8 ? add_scale<0, u8>(bits, rungs) : add_scale<0, u16>(bits, rungs);
    bits == 8    ? shrink_all<1, true, u8>(bits)
    : bits <= 14 ? shrink_all<1, true, u16>(bits)
                 : shrink_all<1, false, u16>(bits);
    add_scale<1, u16>(16, rungs);
    shrink_all<2, false, u16>(16);
    add_scale<2, u16>(16, rungs);
    shrink_all<3, false, u16>(16);
    add_scale<3, u16>(16, rungs);
  }

 private:
  struct Level {
    AlignedArray<std::byte> memory;
    WritablePlane plane;
  };
  using Pyramid = std::array<Level, kScales - 1>;

  [[nodiscard]] Pyramid make_pyramid() const {
    Pyramid pyramid;
    for (int scale = 1; scale < kScales; ++scale) {
      const int width = work_.format.width >> scale;
      const int height = work_.format.height >> scale;
      const std::size_t stride = round_up(width * sizeof(u16), kCacheLine);
      Level& level = pyramid[scale - 1];
      level.memory = AlignedArray<std::byte>(stride * height + kPictureSlack);
      level.plane = {level.memory.data(), static_cast<std::ptrdiff_t>(stride), width, height};
    }
    return pyramid;
  }

  template <int kScale, bool kFold, class Sample>
  void shrink_all(int bits) {
    for (std::size_t i = 0; i < planes_.size(); ++i) {
      const WritablePlane& to = pyramids_[i][kScale - 1].plane;
      shrink<kScale, kFold, Sample>(planes_[i], bits, row_.data() + kLanes16, to);
      planes_[i] = {to.data, to.stride, to.width, to.height};
    }
  }

  template <int kScale, class Sample>
  void add_scale(int bits, std::span<const Rung> rungs) {
    const Plane& reference = planes_[0];
    for (int left = 0; left < reference.width; left += kStripWidth) {
      const int width = std::min(kStripWidth, reference.width - left);
      for (std::size_t i = 0; i < rungs.size(); ++i) {
        add_strip<kScale, Sample>({reference, planes_[i + 1], bits, left, width, i == 0}, rungs.size() > 1,
                                  work_.sums_of(kScale, rungs[i].sums));
      }
    }
    const u64 information = work_.sums_of(kScale, rungs[0].sums)[kReferenceInformation];
    for (const Rung& rung : rungs) work_.sums_of(kScale, rung.sums)[kReferenceInformation] = information;
  }

  template <int kScale, class Sample>
  void add_strip(const Strip& strip, bool in_ladder, std::span<u64> sums) {
    static constexpr auto kTaps = pair_taps<kScale>();
    constexpr int kRadius = radius_of(kScale);
    const int height = strip.reference.height;
    const int all_steps = kRadius + divide_up(height, 2);
    StripMemory& memory = strip_[0];
    for (int step = 0; step < all_steps; step += kBandSteps) {
      const int steps = std::min(kBandSteps, all_steps - step);
      filter_band<kScale, Sample>(strip, step, steps, kTaps.data(), memory);
      const int top = 2 * (step - kRadius);
      for (int y = std::max(top, 0); y < std::min(top + 2 * steps, height); ++y) {
        ReferenceRow& reference = reference_rows_[in_ladder ? y : 0];
        if (strip.with_reference) {
          filter_row<kScale, true>(memory.columns[y - top], strip.width, kTaps.data(), reference, memory);
        } else {
          filter_row<kScale, false>(memory.columns[y - top], strip.width, kTaps.data(), reference, memory);
        }
        add_row_sums(strip, reference, memory, work_.gain_limits, split_[0], sums);
      }
    }
  }

  const Work& work_;
  // Of the reference, and then of each encode.
  std::vector<Plane> planes_;  // at the current scale
  std::vector<Pyramid> pyramids_;
  AlignedArray<ReferenceRow> reference_rows_;  // of one strip
  AlignedArray<u16> row_;
  AlignedArray<StripMemory> strip_{1};
  AlignedArray<SplitMemory> split_{1};
};

std::unique_ptr<Meter> make_meter(const Work& work) { return std::make_unique<SimdMeter>(work); }

void fixed_logs(std::span<i32> values) {
  for (std::size_t x = 0; x < values.size(); x += kLanes32) {
    LogSum log;
    log.add(hn::LoadU(kI32, &values[x]));
    hn::StoreU(log.lanes() + hn::Set(kI32, kLogOffset), kI32, &values[x]);
  }
}

}  // namespace acuity::vif::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::vif {

HWY_EXPORT(make_meter);
HWY_EXPORT(fixed_logs);

std::unique_ptr<Meter> make_simd_meter(const Work& work, SimdLevel level) {
  return ACUITY_DISPATCH(make_meter, level)(work);
}

void simd_fixed_logs(std::span<i32> values, SimdLevel level) { ACUITY_DISPATCH(fixed_logs, level)(values); }

}  // namespace acuity::vif
#endif
