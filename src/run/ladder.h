// A reference and its encodes, opened and matched, and stepped through together.
#pragma once

#include <deque>

#include "input/open_source.h"
#include "input/partner_finder.h"
#include "run/comparison.h"

namespace acuity {

// One encode.
struct LadderRung {
  int index = 0;
  RunResult result;
  bool active = true;  // it has neither ended nor failed
  // These are set if the result has a description.
  Match match;
  std::optional<FrameQueue> frames;
  std::unique_ptr<Converter> converter;
  std::shared_ptr<Converter> reference_converter;  // shared by the rungs that are scored in the same form
  std::optional<PartnerFinder> finder;
  PartnerFinder::Partner partner;  // of the current reference frame

  // The first failure counts.
  void fail(const Error& error);
};

class Ladder {
 public:
  // Throws if the reference cannot be opened. An encode that cannot is a failed rung.
  Ladder(const ComparisonRequest& request, const ComparisonObserver& observer);

  [[nodiscard]] const SourceInfo& reference() const { return reference_->info(); }
  [[nodiscard]] std::deque<LadderRung>& rungs() { return rungs_; }
  // Of the reference, after skipping and within the limit.
  [[nodiscard]] std::optional<std::int64_t> expected_frames() const;
  [[nodiscard]] double seconds_waited_for_decoders() const;

  // Gives each active rung its partner for a later reference frame, or ends it. Null once none is active.
  const Frame* advance_to(std::int64_t frame);

  // A warning for one rung, or with null for all.
  void warn(LadderRung* rung, const std::string& message);
  [[nodiscard]] bool is_cancelled() const { return observer_.cancel != nullptr && *observer_.cancel; }

 private:
  [[nodiscard]] std::unique_ptr<Source> open_checked(UnreadInput& input, LadderRung* rung);
  void open_rung(LadderRung& rung, UnreadInput& input);
  [[nodiscard]] bool pairs_by_time(LadderRung& rung);
  const Frame* step(std::int64_t frame);
  void find_partner(LadderRung& rung, std::int64_t frame, bool reference_ended);
  void end_rung(LadderRung& rung, std::int64_t frame, bool reference_ended);

  const ComparisonRequest& request_;
  const ComparisonObserver& observer_;
  std::optional<FrameQueue> reference_;
  std::deque<LadderRung> rungs_;
  std::int64_t next_frame_ = 0;
};

}  // namespace acuity
