#include "results/checks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/spelling.h"
#include "core/text.h"
#include "results/findings.h"
#include "results/merge.h"
#include "results/number.h"
#include "results/run_statistics.h"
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

double pooled_value(const ScoreTable& table, const Subject& subject, Better better, double frame_rate) {
  const std::vector<double> scores = table.column(subject.column);
  if (scores.empty() || std::ranges::any_of(scores, [](double score) { return std::isnan(score); }))
    return NAN;
  if (const auto percent = percent_of(subject.pooling)) return Distribution(scores).percentile(*percent);
  if (subject.pooling == "stretch") {
    const auto worst = find_worst(table, subject.column, {better, 1, stretch_frames(frame_rate)});
    return worst.empty() ? NAN : worst[0].score;
  }
  const Pooled pooled = table.metrics()[subject.column].pool.result();
  if (subject.pooling == "min") return pooled.min;
  if (subject.pooling == "max") return pooled.max;
  return subject.pooling == "mean" ? pooled.mean : pooled.harmonic_mean;
}

Check judge(const Threshold& threshold, const RunResult& result, double frame_rate) {
  Check check{threshold.kind, threshold.subject, threshold.limit, NAN};
  if (result.failure) {
    check.text = fmt::format("{} is not judged, since the run is incomplete", check.subject);
    return check;
  }
  const bool floor = check.kind == Check::Kind::floor;
  const auto aggregate = std::ranges::find(result.aggregates, check.subject, &Aggregate::name);
  check.value = aggregate != result.aggregates.end()
                    ? aggregate->value
                    : pooled_value(result.scores, find_subject(check.subject, result.scores),
                                   floor ? Better::higher : Better::lower, frame_rate);
  check.passed = floor ? check.value >= check.limit : check.value <= check.limit;
  // All digits where six decimals would make the value look like the limit that it misses.
  const Precision precision =
      !check.passed && std::abs(check.limit - check.value) < 1e-6 ? Precision(kFullPrecision) : std::nullopt;
  const char* const relation =
      floor ? (check.passed ? "at least" : "below") : (check.passed ? "at most" : "above");
  check.text = std::isnan(check.value)
                   ? fmt::format("{} is undefined, since a frame lacks its score", check.subject)
                   : fmt::format("{} is {}, {} {}", check.subject, summary_score(check.value, precision),
                                 relation, check.limit);
  return check;
}

// One check for each code.
void judge_defects(RunResult& result, std::span<const std::string> allowed) {
  for (const Finding& finding : findings_of(result)) {
    if (!is_defect(finding.code)) continue;
    const std::string code(to_string(finding.code));
    const auto known = std::ranges::find_if(result.checks, [&code](const Check& check) {
      return check.kind == Check::Kind::defect && check.subject == code;
    });
    if (known != result.checks.end()) {
      ++known->value;
      continue;
    }
    const bool passed = std::ranges::count(allowed, code) > 0;
    result.checks.push_back({Check::Kind::defect, code, 0, 1, passed,
                             fmt::format("{0}: {1} ({2} --allow {0})", code, finding.text,
                                         passed ? "passed by" : "a defect, unless you give")});
  }
}

}  // namespace

Threshold parse_threshold(std::string_view text, Check::Kind kind) {
  const std::size_t equals = std::min(text.rfind('='), text.size());
  const std::string_view subject = trimmed(text.substr(0, equals));
  const std::optional<double> limit =
      equals < text.size() ? parse_number(text.substr(equals + 1)) : std::nullopt;
  if (subject.empty() || !limit || !std::isfinite(*limit)) {
    throw Error(ErrorKind::usage, "it must be METRIC=NUMBER or METRIC.POOLING=NUMBER, such as vmaf.p1=80");
  }
  return {std::string(subject), *limit, kind};
}

void check_subjects(const CheckRequest& request, const RunResult& result) {
  if (request.thresholds.empty()) return;
  const std::vector<Aggregate> aggregates =
      result.aggregates.empty() ? aggregates_from(result.aggregate_sums, result.format) : result.aggregates;
  for (const Threshold& threshold : request.thresholds) {
    if (std::ranges::count(aggregates, threshold.subject, &Aggregate::name) > 0) continue;
    const std::string& name =
        result.scores.metrics()[find_subject(threshold.subject, result.scores).column].name;
    if (threshold.kind == Check::Kind::floor && better_way(name, model_names(result)) == Better::lower) {
      throw Error(
          ErrorKind::usage,
          fmt::format(
              "a lower {} is better, so a floor would pass the worst encodes; give --fail_above {}={}", name,
              threshold.subject, threshold.limit));
    }
  }
}

void add_checks(RunResult& result, const CheckRequest& request, double frame_rate) {
  result.checks.clear();
  if (request.thresholds.empty()) return;
  if (!result.failure) check_subjects(request, result);
  for (const Threshold& threshold : request.thresholds)
    result.checks.push_back(judge(threshold, result, frame_rate));
  judge_defects(result, request.allowed);
}

std::string_view verdict_of(const RunResult& result) {
  if (result.checks.empty()) return "";
  return std::ranges::all_of(result.checks, &Check::passed) ? "pass" : "fail";
}

}  // namespace acuity
