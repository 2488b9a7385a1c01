#include "logs/log.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "acuity/version.h"
#include "logs/escape.h"
#include "logs/log_description.h"
#include "logs/log_piece.h"
#include "logs/log_statistics.h"

namespace acuity {
namespace {

constexpr std::size_t kPieceBytes = 1 << 16;

// None for a metric that some frame lacks.
std::vector<std::pair<std::string_view, double>> pooled_values(const ScoreTable::Metric& metric,
                                                               std::int64_t rows) {
  if (rows == 0 || metric.pool.count() < rows) return {};
  const Pooled pooled = metric.pool.result();
  return {{"min", pooled.min},
          {"max", pooled.max},
          {"mean", pooled.mean},
          {"harmonic_mean", pooled.harmonic_mean}};
}

class LogWriter {
 public:
  LogWriter(const RunResult& result, LogFormat format, const ScorePrinter& printer, const TextSink& sink)
      : result_(result), table_(result.scores), format_(format), printer_(printer), sink_(sink) {}

  void write() {
    switch (format_) {
      case LogFormat::xml:
        write_xml();
        break;
      case LogFormat::json:
        write_json();
        break;
      case LogFormat::csv:
        write_csv();
        break;
      case LogFormat::sub:
        write_sub();
        break;
    }
    sink_(text_);
  }

 private:
  void write_xml() {
    print("<VMAF version=\"{}\">\n", kLibvmafVersion);
    print("  <params qualityWidth=\"{}\" qualityHeight=\"{}\" />\n", result_.format.width,
          result_.format.height);
    print("  <fyi fps=\"{:.2f}\" />\n  <frames>\n", result_.fps);
    const auto labels = make_labels([](auto name) { return fmt::format("\" {}=\"", xml_name(name)); });
    for (std::int64_t row = 0; row < logged_rows(); ++row) {
      print("    <frame frameNum=\"{}", table_.frame(row));
      print_row(row, labels, "\" />\n");
    }
    print("  </frames>\n  <pooled_metrics>\n");
    for (const ScoreTable::Metric& metric : table_.metrics()) {
      print("    <metric name=\"{}\" ", xml_text(metric.name));
      for (const auto& [method, value] : pooled_values(metric, table_.rows()))
        print("{}=\"{}\" ", method, score(value));
      print("/>\n");
    }
    print("  </pooled_metrics>\n  <aggregate_metrics ");
    for (const Aggregate& aggregate : result_.aggregates) {
      print("{}=\"{}\" ", xml_name(aggregate.name), score(aggregate.value));
    }
    print("/>\n");
    write_xml_additions();
    print("</VMAF>\n");
  }

  void write_xml_additions() {
    print("  <acuity format_version=\"{}\" version=\"{}\" complete=\"{}\"{}>\n", kLogFormatVersion, version(),
          !result_.failure, result_.cancelled ? " interrupted=\"true\"" : "");
    text_ += description_as_xml(result_);
    text_ += statistics_as_xml(result_.statistics, printer_);
    write_piece_as_xml(result_, [this](std::string_view text) { add_text(text); });
    print("    <device backend=\"{}\" index=\"{}\" name=\"{}\" />\n", to_string(result_.device.backend),
          result_.device.index, xml_text(result_.device.name));
    for (const std::string& metric : result_.metrics_on_cpu) {
      print("    <metric_on_cpu>{}</metric_on_cpu>\n", xml_text(metric));
    }
    for (const std::string& warning : result_.warnings) {
      print("    <warning>{}</warning>\n", xml_text(warning));
    }
    if (result_.failure) print("    <error>{}</error>\n", xml_text(*result_.failure));
    print("  </acuity>\n");
  }

  void write_json() {
    print("{{\n  \"version\": \"{}\",\n  \"fps\": {},\n  \"frames\": [", kLibvmafVersion,
          std::isfinite(result_.fps) ? fmt::format("{:.2f}", result_.fps) : "null");
    const auto labels =
        make_labels([](auto name) { return fmt::format("\n        {}: ", json_string(name)); });
    for (std::int64_t row = 0; row < logged_rows(); ++row) {
      print("{}\n    {{\n      \"frameNum\": {},\n      \"metrics\": {{", row == 0 ? "" : ",",
            table_.frame(row));
      print_row(row, labels, "\n      }\n    }", ",");
    }
    print("\n  ],\n  \"pooled_metrics\": {{");
    std::string_view comma;
    for (const ScoreTable::Metric& metric : table_.metrics()) {
      print("{}\n    {}: {{", std::exchange(comma, ","), json_string(metric.name));
      std::string_view inner_comma;
      for (const auto& [method, value] : pooled_values(metric, table_.rows())) {
        print("{}\n      \"{}\": {}", std::exchange(inner_comma, ","), method, score(value));
      }
      print("\n    }}");
    }
    print("\n  }},\n  \"aggregate_metrics\": {{");
    comma = "";
    for (const Aggregate& aggregate : result_.aggregates) {
      print("{}\n    {}: {}", std::exchange(comma, ","), json_string(aggregate.name), score(aggregate.value));
    }
    print("\n  }},\n");
    write_json_additions();
    print("}}\n");
  }

