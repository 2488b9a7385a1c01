#include "metrics/borders.h"
#include "metrics/grid.h"
#include "metrics/motion/motion.h"

namespace acuity::motion {
namespace {

// Up to 33 bits and a sign.
template <class Function>
i64 blur(int centre, int size, Function value_at) {
  constexpr std::array<i64, 5> kTaps{kOuterTap, kInnerTap, kCentreTap, kInnerTap, kOuterTap};
  i64 sum = 0;
  for (int k = -kRadius; k <= kRadius; ++k) sum += kTaps[k + kRadius] * value_at(reflect(centre + k, size));
  return sum;
}

}  // namespace

// The sign of the difference and the order of the passes matter, since both passes round ties upwards.
u64 reference_blurred_difference(const Plane& earlier, const Plane& later, int bits,
                                 AlignedArray<std::byte>& /*memory*/) {
  std::vector<i32> row(later.width);
  u64 sum = 0;
  for (int y = 0; y < later.height; ++y) {
    for (int x = 0; x < later.width; ++x) {
      const auto difference = [&](int at) {
        return sample_at(earlier, bits, x, at) - sample_at(later, bits, x, at);
      };
      row[x] = static_cast<i32>(round_shift(blur(y, later.height, difference), bits));  // within +-65535
    }
    for (int x = 0; x < later.width; ++x) {
      sum += std::abs(round_shift(blur(x, later.width, [&](int at) { return row[at]; }), 16));
    }
  }
  return sum;
}

}  // namespace acuity::motion
