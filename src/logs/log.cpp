#include "logs/log.h"

#include <array>
#include <cmath>
#include <utility>

#include "logs/escape.h"
#include "logs/log_formats.h"

namespace acuity {
namespace {

// The one format that is not read back.
void write_sub_log(LogWriter& out) {
  const RunResult& result = out.result();
  const auto labels = out.labels([](auto name) { return fmt::format("|{}: ", subtitle_text(name)); });
  std::int64_t end = 0;
  for (std::int64_t row = 0; row < out.rows(); ++row) {
    end = result.scores.frame(row) + 1;
    out.print("{{{0}}}{{{1}}}frame: {0}", end - 1, end);
    out.print_row(row, labels);
    out.print("|\n");
  }
  if (result.failure)
    out.print("{{{}}}{{{}}}incomplete: {}|\n", end, end + 1, subtitle_text(*result.failure));
}

}  // namespace

std::vector<std::pair<std::string_view, double>> pooled_values(const ScoreTable::Metric& metric,
                                                               std::int64_t least) {
  if (metric.pool.count() == 0 || metric.pool.count() < least) return {};
  const Pooled pool = metric.pool.result();
  return {{"min", pool.min}, {"max", pool.max}, {"mean", pool.mean}, {"harmonic_mean", pool.harmonic_mean}};
}

std::vector<std::string> LogWriter::labels(std::string (*label)(std::string_view name)) const {
  std::vector<std::string> all;
  for (const ScoreTable::Metric& metric : result_.scores.metrics()) all.push_back(label(metric.name));
  return all;
}

std::string LogWriter::score(double value) const {
  std::string text;
  append(text, value);
  return text;
}

void LogWriter::print_row(std::int64_t row, const std::vector<std::string>& labels,
                          std::string_view separator) {
  const std::span<const double> values = result_.scores.values(row);
  std::string_view before;
  for (std::size_t i = 0; i < values.size(); ++i) {
    // CSV keeps an empty field, so that the later ones stay in their columns.
    const bool missing = is_no_score(values[i]);
    if (missing && format_ != LogFormat::csv) continue;
    text_ += std::exchange(before, separator);
    text_ += labels[i];
    if (!missing) append(text_, values[i]);
  }
}

void LogWriter::flush() {
  sink_(text_);
  text_.clear();
}

void LogWriter::append(std::string& text, double value) const {
  if (format_ == LogFormat::json && !std::isfinite(value)) {
    text += "null";
  } else {
    printer_(text, value);
  }
}

ScorePrinter score_printer(Precision precision) {
  return [precision](std::string& text, double score) { append_score(text, score, precision); };
}

void write_log(const RunResult& result, LogFormat format, Precision precision, const TextSink& sink) {
  write_log_with(result, format, score_printer(precision), sink);
}

void write_log_with(const RunResult& result, LogFormat format, const ScorePrinter& printer,
                    const TextSink& sink) {
  LogWriter out(result, format, printer, sink);
  std::array{write_xml_log, write_json_log, write_csv_log, write_sub_log}.at(
      static_cast<std::size_t>(format))(out);
  out.flush();
}

}  // namespace acuity
