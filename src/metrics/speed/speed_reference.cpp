// No sum of floats may be reordered, and no product fused with it.
#include "metrics/borders.h"
#include "metrics/grid.h"
#include "metrics/speed/speed.h"

namespace acuity::speed {
namespace {

// Exact.
f32 level_at(const Source& source, int x, int y) {
  const int zero = source.subtracted.data ? sample_at(source.subtracted, source.bits, x, y) : source.grey();
  return static_cast<f32>(sample_at(source.plane, source.bits, x, y) - zero) * source.unit();
}

// One sum over both axes, not two passes.
f32 prescaled(const Source& source, const Geometry& geometry, int column_visit, int row_visit) {
  f32 sum = 0;
  f32 weights = 0;
  for (int i = 0; i < geometry.prescale_taps; ++i) {
    for (int j = 0; j < geometry.prescale_taps; ++j) {
      const int row = i * geometry.rows.visits + row_visit;
      const int column = j * geometry.columns.visits + column_visit;
      const f32 weight = geometry.rows.weights[row] * geometry.columns.weights[column];
      sum += weight * level_at(source, geometry.columns.indices[column], geometry.rows.indices[row]);
      weights += weight;
    }
  }
  return geometry.resizing == ResizeMethod::lanczos4 ? sum / weights : sum;
}

// Down the columns, and then across. value_at() takes the numbers of the column's tap and of the row's.
template <class Function>
f32 filter(const std::vector<f32>& taps, Function value_at) {
  f32 sum = 0;
  for (int across = 0; across < std::ssize(taps); ++across) {
    f32 column = 0;
    for (int down = 0; down < std::ssize(taps); ++down) column += taps[down] * value_at(across, down);
    sum += taps[across] * column;
  }
  return sum;
}

void band_pass(const Source& source, const Geometry& geometry, Workspace& /*workspace*/, Band& band) {
  const int taps = geometry.low_tap_count();
  const Grid<f32> low(geometry.low_width, geometry.low_height, [&](int x, int y) {
    return filter(geometry.low_taps, [&](int across, int down) {
      return prescaled(source, geometry, x * taps + across, y * taps + down);
    });
  });
  const int radius = geometry.mean_tap_count() / 2;
  band.clear();
  for (int y = 0; y < geometry.height; ++y) {
    for (int x = 0; x < geometry.width; ++x) {
      const f32 local_mean = filter(geometry.mean_taps, [&](int across, int down) {
        return low(reflect(x + across - radius, low.width()), reflect(y + down - radius, low.height()));
      });
      band.push_back(low(x, y) - local_mean);
    }
  }
}

Vector patch_at(const Band& band, const Geometry& geometry, int x, int y) {
  Vector patch;
  for (int p = 0; p < kOrder; ++p) patch[p] = band[(y + p / kSide) * geometry.width + x + p % kSide];
  return patch;
}

Moments moments(const Band& band, const Geometry& geometry, Workspace& /*workspace*/) {
  Moments sums{};
  for (int y = 0; y + kSide <= geometry.height; ++y) {
    for (int x = 0; x + kSide <= geometry.width; ++x) {
      const Vector patch = patch_at(band, geometry, x, y);
      std::array<i64, kOrder> fixed;  // 49 bits and a sign
      for (int q = 0; q < kOrder; ++q) {
        fixed[q] = band_to_fixed(patch[q]);
        sums.patch_sums[q] += patch[q];
        sums.totals[q] += fixed[q];
        for (int p = 0; p <= q; ++p) sums.products[entry_of(p, q)] += __int128_t{fixed[p]} * fixed[q];
      }
    }
  }
  return sums;
}

void multiply(const Matrix& left, Matrix& right, int first) {
  const Matrix before = right;
  for (int i = first; i < kOrder; ++i) {
    for (int j = 0; j < kOrder; ++j) {
      f32 sum = 0;
      for (int k = first; k < kOrder; ++k) sum += left[i][k] * before[k][j];
      right[i][j] = sum;
    }
  }
}

f32 energy(const Vector& block, const Factors& factors) {
  Vector solution;
  for (int i = kOrder - 1; i >= 0; --i) {
    f32 rest = 0;
    for (int k = 0; k < kOrder; ++k) rest += factors.rotation[i][k] * block[k];
    for (int k = i + 1; k < kOrder; ++k) rest -= solution[k] * factors.triangle[i][k];
    solution[i] = rest / factors.triangle[i][i];
  }
  f32 sum = 0;
  for (int i = 0; i < kOrder; ++i) sum += solution[i] * block[i] / kOrder;
  return sum;
}

void energies(const Band& band, const Geometry& geometry, const Factors& factors, std::vector<f32>& values) {
  values.clear();
  for (int y = 0; y < geometry.height; y += kSide) {
    for (int x = 0; x < geometry.width; x += kSide)
      values.push_back(energy(patch_at(band, geometry, x, y), factors));
  }
}

void entropies(const Vector& eigenvalues, f32 noise, std::span<exact::Block> blocks) {
  const Address table = exact::host_log_table();
  for (exact::Block& block : blocks) {
    block.entropy = 0;
    for (const f32 eigenvalue : eigenvalues) {
      block.entropy =
          exact::add_entropy(block.entropy, exact::entropy_term(table, eigenvalue * block.energy + noise));
    }
  }
}

}  // namespace

Stages reference_stages() { return {band_pass, moments, multiply, energies, entropies}; }

}  // namespace acuity::speed
