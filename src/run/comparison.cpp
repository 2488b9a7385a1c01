#include "run/comparison.h"

#include <algorithm>
#include <chrono>

#include "run/identity.h"
#include "run/models.h"
#include "run/scoring_group.h"

namespace acuity {
namespace {

class ComparisonRun {
 public:
  ComparisonRun(const ComparisonRequest& request, const ComparisonObserver& observer, Settings settings)
      : request_(request), observer_(observer), settings_(std::move(settings)), ladder_(request, observer) {}

  std::vector<RunResult> run() {
    if (const std::optional<std::int64_t> frames = ladder_.expected_frames()) {
      total_ = std::max<std::int64_t>(std::min(*frames, settings_.range.end) - settings_.range.first, 0);
      settings_.expected_frames = *total_ * std::ssize(ladder_.rungs());
    }
    form_groups();
    announce();
    const auto start = std::chrono::steady_clock::now();
    const bool has_ended = push_frames();
    for (ScoringGroup& group : groups_) group.finish(has_ended);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    std::vector<RunResult> results;
    for (LadderRung& rung : ladder_.rungs()) {
      if (rung.result.description) complete(rung, elapsed.count());
      results.push_back(std::move(rung.result));
    }
    return results;
  }

 private:
  void form_groups() {
    std::vector<std::vector<LadderRung*>> alike;
    for (LadderRung& rung : ladder_.rungs()) {
      if (!rung.active) continue;
      auto group = std::ranges::find(alike, rung.reference_converter,
                                     [](const auto& rungs) { return rungs.front()->reference_converter; });
      if (group == alike.end()) group = alike.emplace(group);
      group->push_back(&rung);
    }
    for (const std::vector<LadderRung*>& rungs : alike) {
      try {
        groups_.emplace_back(ladder_, rungs, request_, settings_, observer_.on_scores);
        groups_.back().record_sums(request_.keep_rows, observer_);
      } catch (const Error& error) {
        for (LadderRung* rung : rungs) rung->fail(error);
      }
    }
  }

  void announce() {
    std::vector<ModelRecord> models;
    std::ranges::transform(request_.models, std::back_inserter(models), record_of);
    const std::string reference_fingerprint = fingerprint_of(request_.reference.path);
    for (LadderRung& rung : ladder_.rungs()) {
      if (!rung.active) continue;
      RunDescription& run = *rung.result.description;
      run.models = models;
      run.settings = record_settings(request_);
      run.reference_fingerprint = reference_fingerprint;
      run.distorted_fingerprint = fingerprint_of(request_.encodes[rung.index].path);
      if (observer_.on_start) observer_.on_start(rung.index, rung.result);
    }
  }

  // False if the run is cancelled.
  bool push_frames() {
    if (groups_.empty()) return true;
    const FrameRange needed = groups_.front().frames_needed();  // the same metrics need the same frames
    for (std::int64_t frame = needed.first; frame < needed.end; ++frame) {
      const Frame* const reference = ladder_.advance_to(frame);
      if (reference == nullptr) return std::ranges::none_of(ladder_.rungs(), &LadderRung::active);
      for (ScoringGroup& group : groups_) group.push(*reference);
      if (observer_.on_progress && frame >= settings_.range.first && frame < settings_.range.end) {
        observer_.on_progress(frame + 1 - settings_.range.first, total_);
      }
    }
    return true;
  }

  // With what only reading the inputs could tell.
  void complete(LadderRung& rung, double seconds) {
    RunDescription& run = *rung.result.description;
    run.reference = ladder_.reference();
    run.distorted = rung.frames->info();
    for (const SourceInfo* input : {&run.reference, &run.distorted}) {
      for (const std::string& change : input->changes) {
        run.conversions.push_back({input == &run.reference, "change", change, to_string(rung.result.format)});
      }
    }
    rung.result.fps = static_cast<double>(run.range.end - run.range.first) / seconds;
    rung.result.decoder_wait = ladder_.seconds_waited_for_decoders() / seconds;
  }

  const ComparisonRequest& request_;
  const ComparisonObserver& observer_;
  Settings settings_;
  Ladder ladder_;
  std::deque<ScoringGroup> groups_;
  std::optional<std::int64_t> total_;
};

}  // namespace

Comparison compare(const ComparisonRequest& request, const ComparisonObserver& observer) {
  if (request.encodes.empty()) throw Error(ErrorKind::usage, "there must be at least one encode");
  Settings settings = load_settings(request);
  settings.expected_frames.reset();
  Comparison comparison;
  comparison.models = settings.models;
  comparison.results = ComparisonRun(request, observer, std::move(settings)).run();
  return comparison;
}

}  // namespace acuity
