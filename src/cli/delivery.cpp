#include "cli/delivery.h"

#include <algorithm>
#include <set>

#include "cli/interruption.h"
#include "cli/summary.h"
#include "input/address.h"

namespace acuity {

Delivery::Delivery(const Request& request, std::span<const std::string> inputs, Console& console)
    : request_(request), console_(console) {
  if (request.log) {
    const OutputKind kind = request.comparison.as_libvmaf ? OutputKind::libvmaf_log : OutputKind::log;
    for (const std::optional<std::string>& path : request.log->paths) logs_.emplace_back(path, inputs, kind);
  }
  const ResultRequest& results = request.results;
  if (results.report) report_.emplace(results.report->path, inputs, OutputKind::page);
  standard_output_taken_ = std::ranges::any_of(logs_, &LogFile::is_standard_output) ||
                           (report_ && report_->is_standard_output()) ||
                           (results.jsonl && is_standard_output(results.jsonl->path));
}

Ending Delivery::deliver(std::vector<ReportEntry> entries, const std::string& summary) {
  write_logs(entries);
  const std::vector<std::string> misses = failed_checks(entries);
  print(summary);
  write_report(entries);
  for (const ReportEntry& entry : entries) {
    if (entry.result->failure) failures_.emplace_back(entry.result->failure_kind, *entry.result->failure);
  }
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

void Delivery::write_report(std::span<ReportEntry> entries) {
  const auto is_bare_failure = [](const ReportEntry& entry) { return !has_scores(*entry.result); };
  if (!report_ || std::ranges::all_of(entries, is_bare_failure)) return;
  try {
    // Whoever interrupts a run does not want to wait for more decoding.
    const std::string page = make_report(
        entries, {request_.comparison.statistics, caught_signal != 0 ? 0 : request_.results.pictures});
    report_->write([&page](const TextSink& sink) { sink(page); });
  } catch (const Error& error) {
    failures_.push_back(error);
  }
}

void Delivery::print(const std::string& summary) {
  const bool logged = request_.log || request_.results.jsonl;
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