  void write_json_additions() {
    print("  \"acuity\": {{\n    \"format_version\": {},\n    \"version\": \"{}\",\n", kLogFormatVersion,
          version());
    text_ += description_as_json(result_);
    text_ += statistics_as_json(result_.statistics, printer_);
    write_piece_as_json(result_, [this](std::string_view text) { add_text(text); });
    print("{}  }}\n", outcome_as_json(result_));
  }

  void write_csv() {
    print("Frame,");
    for (const ScoreTable::Metric& metric : table_.metrics()) print("{},", csv_field(metric.name));
    print("\n");
    const std::vector<std::string> labels(table_.metrics().size(), ",");
    for (std::int64_t row = 0; row < logged_rows(); ++row) {
      print("{}", table_.frame(row));
      print_row(row, labels, ",\n");
    }
    if (result_.failure) {
      // One field that needs no quotes, so that the line starts with the usual comment mark.
      std::string reason = printable(*result_.failure);
      std::ranges::replace(reason, ',', ';');
      std::ranges::replace(reason, '"', '\'');
      print("# incomplete: {}\n", reason);
    }
  }

  void write_sub() {
    const auto labels = make_labels([](auto name) { return fmt::format("|{}: ", subtitle_text(name)); });
    std::int64_t end = 0;
    for (std::int64_t row = 0; row < logged_rows(); ++row) {
      end = table_.frame(row) + 1;
      print("{{{0}}}{{{1}}}frame: {0}", table_.frame(row), end);
      print_row(row, labels, "|\n");
    }
    if (result_.failure)
      print("{{{}}}{{{}}}incomplete: {}|\n", end, end + 1, subtitle_text(*result_.failure));
  }

  // A frame without any score is not logged.
  [[nodiscard]] std::int64_t logged_rows() const { return table_.metrics().empty() ? 0 : table_.rows(); }

  // The text before each score of a row, escaped once for all rows.
  [[nodiscard]] std::vector<std::string> make_labels(std::string (*label)(std::string_view name)) const {
    std::vector<std::string> labels;
    for (const ScoreTable::Metric& metric : table_.metrics()) labels.push_back(label(metric.name));
    return labels;
  }

  void print_row(std::int64_t row, const std::vector<std::string>& labels, std::string_view ending,
                 std::string_view separator = "") {
    const std::span<const double> values = table_.values(row);
    std::string_view before;
    for (std::size_t i = 0; i < values.size(); ++i) {
      // CSV keeps an empty field, so that the later ones stay in their columns.
      const bool missing = is_no_score(values[i]);
      if (missing && format_ != LogFormat::csv) continue;
      text_ += std::exchange(before, separator);
      text_ += labels[i];
      if (!missing) append(text_, values[i]);
    }
    add_text(ending);
  }

  void add_text(std::string_view text) {
    text_ += text;
    if (text_.size() >= kPieceBytes) {
      sink_(text_);
      text_.clear();
    }
  }

  void append(std::string& text, double value) const {
    if (format_ == LogFormat::json && !std::isfinite(value)) {
      text += "null";
    } else {
      printer_(text, value);
    }
  }

  [[nodiscard]] std::string score(double value) const {
    std::string text;
    append(text, value);
    return text;
  }

  template <class... Args>
  void print(fmt::format_string<Args...> pattern, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), pattern, std::forward<Args>(args)...);
  }

  const RunResult& result_;
  const ScoreTable& table_;
  LogFormat format_;
  const ScorePrinter& printer_;
  const TextSink& sink_;
  std::string text_;
};

}  // namespace

ScorePrinter score_printer(Precision precision) {
  return [precision](std::string& text, double score) { append_score(text, score, precision); };
}

void write_log(const RunResult& result, LogFormat format, Precision precision, const TextSink& sink) {
  write_log_with(result, format, score_printer(precision), sink);
}

void write_log_with(const RunResult& result, LogFormat format, const ScorePrinter& printer,
                    const TextSink& sink) {
  LogWriter(result, format, printer, sink).write();
}

}  // namespace acuity
