#include <gtest/gtest.h>

#include "metrics/lanes/scalar.h"

namespace acuity::scalar_lanes {
namespace {

double worst_ulps(f32 (*function)(f32), double exponent, f32 low, f32 high) {
  double worst = 0;
  for (u32 bits = f32_bits(low); bits <= f32_bits(high); bits += (f32_bits(high) - f32_bits(low)) / 200'000) {
    const f32 x = f32_from_bits(bits);
    const double exact = std::pow(static_cast<double>(x), exponent);
    const double ulps = std::ldexp(std::abs(function(x) - exact), 23 - std::ilogb(exact));
    if (!(ulps <= worst)) worst = std::isnan(ulps) ? HUGE_VAL : ulps;
  }
  return worst;
}

TEST(Roots, AreWithinThreeUlps) {
  EXPECT_LT(worst_ulps(inverse_root, -0.5, 1e-30F, 1e30F), 3);
  EXPECT_LT(worst_ulps(cube_root, 1.0 / 3, 1.0F / 128, 8), 3);
  EXPECT_LT(worst_ulps(two_fifths_power, 0.4, 0.08F, 2.6F), 3);
}

TEST(Roots, InverseRootOfZeroIsFinite) { EXPECT_FLOAT_EQ(inverse_root(0), 1e15F); }

}  // namespace
}  // namespace acuity::scalar_lanes
