#include "report/series.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/numbers.h"
#include "core/sha256.h"

namespace acuity::report {
namespace {

// The charts get single precision, little-endian.
std::string packed(std::span<const double> scores) {
  std::string bytes;
  for (const double score : scores) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(score));
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(bits >> shift);
  }
  return base64(bytes);
}

std::vector<double> worst_of_each(std::span<const double> scores, Better better, std::int64_t stride) {
  std::vector<double> worst;
  for (std::int64_t row = 0; row < std::ssize(scores); ++row) {
    if (row % stride == 0) worst.push_back(scores[row]);
    worst.back() =
        better == Better::lower ? std::fmax(worst.back(), scores[row]) : std::fmin(worst.back(), scores[row]);
  }
  return worst;
}

// They have the distribution of all the scores, which the worst ones lack.
std::vector<double> quantiles_of(std::vector<double> scores) {
  constexpr int kParts = 1000;
  const Distribution distribution(std::move(scores));
  std::vector<double> quantiles;
  for (int part = 0; part <= kParts; ++part)
    quantiles.push_back(distribution.percentile(100.0 * part / kParts));
  return quantiles;
}

}  // namespace

Json frame_runs(const ScoreTable& table, std::int64_t stride) {
  const std::int64_t rows = divide_up(table.rows(), stride);
  const auto frame = [&](std::int64_t row) { return table.frame(row * stride); };
  std::vector<Json> runs;
  for (std::int64_t row = 0, count = 0; row < rows; row += count) {
    const std::int64_t first = frame(row);
    const std::int64_t step = row + 1 < rows ? frame(row + 1) - first : 1;
    for (count = 1; row + count < rows && frame(row + count) == first + count * step;) ++count;
    runs.push_back(Json::object({{"first", first}, {"step", step}, {"count", count}}));
  }
  return runs;
}

std::vector<Stretch> distinct_worst_frames(const ScoreTable& table, std::size_t column, Better better,
                                           int count, double frame_rate) {
  const auto length = static_cast<double>(table.frame(table.rows() - 1) - table.frame(0));
  const double apart = std::clamp(2 * stretch_frames(frame_rate), length / 100, length / 10);
  return find_worst(table, column, {better, count, 1, apart});
}

Json series_data(const ScoreTable& table, std::size_t column, Better better, double frame_rate,
                 StatisticsRequest request, std::int64_t stride) {
  request.percentiles.insert(request.percentiles.end(), {1, 5, 95, 99});
  const MetricStatistics statistics = statistics_of(table, column, better, frame_rate, request);
  const std::vector<double> scores = table.column(column);
  const Pooled pooled = table.metrics()[column].pool.result();
  return Json::object(
      {{"name", text(statistics.name)},
       {"mean", pooled.mean},
       {"harmonicMean", pooled.harmonic_mean},
       {"min", pooled.min},
       {"max", pooled.max},
       {"median", statistics.median},
       {"stddev", statistics.stddev},
       {"percentiles", list(statistics.percentiles,
                            [](const auto& p) {
                              return Json::array({p.first, p.second});
                            })},
       {"worstFrames", list(distinct_worst_frames(table, column, better, request.worst, frame_rate),
                            [](const Stretch& worst) {
                              return Json::object({{"frame", worst.first}, {"score", worst.score}});
                            })},
       {"worstStretches",
        list(statistics.worst_stretches,
             [](const Stretch& worst) {
               return Json::object({{"first", worst.first}, {"end", worst.end}, {"mean", worst.score}});
             })},
       {"quantiles", stride > 1 ? packed(quantiles_of(scores)) : ""},
       {"base64", packed(worst_of_each(scores, better, stride))}});
}

}  // namespace acuity::report
