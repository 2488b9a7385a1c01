#include "results/statistics.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "acuity/error.h"
#include "metrics/registry.h"

namespace acuity {
namespace {

using namespace std::string_view_literals;

constexpr double kUsualFrameRate = 25;
constexpr double kLongestStretch = 1000;  // bounds the work where a file claims an absurd frame rate

constexpr std::array kCollectionEndings{"_bagging"sv, "_stddev"sv, "_ci_p95_lo"sv, "_ci_p95_hi"sv};

// A collection's members end in four digits with a leading zero, such as vmaf_0001.
bool is_collection_detail(std::string_view metric) {
  const std::string_view tail = metric.substr(metric.size() - std::min<std::size_t>(metric.size(), 5));
  return (tail.size() == 5 && tail.starts_with("_0") &&
          tail.find_first_not_of("0123456789", 1) == tail.npos) ||
         std::ranges::any_of(kCollectionEndings, [=](std::string_view end) { return metric.ends_with(end); });
}

bool is_model_score(std::string_view metric, std::span<const std::string> models) {
  if (!models.empty()) return std::ranges::count(models, metric) > 0;
  return !describe_column(metric) && !is_collection_detail(metric);
}

// Worst stretches keep a hundredth of the clip apart, or those of a film would all lie in one scene.
double scene_frames(const ScoreTable& table) {
  return table.rows() > 0 ? static_cast<double>(table.frame(table.rows() - 1) - table.frame(0)) / 100 : 0;
}

}  // namespace

Distribution::Distribution(std::vector<double> scores) : sorted_(std::move(scores)) {
  std::erase_if(sorted_, [](double score) { return std::isnan(score); });
  std::ranges::sort(sorted_);
}

double Distribution::percentile(double percent) const {
  if (!(percent >= 0 && percent <= 100)) {
    throw Error(ErrorKind::usage, fmt::format("a percentile is 0 to 100, not {}", percent));
  }
  if (sorted_.empty()) return NAN;
  const double rank = percent / 100 * static_cast<double>(sorted_.size() - 1);
  const double below = sorted_[static_cast<std::size_t>(std::floor(rank))];
  const double above = sorted_[static_cast<std::size_t>(std::ceil(rank))];
  if (below == above || std::isinf(below)) return below;
  return below + (above - below) * (rank - std::floor(rank));
}

double Distribution::stddev() const {
  if (sorted_.empty()) return NAN;
  const auto count = static_cast<double>(sorted_.size());
  const double mean = std::accumulate(sorted_.begin(), sorted_.end(), 0.0) / count;
  double squares = 0;
  for (const double score : sorted_) squares += (score - mean) * (score - mean);
  return std::sqrt(squares / count);
}

Better better_way(std::string_view metric, std::span<const std::string> models) {
  return is_model_score(metric, models) ? Better::higher : describe_column(metric).value_or(Output{}).better;
}

std::vector<std::size_t> headline_columns(const ScoreTable& table, std::span<const std::string> models) {
  std::vector<std::size_t> columns;
  std::vector<std::size_t> others;
  for (std::size_t column = 0; column < table.metrics().size(); ++column) {
    const std::string& name = table.metrics()[column].name;
    if (is_model_score(name, models)) {
      columns.push_back(column);
    } else if (describe_column(name).value_or(Output{}).headline) {
      others.push_back(column);
    }
  }
  columns.insert(columns.end(), others.begin(), others.end());
  return columns;
}

std::vector<Stretch> find_worst(const ScoreTable& table, std::size_t column, const WorstRequest& request) {
  if (request.better == Better::neither || table.rows() == 0) return {};
  const std::vector<double> scores = table.column(column);
  const auto step = static_cast<double>(table.rows() > 1 ? table.frame(1) - table.frame(0) : 1);
  const auto rows_of = [&](double frames, double least, double most) {
    const double rows = std::clamp(std::round(frames / step), least, most);
    return std::min(scores.size(), static_cast<std::size_t>(rows));
  };
  const std::size_t length = rows_of(request.frames, 1, kLongestStretch);
  const std::size_t apart = std::max(length, rows_of(request.apart, 0, static_cast<double>(scores.size())));

  // Each mean is summed afresh: a sliding sum would let rounding decide between equal stretches.
  const double sign = request.better == Better::higher ? 1 : -1;
  std::vector<std::pair<double, std::size_t>> candidates;
  for (std::size_t row = 0; row + length <= scores.size(); ++row) {
    double sum = 0;
    double count = 0;
    for (const double score : std::span(scores).subspan(row, length)) {
      if (std::isnan(score)) continue;
      sum += score;
      ++count;
    }
    if (count > 0 && !std::isnan(sum)) candidates.emplace_back(sign * (sum / count), row);
  }
  std::ranges::sort(candidates);

  std::vector<Stretch> worst;
  std::vector<bool> too_near(scores.size());
  for (const auto& [rank, row] : candidates) {
    if (std::ssize(worst) >= request.count) break;
    if (too_near[row]) continue;
    for (std::size_t i = row - std::min(row, apart - 1); i < std::min(row + apart, scores.size()); ++i) {
      too_near[i] = true;
    }
    const auto last = static_cast<std::int64_t>(row + length - 1);
    worst.push_back({table.frame(static_cast<std::int64_t>(row)), table.frame(last) + 1, sign * rank});
  }
  return worst;
}

double stretch_frames(double frame_rate) { return frame_rate > 0 ? frame_rate : kUsualFrameRate; }

std::string time_code(std::int64_t frame, double frame_rate) {
  if (frame_rate <= 0) return {};
  const std::int64_t ms = std::llround(std::min(static_cast<double>(frame) * 1000 / frame_rate, 0x1p62));
  return fmt::format("{:02}:{:02}:{:02}.{:03}", ms / 3'600'000, ms / 60'000 % 60, ms / 1000 % 60, ms % 1000);
}

std::string percentile_name(double percent) { return fmt::format("p{}", percent); }

MetricStatistics statistics_of(const ScoreTable& table, std::size_t column, Better better, double frame_rate,
                               const StatisticsRequest& request) {
  const Distribution distribution(table.column(column));
  MetricStatistics statistics{
      .name = table.metrics()[column].name,
      .median = distribution.median(),
      .stddev = distribution.stddev(),
      .worst_frames = find_worst(table, column, {better, request.worst}),
      .worst_stretches = find_worst(
          table, column, {better, request.worst, stretch_frames(frame_rate), scene_frames(table)})};
  for (const double percent : request.percentiles) {
    statistics.percentiles.emplace_back(percent, distribution.percentile(percent));
  }
  return statistics;
}

}  // namespace acuity
