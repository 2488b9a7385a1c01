#include "logs/log_statistics.h"

#include <fmt/format.h>

#include <cmath>

#include "logs/escape.h"

namespace acuity {
namespace {

// Writes the same members as JSON or as XML attributes.
class StatisticsWriter {
 public:
  StatisticsWriter(bool json, double frame_rate, const ScorePrinter& printer)
      : json_(json), frame_rate_(frame_rate), printer_(printer) {}

  [[nodiscard]] std::string spread(const MetricStatistics& metric) const {
    std::vector<std::string> members{score("median", metric.median), score("stddev", metric.stddev)};
    for (const auto& [percent, value] : metric.percentiles)
      members.push_back(score(percentile_name(percent), value));
    return joined(members);
  }

  [[nodiscard]] std::string frame(const Stretch& worst) const {
    return joined(
        {member("frame", std::to_string(worst.first)), time(worst.first), score("score", worst.score)});
  }

  [[nodiscard]] std::string stretch(const Stretch& worst) const {
    return joined({member("first", std::to_string(worst.first)), member("end", std::to_string(worst.end)),
                   time(worst.first), score("mean", worst.score)});
  }

 private:
  [[nodiscard]] std::string member(std::string_view name, const std::string& value) const {
    return json_ ? fmt::format("\"{}\": {}", name, value) : fmt::format("{}=\"{}\" ", name, value);
  }

  [[nodiscard]] std::string score(std::string_view name, double value) const {
    std::string text;
    printer_(text, value);
    return member(name, json_ && !std::isfinite(value) ? "null" : text);
  }

  [[nodiscard]] std::string time(std::int64_t frame) const {
    const std::string code = time_code(frame, frame_rate_);
    if (json_) return member("time", code.empty() ? "null" : json_string(code));
    return code.empty() ? "" : member("time", code);
  }

  [[nodiscard]] std::string joined(const std::vector<std::string>& members) const {
    return fmt::format("{}", fmt::join(members, json_ ? ", " : ""));
  }

  bool json_;
  double frame_rate_;
  const ScorePrinter& printer_;
};

}  // namespace

std::string statistics_as_json(const Statistics& statistics, const ScorePrinter& printer) {
  if (statistics.metrics.empty()) return {};
  const StatisticsWriter writer(true, statistics.frame_rate, printer);
  const auto list = [&writer](std::string_view name, const std::vector<Stretch>& items, auto describe) {
    std::vector<std::string> lines;
    lines.reserve(items.size());
    for (const Stretch& item : items)
      lines.push_back(fmt::format("\n          {{{}}}", (writer.*describe)(item)));
    return fmt::format("\n        \"{}\": [{}\n        ]", name, fmt::join(lines, ","));
  };
  std::vector<std::string> members;
  for (const MetricStatistics& metric : statistics.metrics) {
    std::string body = writer.spread(metric);
    if (!metric.worst_frames.empty()) {
      body = fmt::format("\n        {},{},{}\n      ", body,
                         list("worst_frames", metric.worst_frames, &StatisticsWriter::frame),
                         list("worst_stretches", metric.worst_stretches, &StatisticsWriter::stretch));
    }
    members.push_back(fmt::format("\n      {}: {{{}}}", json_string(metric.name), body));
  }
  return fmt::format("    \"statistics\": {{{}\n    }},\n", fmt::join(members, ","));
}

std::string statistics_as_xml(const Statistics& statistics, const ScorePrinter& printer) {
  const StatisticsWriter writer(false, statistics.frame_rate, printer);
  std::string text;
  for (const MetricStatistics& metric : statistics.metrics) {
    text += fmt::format("    <statistics name=\"{}\" {}", xml_text(metric.name), writer.spread(metric));
    if (metric.worst_frames.empty()) {
      text += "/>\n";
      continue;
    }
    text.back() = '>';
    for (const Stretch& worst : metric.worst_frames)
      text += fmt::format("\n      <worst_frame {}/>", writer.frame(worst));
    for (const Stretch& worst : metric.worst_stretches) {
      text += fmt::format("\n      <worst_stretch {}/>", writer.stretch(worst));
    }
    text += "\n    </statistics>\n";
  }
  return text;
}

}  // namespace acuity
