// `acuity bdrate`: compares sets of encodes, or their saved logs.
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "cli/run.h"
#include "cli/subcommands.h"
#include "cli/summary.h"
#include "input/open_source.h"
#include "logs/saved_log.h"
#include "run/log_names.h"
#include "run/shorthand.h"

namespace acuity {
namespace {

struct SetMember {
  std::string set;
  std::string file;
  bool is_log = false;
  std::size_t count = 0;  // of its results: a master playlist or JSON Lines may have several
};

// Without a source nothing can be scored, so all must be logs.
std::vector<SetMember> members_of(const Draft& draft) {
  constexpr std::array<std::string_view, 4> kLogExtensions{"json", "jsonl", "xml", "csv"};
  std::vector<SetMember> members;
  for (const EncodeSet& set : draft.sets) {
    for (const std::string& file : files_of(set)) {
      members.push_back({set.name, file, std::ranges::count(kLogExtensions, extension_of(file)) > 0});
      if (members.back().is_log || draft.reference) continue;
      throw Error(ErrorKind::usage, fmt::format("'{}' is no log, so the source is needed to score it", file));
    }
  }
  return members;
}

void settle_source(Draft& draft) {
  if (draft.sets.empty()) throw Error(ErrorKind::usage, "a set is missing, such as --set x264='x264/*.mp4'");
  if (!draft.reference && !draft.files.empty()) {
    draft.reference = draft.files.front();
    draft.files.erase(draft.files.begin());
  }
  if (draft.files.empty()) return;
  throw Error(ErrorKind::usage,
              fmt::format("'{}' belongs to no set; put a set's pattern in quotes", draft.files.front()));
}

// Here --output is no log of frames.
void settle_rate_outputs(Draft& draft) {
  const std::optional<std::string> output = std::exchange(draft.output, std::nullopt);
  const bool csv = std::exchange(draft.log_format, std::nullopt).has_value();
  if (!output) return;
  ResultRequest& results = draft.request.results;
  std::optional<OutputPath>& place = csv || extension_of(*output) == "csv" ? results.summary
                                     : has_html_extension(*output)         ? results.report
                                                                           : results.rates_json;
  if (place) throw Error(ErrorKind::usage, "--output asks for the same as --summary or --report");
  place = OutputPath{*output == "-" ? std::nullopt : output};
}

// One run scores the videos of all sets.
void settle_videos(Draft& draft, std::span<SetMember> members) {
  for (SetMember& member : members) {
    if (member.is_log) continue;
    draft.files.push_back(member.file);
    const OpenOptions& open = draft.request.comparison.open;
    member.count =
        draft.distorted_stream ? 1 : std::max<std::size_t>(variants_of(member.file, open).size(), 1);
  }
  if (!draft.files.empty()) return settle_run(draft);
  place_outputs(draft.request, std::array{members.front().file});
}

}  // namespace

Ending run_bdrate_command(Draft& draft, Console& console) {
  settle_source(draft);
  settle_rate_outputs(draft);
  std::vector<SetMember> members = members_of(draft);
  settle_videos(draft, members);
  const Request& request = draft.request;
  const bool scores = !request.comparison.encodes.empty();

  std::vector<std::string> inputs = scores ? input_paths(request.comparison) : std::vector<std::string>();
  std::deque<RunResult> logged;
  std::vector<ReportEntry> saved;
  for (SetMember& member : members) {
    if (!member.is_log) continue;
    inputs.push_back(member.file);
    for (RunResult& result : read_log(member.file)) {
      saved.push_back(saved_entry(logged.emplace_back(std::move(result)), member.file, inputs));
      ++member.count;
    }
  }
  Delivery delivery(request, inputs, console);
  const Comparison comparison = scores ? compare_aloud(draft, console).comparison : Comparison();
  const std::vector<ReportEntry> scored = entries_of(request.comparison, comparison.results);

  std::vector<ReportEntry> entries;
  std::size_t next_saved = 0;
  std::size_t next_scored = 0;
  for (const SetMember& member : members) {
    for (std::size_t i = 0; i < member.count; ++i) {
      entries.push_back(member.is_log ? saved.at(next_saved++) : scored.at(next_scored++));
      entries.back().set = member.set;
    }
  }
  const std::vector<RateInput> points = rate_inputs(entries);
  RateComparison rates = compare_rates(points, draft.rate_scores);
  add_bd_rates(rates, points, request.comparison.checks.allowed);
  return delivery.deliver(std::move(entries),
                          rates.scores.empty() ? "" : summarise_rates(rates, request.precision), rates);
}

}  // namespace acuity
