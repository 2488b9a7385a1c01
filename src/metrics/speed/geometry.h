// The sizes and the filters that take a plane to its band-pass image.
#pragma once

#include <optional>
#include <vector>

#include "metrics/resampling.h"
#include "metrics/speed/exact.h"

namespace acuity::speed {

// Of a plane after prescaling: one block.
inline constexpr int kMinSide = kSide * kDecimation;

// What prescaling reads along one axis, only for the positions that the low-pass filter visits. Visit
// i * (low-pass taps) + k is tap k of low-pass sample i.
struct Axis {
  int visits = 0;
  // Both are at tap * visits + visit, and have room for a whole vector after the end.
  std::vector<i32> indices;
  std::vector<f32> weights;

  bool operator==(const Axis&) const = default;
};

struct Geometry {
  // The prescaled sides must be at least kMinSide.
  Geometry(int plane_width, int plane_height, double prescale, ResizeMethod method, f32 kernel_scale);

  [[nodiscard]] int low_tap_count() const { return static_cast<int>(low_taps.size()); }
  [[nodiscard]] int mean_tap_count() const { return static_cast<int>(mean_taps.size()); }
  [[nodiscard]] int patches() const { return (width - kSide + 1) * (height - kSide + 1); }
  [[nodiscard]] int blocks() const { return width * height / kOrder; }
  // With fewer patches the covariance is singular, whatever the plane shows.
  [[nodiscard]] bool can_score() const { return patches() > kOrder; }

  bool operator==(const Geometry&) const = default;

  std::vector<f32> low_taps;
  std::vector<f32> mean_taps;
  bool keeps_size;
  std::optional<ResizeMethod> resizing;  // with none, a change of size crops or pads
  int prescale_taps;                     // on each axis
  Axis columns;
  Axis rows;
  int low_width;
  int low_height;
  int width;  // of the band-pass image, which is cropped to whole blocks
  int height;
};

}  // namespace acuity::speed
