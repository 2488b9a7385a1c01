#include "cli/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "cli/console.h"
#include "logs/escape.h"
#include "results/findings.h"
#include "results/pairing_text.h"
#include "results/subjects.h"

namespace acuity {
namespace {

// libvmaf's label, with the model's name where two models would look alike.
std::string label_of(const Model& model, std::span<const Model> models) {
  const bool shared = std::ranges::count(models, model.label(), &Model::label) > 1;
  return printable(shared ? fmt::format("{} ({})", model.label(), model.settings().name) : model.label());
}

constexpr std::size_t kMostListedFindings = 50;
// With less, scoring and decoding take turns at being the slower one.
constexpr double kDecoderBoundWait = 0.5;

// A range may hold no frame that subsampling keeps.
double mean_of(const ScoreTable::Metric& metric) {
  return metric.pool.count() > 0 ? metric.pool.result().mean : NAN;
}

double mean_of(const ScoreTable& table, const std::string& name) {
  const auto metric = std::ranges::find(table.metrics(), name, &ScoreTable::Metric::name);
  return metric == table.metrics().end() ? NAN : mean_of(*metric);
}

std::string model_lines(const ScoreTable& table, std::span<const Model> models, Precision precision) {
  const auto mean = [&](const std::string& name) { return summary_score(mean_of(table, name), precision); };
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

// The mean of each score that is no model's, and the aggregates.
std::vector<Aggregate> feature_values(const RunResult& result, std::span<const Model> models,
                                      const SummaryStyle& style) {
  const std::vector<std::size_t> requested = requested_columns(result);
  std::vector<Aggregate> values;
  for (std::size_t column = 0; column < result.scores.metrics().size(); ++column) {
    if (!style.model_inputs && std::ranges::count(requested, column) == 0) continue;
    const ScoreTable::Metric& metric = result.scores.metrics()[column];
    const auto predicts_it = [&](const Model& model) {
      return std::ranges::count(model.outputs(), metric.name) > 0;
    };
    // A value for the clip stands in place of the mean of its name, as in checks.
    const bool has_aggregate = std::ranges::count(result.aggregates, metric.name, &Aggregate::name) > 0;
    if (std::ranges::none_of(models, predicts_it) && !has_aggregate)
      values.push_back({metric.name, mean_of(metric)});
  }
  values.insert(values.end(), result.aggregates.begin(), result.aggregates.end());
  return values;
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

std::string conversion_line(const RunDescription& run, bool of_reference) {
  std::vector<std::string> parts;
  for (const Conversion& conversion : run.conversions) {
    // A finding tells of these.
    if (conversion.of_reference != of_reference || conversion.kind == "fields") continue;
    parts.push_back(conversion.kind == "cambi"         ? "CAMBI judges it as " + conversion.to
                    : conversion.kind == "crop"        ? "cropped to " + conversion.to
                    : conversion.kind == "orientation" ? conversion.to
                    : conversion.kind == "range"       ? "full to limited range"
                    : conversion.kind == "change"      ? conversion.from
                                                  : fmt::format("{} to {}", conversion.from, conversion.to));
  }
  if (parts.empty()) return {};
  return fmt::format("converted the {}: {}\n", of_reference ? "reference" : "encode", fmt::join(parts, "; "));
}

std::string decoding_line(const RunDescription& run) {
  std::vector<std::string> parts;
  for (const SourceInfo* input : {&run.reference, &run.distorted}) {
    if (!input->decoding) continue;
    const auto [kind, decoders, gave_up] = *input->decoding;
    const bool software = kind == DecoderUse::Kind::software;
    parts.push_back(fmt::format("the {} in {}{}{}", input == &run.reference ? "reference" : "encode",
                                software ? "software" : "hardware",
                                decoders > 1 ? fmt::format(" ({} decoders)", decoders) : "",
                                !gave_up   ? ""
                                : software ? " and then by one"
                                           : " and then in software"));
  }
  return parts.empty() ? "" : fmt::format("decoded {}\n", fmt::join(parts, ", and "));
}

std::string matching_lines(const RunDescription& run) {
  std::string text = decoding_line(run) + conversion_line(run, true) + conversion_line(run, false);
  if (run.pairing.by_time) {
    text += fmt::format("paired by time: {} against {} fps\n", rate_text(run.distorted),
                        rate_text(run.reference));
  }
  if (run.pairing.unpaired_frames > 0) {
    text += fmt::format("without a partner or a score: {} of {} reference frames\n",
                        run.pairing.unpaired_frames, run.range.end - run.range.first);
  }
  return text;
}

// Without `details`, only the defects.
std::string finding_lines(const RunResult& result, bool details) {
  std::vector<Finding> findings = findings_of(result);
  if (!details) std::erase_if(findings, [](const Finding& finding) { return !is_defect(finding.code); });
  std::string text;
  for (const Finding& finding : std::span(findings).first(std::min(findings.size(), kMostListedFindings))) {
    text += fmt::format("{} ({}): {}\n", is_defect(finding.code) ? "defect" : "corrected",
                        to_string(finding.code), printable(finding.text));
  }
  if (findings.size() > kMostListedFindings)
    text += fmt::format("a JSON or XML log lists {} more\n", findings.size() - kMostListedFindings);
  if (const auto [expected, scored] = coverage_of(result); scored < expected)
    text += fmt::format("coverage: {} of {} frames scored\n", scored, expected);
  return text;
}

// `work` is such as "60 frames of 576x324 4:2:0 8-bit".
std::string speed_lines(const RunResult& result, const std::string& work) {
  std::string text = fmt::format("{} at {:.1f} fps on {} ({})\n", work, result.fps,
                                 to_string(result.device.backend), printable(result.device.name));
  if (!result.metrics_on_cpu.empty()) {
    text += fmt::format("ran on the CPU: {}\n", fmt::join(result.metrics_on_cpu, ", "));
  }
  if (result.decoder_wait > kDecoderBoundWait) {
    text += fmt::format("decoding is the limit: the run waited for it {:.0f}% of the time\n",
                        100 * result.decoder_wait);
  }
  return text;
}

std::string trouble_lines(const RunResult& result, const SummaryStyle& style) {
  std::string text = (style.findings ? finding_lines(result, style.details) : "") + undefined_line(result);
  if (result.failure && result.scores.rows() > 0) {
    text += fmt::format("incomplete: the scores end at frame {}\n",
                        result.scores.frame(result.scores.rows() - 1));
  }
  return text;
}

std::vector<Aggregate> table_values(const RunResult& result, std::span<const Model> models,
                                    const SummaryStyle& style) {
  std::vector<Aggregate> values;
  for (const Model& model : models) {
    values.push_back({model.settings().name, mean_of(result.scores, model.settings().name)});
  }
  if (style.features) std::ranges::copy(feature_values(result, models, style), std::back_inserter(values));
  return values;
}

// From the file's name to the frame count.
std::vector<std::string> leading_cells(const RunResult& result, const std::string& name) {
  const SourceInfo* const input = result.description ? &result.description->distorted : nullptr;
  return {printable(name),
          input != nullptr ? fmt::format("{}x{}", input->format.width, input->format.height) : "-",
          input != nullptr && input->bitrate
              ? fmt::format("{:.0f}", static_cast<double>(*input->bitrate) / 1000)
              : "-",
          result.scores.rows() > 0 || !result.failure ? std::to_string(result.scores.rows()) : "failed"};
}

}  // namespace

std::string summarise(const RunResult& result, std::span<const Model> models, const SummaryStyle& style) {
  std::string text = model_lines(result.scores, models, style.precision);
  if (style.features) {
    for (const auto& [name, value] : feature_values(result, models, style)) {
      text += fmt::format("{}: {}\n", printable(name), summary_score(value, style.precision));
    }
  }
  if (style.details) {
    if (result.description) text += matching_lines(*result.description);
    const std::int64_t frames = result.scores.rows();
    text += speed_lines(
        result, fmt::format("{} frame{} of {}", frames, frames == 1 ? "" : "s", to_string(result.format)));
  }
  return text + style.statistics + trouble_lines(result, style);
}

std::string summarise_ladder(std::span<const RunResult> results, std::span<const std::string> names,
                             std::span<const Model> models, const SummaryStyle& style) {
  const RunResult& longest =
      *std::ranges::max_element(results, {}, [](const RunResult& result) { return result.scores.rows(); });
  const std::vector<Aggregate> columns = table_values(longest, models, style);
  std::vector<std::vector<std::string>> rows{{"file", "size", "kbit/s", "frames"}};
  for (const Aggregate& column : columns) rows.front().push_back(printable(column.name));

  std::vector<RateInput> inputs;
  for (std::size_t i = 0; i < results.size(); ++i)
    inputs.push_back({.name = names[i], .result = &results[i]});
  const RateComparison rates = compare_rates(inputs);
  const bool has_hull = !rates.scores.empty() && rates.points_of("", 0).size() > 1;
  if (has_hull) rows.front().emplace_back("hull");

  std::string remarks = has_hull && style.details ? crossover_lines(rates, "", 0) : "";
  for (std::size_t i = 0; i < results.size(); ++i) {
    const RunResult& result = results[i];
    rows.push_back(leading_cells(result, names[i]));
    if (result.scores.rows() == 0) continue;
    const std::vector<Aggregate> values = table_values(result, models, style);
    for (const Aggregate& column : columns) {
      const auto value = std::ranges::find(values, column.name, &Aggregate::name);
      rows.back().push_back(value != values.end() ? summary_score(value->value, style.precision) : "-");
    }
    if (has_hull && rates.is_on_hull(i, 0)) rows.back().emplace_back("*");
    std::istringstream lines(
        (style.details && result.description ? matching_lines(*result.description) : "") +
        trouble_lines(result, style));
    for (std::string line; std::getline(lines, line);)
      remarks += fmt::format("{}: {}\n", rows.back().front(), line);
  }
  if (style.details) {
    remarks += speed_lines(longest, fmt::format("{} encodes at {}x{}, together", results.size(),
                                                longest.format.width, longest.format.height));
  }
  return text_table(rows) + style.statistics + (remarks.empty() ? "" : "\n") + remarks;
}

}  // namespace acuity
