// What CAMBI does to one luma plane, worked out from the options and the picture format.
#pragma once

#include <vector>

#include "metrics/metric.h"

namespace acuity::cambi {

#include "metrics/cambi/kernel_parameters.h"

inline constexpr double kDefaultPooledFraction = 0.6;

// A difference of some levels between a pixel and its neighbours.
struct Step {
  i32 lowest = 1;  // of the pixel's levels at which it can be seen; by default there are none
  i32 highest = 0;
  i32 weight = 0;
  bool operator==(const Step&) const = default;
};

// A measurement's sums: for each scale the total of the pooled values, with kFractionBits, and then these.
inline constexpr int kExcessSum = kScales;        // the largest sample if it exceeds the bit depth, or else 0
inline constexpr int kFirstMapSum = kScales + 1;  // the maps in binary32, if they are kept

struct Measurement {
  bool of_reference = false;
  int bits = 0;
  // The working picture: the plane's column and row for each of its own.
  std::vector<i32> columns;
  std::vector<i32> rows;
  bool resamples = false;
  bool smooths = false;
  int halvings = 0;  // from the working picture to scale 0: 1 with the speed-up, or else 0
  int flat_threshold = 0;
  int radius = 0;
  std::vector<Step> steps;  // of 1, 2, ... levels
  double pooled_fraction = 0;
  bool keeps_maps = false;

  bool operator==(const Measurement&) const = default;

  [[nodiscard]] int peak() const { return (1 << bits) - 1; }
  [[nodiscard]] int working_width() const { return static_cast<int>(columns.size()); }
  [[nodiscard]] int working_height() const { return static_cast<int>(rows.size()); }
  [[nodiscard]] int width(int scale) const { return side_at_scale(working_width(), halvings + scale); }
  [[nodiscard]] int height(int scale) const { return side_at_scale(working_height(), halvings + scale); }
  [[nodiscard]] int window_side() const { return 2 * radius + 1; }
  [[nodiscard]] int window_area() const { return window_side() * window_side(); }
  [[nodiscard]] int step_count() const { return static_cast<int>(steps.size()); }

  // How many of a scale's largest values are averaged.
  [[nodiscard]] int pooled(int scale) const;
  // Rounded down.
  [[nodiscard]] int largest_value() const { return steps.back().weight * window_area() / 4; }
  // Pixels outside these levels neither score nor count as neighbours.
  [[nodiscard]] int lowest_level() const;
  [[nodiscard]] int highest_level() const;
  // The steps, and ones that are never seen up to a multiple of kStepGroup.
  [[nodiscard]] std::vector<Step> grouped_steps() const;

  // With kScales, the number of values in all maps.
  [[nodiscard]] std::size_t first_value(int scale) const {
    return first_value_of_scale(width(0), height(0), scale);
  }
  // Where a scale's map starts, in bytes from the first sum.
  [[nodiscard]] std::size_t map_offset(int scale) const {
    return kFirstMapSum * sizeof(u64) + first_value(scale) * sizeof(f32);
  }
  [[nodiscard]] std::size_t sum_count() const {
    return divide_up(map_offset(keeps_maps ? kScales : 0), sizeof(u64));
  }
};

inline constexpr int kShortestLongSide = 216;

struct MeasurementPair {
  Measurement distorted;
  Measurement reference;
};

// Throws ErrorKind::unsupported or ErrorKind::option if either cannot be made, as libvmaf does even when
// the reference is not scored.
[[nodiscard]] MeasurementPair plan_measurements(const Format& format, const Options& options);

}  // namespace acuity::cambi
