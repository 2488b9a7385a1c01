// VIF in vectors: whole pyramid levels, then each scale in strips that stay in cache.
#include <algorithm>
#include <cmath>
#include <limits>

#include "core/aligned_array.h"
#include "metrics/borders.h"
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
#include "metrics/vif/information-inl.h"
// clang-format on

class SimdMeter final : public Meter {
 public:
  explicit SimdMeter(const Work& work) : work_(work), row_(work.format.width + 4 * kLanes16) {
    for (int scale = 1; scale < kScales; ++scale) {
      const int width = work.format.width >> scale;
      const int height = work.format.height >> scale;
      const std::size_t stride = round_up(width * sizeof(u16), kCacheLine);
      for (Level& level : levels_[scale - 1]) {
        level.memory = AlignedArray<std::byte>(stride * height + kPictureSlack);
        level.plane = {level.memory.data(), static_cast<std::ptrdiff_t>(stride), width, height};
      }
    }
  }

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    const int bits = work_.format.bits;
    const Planes planes{frame.reference[0][0], frame.distorted[0][0]};
    if (work_.first_scale == 0)
      bits == 8 ? add_scale<0, u8>(planes, bits, sums) : add_scale<0, u16>(planes, bits, sums);
    const Planes half = bits == 8    ? shrink_both<1, true, u8>(planes, bits)
                        : bits <= 14 ? shrink_both<1, true, u16>(planes, bits)
                                     : shrink_both<1, false, u16>(planes, bits);
    add_scale<1, u16>(half, 16, sums);
    const Planes quarter = shrink_both<2, false, u16>(half, 16);
    add_scale<2, u16>(quarter, 16, sums);
    add_scale<3, u16>(shrink_both<3, false, u16>(quarter, 16), 16, sums);
  }

 private:
  using Planes = std::array<Plane, 2>;  // reference, distorted
  struct Level {
    AlignedArray<std::byte> memory;
    WritablePlane plane;
  };

  template <int kScale, bool kFold, class Sample>
  Planes shrink_both(const Planes& planes, int bits) {
    Planes smaller;
    for (int side = 0; side < 2; ++side) {
      const WritablePlane& to = levels_[kScale - 1][side].plane;
      shrink<kScale, kFold, Sample>(planes[side], bits, row_.data() + kLanes16, to);
      smaller[side] = {to.data, to.stride, to.width, to.height};
    }
    return smaller;
  }

  template <int kScale, class Sample>
  void add_scale(const Planes& planes, int bits, std::span<u64> sums) {
    static constexpr auto kTaps = pair_taps<kScale>();
    constexpr int kRadius = radius_of(kScale);
    const int height = planes[0].height;
    const int all_steps = kRadius + divide_up(height, 2);
    StripMemory& memory = strip_[0];
    for (int left = 0; left < planes[0].width; left += kStripWidth) {
      const Strip strip{planes[0], planes[1], bits, left, std::min(kStripWidth, planes[0].width - left)};
      for (int step = 0; step < all_steps; step += kBandSteps) {
        const int steps = std::min(kBandSteps, all_steps - step);
        filter_band<kScale, Sample>(strip, step, steps, kTaps.data(), memory);
        const int top = 2 * (step - kRadius);
        for (int y = std::max(top, 0); y < std::min(top + 2 * steps, height); ++y) {
          filter_row<kScale>(memory.columns[y - top], strip.width, kTaps.data(), memory);
          add_row_sums(memory, strip.width, work_.gain_limits, split_[0], work_.sums_of(kScale, sums));
        }
      }
    }
  }

  const Work& work_;
  std::array<std::array<Level, 2>, kScales - 1> levels_;
  AlignedArray<u16> row_;
  AlignedArray<StripMemory> strip_{1};
  AlignedArray<SplitMemory> split_{1};
};

std::unique_ptr<Meter> make_meter(const Work& work) { return std::make_unique<SimdMeter>(work); }

void fixed_logs(std::span<i32> values) {
  offset_logs(
      static_cast<int>(values.size()), [&](int x) HWY_ATTR { return hn::LoadU(kI32, &values[x]); },
      [&](int x, VI32 logs) HWY_ATTR { hn::StoreU(logs + hn::Set(kI32, kLogOffset), kI32, &values[x]); });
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
