// Turns the sums of consecutive frames into features and model scores, and hands them to the sink.
#pragma once

#include <vector>

#include "engine/work_plan.h"

namespace acuity {

// Which frames are reported.
struct FrameSelection {
  FrameRange range;
  int subsample = 1;

  [[nodiscard]] bool in_range(i64 frame) const { return frame >= range.first && frame < range.end; }
  [[nodiscard]] bool reports(i64 frame) const { return in_range(frame) && frame % subsample == 0; }
};

// Whether an encode has a picture for a frame. Without one, the frame gets no scores for it.
enum class Presence {
  paired,
  unpaired,
  ended  // for good: its scores are those of a clip that ends before this frame
};

class ScoreAssembler {
 public:
  // The first call of add() is for `first_frame`.
  ScoreAssembler(const WorkPlan& plan, FrameSelection selection, i64 first_frame, ScoreSink sink);

  // Takes the next frame's sums and each encode's presence, and reports the frame that they make final.
  void add(std::span<const u64> sums, std::span<const Presence> presences);
  // Reports the last frames of the clip.
  void finish();

  [[nodiscard]] std::vector<Aggregate> aggregates(int encode) const;

  // Shows what each frame adds to the aggregates of a metric, before that frame's scores. `metric` is its
  // index in the plan.
  using TermObserver = std::function<void(i64 frame, int encode, int metric, std::span<const u64> sums)>;
  void observe_terms(TermObserver observer) { term_observer_ = std::move(observer); }

 private:
  class Window;

  [[nodiscard]] std::size_t recent_offset(i64 frame) const {
    return frame % recent_frames_ * plan_.needs.sums;
  }
  void report_until(i64 end);
  void add_to_totals(i64 frame, int encode);
  void score_features(i64 frame, int encode);
  void predict();

  const WorkPlan& plan_;
  FrameSelection selection_;
  ScoreSink sink_;
  TermObserver term_observer_;
  i64 added_end_;
  i64 reported_end_;
  i64 recent_frames_;
  std::vector<u64> recent_;  // a ring of the last frames' sums
  std::vector<std::vector<Presence>> recent_presences_;
  std::vector<i64> ends_;  // by encode
  std::vector<std::vector<ClipTotals>>
      totals_;  // by encode and metric; empty where the metric has no aggregates
  std::vector<u64> terms_;
  std::vector<double> row_;
  std::vector<double> inputs_;
  std::vector<double> outputs_;
};

}  // namespace acuity
