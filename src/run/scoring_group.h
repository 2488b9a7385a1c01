// The rungs that are scored in one form, and so share an engine and its work on the reference.
#pragma once

#include "engine/engine.h"
#include "run/fault_watch.h"

namespace acuity {

class ScoringGroup {
 public:
  // Throws if the settings do not suit the format, or the device cannot start.
  ScoringGroup(Ladder& ladder, std::vector<LadderRung*> rungs, const ComparisonRequest& request,
               Settings settings, ScoreSink sink);
  ScoringGroup(const ScoringGroup&) = delete;
  ScoringGroup& operator=(const ScoringGroup&) = delete;

  [[nodiscard]] FrameRange frames_needed() const { return engine_->frames_needed(); }

  // Tells the results which metric has aggregates, and hands its sums to the observer and, with `keep`, to
  // them.
  void record_sums(bool keep, const ComparisonObserver& observer);

  // Takes the next reference frame with the rungs' current partners. A failure fails the rungs.
  void push(const Frame& reference);
  // Completes the results. Unless the clip `has_ended`, frames that await later ones get no scores.
  void finish(bool has_ended);

 private:
  struct Step;

  void load(Step& step, const FrameBuffers& buffers) const;
  void watch_loaded_steps();
  void run_engine(const std::function<void()>& action);

  std::vector<LadderRung*> rungs_;
  std::deque<FaultWatch> watches_;           // one for each rung
  std::deque<std::shared_ptr<Step>> steps_;  // whose signatures the watches have yet to see
  std::int64_t next_frame_ = 0;
  ScoreSink sink_;
  std::vector<std::int64_t> scored_ends_;  // for each rung
  bool in_sink_ = false;
  std::optional<Engine> engine_;  // last, so that its workers end first
};

}  // namespace acuity
