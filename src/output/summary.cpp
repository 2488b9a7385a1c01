#include "output/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "output/escape.h"

namespace acuity {
namespace {

// libvmaf's label, with the model's name where two models would look alike.
std::string label_of(const Model& model, std::span<const Model> models) {
  const bool shared = std::ranges::count(models, model.label(), &Model::label) > 1;
  return printable(shared ? fmt::format("{} ({})", model.label(), model.settings().name) : model.label());
}

std::string model_lines(const ScoreTable& table, std::span<const Model> models, Precision precision) {
  const auto mean = [&](const std::string& name) {
    const auto metric = std::ranges::find(table.metrics(), name, &ScoreTable::Metric::name);
    return summary_score(metric == table.metrics().end() ? NAN : metric->pool.result().mean, precision);
  };
  std::string text;
  for (const Model& model : models) {
    text += fmt::format("{}: {}\n", label_of(model, models), mean(model.settings().name));
  }
  for (const Model& model : models) {
    if (!model.is_collection()) continue;
    const std::string& name = model.settings().name;
    text += fmt::format("{}: {}, ci.p95: [{}, {}], stddev: {}\n", label_of(model, models),
                        mean(name + "_bagging"), mean(name + "_ci_p95_lo"), mean(name + "_ci_p95_hi"),
                        mean(name + "_stddev"));
  }
  return text;
}

std::string feature_lines(const RunResult& result, std::span<const Model> models, Precision precision) {
  std::string text;
  const auto add = [&](const std::string& name, double value) {
    text += fmt::format("{}: {}\n", printable(name), summary_score(value, precision));
  };
  for (const ScoreTable::Metric& metric : result.scores.metrics()) {
    const auto predicts_it = [&](const Model& model) {
      return std::ranges::count(model.outputs(), metric.name) > 0;
    };
    if (std::ranges::none_of(models, predicts_it)) add(metric.name, metric.pool.result().mean);
  }
  for (const Aggregate& aggregate : result.aggregates) add(aggregate.name, aggregate.value);
  return text;
}

std::string undefined_line(const RunResult& result) {
  std::int64_t total = 0;
  std::vector<std::string> counts;
  const auto add = [&](const std::string& name, std::int64_t count) {
    total += count;
    if (count > 0) counts.push_back(fmt::format("{} in {}", count, printable(name)));
  };
  for (const ScoreTable::Metric& metric : result.scores.metrics()) add(metric.name, metric.undefined);
  for (const Aggregate& aggregate : result.aggregates) {
    add(aggregate.name, std::isfinite(aggregate.value) ? 0 : 1);
  }
  if (total == 0) return {};
  return fmt::format("{} undefined value{} ({})\n", total, total == 1 ? "" : "s", fmt::join(counts, ", "));
}

std::string detail_lines(const RunResult& result) {
  const std::int64_t frames = result.scores.rows();
  std::string text = fmt::format("{} frame{} of {} at {:.1f} fps on {} ({})\n", frames,
                                 frames == 1 ? "" : "s", to_string(result.format), result.fps,
                                 to_string(result.device.backend), printable(result.device.name));
  if (!result.metrics_on_cpu.empty()) {
    text += fmt::format("ran on the CPU: {}\n", fmt::join(result.metrics_on_cpu, ", "));
  }
  return text;
}

}  // namespace

std::string summarise(const RunResult& result, std::span<const Model> models, const SummaryStyle& style) {
  std::string text = model_lines(result.scores, models, style.precision);
  if (style.features) text += feature_lines(result, models, style.precision);
  if (style.details) text += detail_lines(result);
  text += undefined_line(result);
  if (result.failure) {
    text += fmt::format("incomplete: the scores end at frame {}\n",
                        result.scores.frame(result.scores.rows() - 1));
  }
  return text;
}

}  // namespace acuity
