// The writer and the reader of each format, and what they share.
#pragma once

#include <fmt/format.h>

#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "logs/log.h"
#include "logs/log_tree.h"

namespace acuity {

// By libvmaf's names. Empty for a metric with fewer than `least` scores, or none.
[[nodiscard]] std::vector<std::pair<std::string_view, double>> pooled_values(const ScoreTable::Metric& metric,
                                                                             std::int64_t least);

// Text that goes out in pieces, and rows of scores.
class LogWriter {
 public:
  LogWriter(const RunResult& result, LogFormat format, ScorePrinter printer, TextSink sink)
      : result_(result), format_(format), printer_(std::move(printer)), sink_(std::move(sink)) {}

  [[nodiscard]] const RunResult& result() const { return result_; }
  // A frame without any score is not logged.
  [[nodiscard]] std::int64_t rows() const {
    return result_.scores.metrics().empty() ? 0 : result_.scores.rows();
  }
  // The text before each score of a row, escaped once for all rows.
  [[nodiscard]] std::vector<std::string> labels(std::string (*label)(std::string_view name)) const;
  [[nodiscard]] std::string score(double value) const;

  template <class... Args>
  void print(fmt::format_string<Args...> pattern, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), pattern, std::forward<Args>(args)...);
    if (text_.size() >= 1 << 16) flush();
  }
  void print_row(std::int64_t row, const std::vector<std::string>& labels, std::string_view separator = "");
  void flush();

 private:
  void append(std::string& text, double value) const;

  const RunResult& result_;
  LogFormat format_;
  ScorePrinter printer_;
  TextSink sink_;
  std::string text_;
};

void write_xml_log(LogWriter& out);
void write_json_log(LogWriter& out);
void write_csv_log(LogWriter& out);

// The readers take UTF-8, and throw malformed_log().
[[nodiscard]] bool is_jsonl(std::string_view text);
// One result for each encode, in its place: one that the file lacks has only a failure. A torn last line is
// left out.
[[nodiscard]] std::vector<RunResult> read_jsonl_log(std::string_view text);

[[nodiscard]] RunResult read_json_log(std::string_view text);
[[nodiscard]] RunResult read_xml_log(std::string_view text);
[[nodiscard]] RunResult read_csv_log(std::string_view text);

// What JSON Lines share with JSON logs.
// Returns what is wrong with the syntax, if anything.
[[nodiscard]] std::optional<std::string> parse_json(std::string_view text, TreeBuilder& tree);
void collect_json_frame(const LogNode& frame, ScoreCollector& scores);

// Scores keep every bit.
[[nodiscard]] std::string json_number(double value);
[[nodiscard]] std::string json_line(const LogTree& tree);

}  // namespace acuity
