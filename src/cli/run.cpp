#include "cli/run.h"

#include <algorithm>
#include <set>

#include "cli/log_names.h"
#include "output/log_file.h"
#include "output/summary.h"

namespace acuity {
namespace {

// One for each encode, or none.
std::vector<LogFile> check_logs(const Request& request) {
  if (!request.log) return {};
  const ComparisonRequest& comparison = request.comparison;
  std::vector<std::string> inputs{comparison.reference.path.value_or("/dev/stdin")};
  for (const InputRequest& encode : comparison.encodes) inputs.push_back(encode.path.value_or("/dev/stdin"));
  for (const ModelRequest& model : comparison.models) inputs.push_back(model.path);
  if (!request.log->path) return {LogFile(std::nullopt, inputs)};
  std::vector<LogFile> logs;
  for (const std::string& path : paths_for_encodes(*request.log->path, comparison.encodes))
    logs.emplace_back(path, inputs);
  return logs;
}

Comparison compare_aloud(const Request& request, Console& console) {
  ComparisonObserver observer{
      .on_warning = [&console](const std::string& message) { console.warning(message); }};
  if (!request.quiet) {
    observer.on_progress = [&console](std::int64_t frames, std::optional<std::int64_t> total) {
      if (frames == 1) console.start_progress(total);
      console.show_progress(frames);
    };
  }
  Comparison comparison = compare(request.comparison, observer);
  console.clear_progress();
  return comparison;
}

// With nothing to log, an older log is worth more than an empty one.
bool has_scores(const RunResult& result) { return !result.failure || result.scores.rows() > 0; }

std::string summary_of(const Request& request, const Comparison& comparison) {
  if (std::ranges::none_of(comparison.results, has_scores)) return {};
  const Settings& settings = request.comparison.settings;
  const std::span<const Model> models = settings.predict ? comparison.models : std::span<const Model>();
  const SummaryStyle style{.precision = request.precision,
                           .features = !settings.predict || !settings.features.empty(),
                           .details = !request.quiet};
  if (comparison.results.size() == 1) return summarise(comparison.results.front(), models, style);
  std::vector<std::string> names;
  for (const InputRequest& encode : request.comparison.encodes) names.push_back(encode.path.value_or("-"));
  return summarise_ladder(comparison.results, names, models, style);
}

// Returns the failures.
std::vector<Error> write_logs(const Request& request, std::span<const LogFile> logs,
                              std::span<const RunResult> results) {
  std::vector<Error> failures;
  for (std::size_t i = 0; i < logs.size(); ++i) {
    if (!has_scores(results[i])) continue;
    try {
      logs[i].write(
          [&](const TextSink& sink) { write_log(results[i], request.log->format, request.precision, sink); });
    } catch (const Error& error) {
      failures.push_back(error);
    }
  }
  return failures;
}

}  // namespace

std::optional<ErrorKind> run_scoring(const Request& request, Console& console) {
  const std::vector<LogFile> logs = check_logs(request);
  const Comparison comparison = compare_aloud(request, console);
  std::vector<Error> failures = write_logs(request, logs, comparison.results);

  const std::string summary = summary_of(request, comparison);
  if (!failures.empty()) {
    console.note(summary);  // even if quiet: it is all that is left of the work
  } else if (logs.empty() || !request.quiet) {
    std::ranges::any_of(logs, &LogFile::is_standard_output) ? console.note(summary) : Console::print(summary);
  }

  for (const RunResult& result : comparison.results) {
    if (result.failure) failures.emplace_back(result.failure_kind, *result.failure);
  }
  std::set<std::string_view> said;  // the reference's failure is that of every encode
  for (const Error& failure : failures) {
    if (said.insert(failure.what()).second) console.error(failure.what());
  }
  return failures.empty() ? std::nullopt : std::optional(failures.front().kind());
}

}  // namespace acuity
