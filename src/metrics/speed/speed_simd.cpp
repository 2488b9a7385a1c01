// Lanes always hold different results, since no sum of floats may be reordered.
#include "metrics/borders.h"
#include "metrics/simd/dispatch.h"
#include "metrics/speed/speed.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "metrics/speed/speed_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "metrics/simd/ops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace acuity::speed::HWY_NAMESPACE {
using namespace acuity::HWY_NAMESPACE;

constexpr int kMaxTaps = 37;  // of any filter
constexpr int kRoom = 32;     // at each end of a row: for a filter's border, or two vectors

// One row of a source, in units of its samples. Scaling a tap instead of the samples rounds the same.
template <class Sample, bool kDifference>
struct SourceRow {
  SourceRow() = default;
  SourceRow(const Source& source, int y)
      : samples(source.plane.row<Sample>(y)),
        subtracted(kDifference ? source.subtracted.row<Sample>(y) : nullptr) {}

  [[nodiscard]] HWY_INLINE VF32 load(int x, VI32 grey) const {
    const hn::Rebind<Sample, decltype(kI32)> narrow;
    if constexpr (kDifference) grey = hn::PromoteTo(kI32, hn::LoadU(narrow, subtracted + x));
    return hn::ConvertTo(kF32, hn::PromoteTo(kI32, hn::LoadU(narrow, samples + x)) - grey);
  }

  const Sample* samples;
  const Sample* subtracted;
};

// Filters down all columns of a source that is not prescaled, for row y of the low-pass image.
template <class Row>
void filter_down(const Source& source, const Geometry& geometry, int y, f32* HWY_RESTRICT columns) {
  const int count = geometry.low_tap_count();
  Row rows[kMaxTaps];
  f32 taps[kMaxTaps];
  for (int k = 0; k < count; ++k) {
    rows[k] = Row(source, geometry.rows.indices[y * count + k]);
    taps[k] = geometry.low_taps[k] * source.unit();
  }
  const VI32 grey = hn::Set(kI32, source.grey());
  for (int x = 0; x < source.plane.width; x += 2 * kLanes32) {
    VF32 first = hn::Zero(kF32);
    VF32 second = first;
    for (int k = 0; k < count; ++k) {
      first += hn::Set(kF32, taps[k]) * rows[k].load(x, grey);
      second += hn::Set(kF32, taps[k]) * rows[k].load(x + kLanes32, grey);
    }
    hn::StoreU(first, kF32, columns + x);
    hn::StoreU(second, kF32, columns + x + kLanes32);
  }
}

// Prescales the visited columns of one visited row, and adds them to `columns` with the weight `tap`.
// `levels` has room for one row of the source for each tap of the prescaling.
template <class Row>
void add_prescaled_row(const Source& source, const Geometry& geometry, int row_visit, f32 tap,
                       f32* HWY_RESTRICT levels, f32* HWY_RESTRICT columns) {
  const int count = geometry.prescale_taps;
  const int stride = source.plane.width + kRoom;
  const VI32 grey = hn::Set(kI32, source.grey());
  const VF32 unit = hn::Set(kF32, source.unit());
  for (int i = 0; i < count; ++i) {
    const Row row(source, geometry.rows.indices[i * geometry.rows.visits + row_visit]);
    for (int x = 0; x < source.plane.width; x += kLanes32) {
      hn::StoreU(row.load(x, grey) * unit, kF32, levels + i * stride + x);
    }
  }
  const Axis& across = geometry.columns;
  for (int visit = 0; visit < across.visits; visit += kLanes32) {
    VF32 sum = hn::Zero(kF32);
    VF32 weights = sum;
    for (int i = 0; i < count; ++i) {
      const VF32 row_weight = hn::Set(kF32, geometry.rows.weights[i * geometry.rows.visits + row_visit]);
      for (int j = 0; j < count; ++j) {
        const int at = j * across.visits + visit;
        const VF32 weight = row_weight * hn::LoadU(kF32, &across.weights[at]);
        sum += weight * hn::GatherIndex(kF32, levels + i * stride, hn::LoadU(kI32, &across.indices[at]));
        weights += weight;
      }
    }
    if (geometry.resizing == ResizeMethod::lanczos4) sum /= weights;
    hn::StoreU(hn::LoadU(kF32, columns + visit) + hn::Set(kF32, tap) * sum, kF32, columns + visit);
  }
}

// Output x takes its first tap from columns[x * step].
void filter_across(const f32* columns, int step, const Geometry& geometry, f32* HWY_RESTRICT low) {
  for (int x = 0; x < geometry.low_width; x += kLanes32) {
    const VI32 starts =
        hn::Min(hn::Iota(kI32, x), hn::Set(kI32, geometry.low_width - 1)) * hn::Set(kI32, step);
    VF32 sum = hn::Zero(kF32);
    for (int k = 0; k < geometry.low_tap_count(); ++k) {
      sum += hn::Set(kF32, geometry.low_taps[k]) * hn::GatherIndex(kF32, columns + k, starts);
    }
    hn::StoreU(sum, kF32, low + x);
  }
}

