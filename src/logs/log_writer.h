// What the writers of libvmaf's formats share: text that goes out in pieces, and rows of scores.
#pragma once

#include <fmt/format.h>

#include <iterator>

#include "logs/log.h"

namespace acuity {

// By libvmaf's names. Empty for a metric with fewer than `least` scores, or none.
[[nodiscard]] std::vector<std::pair<std::string_view, double>> pooled_values(const ScoreTable::Metric& metric,
                                                                             std::int64_t least);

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

}  // namespace acuity
