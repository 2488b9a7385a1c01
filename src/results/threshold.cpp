#include "results/threshold.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/spelling.h"
#include "core/text.h"
#include "results/number.h"
#include "results/statistics.h"

namespace acuity {
namespace {

constexpr std::array<std::string_view, 6> kPoolings{"mean", "harmonic_mean", "median",
                                                    "min",  "max",           "stretch"};

struct Subject {
  std::size_t column = 0;
  std::string_view pooling;
};

std::optional<double> percent_of(std::string_view pooling) {
  if (pooling == "median") return 50;
  const std::optional<double> percent =
      pooling.starts_with('p') ? parse_number(pooling.substr(1)) : std::nullopt;
  return percent && *percent >= 0 && *percent <= 100 ? percent : std::nullopt;
}

// Both the names of metrics and percentiles may hold points, so the table decides where the name ends.
Subject find_subject(std::string_view text, const ScoreTable& table) {
  std::vector<std::string_view> names;
  for (const ScoreTable::Metric& metric : table.metrics()) {
    if (metric.name == text) return {names.size(), "mean"};
    names.push_back(metric.name);
  }
  std::optional<std::string_view> wrong_pooling;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (!text.starts_with(fmt::format("{}.", names[column]))) continue;
    const std::string_view pooling = text.substr(names[column].size() + 1);
    if (percent_of(pooling) || std::ranges::count(kPoolings, pooling) > 0) return {column, pooling};
    wrong_pooling = pooling;
  }
  if (wrong_pooling) {
    throw Error(ErrorKind::usage,
                fmt::format("there is no pooling '{}'; use mean, harmonic_mean, median, min, "
                            "max, stretch, or p0 to p100",
                            *wrong_pooling));
  }
  const std::string_view name = text.substr(0, text.find('.'));
  throw Error(ErrorKind::usage,
              fmt::format("there is no score '{}' to check; {}", name, spelling_hint(name, names)));
}

double pooled_value(const ScoreTable& table, const Subject& subject, double frame_rate) {
  const std::vector<double> scores = table.column(subject.column);
  if (scores.empty() || std::ranges::any_of(scores, [](double score) { return std::isnan(score); }))
    return NAN;
  if (const auto percent = percent_of(subject.pooling)) return Distribution(scores).percentile(*percent);
  if (subject.pooling == "stretch") {
    const auto worst = find_worst(table, subject.column, {Better::higher, 1, stretch_frames(frame_rate)});
    return worst.empty() ? NAN : worst[0].score;
  }
  const Pooled pooled = table.metrics()[subject.column].pool.result();
  if (subject.pooling == "min") return pooled.min;
  if (subject.pooling == "max") return pooled.max;
  return subject.pooling == "mean" ? pooled.mean : pooled.harmonic_mean;
}

}  // namespace

Threshold parse_threshold(std::string_view text) {
  const std::size_t equals = std::min(text.rfind('='), text.size());
  const std::string_view subject = trimmed(text.substr(0, equals));
  const std::optional<double> least =
      equals < text.size() ? parse_number(text.substr(equals + 1)) : std::nullopt;
  if (subject.empty() || !least || !std::isfinite(*least)) {
    throw Error(ErrorKind::usage, "it must be METRIC=NUMBER or METRIC.POOLING=NUMBER, such as vmaf.p1=80");
  }
  return {std::string(subject), *least};
}

void check_subject(const Threshold& threshold, const ScoreTable& table,
                   std::span<const Aggregate> aggregates) {
  if (std::ranges::count(aggregates, threshold.subject, &Aggregate::name) == 0) {
    find_subject(threshold.subject, table);
  }
}

Verdict judge(const Threshold& threshold, const RunResult& result, double frame_rate) {
  const auto aggregate = std::ranges::find(result.aggregates, threshold.subject, &Aggregate::name);
  const double value =
      aggregate != result.aggregates.end()
          ? aggregate->value
          : pooled_value(result.scores, find_subject(threshold.subject, result.scores), frame_rate);
  if (std::isnan(value)) {
    return {false, fmt::format("{} is undefined, since a frame lacks its score", threshold.subject)};
  }
  const bool passed = value >= threshold.least;
  // All digits where six decimals would make the value look like the floor that it misses.
  const Precision precision =
      !passed && threshold.least - value < 1e-6 ? Precision(kFullPrecision) : std::nullopt;
  return {passed, fmt::format("{} is {}, {} {}", threshold.subject, summary_score(value, precision),
                              passed ? "at least" : "below", threshold.least)};
}

}  // namespace acuity
