#include "metrics/grid.h"
#include "metrics/psnr_hvs/psnr_hvs.h"

// Last, since it defines short macros.
#include "metrics/lanes/scalar.h"

namespace acuity::psnr_hvs {
namespace {

using namespace scalar_lanes;

#include "metrics/psnr_hvs/transform.k"

struct Site {
  std::array<const Plane*, 2> planes;
  const Weights* weights;
  int bits;
  int left;
  int top;
};

Line read_row(const Site& site, int side, int row) {
  Line line;
  for (int i = 0; i < kBlockSize; ++i) {
    line.at[i] =
        min(sample_at(*site.planes[side], site.bits, site.left + i, site.top + row), (1 << site.bits) - 1);
  }
  return line;
}

f32 weight(const Site& site, int index) { return (*site.weights)[index]; }

#include "metrics/psnr_hvs/formula.k"

}  // namespace

ErrorSums reference_plane_error(const Plane& reference, const Plane& distorted, int bits,
                                const Weights& weights) {
  ErrorSums sums;
  for (int top = 0; top + kBlockSize <= reference.height; top += kBlockStep) {
    for (int left = 0; left + kBlockSize <= reference.width; left += kBlockStep) {
      const BlockError error = block_error({{&reference, &distorted}, &weights, bits, left, top});
      sums.coarse += error.coarse;
      sums.fine += error.fine;
    }
  }
  return sums;
}

}  // namespace acuity::psnr_hvs
