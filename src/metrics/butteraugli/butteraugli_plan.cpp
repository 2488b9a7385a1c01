// Butteraugli on a device. Its steps hand six planes back and forth, and the two sizes run side by side.
#include <utility>

#include "kernels/butteraugli_light.h"
#include "kernels/butteraugli_map.h"
#include "kernels/butteraugli_split.h"
#include "metrics/butteraugli/butteraugli.h"

namespace acuity::butteraugli {
namespace {

using linear_rgb::DevicePlanes;

// One size's memory and launches.
class DeviceResolution {
 public:
  DeviceResolution(gpu::Plan& plan, const Resolution& resolution)
      : width_(resolution.width),
        height_(resolution.height),
        even_(plan, 6, width_, height_),
        odd_(plan, 6, width_, height_),
        errors_(plan, 3, width_, height_) {
    for (int blur = 0; blur < kBlurs; ++blur)
      tables_.at(blur) = plan.table(resolution.blurs.at(blur).table());
  }

  [[nodiscard]] const DevicePlanes& light() const { return even_; }
  // Free once the high band is made.
  [[nodiscard]] Address spare() const { return odd_.at(1); }

  void split(gpu::Plan& plan, int blur, f32 intensity) const {
    const bool even = blur % 2 == 0;
    plan.launch(kernels::butteraugli_split[blur],
                {divide_up(width_, kSplitTileWidth), divide_up(height_, kSplitTileHeight)},
                SplitParameters{.source = (even ? even_ : odd_).at(0),
                                .target = (even ? odd_ : even_).at(0),
                                .table = tables_.at(blur),
                                .earlier_error = errors_.at(even ? kOtherAc : kAc),
                                .error = errors_.at(blur == kLow ? kDc
                                                    : even       ? kAc
                                                                 : kOtherAc),
                                .width = width_,
                                .height = height_,
                                .intensity = intensity});
  }

  void map(gpu::Plan& plan, Address half_map, Address other_map, Address stored) const {
    plan.launch(kernels::butteraugli_map[0],
                {divide_up(width_, float_sum::kRunColumns),
                 divide_up(height_, float_sum::kGroupRuns * float_sum::kRunRows)},
                MapParameters{.middle_lines = odd_.at(4),
                              .high_lines = even_.at(2),
                              .mask = odd_.at(0),
                              .ac = errors_.at(kAc),
                              .dc = errors_.at(kDc),
                              .half_map = half_map,
                              .other_map = other_map,
                              .map = stored,
                              .sums = plan.sums(),
                              .width = width_,
                              .height = height_});
  }

 private:
  // A launch cannot add to a plane in place, so the AC error moves between two.
  static constexpr int kDc = 0;
  static constexpr int kAc = 1;
  static constexpr int kOtherAc = 2;

  int width_;
  int height_;
  DevicePlanes even_;  // what the even steps blur
  DevicePlanes odd_;
  DevicePlanes errors_;
  std::array<Address, kBlurs> tables_{};
};

}  // namespace

void plan_on_device(const Setup& setup, gpu::Plan& plan) {
  std::vector<DeviceResolution> sizes;
  sizes.reserve(setup.resolutions.size());
  for (const Resolution& resolution : setup.resolutions) sizes.emplace_back(plan, resolution);
  const DeviceResolution* const half = sizes.size() > 1 ? &sizes[1] : nullptr;
  Address earlier_map = 0;
  for (const linear_rgb::Reading& reading : setup.readings) {
    linear_rgb::launch_decoding(plan, kernels::butteraugli_light[reading.bits > 8 ? 1 : 0], reading,
                                sizes[0].light(), half != nullptr ? &half->light() : nullptr);
    plan.barrier();
    for (int blur = 0; blur < kBlurs; ++blur) {
      for (const DeviceResolution& size : sizes) size.split(plan, blur, setup.intensity);
      plan.barrier();
    }
    if (half != nullptr) half->map(plan, 0, 0, half->spare());
    if (half != nullptr) plan.barrier();
    const Address stored = &reading == &setup.readings.back()
                               ? 0
                               : DevicePlanes(plan, 1, reading.samples.width, reading.samples.height).at(0);
    sizes[0].map(plan, half != nullptr ? half->spare() : 0, std::exchange(earlier_map, stored), stored);
    plan.barrier();
  }
}

}  // namespace acuity::butteraugli
