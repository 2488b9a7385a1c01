// Each lane takes one block of a row of blocks, so the transform needs no shuffles at any width.
#include <algorithm>

#include "metrics/psnr_hvs/psnr_hvs.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/psnr_hvs/psnr_hvs_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define ACUITY_LANE_VECTORS 1
#include "metrics/lanes/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::psnr_hvs::HWY_NAMESPACE {
using namespace vector_lanes::HWY_NAMESPACE;
namespace {

#include "metrics/psnr_hvs/transform.k"

// Spare lanes read past the end of the row.
static_assert((kLanes32 - 1) * kBlockStep * sizeof(u16) <= kPictureSlack);

// For each row of a block, its four pairs of samples; and for each pair, one lane for each block.
using SamplePairs = VI32[kBlockSize][4];

struct Site {
  const SamplePairs* sides;
  const f32* weights;
};

// The 128-bit part k holds a row of block 4 k + `block`.
template <class D, class Sample>
HWY_INLINE hn::Vec<D> load_block_rows(D d, const Sample* row, int block) {
  if constexpr (hn::MaxLanes(D()) > kBlockSize) {
    const hn::Half<D> half;
    return hn::Combine(d, load_block_rows(half, row, block + hn::MaxLanes(half) / 2),
                       load_block_rows(half, row, block));
  } else if constexpr (sizeof(Sample) == 1) {
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<u8, D>(), row + block * kBlockStep));
  } else {
    return hn::LoadU(d, row + block * kBlockStep);
  }
}

// A 4x4 transposition of pairs within each 128-bit part.
template <class Sample>
void load_pairs(const Plane& plane, int left, int top, int peak, SamplePairs& pairs) {
  for (int y = 0; y < kBlockSize; ++y) {
    VI32 rows[4];
    for (int block = 0; block < 4; ++block) {
      const VU16 samples = load_block_rows(kU16, plane.row<Sample>(top + y) + left, block);
      rows[block] = hn::BitCast(kI32, hn::Min(samples, hn::Set(kU16, peak)));
    }
    const VI32 left02 = hn::InterleaveLower(kI32, rows[0], rows[2]);
    const VI32 left13 = hn::InterleaveLower(kI32, rows[1], rows[3]);
    const VI32 right02 = hn::InterleaveUpper(kI32, rows[0], rows[2]);
    const VI32 right13 = hn::InterleaveUpper(kI32, rows[1], rows[3]);
    pairs[y][0] = hn::InterleaveLower(kI32, left02, left13);
    pairs[y][1] = hn::InterleaveUpper(kI32, left02, left13);
    pairs[y][2] = hn::InterleaveLower(kI32, right02, right13);
    pairs[y][3] = hn::InterleaveUpper(kI32, right02, right13);
  }
}

HWY_INLINE Line read_row(Site site, int side, int row) {
  Line line;
  for (int i = 0; i < 4; ++i) {
    Int pair;
    pair.parts[0] = site.sides[side][row][i];
    line.at[2 * i] = pair & 0xffff;
    line.at[2 * i + 1] = pair >> 16;
  }
  return line;
}

HWY_INLINE f32 weight(Site site, int index) { return site.weights[index]; }

#include "metrics/psnr_hvs/formula.k"

ACUITY_FLATTEN ErrorSums plane_error(const Plane& reference, const Plane& distorted, int bits,
                                     const Weights& weights) {
  const auto load = bits > 8 ? load_pairs<u16> : load_pairs<u8>;
  const int columns = blocks_along(reference.width);
  SamplePairs sides[2];
  VU64 coarse = hn::Zero(kU64);
  VU64 fine = coarse;
  for (int top = 0; top + kBlockSize <= reference.height; top += kBlockStep) {
    for (int column = 0; column < columns; column += kLanes32) {
      load(reference, column * kBlockStep, top, (1 << bits) - 1, sides[0]);
      load(distorted, column * kBlockStep, top, (1 << bits) - 1, sides[1]);
      const BlockError error = block_error({sides, weights.data()});
      const auto inside = hn::FirstN(kU32, std::min(columns - column, kLanes32));
      coarse = add_widened(coarse, hn::IfThenElseZero(inside, hn::BitCast(kU32, error.coarse.parts[0])));
      fine = add_widened(fine, hn::IfThenElseZero(inside, hn::BitCast(kU32, error.fine.parts[0])));
    }
  }
  return {sum_of_lanes(coarse), sum_of_lanes(fine)};
}

}  // namespace
}  // namespace acuity::psnr_hvs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::psnr_hvs {

HWY_EXPORT(plane_error);

PlaneError simd_plane_error(SimdLevel level) { return ACUITY_DISPATCH(plane_error, level); }

}  // namespace acuity::psnr_hvs
#endif
