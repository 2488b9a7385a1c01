#include "cli/delivery.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "cli/interruption.h"
#include "cli/summary.h"
#include "input/address.h"
#include "rates/rate_files.h"
#include "results/subjects.h"

namespace acuity {

Delivery::Delivery(const Request& request, std::span<const std::string> inputs, Console& console)
    : request_(request), console_(console) {
  if (request.log) {
    const OutputKind kind = request.comparison.as_libvmaf ? OutputKind::libvmaf_log : OutputKind::log;
    for (const std::optional<std::string>& path : request.log->paths) {
      // Where this fails, the log's own check says why.
      if (std::error_code ignored; path && request.log->makes_folders)
        std::filesystem::create_directories(std::filesystem::path(*path).parent_path(), ignored);
      logs_.emplace_back(path, inputs, kind);
    }
  }
  const ResultRequest& results = request.results;
  if (results.report) report_.emplace(results.report->path, inputs, OutputKind::page);
  if (results.summary) summary_.emplace(results.summary->path, inputs, OutputKind::rates);
  if (results.rates_json) rates_json_.emplace(results.rates_json->path, inputs, OutputKind::rates);
  const auto takes_it = [](const std::optional<LogFile>& file) { return file && file->is_standard_output(); };
  standard_output_taken_ = std::ranges::any_of(logs_, &LogFile::is_standard_output) || takes_it(report_) ||
                           takes_it(summary_) || takes_it(rates_json_) ||
                           (results.jsonl && is_standard_output(results.jsonl->path));
}

Ending Delivery::deliver(std::vector<ReportEntry> entries, const std::string& summary) {
  const RateComparison rates = compare_rates(rate_inputs(entries));
  return deliver(std::move(entries), summary, rates);
}

Ending Delivery::deliver(std::vector<ReportEntry> entries, const std::string& summary,
                         const RateComparison& rates) {
  write_logs(entries);
  if (std::ranges::any_of(entries, [](const ReportEntry& entry) { return has_scores(*entry.result); })) {
    write_text(summary_, [&rates] { return rates_as_csv(rates); });
    write_text(rates_json_, [&rates] { return rates_as_json(rates); });
  }
  const std::vector<std::string> misses = failed_checks(entries);
  request_.results.printed.empty() ? print(summary) : print_values(entries);
  write_report(entries, rates);
  for (const ReportEntry& entry : entries) {
    if (entry.result->failure) failures_.emplace_back(entry.result->failure_kind, *entry.result->failure);
  }
  for (const std::string& error : rates.errors) failures_.emplace_back(ErrorKind::input, error);
  std::set<std::string_view> said;  // the reference's failure is that of every encode
  for (const Error& failure : failures_) {
    if (said.insert(failure.what()).second) console_.error(failure.what());
  }
  for (const std::string& miss : misses) console_.error(miss);
  return {failures_.empty() ? std::nullopt : std::optional(failures_.front().kind()), !misses.empty()};
}

void Delivery::write_logs(std::span<const ReportEntry> entries) {
  for (std::size_t i = 0; i < logs_.size() && request_.log; ++i) {
    const RunResult& result = *entries[i].result;
    const LogFormat format = request_.log->format;
    try {
      if (has_scores(result))
        logs_[i].write([&](const TextSink& sink) { write_log(result, format, request_.precision, sink); });
    } catch (const Error& error) {
      failures_.push_back(error);
    }
  }
}

// An incomplete run has its own error to tell.
std::vector<std::string> Delivery::failed_checks(std::span<const ReportEntry> entries) const {
  std::vector<std::string> misses;
  for (const ReportEntry& entry : entries) {
    if (entry.result->failure || request_.comparison.checks.thresholds.empty()) continue;
    for (const Check& check : entry.result->checks) {
      if (!check.passed) misses.push_back(entries.size() > 1 ? entry.name + ": " + check.text : check.text);
    }
  }
  return misses;
}

void Delivery::write_report(std::span<ReportEntry> entries, const RateComparison& rates) {
  const auto is_bare_failure = [](const ReportEntry& entry) { return !has_scores(*entry.result); };
  if (std::ranges::all_of(entries, is_bare_failure)) return;
  write_text(report_, [&] {
    // Whoever interrupts a run does not want to wait for more decoding.
    return make_report(entries, {request_.comparison.statistics,
                                 caught_signal != 0 ? std::optional(0) : request_.results.pictures, &rates});
  });
}

void Delivery::write_text(const std::optional<LogFile>& file, const std::function<std::string()>& text) {
  if (!file) return;
  try {
    file->write([whole = text()](const TextSink& sink) { sink(whole); });
  } catch (const Error& error) {
    failures_.push_back(error);
  }
}

// A part of a clip gives no number. In a ladder it keeps its line, so that the others keep their places.
void Delivery::print_values(std::span<const ReportEntry> entries) {
  try {
    std::string text;
    for (const ReportEntry& entry : entries) {
      const RunResult& result = *entry.result;
      if (result.failure && entries.size() == 1) continue;
      const double frame_rate = frame_rate_of(result, request_.comparison.statistics);
      for (const std::string& subject : request_.results.printed) {
        const double value =
            result.failure ? NAN : value_of(find_subject(subject, result), result, frame_rate);
        text += summary_score(value, request_.precision) + ' ';
      }
      text.back() = '\n';
    }
    Console::print(text);
  } catch (const Error& error) {
    failures_.push_back(error);
  }
}

void Delivery::print(const std::string& summary) {
  const bool logged = request_.log || request_.results.jsonl || rates_json_;
  if (failures_.empty() && logged && request_.quiet) return;
  try {
    // After a failed write it shows even if quiet: it is all that is left of the work.
    standard_output_taken_ || !failures_.empty() ? console_.note(summary) : Console::print(summary);
  } catch (const Error& error) {
    failures_.push_back(error);
  }
}

std::string statistics_summary(const Request& request, std::span<const RunResult> results,
                               std::span<const std::string> names) {
  if (!request.results.statistics_asked && (request.quiet || request.comparison.as_libvmaf)) return {};
  if (results.size() == 1)
    return statistics_lines(results.front(), request.results.worst_in_summary, request.precision);
  const std::string table = statistics_table(results, names, request.precision);
  return table.empty() ? table : '\n' + table;
}

}  // namespace acuity
