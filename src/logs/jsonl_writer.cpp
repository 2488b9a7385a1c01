#include "logs/jsonl_writer.h"

#include <fmt/format.h>

#include <cmath>
#include <iterator>

#include "logs/escape.h"
#include "logs/log_description.h"
#include "logs/log_piece.h"
#include "logs/log_statistics.h"

namespace acuity {
namespace {

// A line break never stands inside a JSON string, so it and its indent can go.
std::string on_one_line(std::string_view json) {
  std::string line;
  for (std::size_t at = json.find_first_not_of(' '); at < json.size();
       at = json.find_first_not_of(" \n", at)) {
    if (line.ends_with(',')) line += ' ';
    const std::string_view part = json.substr(at, json.find('\n', at) - at);
    line += part;
    at += part.size();
  }
  return line;
}

// With a point even where it is whole, so that -0 keeps its sign and typed readers see one type.
std::string json_number(double value) {
  if (!std::isfinite(value)) return "null";
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string section_of(const RunResult& result) {
  const ScorePrinter printer = [](std::string& text, double score) { text += json_number(score); };
  return fmt::format("\"acuity\": {{{}}}",
                     on_one_line(description_as_json(result) +
                                 statistics_as_json(result.statistics, printer) + outcome_as_json(result)));
}

}  // namespace

JsonlLines::JsonlLines(int encode, const RunResult& result) : encode_(encode) {
  RunResult unfinished{.format = result.format,
                       .device = result.device,
                       .metrics_on_cpu = result.metrics_on_cpu,
                       .warnings = result.warnings,
                       .failure = std::string(kUnfinished),
                       .description = result.description};
  if (std::optional<RunDescription>& run = unfinished.description) {
    run->range.end = run->range.first;
    run->reaches_end = false;
  }
  start_ = fmt::format("{{\"type\": \"start\", \"encode\": {}, \"format_version\": {}, {}, {}}}\n", encode,
                       kJsonlFormatVersion, columns_as_json(result), section_of(unfinished));
  for (const ScoreTable::Metric& metric : result.scores.metrics()) keys_.push_back(json_string(metric.name));
}

void JsonlLines::add_sums(std::int64_t frame, std::span<const std::uint64_t> sums) {
  sums_.push_back(sums_row(frame, sums));
}

std::string JsonlLines::frame(std::int64_t frame, std::span<const double> scores) {
  std::string line =
      fmt::format(R"({{"type": "frame", "encode": {}, "frameNum": {}, "metrics": {{)", encode_, frame);
  std::vector<std::string> undefined;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    if (is_no_score(scores[i])) continue;
    fmt::format_to(std::back_inserter(line), "{}{}: {}", line.ends_with('{') ? "" : ", ", keys_[i],
                   json_number(scores[i]));
    if (!std::isfinite(scores[i])) undefined.push_back(fmt::format("{}: \"{}\"", keys_[i], scores[i]));
  }
  line += '}';
  if (!undefined.empty()) line += fmt::format(", \"undefined\": {{{}}}", fmt::join(undefined, ", "));
  return line + ending();
}

std::string JsonlLines::end(const RunResult& result) {
  std::vector<std::string> pooled;
  for (const ScoreTable::Metric& metric : result.scores.metrics()) {
    if (metric.pool.count() == 0) continue;
    const Pooled pool = metric.pool.result();
    pooled.push_back(fmt::format(R"({}: {{"min": {}, "max": {}, "mean": {}, "harmonic_mean": {}}})",
                                 json_string(metric.name), json_number(pool.min), json_number(pool.max),
                                 json_number(pool.mean), json_number(pool.harmonic_mean)));
  }
  std::vector<std::string> aggregates;
  aggregates.reserve(result.aggregates.size());
  for (const auto& [name, value] : result.aggregates)
    aggregates.push_back(json_string(name) + ": " + json_number(value));
  return fmt::format(
      R"({{"type": "end", "encode": {}, "fps": {}, "pooled_metrics": {{{}}}, "aggregate_metrics": {{{}}}, {}{})",
      encode_, json_number(std::round(result.fps * 100) / 100), fmt::join(pooled, ", "),
      fmt::join(aggregates, ", "), section_of(result), ending());
}

void JsonlLines::write_frames(const RunResult& result, const TextSink& sink) {
  const AggregateSums& sums = result.aggregate_sums;
  std::size_t next = 0;
  const auto add_sums_through = [&](std::int64_t last) {
    for (; next < sums.rows() && sums.frame(next) <= last; ++next)
      add_sums(sums.frame(next), sums.sums(next));
  };
  std::string text;
  for (std::int64_t row = 0; row < result.scores.rows(); ++row) {
    add_sums_through(result.scores.frame(row));
    text += frame(result.scores.frame(row), result.scores.values(row));
    if (text.size() >= 1 << 16) sink(std::exchange(text, {}));
  }
  sink(text);
  add_sums_through(FrameRange().end);
}

std::string JsonlLines::ending() {
  if (sums_.empty()) return "}\n";
  const std::vector<std::string> rows = std::exchange(sums_, {});
  return fmt::format(", \"sums\": [\"{}\"]}}\n", fmt::join(rows, "\", \""));
}

void write_jsonl(std::span<const RunResult> results, const TextSink& sink) {
  for (int encode = 0; encode < std::ssize(results); ++encode) {
    JsonlLines lines(encode, results[encode]);
    sink(lines.start());
    lines.write_frames(results[encode], sink);
    sink(lines.end(results[encode]));
  }
}

}  // namespace acuity
