#include "metrics/ciede/ciede.h"
#include "metrics/grid.h"

// Last, since it defines short macros.
#include "metrics/lanes/scalar.h"

namespace acuity::ciede {
namespace {

using namespace scalar_lanes;

#include "metrics/ciede/formula.k"

Lab colour_at(const Picture& picture, const Format& format, int x, int y) {
  const int chroma_x = chroma_index(x, format.chroma_shift_x(), format.plane_width(1));
  const int chroma_y = chroma_index(y, format.chroma_shift_y(), format.plane_height(1));
  return to_lab(sample_at(picture[0], format.bits, x, y),
                sample_at(picture[1], format.bits, chroma_x, chroma_y),
                sample_at(picture[2], format.bits, chroma_x, chroma_y), code_range(format.bits));
}

}  // namespace

u64 reference_total_difference(const Picture& reference, const Picture& distorted, const Format& format) {
  u64 sum = 0;
  for (int y = 0; y < format.height; ++y) {
    for (int x = 0; x < format.width; ++x) {
      sum += colour_difference(colour_at(reference, format, x, y), colour_at(distorted, format, x, y));
    }
  }
  return sum;
}

}  // namespace acuity::ciede
