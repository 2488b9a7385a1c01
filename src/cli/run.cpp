#include "cli/run.h"

#include <algorithm>

#include "cli/interruption.h"
#include "cli/subcommands.h"
#include "cli/summary.h"
#include "input/address.h"
#include "results/subjects.h"
#include "run/streaming.h"

namespace acuity {

StreamedComparison compare_aloud(const Draft& draft, Console& console) {
  const Request& request = draft.request;
  const ResultRequest& wanted = request.results;
  ComparisonObserver observer{
      .on_warning = [&console](const std::string& message) { console.warning(message); },
      .cancel = &interrupted};
  // Not earlier: there is nothing to save yet, and opening a named pipe cannot be cancelled.
  observer.on_start = [&](int /*encode*/, const RunResult& result) {
    for (const auto* subjects : {&wanted.printed, &draft.rate_scores}) {
      for (const std::string& subject : *subjects) (void)find_subject(subject, result);
    }
    catch_interruptions();
  };
  if (!request.quiet) {
    observer.on_progress = [&console](std::int64_t frames, std::optional<std::int64_t> total) {
      if (frames == 1) console.start_progress(total);
      console.show_progress(frames);
    };
  }
  StreamedComparison outcome;
  if (wanted.jsonl) {
    outcome = compare_streaming(request.comparison, {wanted.jsonl->path, wanted.resume, wanted.overwrite},
                                observer, interrupted);
  } else {
    outcome.comparison = compare(request.comparison, observer);
  }
  console.clear_progress();
  return outcome;
}

std::vector<ReportEntry> entries_of(const ComparisonRequest& request, std::span<const RunResult> results) {
  std::vector<ReportEntry> entries;
  for (std::size_t i = 0; i < request.encodes.size(); ++i) {
    ComparisonRequest videos = request;
    videos.encodes = {request.encodes[i]};
    entries.push_back({redacted(request.encodes[i].path.value_or("-")), &results[i], std::move(videos)});
  }
  return entries;
}

namespace {

std::string summary_of(const Request& request, const Comparison& comparison,
                       std::span<const std::string> names) {
  if (std::ranges::none_of(comparison.results, has_scores)) return {};
  const Settings& settings = request.comparison.settings;
  const std::span<const Model> models = settings.predict ? comparison.models : std::span<const Model>();
  const SummaryStyle style{.precision = request.precision,
                           .features = !settings.predict || !settings.features.empty(),
                           .model_inputs = !settings.predict || request.comparison.as_libvmaf,
                           .details = !request.quiet,
                           .findings = !request.comparison.as_libvmaf,
                           .statistics = statistics_summary(request, comparison.results, names)};
  return comparison.results.size() == 1 ? summarise(comparison.results.front(), models, style)
                                        : summarise_ladder(comparison.results, names, models, style);
}

}  // namespace

Ending run_scoring(Draft& draft, Console& console) {
  settle_run(draft);
  const Request& request = draft.request;
  Delivery delivery(request, input_paths(request.comparison), console);
  const auto [comparison, stream_failure] = compare_aloud(draft, console);
  if (stream_failure) delivery.add_failure(*stream_failure);

  std::vector<ReportEntry> entries = entries_of(request.comparison, comparison.results);
  const std::vector<std::string> names = names_of(entries);
  return delivery.deliver(std::move(entries), summary_of(request, comparison, names));
}

}  // namespace acuity
