// XPSNR's integer sums over blocks, in raster order.
#pragma once

#include "metrics/metric.h"

namespace acuity::xpsnr {

#include "metrics/xpsnr/kernel_parameters.h"

struct Geometry : BlockLayout {
  int bits = 8;

  [[nodiscard]] int columns() const { return divide_up(width, block); }
  [[nodiscard]] int rows() const { return divide_up(height, block); }
  [[nodiscard]] int planes() const { return chroma_width > 0 && chroma_height > 0 ? kMaxPlanes : 1; }
  [[nodiscard]] int plane_width(int plane) const { return plane == 0 ? width : chroma_width; }
  [[nodiscard]] int plane_height(int plane) const { return plane == 0 ? height : chroma_height; }
  [[nodiscard]] int block_width(int plane) const { return plane == 0 ? block : block >> shift_x; }
  [[nodiscard]] int block_height(int plane) const { return plane == 0 ? block : block >> shift_y; }
};

// The meters refer to the geometry.
[[nodiscard]] std::unique_ptr<Meter> make_reference_meter(const Geometry& geometry);
[[nodiscard]] std::unique_ptr<Meter> make_simd_meter(const Geometry& geometry, SimdLevel level);

}  // namespace acuity::xpsnr
