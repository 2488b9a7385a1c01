// The rungs that are scored in one form, and so share an engine and its work on the reference.
#pragma once

#include "engine/engine.h"
#include "run/ladder.h"

namespace acuity {

class ScoringGroup {
 public:
  // Throws if the settings do not suit the format, or the device cannot start. Without a `device`, the
  // settings choose one.
  ScoringGroup(Ladder& ladder, std::vector<LadderRung*> rungs, const ComparisonRequest& request,
               Settings settings, const ComparisonObserver& observer, std::shared_ptr<gpu::Device> device);
  ScoringGroup(const ScoringGroup&) = delete;
  ScoringGroup& operator=(const ScoringGroup&) = delete;

  [[nodiscard]] FrameRange frames_needed() const { return engine_->frames_needed(); }
  [[nodiscard]] std::shared_ptr<gpu::Device> sole_device() const { return engine_->sole_device(); }

  // Digests the pairs that are scored, and those from `first` on that only the range leaves out.
  void take_digests(std::int64_t first);

  // Takes the rungs' current frames, which have this number. A failure fails the rungs.
  void push(std::int64_t frame);
  // Completes the results. Unless the clip `has_ended`, frames that await later ones get no scores.
  void finish(bool has_ended);

 private:
  struct Step;

  [[nodiscard]] std::vector<ResidentPicture> take_resident(Step& step) const;
  [[nodiscard]] std::vector<PictureLender> take_lent(Step& step) const;
  void load(Step& step, const FrameBuffers& buffers) const;
  void record_sums();
  [[nodiscard]] bool is_digested(std::int64_t frame) const;
  void digest_lead_in(std::int64_t frame);
  void deliver(const FrameScores& scores);
  void run_engine(const std::function<void()>& action);

  std::vector<LadderRung*> rungs_;
  const ComparisonRequest& request_;
  const ComparisonObserver& observer_;
  std::vector<std::unique_ptr<Converter>> rgb_converters_;  // for FrameBuffers::rgb
  std::optional<std::int64_t> digests_from_;
  std::deque<std::shared_ptr<Step>> steps_;  // whose digests await their scores
  std::optional<PictureBuffer> scratch_;     // for the lead-in
  std::int64_t next_frame_ = 0;
  std::vector<std::int64_t> scored_ends_;  // for each rung
  bool in_sink_ = false;
  std::optional<Engine> engine_;  // last, so that its workers end first
};

}  // namespace acuity