template <class Row>
void low_pass(const Source& source, const Geometry& geometry, f32* levels, f32* columns, f32* low) {
  const int count = geometry.low_tap_count();
  for (int y = 0; y < geometry.low_height; ++y, low += geometry.low_width) {
    if (geometry.keeps_size) {
      filter_down<Row>(source, geometry, y, columns);
      reflect_ends(columns, source.plane.width, count / 2);
      filter_across(columns - count / 2, kDecimation, geometry, low);
    } else {
      std::fill_n(columns, geometry.columns.visits + kLanes32, 0.0F);
      for (int k = 0; k < count; ++k) {
        add_prescaled_row<Row>(source, geometry, y * count + k, geometry.low_taps[k], levels, columns);
      }
      filter_across(columns, count, geometry, low);
    }
  }
}

void subtract_local_mean(const f32* low, const Geometry& geometry, f32* columns, f32* band) {
  const int count = geometry.mean_tap_count();
  for (int y = 0; y < geometry.height; ++y) {
    for (int x = 0; x < geometry.low_width; x += kLanes32) {
      VF32 sum = hn::Zero(kF32);
      for (int k = 0; k < count; ++k) {
        const f32* const row = low + reflect(y + k - count / 2, geometry.low_height) * geometry.low_width;
        sum += hn::Set(kF32, geometry.mean_taps[k]) * hn::LoadU(kF32, row + x);
      }
      hn::StoreU(sum, kF32, columns + x);
    }
    reflect_ends(columns, geometry.low_width, count / 2);
    for (int x = 0; x < geometry.width; x += kLanes32) {
      VF32 mean = hn::Zero(kF32);
      for (int k = 0; k < count; ++k) {
        mean += hn::Set(kF32, geometry.mean_taps[k]) * hn::LoadU(kF32, columns + x + k - count / 2);
      }
      hn::StoreU(hn::LoadU(kF32, low + y * geometry.low_width + x) - mean, kF32,
                 band + y * geometry.width + x);
    }
  }
}

void band_pass(const Source& source, const Geometry& geometry, Workspace& workspace, Band& band) {
  const int levels_size = geometry.prescale_taps * (source.plane.width + kRoom);
  const int columns_size = std::max(source.plane.width, geometry.columns.visits) + 2 * kRoom;
  workspace.floats.resize(levels_size + columns_size + geometry.low_width * geometry.low_height + kRoom);
  f32* const levels = workspace.floats.data();
  f32* const columns = levels + levels_size + kRoom;
  f32* const low = levels + levels_size + columns_size;

  const bool wide = source.bits > 8;
  const auto filter = source.subtracted.data
                          ? (wide ? low_pass<SourceRow<u16, true>> : low_pass<SourceRow<u8, true>>)
                          : (wide ? low_pass<SourceRow<u16, false>> : low_pass<SourceRow<u8, false>>);
  filter(source, geometry, levels, columns, low);
  band.resize(geometry.width * geometry.height + kRoom);
  subtract_local_mean(low, geometry, columns, band.data());
}

// A vector holds a row of the patch, or part of one.
Vector sum_patches(const Band& band, const Geometry& geometry) {
  constexpr hn::CappedTag<f32, 8> kRow;
  constexpr int kRowLanes = hn::MaxLanes(kRow);
  Vector patch_sums;
  for (int first = 0; first < kSide; first += kRowLanes) {
    hn::Vec<decltype(kRow)> sums[kSide];
    for (auto& sum : sums) sum = hn::Zero(kRow);
    for (int y = 0; y + kSide <= geometry.height; ++y) {
      const f32* const row = band.data() + y * geometry.width + first;
      for (int x = 0; x + kSide <= geometry.width; ++x) {
        for (int i = 0; i < kSide; ++i) sums[i] += hn::LoadU(kRow, row + i * geometry.width + x);
      }
    }
    for (int i = 0; i < kSide; ++i) {
      f32 lanes[kRowLanes];
      hn::StoreU(sums[i], kRow, lanes);
      std::copy_n(lanes, std::min(kRowLanes, kSide - first), &patch_sums[i * kSide + first]);
    }
  }
  return patch_sums;
}

// Component p covers a rectangle of the image that starts at its place in the patch. For the components in
// the columns from `left` up to `right` and the rows up to `bottom`, calls keep(p, sum of term(index) over
// that rectangle). Exact sums can slide, so all but the first cost only their edges.
template <class Term, class Keep>
HWY_INLINE void sum_rectangles(const Geometry& geometry, int left, int right, int bottom, Term term,
                               Keep keep) {
  const int stride = geometry.width;
  const int width = geometry.width - kSide + 1;
  const int height = geometry.height - kSide + 1;
  const auto sum_line = [&](int start, int step, int count) HWY_ATTR {
    __int128_t sum = 0;
#pragma GCC unroll 4
    for (std::ptrdiff_t i = 0; i < count; ++i) sum += term(start + i * step);
    return sum;
  };

  __int128_t sums[kSide] = {};
  for (int y = 0; y < height; ++y) sums[left] += sum_line(y * stride + left, 1, width);
  for (int x = left; x + 1 < right; ++x) {
    sums[x + 1] = sums[x] + sum_line(x + width, stride, height) - sum_line(x, stride, height);
  }
  for (int y = 0;; ++y) {
    for (int x = left; x < right; ++x) keep(y * kSide + x, sums[x]);
    if (y + 1 == bottom) return;
    const int leaving = y * stride;
    const int entering = leaving + height * stride;
    __int128_t change = sum_line(entering + left, 1, width) - sum_line(leaving + left, 1, width);
    for (int x = left;; ++x) {
      sums[x] += change;
      if (x + 1 == right) break;
      change +=
          term(entering + x + width) - term(entering + x) - term(leaving + x + width) + term(leaving + x);
    }
  }
}

