#include "metrics/ciede/ciede.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/ciede/ciede_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define ACUITY_LANE_VECTORS 4
#include "metrics/lanes/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::ciede::HWY_NAMESPACE {
using namespace vector_lanes::HWY_NAMESPACE;
namespace {

#include "metrics/ciede/formula.k"

// Rows are worked in runs that stay in the first-level cache, in steps of kLanes pixels.
constexpr int kRunPixels = 256;

// The codes of each luma position. They are 0 from the end of the row to the end of its step, in both
// pictures, where they add nothing.
struct CodeRun {
  HWY_ALIGN i32 planes[kMaxPlanes][kRunPixels];
};

template <class Sample>
void read_run(const Picture& picture, const Format& format, int left, int y, int count, CodeRun& run) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    const Plane& source = picture[plane];
    const int shift = plane == 0 ? 0 : format.chroma_shift_x();
    const Sample* const samples =
        source.row<Sample>(plane == 0 ? y : chroma_index(y, format.chroma_shift_y(), source.height));
    i32* const codes = run.planes[plane];
    if (shift == 0) {
      std::copy_n(samples + left, count, codes);
    } else {
      for (int i = 0; i < count / 2; ++i) codes[2 * i] = codes[2 * i + 1] = samples[left / 2 + i];
      codes[count - 1] = samples[chroma_index(left + count - 1, shift, source.width)];
    }
    std::fill(codes + count, codes + round_up(count, kLanes), 0);
  }
}

ACUITY_FLATTEN HWY_NOINLINE void convert_run(const CodeRun& run, int steps, CodeRange codes, Lab* colours) {
  for (int i = 0; i < steps; ++i) {
    colours[i] = to_lab(load_int(run.planes[0] + i * kLanes), load_int(run.planes[1] + i * kLanes),
                        load_int(run.planes[2] + i * kLanes), codes);
  }
}

ACUITY_FLATTEN HWY_NOINLINE u64 compare_runs(const Lab* reference, const Lab* distorted, int steps) {
  VU64 sum = hn::Zero(kU64);
  for (int i = 0; i < steps; ++i) {
    const Int difference = colour_difference(reference[i], distorted[i]);
    for (const VI32& part : difference.parts) sum = add_widened(sum, hn::BitCast(kU32, part));
  }
  return sum_of_lanes(sum);
}

u64 total_difference(const Picture& reference, const Picture& distorted, const Format& format) {
  const auto read = format.bits > 8 ? read_run<u16> : read_run<u8>;
  const CodeRange codes = code_range(format.bits);
  CodeRun run;
  Lab colours[2][kRunPixels / kLanes];
  u64 sum = 0;
  for (int y = 0; y < format.height; ++y) {
    for (int left = 0; left < format.width; left += kRunPixels) {
      const int count = std::min(kRunPixels, format.width - left);
      const int steps = divide_up(count, kLanes);
      for (int side = 0; side < 2; ++side) {
        read(side == 0 ? reference : distorted, format, left, y, count, run);
        convert_run(run, steps, codes, colours[side]);
      }
      sum += compare_runs(colours[0], colours[1], steps);
    }
  }
  return sum;
}

}  // namespace
}  // namespace acuity::ciede::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::ciede {

HWY_EXPORT(total_difference);

TotalDifference simd_total_difference(SimdLevel level) { return ACUITY_DISPATCH(total_difference, level); }

}  // namespace acuity::ciede
#endif
