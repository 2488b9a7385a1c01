// Apart from the rest of the vector code, since cube roots need four vectors in flight, and blurs one.
#include "metrics/simd/dispatch.h"
#include "metrics/ssimulacra2/ssimulacra2.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/ssimulacra2/opponent_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define ACUITY_LANE_VECTORS 4
#include "metrics/lanes/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::ssimulacra2::HWY_NAMESPACE {
using namespace vector_lanes::HWY_NAMESPACE;
namespace {

#include "metrics/linear_rgb/rgb.k"
#include "metrics/ssimulacra2/opponent_formula.k"

ACUITY_FLATTEN void opponent_rows(const linear_rgb::RowSet& light, int count,
                                  const linear_rgb::RowSet& planes) {
  for (int x = 0; x < count; x += kLanes) {
    const Rgb pixel = to_opponent({load(light[0] + x), load(light[1] + x), load(light[2] + x)});
    store(pixel.r, planes[0] + x);
    store(pixel.g, planes[1] + x);
    store(pixel.b, planes[2] + x);
  }
}

}  // namespace
}  // namespace acuity::ssimulacra2::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::ssimulacra2 {

HWY_EXPORT(opponent_rows);

OpponentRows simd_opponent_rows(SimdLevel level) { return ACUITY_DISPATCH(opponent_rows, level); }

}  // namespace acuity::ssimulacra2
#endif
