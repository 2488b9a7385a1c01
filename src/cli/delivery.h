// Hands results over: the logs, the checks, the report and the summary.
#pragma once

#include "cli/console.h"
#include "logs/log_file.h"
#include "report/report.h"
#include "run/request.h"

namespace acuity {

struct Ending {
  std::optional<ErrorKind> failure;  // the first
  bool below_threshold = false;
  bool check_failed = false;  // of `acuity check`
};

// With nothing to log, an older log is worth more than an empty one.
[[nodiscard]] inline bool has_scores(const RunResult& result) {
  return !result.failure || result.scores.rows() > 0;
}

class Delivery {
 public:
  // Checks that the outputs can be written, and are none of `inputs`. place_outputs() has named them.
  Delivery(const Request& request, std::span<const std::string> inputs, Console& console);

  // Of an output that the caller wrote.
  void add_failure(const Error& error) { failures_.push_back(error); }

  // An output that fails does not stop the others. Each failure is reported, the results' own too.
  [[nodiscard]] Ending deliver(std::vector<ReportEntry> entries, const std::string& summary);
  // For sets of encodes. Their errors are reported too.
  [[nodiscard]] Ending deliver(std::vector<ReportEntry> entries, const std::string& summary,
                               const RateComparison& rates);

 private:
  void write_logs(std::span<const ReportEntry> entries);
  [[nodiscard]] std::vector<std::string> failed_checks(std::span<const ReportEntry> entries) const;
  void write_report(std::span<ReportEntry> entries, const RateComparison& rates);
  void write_text(const std::optional<LogFile>& file, const std::function<std::string()>& text);
  void print_values(std::span<const ReportEntry> entries);
  void print(const std::string& summary);

  const Request& request_;
  Console& console_;
  std::vector<LogFile> logs_;
  std::optional<LogFile> report_;
  std::optional<LogFile> summary_;
  std::optional<LogFile> rates_json_;
  bool standard_output_taken_ = false;
  std::vector<Error> failures_;
};

// The lines or the table of statistics, if the request wants them in the summary.
[[nodiscard]] std::string statistics_summary(const Request& request, std::span<const RunResult> results,
                                             std::span<const std::string> names);

}  // namespace acuity
