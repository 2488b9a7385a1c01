#include "results/subjects.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>
#include <sstream>

#include "core/spelling.h"
#include "core/text.h"
#include "metrics/registry.h"
#include "results/merge.h"
#include "results/run_statistics.h"

namespace acuity {
namespace {

constexpr std::array<std::string_view, 6> kPoolings{"mean", "harmonic_mean", "median",
                                                    "min",  "max",           "stretch"};

std::optional<double> percent_of(std::string_view pooling) {
  if (pooling == "median") return 50;
  const std::optional<double> percent =
      pooling.starts_with('p') ? parse_number(pooling.substr(1)) : std::nullopt;
  return percent && *percent >= 0 && *percent <= 100 ? percent : std::nullopt;
}

// Both the names of metrics and percentiles may hold points, so the table decides where the name ends.
std::optional<Subject> subject_named(std::string_view text, const RunResult& result) {
  const std::vector<std::string> names = result.scores.names();
  const auto subject = [&](std::size_t column, std::string_view pooling) {
    return Subject{std::string(text), column, std::string(pooling),
                   better_way(names[column], model_names(result))};
  };
  if (const auto name = std::ranges::find(names, text); name != names.end())
    return subject(name - names.begin(), "");
  std::optional<std::string_view> wrong_pooling;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (!text.starts_with(names[column] + '.')) continue;
    const std::string_view pooling = text.substr(names[column].size() + 1);
    if (percent_of(pooling) || std::ranges::count(kPoolings, pooling) > 0) return subject(column, pooling);
    wrong_pooling = pooling;
  }
  if (!wrong_pooling) return std::nullopt;
  throw Error(ErrorKind::usage, fmt::format("there is no pooling '{}'; use mean, harmonic_mean, median, min, "
                                            "max, stretch, or p0 to p100",
                                            *wrong_pooling));
}

// The headline score that a word stands for, although it is not its name.
std::optional<std::string> headline_meant_by(std::string_view word, const RunResult& result,
                                             Better preferred) {
  const std::vector<std::string> models = model_names(result);
  std::vector<std::string> names;
  for (const std::size_t column : headline_columns(result.scores, models))
    names.push_back(result.scores.metrics()[column].name);
  const std::string lower = lower_case(std::string(word));
  // psnr_cb is a score of its own, even in a run that lacks it.
  const std::string_view metric = metric_meant_by(word);
  const bool names_metric = !metric.empty() && metric.ends_with(lower);
  for (const std::string& name : names) {
    if (word.empty() ? better_way(name, models) == preferred
                     : name == lower || (names_metric && metric_of_column(name) == metric))
      return name;
  }
  return word.empty() && !names.empty() ? std::optional(names.front()) : std::nullopt;
}

}  // namespace

Subject find_subject(std::string_view text, const RunResult& result, Better preferred) {
  if (std::optional<Subject> subject = subject_named(text, result)) return *subject;
  const std::vector<Aggregate> aggregates =
      result.aggregates.empty() ? aggregates_from(result.aggregate_sums, result.format) : result.aggregates;
  if (std::ranges::count(aggregates, text, &Aggregate::name) > 0)
    return {.name = std::string(text), .better = Better::higher};

  const std::string_view word = text.substr(0, text.find('.'));
  if (const std::optional<std::string> name = headline_meant_by(word, result, preferred)) {
    if (auto subject = subject_named(*name + std::string(text.substr(word.size())), result)) return *subject;
  }
  if (word.empty()) throw Error(ErrorKind::usage, "the run has no headline score, so name one: SCORE=NUMBER");
  std::vector<std::string_view> names;
  for (const ScoreTable::Metric& metric : result.scores.metrics()) names.push_back(metric.name);
  throw Error(ErrorKind::usage, fmt::format("there is no score '{}'; {}", word, spelling_hint(word, names)));
}

double clip_value(const RunResult& result, std::string_view name) {
  const auto aggregate = std::ranges::find(result.aggregates, name, &Aggregate::name);
  if (aggregate != result.aggregates.end()) return aggregate->value;
  const auto metric = std::ranges::find(result.scores.metrics(), name, &ScoreTable::Metric::name);
  if (metric == result.scores.metrics().end() || metric->pool.count() == 0) return NAN;
  const std::size_t column = metric - result.scores.metrics().begin();
  if (metric_of_column(name) != "xpsnr" || !result.scores.keeps(column)) return metric->pool.result().mean;
  // CSV has no aggregates, but each frame's decibels tell the root of its error.
  RunningPool roots;
  for (const double score : result.scores.column(column)) {
    if (!is_no_score(score)) roots.add(std::pow(10, -score / 20));
  }
  return -20 * std::log10(roots.result().mean);
}

double value_of(const Subject& subject, const RunResult& result, double frame_rate) {
  if (!subject.column) return clip_value(result, subject.name);
  const ScoreTable& table = result.scores;
  const std::vector<double> scores = table.column(*subject.column);
  if (scores.empty() || std::ranges::any_of(scores, [](double score) { return std::isnan(score); }))
    return NAN;
  if (subject.pooling.empty()) return clip_value(result, subject.name);
  if (const auto percent = percent_of(subject.pooling)) return Distribution(scores).percentile(*percent);
  if (subject.pooling == "stretch") {
    const auto worst = find_worst(table, *subject.column, {subject.better, 1, stretch_frames(frame_rate)});
    return worst.empty() ? NAN : worst[0].score;
  }
  const Pooled pooled = table.metrics()[*subject.column].pool.result();
  if (subject.pooling == "min") return pooled.min;
  if (subject.pooling == "max") return pooled.max;
  return subject.pooling == "mean" ? pooled.mean : pooled.harmonic_mean;
}

std::string_view metric_of_column(std::string_view column) {
  const std::optional<Output> output = describe_column(column);
  const KnownOutput* const known = output ? find_output(output->model_key()) : nullptr;
  return known != nullptr ? known->definition->name : std::string_view();
}

std::string_view metric_meant_by(std::string_view word) {
  std::string name = lower_case(std::string(word));
  std::ranges::replace(name, '-', '_');
  for (const std::string& spelling : {name, "float_" + name}) {
    const auto metric = std::ranges::find(all_metrics(), spelling, &MetricDefinition::name);
    if (metric != all_metrics().end()) return metric->name;
  }
  return describe_column(name).value_or(Output{}).name == name ? metric_of_column(name) : std::string_view();
}

std::vector<std::size_t> requested_columns(const RunResult& result) {
  const std::vector<std::string> names = result.scores.names();
  const std::vector<std::string> models = model_names(result);
  const bool predicts = std::ranges::any_of(names, [&models](const std::string& name) {
    return models.empty() ? !describe_column(name) : std::ranges::count(models, name) > 0;
  });
  std::set<std::string, std::less<>> requested;
  if (result.description && result.description->settings.contains("features")) {
    std::istringstream features(result.description->settings.at("features"));
    for (std::string feature; features >> feature;) requested.insert(feature.substr(0, feature.find('=')));
  }
  // Where a log does not tell, those metrics were asked for that have a headline score.
  for (const std::size_t column : headline_columns(result.scores, models)) {
    if (!result.description) requested.emplace(metric_of_column(names[column]));
  }
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < names.size(); ++column) {
    const std::string_view metric = metric_of_column(names[column]);
    if (!predicts || metric.empty() || requested.contains(metric)) columns.push_back(column);
  }
  return columns;
}

}  // namespace acuity
