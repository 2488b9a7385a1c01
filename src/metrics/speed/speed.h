// The stages of SpEED on the CPU.
#pragma once

#include <vector>

#include "metrics/metric.h"
#include "metrics/speed/algebra.h"
#include "metrics/speed/geometry.h"

namespace acuity::speed {

// A plane less mid grey, or less another plane, in 8-bit levels.
struct Source {
  Plane plane;
  Plane subtracted;  // has no data if there is none
  int bits = 8;

  [[nodiscard]] int grey() const { return 1 << (bits - 1); }
  [[nodiscard]] f32 unit() const { return 1 / static_cast<f32>(1 << (bits - 8)); }
};

// A band-pass image in raster order. Vector code keeps some room after it.
using Band = std::vector<f32>;

// Kept between calls, so that frames allocate nothing.
struct Workspace {
  std::vector<f32> floats;
  std::vector<i64> fixed;
};

// What a score makes of the blocks.
struct Weighting {
  f32 noise;  // variance
  f32 entropy_floor;
  int mode;

  bool operator==(const Weighting&) const = default;
};

struct Stages {
  void (*band_pass)(const Source& source, const Geometry& geometry, Workspace& workspace, Band& band);
  Moments (*moments)(const Band& band, const Geometry& geometry, Workspace& workspace);
  MultiplyRows multiply;
  // y' K^-1 y / 25 for each block y. Vector code keeps some room after them.
  void (*energies)(const Band& band, const Geometry& geometry, const Factors& factors,
                   std::vector<f32>& energies);
  // Sets the entropy of each block from its energy.
  void (*entropies)(const Vector& eigenvalues, f32 noise, std::span<exact::Block> blocks);
};

[[nodiscard]] Stages reference_stages();
[[nodiscard]] Stages simd_stages(SimdLevel level);

}  // namespace acuity::speed
