// A row of blocks is summed down its columns, in 32 bits, and the blocks then take the columns that they own.
// So no vector needs a mask.
#include <algorithm>
#include <numeric>

#include "core/aligned_array.h"
#include "metrics/ladder_meter.h"
#include "metrics/simd/dispatch.h"
#include "metrics/xpsnr/xpsnr.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/xpsnr/xpsnr_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::xpsnr::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;
namespace {

// The even and the odd samples of a row.
struct Pairs {
  VI32 even;
  VI32 odd;
};

template <class Sample>
HWY_INLINE Pairs pairs_of(const Sample* samples) {
  const VU32 both = hn::BitCast(kU32, load_samples(samples));
  return {hn::BitCast(kI32, both & hn::Set(kU32, 0xffff)), hn::BitCast(kI32, hn::ShiftRight<16>(both))};
}

HWY_INLINE void add_to(u32* columns, VI32 values) {
  hn::StoreU(hn::LoadU(kU32, columns) + hn::BitCast(kU32, values), kU32, columns);
}

HWY_INLINE VI32 thrice(VI32 v) { return v + v + v; }

// Column i of the sums is cell 1 + i of the row.
template <class Sample>
void add_sample_responses(const Plane& luma, int y, int count, u32* columns) {
  const std::array rows{luma.row<Sample>(y - 1), luma.row<Sample>(y), luma.row<Sample>(y + 1)};
  for (int x = 0; x < count; x += kLanes32) {
    const auto outer = [&](int at)
                           HWY_ATTR { return widen_samples(rows[0] + at) + widen_samples(rows[2] + at); };
    const VI32 edges = outer(x + 1) + widen_samples(rows[1] + x) + widen_samples(rows[1] + x + 2);
    const VI32 centre = hn::ShiftLeft<2>(thrice(widen_samples(rows[1] + x + 1)));
    add_to(columns + x, hn::Abs(centre - (edges + edges) - (outer(x) + outer(x + 2))));
  }
}

template <class Sample>
void add_cell_responses(const Plane& luma, int y, int count, u32* columns) {
  for (int x = 0; x < count; x += kLanes32) {
    // Two rows that mirror each other, by how far their columns lie from the cell: 0, 1 and 2.
    const auto rows = [&](int distance) HWY_ATTR {
      const auto pairs = [&](int cell) HWY_ATTR {
        const Pairs upper = pairs_of(luma.row<Sample>(y - distance) + 2 * (x + cell));
        const Pairs lower = pairs_of(luma.row<Sample>(y + 1 + distance) + 2 * (x + cell));
        return Pairs{upper.even + lower.even, upper.odd + lower.odd};
      };
      const Pairs left = pairs(0);
      const Pairs own = pairs(1);
      const Pairs right = pairs(2);
      return std::array{own.even + own.odd, left.odd + right.even, left.even + right.odd};
    };
    const auto inner = rows(0);
    const auto middle = rows(1);
    const auto outer = rows(2);
    const VI32 rim = (inner[2] + middle[2]) + (outer[0] + outer[1]);
    add_to(columns + x, hn::Abs(thrice(hn::ShiftLeft<2>(inner[0]) - inner[1] - middle[0]) -
                                (middle[1] + middle[1]) - rim));
  }
}

// `columns` has the three temporal sums, `stride` apart.
template <class Sample, int kCell>
void add_changes(const FramePictures& frame, int order, int y, int count, u32* columns, int stride) {
  std::array<std::array<const Sample*, kCell>, kMaxHistory + 1> rows{};
  for (int back = 0; back <= order; ++back) {
    for (int i = 0; i < kCell; ++i) rows[back][i] = frame.reference[back][0].row<Sample>(y + i);
  }
  for (int x = 0; x < count; x += kLanes32) {
    const auto cells = [&](int back) HWY_ATTR {
      if constexpr (kCell == 1) {
        return widen_samples(rows[back][0] + x);
      } else {
        const Pairs upper = pairs_of(rows[back][0] + 2 * x);
        const Pairs lower = pairs_of(rows[back][1] + 2 * x);
        return (upper.even + upper.odd) + (lower.even + lower.odd);
      }
    };
    const VI32 own = cells(0);
    const VI32 previous = cells(1);
    const VI32 change = order == 2 ? own - previous - previous : own - previous;
    add_to(columns + x, own);
    add_to(columns + stride + x, hn::Abs(change));
    if (order == 2) add_to(columns + 2 * stride + x, hn::Abs(change + cells(2)));
  }
}

// The squares of 16-bit samples are summed in halves, the upper ones `stride` further on.
template <class Sample>
void add_squares(const Sample* reference, const Sample* distorted, int count, u32* columns, int stride) {
  for (int x = 0; x < count; x += kLanes32) {
    const auto gap = hn::BitCast(kU16, hn::Abs(widen_samples(reference + x) - widen_samples(distorted + x)));
    add_to(columns + x, hn::BitCast(kI32, gap * gap));
    if constexpr (sizeof(Sample) == 2) add_to(columns + stride + x, hn::BitCast(kI32, hn::MulHigh(gap, gap)));
  }
}

template <class Sample>
class SimdMeter final : public LadderMeter {
 public:
  explicit SimdMeter(const Geometry& geometry)
      : geometry_(geometry), stride_(round_up(geometry.width, 32) + 16), columns_(kErrorSums * stride_) {}

