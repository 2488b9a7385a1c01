// The pictures of a request's reference and first encode, matched as in a run, for those who score them
// their own way.
#pragma once

#include "run/ladder.h"

namespace acuity {

class MatchedPair {
 public:
  // Both this and read() throw the encode's failure. The request must outlive the pair.
  explicit MatchedPair(const ComparisonRequest& request, const WarningSink& warn = {})
      : observer_{.on_warning = warn}, ladder_(request, observer_), rung_(ladder_.rungs().front()) {
    throw_failure();
  }

  [[nodiscard]] const Format& format() const { return rung_.result.format; }

  // Fills both with the next pair. False at the end.
  [[nodiscard]] bool read(const WritablePicture& reference, const WritablePicture& distorted) {
    while (ladder_.advance_to(next_frame_++)) {
      if (!rung_.partner.frame) continue;
      rung_.reference_converter->convert(*rung_.reference_frame, reference);
      rung_.converter->convert(rung_.partner.frame, distorted);
      return true;
    }
    throw_failure();
    return false;
  }

 private:
  void throw_failure() const {
    if (rung_.result.failure) throw Error(rung_.result.failure_kind, *rung_.result.failure);
  }

  ComparisonObserver observer_;
  Ladder ladder_;
  const LadderRung& rung_;
  std::int64_t next_frame_ = 0;
};

}  // namespace acuity