// The 325 pairs of components lie at only 41 distances from each other.
Moments moments(const Band& band, const Geometry& geometry, Workspace& workspace) {
  workspace.fixed.resize(geometry.width * geometry.height);
  i64* const fixed = workspace.fixed.data();
  std::transform(band.data(), band.data() + workspace.fixed.size(), fixed, band_to_fixed);

  Moments sums;
  sums.patch_sums = sum_patches(band, geometry);
  sum_rectangles(
      geometry, 0, kSide, kSide, [&](std::ptrdiff_t at) { return __int128_t{fixed[at]}; },
      [&](int p, __int128_t sum) { sums.totals[p] = sum; });
  for (int down = 0; down < kSide; ++down) {
    for (int across = down == 0 ? 0 : 1 - kSide; across < kSide; ++across) {
      const i64* const partners = fixed + down * geometry.width + across;
      sum_rectangles(
          geometry, std::max(-across, 0), kSide - std::max(across, 0), kSide - down,
          [&](std::ptrdiff_t at) { return __int128_t{fixed[at]} * partners[at]; },
          [&](int p, __int128_t sum) { sums.products[entry_of(p, p + down * kSide + across)] = sum; });
    }
  }
  return sums;
}

void multiply(const Matrix& left, Matrix& right, int first) {
  constexpr int kVectors = divide_up(kOrder, kLanes32);
  const Matrix before = right;
  for (int i = first; i < kOrder; ++i) {
    VF32 sums[kVectors];
    for (VF32& sum : sums) sum = hn::Zero(kF32);
    for (int k = first; k < kOrder; ++k) {
      const VF32 factor = hn::Set(kF32, left[i][k]);
      for (int v = 0; v < kVectors; ++v) sums[v] += factor * hn::Load(kF32, &before[k][v * kLanes32]);
    }
    for (int v = 0; v < kVectors; ++v) hn::Store(sums[v], kF32, &right[i][v * kLanes32]);
  }
}

// Each lane has one block.
void energies(const Band& band, const Geometry& geometry, const Factors& factors, std::vector<f32>& values) {
  const int blocks = geometry.blocks();
  const int across = geometry.width / kSide;
  values.resize(round_up(blocks, kLanes32));
  for (int first = 0; first < blocks; first += kLanes32) {
    i32 corners[kLanes32];
    for (int lane = 0; lane < kLanes32; ++lane) {
      const int number = std::min(first + lane, blocks - 1);
      corners[lane] = (number / across * geometry.width + number % across) * kSide;
    }
    VF32 block[kOrder];
    for (int p = 0; p < kOrder; ++p) {
      block[p] =
          hn::GatherIndex(kF32, &band[p / kSide * geometry.width + p % kSide], hn::LoadU(kI32, corners));
    }
    VF32 solution[kOrder];
    for (int i = kOrder - 1; i >= 0; --i) {
      VF32 rest = hn::Zero(kF32);
      for (int k = 0; k < kOrder; ++k) rest += hn::Set(kF32, factors.rotation[i][k]) * block[k];
      for (int k = i + 1; k < kOrder; ++k) rest -= solution[k] * hn::Set(kF32, factors.triangle[i][k]);
      solution[i] = rest / hn::Set(kF32, factors.triangle[i][i]);
    }
    VF32 sum = hn::Zero(kF32);
    for (int i = 0; i < kOrder; ++i) sum += solution[i] * block[i] / hn::Set(kF32, kOrder);
    hn::StoreU(sum, kF32, &values[first]);
  }
}

// Scalar, but with this target's instructions. Neighbouring steps are of different blocks, so they overlap.
HWY_FLATTEN void entropies(const Vector& eigenvalues, f32 noise, std::span<exact::Block> blocks) {
  const Address table = exact::host_log_table();
  for (exact::Block& block : blocks) block.entropy = 0;
  for (const f32 eigenvalue : eigenvalues) {
    for (auto& [energy, entropy] : blocks) {
      entropy = exact::add_entropy(entropy, exact::entropy_term(table, eigenvalue * energy + noise));
    }
  }
}

Stages stages() { return {band_pass, moments, multiply, energies, entropies}; }

}  // namespace acuity::speed::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace acuity::speed {

HWY_EXPORT(stages);

Stages simd_stages(SimdLevel level) { return ACUITY_DISPATCH(stages, level)(); }

}  // namespace acuity::speed
#endif