  void measure_ladder(std::span<const Rung> rungs) override {
    const int row_sums = geometry_.columns() * kBlockSums;
    for (int row = 0; row < geometry_.rows(); ++row) {
      u64* const first = &rungs[0].sums[row * row_sums];
      add_activities(rungs[0].pictures, row, first);
      for (const Rung& rung : rungs.subspan(1)) std::copy_n(first, row_sums, &rung.sums[row * row_sums]);
      for (const Rung& rung : rungs) {
        for (int plane = 0; plane < geometry_.planes(); ++plane)
          add_errors(rung.pictures, plane, row, &rung.sums[row * row_sums]);
      }
    }
  }

 private:
  // Adds `count` columns, of which the first is column `first` of the picture, to one sum of their blocks.
  static void hand_out(const u32* columns, int first, int count, int per_block, int shift, u64* sum) {
    for (int left = 0; left < first + count; left += per_block, sum += kBlockSums) {
      const int begin = std::max(left - first, 0);
      const int end = std::min(left + per_block - first, count);
      *sum += std::accumulate(columns + begin, columns + std::max(begin, end), u64{0}) << shift;
    }
  }

  // A block has at most 364 rows of cells, whose responses are below 2^22.
  void add_activities(const FramePictures& frame, int row, u64* sums) {
    const int cell = geometry_.cell;
    const int cells = geometry_.width / cell;
    u32* const temporal = columns_.data() + kTemporalSums * stride_;
    std::fill_n(columns_.data(), columns_.size(), 0);
    const int bottom = std::min((row + 1) * geometry_.block, geometry_.height);
    for (int y = row * geometry_.block; y + cell <= bottom; y += cell) {
      if (y >= cell && y + 2 * cell <= geometry_.height) {
        (cell == 1 ? add_sample_responses<Sample> : add_cell_responses<Sample>)(frame.reference[0][0], y,
                                                                                cells - 2, columns_.data());
      }
      (cell == 1 ? add_changes<Sample, 1> : add_changes<Sample, 2>)(frame, geometry_.order, y, cells,
                                                                    temporal, stride_);
    }
    hand_out(columns_.data(), 1, cells - 2, geometry_.block / cell, 0, sums + kSpatialSum);
    for (int i = 0; i <= geometry_.order; ++i)
      hand_out(temporal + i * stride_, 0, cells, geometry_.block / cell, 0, sums + kTemporalSums + i);
  }

  void add_errors(const FramePictures& frame, int plane, int row, u64* sums) {
    const int width = geometry_.plane_width(plane);
    const int height = geometry_.block_height(plane);
    std::fill_n(columns_.data(), sizeof(Sample) * stride_, 0);
    for (int y = row * height; y < std::min((row + 1) * height, geometry_.plane_height(plane)); ++y) {
      add_squares(frame.reference[0][plane].row<Sample>(y), frame.distorted[0][plane].row<Sample>(y), width,
                  columns_.data(), stride_);
    }
    for (int half = 0; half < static_cast<int>(sizeof(Sample)); ++half) {
      hand_out(columns_.data() + half * stride_, 0, width, geometry_.block_width(plane), 16 * half,
               sums + kErrorSums + plane);
    }
  }

  const Geometry& geometry_;
  int stride_;
  AlignedArray<u32> columns_;
};

std::unique_ptr<Meter> make_meter(const Geometry& geometry) {
  if (geometry.bits > 8) return std::make_unique<SimdMeter<u16>>(geometry);
  return std::make_unique<SimdMeter<u8>>(geometry);
}

}  // namespace
}  // namespace acuity::xpsnr::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::xpsnr {

HWY_EXPORT(make_meter);

std::unique_ptr<Meter> make_simd_meter(const Geometry& geometry, SimdLevel level) {
  return ACUITY_DISPATCH(make_meter, level)(geometry);
}

}  // namespace acuity::xpsnr
#endif
