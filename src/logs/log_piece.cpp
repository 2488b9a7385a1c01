#include "logs/log_piece.h"

#include <fmt/format.h>

#include "logs/escape.h"

namespace acuity {
namespace {

bool is_piece(const RunResult& result) {
  const std::optional<RunDescription>& run = result.description;
  return run && !result.rounded && (run->range.first > 0 || !run->reaches_end || result.failure);
}

// The shortest digits that give each score back.
std::string scores_row(const ScoreTable& table, std::int64_t row) {
  return fmt::format("{} {}", table.frame(row), fmt::join(table.values(row), " "));
}

}  // namespace

void write_piece_as_json(const RunResult& result, const TextSink& sink) {
  if (!is_piece(result)) return;
  sink(fmt::format("    \"piece\": {{\n      {},\n      \"rows\": [", columns_as_json(result)));
  for (std::int64_t row = 0; row < result.scores.rows(); ++row) {
    sink(fmt::format("{}\n        \"{}\"", row == 0 ? "" : ",", scores_row(result.scores, row)));
  }
  sink("\n      ],\n      \"sums\": [");
  const AggregateSums& sums = result.aggregate_sums;
  for (std::size_t row = 0; row < sums.rows(); ++row) {
    sink(fmt::format("{}\n        \"{}\"", row == 0 ? "" : ",", sums_row(sums.frame(row), sums.sums(row))));
  }
  sink(sums.rows() > 0 ? "\n      ]\n    },\n" : "]\n    },\n");
}

void write_piece_as_xml(const RunResult& result, const TextSink& sink) {
  if (!is_piece(result)) return;
  sink("    <piece>\n");
  for (const ScoreTable::Metric& metric : result.scores.metrics()) {
    sink(fmt::format("      <column>{}</column>\n", xml_text(metric.name)));
  }
  const AggregateSums& sums = result.aggregate_sums;
  if (!sums.metric.name.empty()) {
    sink(fmt::format("      <aggregation metric=\"{}\">\n        <options ", xml_text(sums.metric.name)));
    for (const auto& [name, value] : sums.metric.options)
      sink(fmt::format("{}=\"{}\" ", xml_name(name), xml_text(value)));
    sink("/>\n      </aggregation>\n");
  }
  for (std::int64_t row = 0; row < result.scores.rows(); ++row) {
    sink(fmt::format("      <row>{}</row>\n", scores_row(result.scores, row)));
  }
  for (std::size_t row = 0; row < sums.rows(); ++row) {
    sink(fmt::format("      <sum>{}</sum>\n", sums_row(sums.frame(row), sums.sums(row))));
  }
  sink("    </piece>\n");
}

std::string columns_as_json(const RunResult& result) {
  std::vector<std::string> names;
  for (const ScoreTable::Metric& metric : result.scores.metrics()) names.push_back(json_string(metric.name));
  const FeatureRequest& metric = result.aggregate_sums.metric;
  std::vector<std::string> options;
  for (const auto& [name, value] : metric.options)
    options.push_back(json_string(name) + ": " + json_string(value));
  const std::string aggregation = fmt::format(R"({{"metric": {}, "options": {{{}}}}})",
                                              json_string(metric.name), fmt::join(options, ", "));
  return fmt::format(R"("columns": [{}], "aggregation": {})", fmt::join(names, ", "),
                     metric.name.empty() ? "null" : aggregation);
}

std::string sums_row(std::int64_t frame, std::span<const std::uint64_t> sums) {
  return fmt::format("{} {}", frame, fmt::join(sums, " "));
}

}  // namespace acuity
