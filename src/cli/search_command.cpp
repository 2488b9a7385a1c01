// `acuity search`: finds the highest CRF that meets the targets.
#include <fmt/format.h>

#include "cli/interruption.h"
#include "cli/subcommands.h"
#include "core/text.h"
#include "run/streaming.h"
#include "search/search.h"

namespace acuity {
namespace {

std::string targets_text(const SearchResult& result) {
  std::vector<std::string> targets;
  for (const Threshold& target : result.targets) {
    targets.push_back(fmt::format("{} {} {}", printable(target.subject),
                                  target.kind == Check::Kind::floor ? "at least" : "at most", target.limit));
  }
  return fmt::format("{}", fmt::join(targets, " and "));
}

std::string plan_line(const SearchResult& result) {
  return fmt::format("searching {} for {}, on {}\n", printable(result.encoder), targets_text(result),
                     result.stretches > 0 ? fmt::format("{} stretch{} of the {:.0f} s", result.stretches,
                                                        result.stretches == 1 ? "" : "es", result.seconds)
                                          : fmt::format("all {:.1f} s", result.seconds));
}

std::string probe_line(const Probe& probe, Precision precision) {
  std::string line = fmt::format("crf {}{}:", probe.crf, probe.verifies ? ", the whole file" : "");
  for (const auto& [name, value] : probe.scores)
    line += fmt::format(" {} {},", printable(name), summary_score(value, precision));
  return line + fmt::format(" {:.1f} kbit/s: {}{}\n", probe.bitrate / 1000, probe.met ? "met" : "missed",
                            probe.cached ? " (cached)" : "");
}

std::string bytes_text(double bytes) {
  if (bytes < 1e6) return fmt::format("{:.1f} kB", bytes / 1e3);
  return bytes < 1e9 ? fmt::format("{:.1f} MB", bytes / 1e6) : fmt::format("{:.2f} GB", bytes / 1e9);
}

std::string answer_lines(const SearchResult& result, Precision precision) {
  const Probe& best = result.best;
  const char* const certainty = best.whole ? "" : " (expected)";
  std::string text = fmt::format("crf: {}\n", best.crf);
  for (const auto& [name, value] : best.scores)
    text += fmt::format("{}: {}{}\n", printable(name), summary_score(value, precision), certainty);
  text += fmt::format("bitrate: {:.1f} kbit/s{}\nsize: {} of video{}\n", best.bitrate / 1000, certainty,
                      bytes_text(result.bytes()), certainty);
  if (result.file) text += fmt::format("verified: {}\n", printable(*result.file));
  return text + fmt::format("command: {}\n", shell_line(result.command));
}

SearchResult search_aloud(const SearchRequest& search, const Request& request, Console& console) {
  SearchObserver observer{.on_warning = [&console](const std::string& message) { console.warning(message); },
                          .cancel = &interrupted};
  std::string shown_step;
  if (!request.quiet) {
    observer.on_start = [&console](const SearchResult& result) { console.note(plan_line(result)); };
    observer.on_progress = [&](const std::string& step, std::int64_t frames, std::int64_t total) {
      if (std::exchange(shown_step, step) != step) console.start_progress(total, step + ' ');
      console.show_progress(frames);
    };
    observer.on_probe = [&](const Probe& probe) { console.note(probe_line(probe, request.precision)); };
  }
  catch_interruptions();
  return search_crf(search, observer);
}

}  // namespace

Ending run_search_command(Draft& draft, Console& console) {
  const Request& request = draft.request;
  const SearchRequest search = settle_search(draft);
  std::optional<LogFile> output;
  if (draft.output) {
    output.emplace(*draft.output == "-" ? std::nullopt : draft.output, input_paths(search.comparison),
                   OutputKind::search);
  }
  const SearchResult result = search_aloud(search, request, console);
  console.clear_progress();

  // Before the file, whose failure would otherwise lose the answer.
  const std::string answer = answer_lines(result, request.precision);
  if (!(output && request.quiet))
    output && output->is_standard_output() ? console.note(answer) : Console::print(answer);
  if (output) output->write([&result](const TextSink& sink) { sink(search_as_json(result)); });
  if (!result.best.met) {
    console.error(fmt::format("no CRF reaches {}; the nearest is {}", targets_text(result), result.best.crf));
  }
  return {.below_threshold = !result.best.met};
}

}  // namespace acuity
