#include <algorithm>

#include "metrics/linear_rgb/linear_rgb.h"
#include "metrics/simd/dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/linear_rgb/linear_rgb_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#define ACUITY_LANE_VECTORS 4
#include "metrics/lanes/vector-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::linear_rgb::HWY_NAMESPACE {
using namespace vector_lanes::HWY_NAMESPACE;
namespace {

#include "metrics/linear_rgb/formula.k"

static_assert(kLanes <= kRowSlack);

// Rows are worked in pieces that stay in the first-level cache.
constexpr int kPiecePixels = 640;

struct Piece {
  int y;
  int left;
  int count;
};

// With room for what whole steps add.
struct Codes {
  HWY_ALIGN i32 values[kPiecePixels + 4 * kLanes];
};

template <class Sample>
ACUITY_LANE_INLINE Int codes_at(const Sample* samples, i32 peak) {
  return sizeof(Sample) == 1 ? load_widened(samples) : min(load_widened(samples), peak);
}

// `count` chroma samples from `first` on, in 128ths, at the height of a luma row.
template <class Sample>
ACUITY_FLATTEN HWY_NOINLINE void chroma_columns(const Reading& reading, const Plane& plane, int y, int first,
                                                int count, i32* columns) {
  const i32 peak = reading.decoding.peak;
  const auto row = [&](int chroma_y) {
    return plane.row<Sample>(std::clamp(chroma_y, 0, reading.samples.chroma_height - 1)) + first;
  };
  if (reading.samples.shift_y == 0) {
    const i32 unit = reading.samples.shift_x == 0 ? kChromaUnit : 128;
    const Sample* const own = row(y);
    for (int x = 0; x < count; x += kLanes) store(codes_at(own + x, peak) * unit, columns + x);
    return;
  }
  const int step = y % 2 == 0 ? -1 : 1;
  const std::array rows{row(y / 2 - step), row(y / 2), row(y / 2 + step), row(y / 2 + 2 * step)};
  for (int x = 0; x < count; x += kLanes) {
    prefetch_ahead(rows[1] + x, 3 * plane.stride);
    store(between_rows(codes_at(rows[0] + x, peak), codes_at(rows[1] + x, peak), codes_at(rows[2] + x, peak),
                       codes_at(rows[3] + x, peak)),
          columns + x);
  }
}

// `columns` starts one before the piece.
ACUITY_FLATTEN HWY_NOINLINE void double_columns(const i32* columns, int count, i32* codes) {
  for (int x = 0; 2 * x < count; x += kLanes) {
    const Int own = load(columns + x + 1);
    const Int even = own * 16;
    const Int odd = between_columns(load(columns + x), own, load(columns + x + 2), load(columns + x + 3));
    for (int i = 0; i < kVectors; ++i)
      hn::StoreInterleaved2(even.parts[i], odd.parts[i], kI32, codes + 2 * (x + i * kLanes32));
  }
}

template <class Sample>
void read_chroma(const Reading& reading, const Plane& plane, const Piece& piece, Codes& codes) {
  const SampleLayout& samples = reading.samples;
  if (samples.chroma_width == 0) {
    std::ranges::fill(codes.values, reading.decoding.chroma_zero);
    return;
  }
  if (samples.shift_x == 0)
    return chroma_columns<Sample>(reading, plane, piece.y, piece.left, piece.count, codes.values);

  Codes columns;
  const int before = piece.left / 2 - 1;
  const int first = std::max(before, 0);
  const int end = std::min(before + halve(piece.count) + 3, samples.chroma_width);
  // A chroma plane that is rounded down has no column of its own for the last pixel of an odd width.
  chroma_columns<Sample>(reading, plane, piece.y, first, end - first, columns.values + first - before);
  if (before < 0) columns.values[0] = columns.values[1];
  std::fill_n(columns.values + end - before, kLanes + 3, columns.values[end - before - 1]);
  double_columns(columns.values, piece.count, codes.values);
}

template <class Sample>
ACUITY_FLATTEN void read_ycbcr(const Reading& reading, const Picture& picture, const Piece& piece,
                               const RowSet& coded) {
  Codes cb;
  Codes cr;
  read_chroma<Sample>(reading, picture[1], piece, cb);
  read_chroma<Sample>(reading, picture[2], piece, cr);
  const Decoding decoding = reading.decoding;
  const Sample* const luma = picture[0].row<Sample>(piece.y) + piece.left;
  for (int x = 0; x < piece.count; x += kLanes) {
    prefetch_ahead(luma + x, picture[0].stride);
    const Rgb pixel =
        from_ycbcr(codes_at(luma + x, decoding.peak), load(cb.values + x), load(cr.values + x), decoding);
    store(pixel.r, coded[0] + x);
    store(pixel.g, coded[1] + x);
    store(pixel.b, coded[2] + x);
  }
}

template <class Sample>
ACUITY_FLATTEN void read_rgb(const Reading& reading, const Picture& picture, const Piece& piece,
                             const RowSet& coded) {
  const Decoding decoding = reading.decoding;
  for (int channel = 0; channel < kChannels; ++channel) {
    const Sample* const codes = picture[channel].row<Sample>(piece.y) + piece.left;
    f32* const row = coded[channel];
    for (int x = 0; x < piece.count; x += kLanes)
      store(level(codes_at(codes + x, decoding.peak), decoding), row + x);
    if (decoding.backdrop < 0) continue;
    const Sample* const opacity = picture[channel].row<Sample>(piece.y + reading.samples.height) + piece.left;
    for (int x = 0; x < piece.count; x += kLanes)
      store(over_backdrop(load(row + x), codes_at(opacity + x, decoding.peak), decoding), row + x);
  }
}

ACUITY_FLATTEN HWY_NOINLINE void apply_curve(Decoding decoding, int count, f32* row) {
  for (int x = 0; x < count; x += kLanes) store(linear_light(load(row + x), decoding), row + x);
}

void decode(const Reading& reading, const Picture& picture, int y, int left, int count, const RowSet& light) {
  const bool wide = reading.bits > 8;
  const auto read = reading.decoding.is_rgb != 0 ? (wide ? read_rgb<u16> : read_rgb<u8>)
                                                 : (wide ? read_ycbcr<u16> : read_ycbcr<u8>);
  for (int done = 0; done < count; done += kPiecePixels) {
    const Piece piece{y, left + done, std::min(kPiecePixels, count - done)};
    const RowSet rows{light[0] + done, light[1] + done, light[2] + done};
    read(reading, picture, piece, rows);
    for (f32* const row : rows) apply_curve(reading.decoding, piece.count, row);
  }
}

void halve_rows(const RowSet& upper, const RowSet& lower, int count, const RowSet& halved) {
  for (int channel = 0; channel < kChannels; ++channel) {
    const f32* const first = upper[channel];
    const f32* const second = lower[channel];
    f32* const means = halved[channel];
    const auto columns = [&](int x)
                             HWY_ATTR { return hn::LoadU(kF32, first + x) + hn::LoadU(kF32, second + x); };
    for (int x = 0; x < count; x += 2 * kLanes32) {
      const VF32 low = columns(x);
      const VF32 high = columns(x + kLanes32);
      const VF32 sum = hn::ConcatEven(kF32, high, low) + hn::ConcatOdd(kF32, high, low);
      hn::StoreU(sum * hn::Set(kF32, 0.25F), kF32, means + x / 2);
    }
    if (count % 2 != 0) means[count / 2] = (first[count - 1] + second[count - 1]) * 0.5F;
  }
}

RowFunctions row_functions() { return {decode, halve_rows}; }

}  // namespace
}  // namespace acuity::linear_rgb::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::linear_rgb {

HWY_EXPORT(row_functions);

RowFunctions simd_row_functions(SimdLevel level) { return ACUITY_DISPATCH(row_functions, level)(); }

}  // namespace acuity::linear_rgb
#endif
