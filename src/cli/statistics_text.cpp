#include <fmt/format.h>

#include <algorithm>

#include "cli/console.h"
#include "cli/summary.h"
#include "core/text.h"

namespace acuity {
namespace {

std::size_t headline_count(const RunResult& result) {
  return std::min(result.statistics.metrics.size(),
                  headline_columns(result.scores, model_names(result)).size());
}

// Pairs of name and value.
std::vector<std::pair<std::string, std::string>> spread_of(const MetricStatistics& metric,
                                                           Precision precision) {
  std::vector<std::pair<std::string, std::string>> figures{
      {"median", summary_score(metric.median, precision)},
      {"stddev", summary_score(metric.stddev, precision)}};
  for (const auto& [percent, score] : metric.percentiles) {
    figures.emplace_back(percentile_name(percent), summary_score(score, precision));
  }
  return figures;
}

// "00:00:12.513 (frames 300 to 323)"
std::string place_of(const Stretch& stretch, double frame_rate) {
  const std::string frames = stretch.end - stretch.first == 1
                                 ? fmt::format("frame {}", stretch.first)
                                 : fmt::format("frames {} to {}", stretch.first, stretch.end - 1);
  return frame_rate > 0 ? fmt::format("{} ({})", time_code(stretch.first, frame_rate), frames) : frames;
}

}  // namespace

std::string statistics_lines(const RunResult& result, int worst, Precision precision) {
  std::string text;
  for (const MetricStatistics& metric : std::span(result.statistics.metrics).first(headline_count(result))) {
    std::vector<std::string> figures;
    for (const auto& [name, value] : spread_of(metric, precision))
      figures.push_back(fmt::format("{} {}", name, value));
    text += fmt::format("spread of {}: {}\n", printable(metric.name), fmt::join(figures, ", "));
  }
  if (text.empty()) return text;
  const MetricStatistics& first = result.statistics.metrics.front();
  for (const auto& [kind, list] :
       {std::pair("frame", &first.worst_frames), std::pair("stretch", &first.worst_stretches)}) {
    for (int i = 0; i < worst && i < std::ssize(*list); ++i) {
      text += fmt::format("worst {} by {}: {} at {}\n", kind, printable(first.name),
                          summary_score((*list)[i].score, precision),
                          place_of((*list)[i], result.statistics.frame_rate));
    }
  }
  return text;
}

std::string statistics_table(std::span<const RunResult> results, std::span<const std::string> names,
                             Precision precision) {
  std::vector<std::vector<std::string>> rows(1);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (headline_count(results[i]) == 0) continue;
    const auto& [frame_rate, metrics] = results[i].statistics;
    const MetricStatistics& metric = metrics.front();
    std::vector<std::string> headings{printable(metric.name)};
    rows.push_back({printable(names[i])});
    for (const auto& [name, value] : spread_of(metric, precision)) {
      headings.push_back(name);
      rows.back().push_back(value);
    }
    for (const auto& [kind, list] : {std::pair("worst frame", &metric.worst_frames),
                                     std::pair("worst stretch", &metric.worst_stretches)}) {
      if (list->empty()) continue;
      const Stretch& worst = list->front();
      headings.insert(headings.end(), {kind, frame_rate > 0 ? "at" : "at frame"});
      rows.back().push_back(summary_score(worst.score, precision));
      rows.back().push_back(frame_rate > 0 ? time_code(worst.first, frame_rate)
                                           : std::to_string(worst.first));
    }
    if (headings.size() > rows.front().size()) rows.front() = std::move(headings);
  }
  return rows.size() > 1 ? text_table(rows) : "";
}

}  // namespace acuity
