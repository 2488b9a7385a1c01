#include "metrics/grid.h"
#include "metrics/psnr/psnr.h"

namespace acuity::psnr {

u64 reference_squared_error(const Plane& reference, const Plane& distorted, int bits) {
  u64 sum = 0;
  for (int y = 0; y < reference.height; ++y) {
    for (int x = 0; x < reference.width; ++x) {
      const i64 difference = sample_at(reference, bits, x, y) - sample_at(distorted, bits, x, y);
      sum += difference * difference;
    }
  }
  return sum;
}

}  // namespace acuity::psnr
