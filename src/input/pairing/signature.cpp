#include "input/pairing/signature.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace acuity {
namespace {

constexpr int kSpread = 256;  // of the cells of a picture with contrast; a flat one has less
// These are in 8-bit steps.
constexpr double kLeastSpread = 4;  // keeps the noise of a flat picture from being magnified into a pattern
constexpr double kRoundingLevels = 0.2;  // differences of means that any encode may have
constexpr double kErasedLevels = 2;      // what a flat frame may have lost besides

template <class Sample>
void add_band(const Plane& rows, int left, const Bands::Band& band, std::vector<std::uint32_t>& columns) {
  std::ranges::fill(columns, 0);
  for (int y = 0; y < rows.height; ++y) {
    const auto weight = static_cast<std::uint16_t>(band.weight(y));
    const Sample* const samples = rows.row<Sample>(y) + left;
    for (std::size_t x = 0; x < columns.size(); ++x) columns[x] += std::uint32_t{weight} * samples[x];
  }
}

// Cells share the columns on their borders by area.
void cell_means(const CellSum* cells, int width, double scale, double* means) {
  const auto part_before = [&](int border) {
    const int rest = border * width % Signature::kColumns;
    return rest == 0 ? 0 : static_cast<double>(cells[border].first_column) * rest / Signature::kColumns;
  };
  for (int cell = 0; cell < Signature::kColumns; ++cell) {
    means[cell] = (static_cast<double>(cells[cell].whole) - part_before(cell) + part_before(cell + 1)) *
                  scale * Signature::kColumns / width;
  }
}

template <class Kind>
float mean_square(const Kind& a, const Kind& b) {
  std::int32_t sum = 0;  // at most 4 kCells kSpread^2 < 2^30
  for (int i = 0; i < Kind::kCells; ++i) {
    const auto difference = static_cast<std::int16_t>(a.cells[i] - b.cells[i]);
    sum += difference * difference;
  }
  return static_cast<float>(sum) / (Kind::kCells * kSpread * kSpread);
}

}  // namespace

float distance(const Signature& a, const Signature& b) { return mean_square(a, b); }
float distance(const CoarseSignature& a, const CoarseSignature& b) { return mean_square(a, b); }

double band_for(int height) { return std::min(4.0 * Signature::kRows / height, 1.0); }

Bands bands_of(const Area& area, double share) {
  const double cell_height = static_cast<double>(area.height) / Bands::kRows;
  Bands bands{area.left, area.width};
  for (int row = 0; row < Bands::kRows; ++row) {
    const double top = (row + 0.5 - share / 2) * cell_height;
    const double bottom = top + share * cell_height;
    const int first = static_cast<int>(top);
    const int count = std::clamp(static_cast<int>(std::ceil(bottom - 0.01)), first + 1, area.height) - first;
    const auto sixteenths = [&](int y) {
      const double covered = std::min(bottom - first, y + 1.0) - std::max<double>(top - first, y);
      return static_cast<int>(std::max(std::lround(16 * covered), 1L));
    };
    bands.rows[row] = {area.top + first, count, sixteenths(0), sixteenths(count - 1)};
  }
  return bands;
}

CellSums sum_cells(const RowReader& rows, const Format& format, const Bands& bands) {
  const std::size_t most_rows = std::ranges::max(bands.rows, {}, &Bands::Band::count).count;
  const auto scratch =
      std::make_unique_for_overwrite<std::byte[]>(most_rows * format.width * format.sample_bytes());
  std::vector<std::uint32_t> columns(bands.width);
  CellSums sums;
  auto* sum = sums.data();
  for (const Bands::Band& band : bands.rows) {
    (format.bits == 8
         ? add_band<std::uint8_t>
         : add_band<std::uint16_t>)(rows(band.first, band.count, scratch.get()), bands.left, band, columns);
    for (int cell = 0; cell < Bands::kColumns; ++cell) {
      const auto first = columns.begin() + cell * bands.width / Bands::kColumns;
      const auto end = columns.begin() + (cell + 1) * bands.width / Bands::kColumns;
      *sum++ = {std::accumulate(first, end, std::uint64_t{0}), *first};
    }
  }
  return sums;
}

Signature make_signature(const CellSums& sums, const Bands& bands, int bits) {
  std::array<double, Signature::kCells> means;
  for (int row = 0; row < Signature::kRows; ++row) {
    int weight = 0;
    for (int y = 0; y < bands.rows[row].count; ++y) weight += bands.rows[row].weight(y);
    cell_means(&sums[row * Signature::kColumns], bands.width, 1.0 / (weight << (bits - 8)),
               &means[row * Signature::kColumns]);
  }
  const double mean = std::accumulate(means.begin(), means.end(), 0.0) / Signature::kCells;
  double squares = 0;
  for (const double cell : means) squares += (cell - mean) * (cell - mean);
  const double level = 1 / (squares / Signature::kCells + kLeastSpread * kLeastSpread);

  // Coding erases a faint picture, as in a fade, which then looks like the flattest reference frame. The cube
  // confines that allowance to frames with a spread of a few steps.
  const double flatness = kLeastSpread * kLeastSpread * level;
  const double noise = kRoundingLevels + kErasedLevels * flatness * flatness * flatness;
  Signature signature{.noise = static_cast<float>(noise * noise * level),
                      .level = static_cast<float>(level),
                      .is_flat = flatness > 0.2};
  // No cell exceeds sqrt(kCells) kSpread = 12288.
  const double gain = kSpread * std::sqrt(level);
  for (int i = 0; i < Signature::kCells; ++i)
    signature.cells[i] = static_cast<std::int16_t>((means[i] - mean) * gain);
  return signature;
}

CoarseSignature coarsen(const Signature& signature) {
  CoarseSignature coarse{{}, signature.noise, signature.level, signature.is_flat, signature.time};
  for (int i = 0; i < CoarseSignature::kCells; ++i) {
    const std::int16_t* const corner =
        &signature.cells[i / CoarseSignature::kColumns * 2 * Signature::kColumns +
                         i % CoarseSignature::kColumns * 2];
    coarse.cells[i] = static_cast<std::int16_t>(
        (corner[0] + corner[1] + corner[Signature::kColumns] + corner[Signature::kColumns + 1]) / 4);
  }
  return coarse;
}

}  // namespace acuity
