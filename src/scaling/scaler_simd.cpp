// Both passes multiply pairs of 16-bit values: each word holds a value and its neighbour, to the right or
// below.
#include <algorithm>
#include <cstring>

#include "core/aligned_array.h"
#include "metrics/simd/dispatch.h"
#include "scaling/scaler.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scaling/scaler_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::scaling::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

template <class Sample>
void pair_samples(const Sample* row, int width, i32 largest, i32* pairs) {
  const auto load = [&](int x) HWY_ATTR {
    const VI32 samples = hn::PromoteTo(kI32, hn::LoadU(hn::Rebind<Sample, decltype(kI32)>(), row + x));
    return sizeof(Sample) == 1 ? samples : hn::Min(samples, hn::Set(kI32, largest));
  };
  int x = 0;
  for (; x + kLanes32 < width; x += kLanes32)
    hn::StoreU(hn::Or(load(x), hn::ShiftLeft<16>(load(x + 1))), kI32, pairs + x);
  for (; x < width; ++x)
    pairs[x] =
        pack_pair(std::min<i32>(row[x], largest), std::min<i32>(row[std::min(x + 1, width - 1)], largest));
}

// Writes words that hold the high halves of `above`, and below them this row's results.
void filter_row(const PlaneScaling& scaling, const i32* words, const i32* pairs, int width, const i32* above,
                i32* out) {
  const auto [offset, stride, count] = scaling.across;
  const i32* const firsts = words + offset;
  const int shift = scaling.from_bits - 1;
  const RangeChange range = scaling.range;
  for (int x = 0; x < width; x += kLanes32) {
    const VI32 first = hn::LoadU(kI32, firsts + x);
    const auto taps = [&, step = stride](int k)
                          HWY_ATTR { return hn::LoadU(kI32, firsts + (1 + k) * step + x); };
    PairSum sum(hn::Zero(kI32));
    // Unless the row shrinks, one vector holds the pairs of all lanes.
    if (firsts[x + kLanes32 - 1] - firsts[x] < kLanes32) {
      const auto lanes = hn::IndicesFromVec(kI32, hn::Sub(first, hn::Set(kI32, firsts[x])));
      for (int k = 0; k < count; ++k)
        sum.add(taps(k), hn::TableLookupLanes(hn::LoadU(kI32, pairs + firsts[x] + 2 * k), lanes));
    } else {
      for (int k = 0; k < count; ++k) sum.add(taps(k), hn::GatherIndex(kI32, pairs + 2 * k, first));
    }
    VI32 value = hn::Min(hn::ShiftRightSame(sum.total(), shift), hn::Set(kI32, 32767));
    if (range.offset != 0)
      value =
          hn::ShiftRight<14>(hn::Add(hn::Mul(value, hn::Set(kI32, range.gain)), hn::Set(kI32, range.offset)));
    const VU32 upper = hn::ShiftRight<16>(hn::BitCast(kU32, hn::LoadU(kI32, above + x)));
    hn::StoreU(hn::Or(hn::BitCast(kI32, upper), hn::ShiftLeft<16>(value)), kI32, out + x);
  }
}

struct RowPair {
  const i32* words;
  i32 taps;
};

template <class Sample>
void filter_columns(std::span<const RowPair> rows, int bits, int width, Sample* out) {
  const hn::Rebind<Sample, decltype(kI32)> narrow;
  const int shift = 27 - bits;
  const auto samples_at = [&](int x) HWY_ATTR {
    PairSum sum(hn::Set(kI32, 1 << (shift - 1)));
    for (const RowPair& row : rows) sum.add(hn::LoadU(kI32, row.words + x), hn::Set(kI32, row.taps));
    return hn::DemoteTo(narrow,
                        hn::Min(hn::ShiftRightSame(sum.total(), shift), hn::Set(kI32, (1 << bits) - 1)));
  };
  int x = 0;
  for (; x + kLanes32 <= width; x += kLanes32) hn::StoreU(samples_at(x), narrow, out + x);
  if (x == width) return;
  std::array<Sample, kLanes32> rest;
  hn::StoreU(samples_at(x), narrow, rest.data());
  std::memcpy(out + x, rest.data(), (width - x) * sizeof(Sample));
}

void scale_plane(const PlaneScaling& scaling, const i32* words, const Plane& from, const WritablePlane& to) {
  const TapTable& down = scaling.down;
  const int ring_rows = 2 * down.pairs;
  const std::size_t stride = scaling.across.stride;
  std::vector<i32> pairs(scaling.from_width + kLanes32);
  AlignedArray<i32> ring(ring_rows * stride);
  std::fill_n(ring.data(), ring_rows * stride, 0);
  // It holds the rows y - 1 and y.
  const auto ending_with = [&](int y) { return ring.data() + (y + ring_rows) % ring_rows * stride; };
  std::vector<RowPair> rows(down.pairs);
  for (int y = 0, filtered = 0; y < to.height; ++y) {
    const i32* const column = words + down.offset + y;
    for (; filtered < column[0] + ring_rows; ++filtered) {
      const int source = std::min(filtered, scaling.from_height - 1);
      if (scaling.from_bits == 8) {
        pair_samples(from.row<u8>(source), scaling.from_width, 255, pairs.data());
      } else {
        pair_samples(from.row<u16>(source), scaling.from_width, (1 << scaling.from_bits) - 1, pairs.data());
      }
      filter_row(scaling, words, pairs.data(), to.width, ending_with(filtered - 1), ending_with(filtered));
    }
    for (int k = 0; k < down.pairs; ++k)
      rows[k] = {ending_with(column[0] + 2 * k + 1), column[(1 + k) * down.stride]};
    if (scaling.to_bits == 8) {
      filter_columns(rows, 8, to.width, to.row<u8>(y));
    } else {
      filter_columns(rows, scaling.to_bits, to.width, to.row<u16>(y));
    }
  }
}

}  // namespace acuity::scaling::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::scaling {

HWY_EXPORT(scale_plane);

ScalePlane simd_scale_plane(SimdLevel level) { return ACUITY_DISPATCH(scale_plane, level); }

}  // namespace acuity::scaling
#endif
