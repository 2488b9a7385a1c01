// The subcommands that work on saved logs.
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/subcommands.h"
#include "cli/summary.h"
#include "input/address.h"
#include "logs/escape.h"
#include "logs/jsonl_writer.h"
#include "logs/saved_log.h"
#include "results/merge.h"
#include "results/run_statistics.h"
#include "run/inspection.h"
#include "run/log_names.h"

namespace acuity {
namespace {

std::optional<std::string> log_path(const std::string& argument) {
  return argument == "-" ? std::nullopt : std::optional(argument);
}

// The results in each log.
std::vector<std::vector<RunResult>> read_logs(std::span<const std::string> arguments) {
  if (arguments.empty()) throw Error(ErrorKind::usage, "no log is named");
  std::vector<std::vector<RunResult>> logs;
  for (const std::string& argument : arguments) logs.push_back(read_log(log_path(argument)));
  return logs;
}

// Without thresholds, a log keeps the checks that it has.
void judge_saved(RunResult& result, const ComparisonRequest& request) {
  if (!request.checks.thresholds.empty())
    add_checks(result, request.checks, frame_rate_of(result, request.statistics));
}

std::string merge_summary(const Request& request, std::span<const RunResult> results,
                          std::span<const std::string> names) {
  std::string text;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const RunResult& result = results[i];
    std::vector<Aggregate> values;
    for (const std::size_t column : headline_columns(result.scores, model_names(result))) {
      const ScoreTable::Metric& metric = result.scores.metrics()[column];
      const bool has_aggregate = std::ranges::count(result.aggregates, metric.name, &Aggregate::name) > 0;
      if (metric.pool.count() > 0 && !has_aggregate)
        values.push_back({metric.name, metric.pool.result().mean});
    }
    values.insert(values.end(), result.aggregates.begin(), result.aggregates.end());
    if (results.size() > 1) text += fmt::format("{}{}\n", i > 0 ? "\n" : "", printable(names[i]));
    for (const auto& [name, value] : values)
      text += fmt::format("{}: {}\n", printable(name), summary_score(value, request.precision));
    text += summarise(
        result, {}, {.details = false, .statistics = statistics_summary(request, results.subspan(i, 1), {})});
    const FrameRange range = range_of(result);
    if (!request.quiet) text += fmt::format("merged: frames {}:{}\n", range.first, range.end);
  }
  return text;
}

// A log that does not describe its encode leaves the size and the bitrate to the file.
void probe_encode(ReportEntry& entry, const ComparisonRequest& videos) {
  const InputRequest& input = videos.encodes.front();
  if (std::error_code ignored; !input.path || !std::filesystem::is_regular_file(*input.path, ignored)) return;
  SourceInfo info = probe_input(input, videos.open, false);
  const std::int64_t frames = range_of(*entry.result).end;
  if (!info.bitrate && info.bytes && info.rate && frames > 0) {
    info.bitrate = static_cast<std::int64_t>(8 * static_cast<double>(*info.bytes) * info.rate->value() /
                                             static_cast<double>(frames));
  }
  entry.encode = std::move(info);
}

void point_to_videos(const Draft& draft, std::span<ReportEntry> entries) {
  const std::vector<std::string>& encodes = draft.distorted;
  if (!encodes.empty() && encodes.size() != entries.size()) {
    throw Error(ErrorKind::usage,
                fmt::format("give -d once for each of the {} encodes, in their order", entries.size()));
  }
  for (std::size_t i = 0; i < entries.size(); ++i) {
    std::optional<ComparisonRequest>& videos = entries[i].videos;
    if (!videos && !draft.reference && encodes.empty()) continue;
    if (!videos && (!draft.reference || encodes.empty())) {
      throw Error(ErrorKind::usage,
                  fmt::format("'{}' does not name its videos, so give both -r and -d", entries[i].name));
    }
    // libvmaf pairs frame by frame.
    ComparisonRequest request = videos.value_or(
        ComparisonRequest{.encodes = {{}},
                          .open = draft.request.comparison.open,
                          .pairing = {.inspect = false, .align = Align::off, .pair_by = PairBy::frame}});
    if (draft.reference) request.reference.path = draft.reference;
    if (!encodes.empty()) {
      request.encodes.front().path = encodes[i];
      entries[i].name = redacted(encodes[i]);
    }
    if (!videos) probe_encode(entries[i], request);
    videos = std::move(request);
  }
}

}  // namespace

Ending run_merge_command(Draft& draft, Console& console) {
  const Request& request = draft.request;
  if (draft.time_range)
    throw Error(ErrorKind::usage, "logs are merged by frames, so give --frames as numbers");
  settle_outputs(draft);
  const std::vector<std::vector<RunResult>> logs = read_logs(draft.files);

  std::vector<RunResult> results;
  for (std::size_t encode = 0; encode < logs.front().size(); ++encode) {
    std::vector<Piece> pieces;
    for (std::size_t i = 0; i < logs.size(); ++i) {
      if (logs[i].size() != logs.front().size()) {
        throw Error(ErrorKind::input,
                    fmt::format("cannot merge: '{}' has {} encodes, and '{}' has {}", draft.files[0],
                                logs.front().size(), draft.files[i], logs[i].size()));
      }
      pieces.push_back({fmt::format("'{}'", draft.files[i]), &logs[i][encode]});
    }
    add_statistics(results.emplace_back(merge_results(pieces, draft.range)), request.comparison.statistics);
    judge_saved(results.back(), request.comparison);
    for (const std::string& warning : results.back().warnings) console.warning(warning);
  }
  for (const std::string& warning : request.comparison.warnings) console.warning(warning);

  std::vector<std::string> inputs = draft.files;
  std::vector<ReportEntry> entries;
  entries.reserve(results.size());
  for (const RunResult& result : results) entries.push_back(saved_entry(result, draft.files.front(), inputs));
  const std::vector<std::string> names = names_of(entries);
  place_outputs(draft.request, names);
  Delivery delivery(request, inputs, console);
  if (request.results.jsonl) {
    LogFile(request.results.jsonl->path, inputs, OutputKind::log).write([&](const TextSink& sink) {
      write_jsonl(results, sink);
    });
  }
  return delivery.deliver(std::move(entries), merge_summary(request, results, names));
}

Ending run_report_command(Draft& draft, Console& console) {
  Request& request = draft.request;
  if (draft.output) request.results.report = {log_path(*draft.output)};
  if (!request.results.report && !request.results.summary)
    throw Error(ErrorKind::usage, "the page needs a name: give -o FILE");
  settle_raw_format(draft);
  std::vector<std::vector<RunResult>> logs = read_logs(draft.files);

  std::vector<std::string> inputs = draft.files;
  inputs.insert(inputs.end(), draft.distorted.begin(), draft.distorted.end());
  inputs.push_back(draft.reference.value_or(""));
  std::vector<ReportEntry> entries;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    for (RunResult& result : logs[i]) {
      judge_saved(result, request.comparison);
      entries.push_back(saved_entry(result, draft.files[i], inputs));
    }
  }
  point_to_videos(draft, entries);
  place_outputs(request, names_of(entries));
  return Delivery(request, inputs, console).deliver(std::move(entries), "");
}

}  // namespace acuity
