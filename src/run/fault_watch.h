// Tells the user of an encode's frames that are out of step.
#pragma once

#include "run/ladder.h"

namespace acuity {

// Under Align::warn it checks the pairs after the fact, from their signatures. Under Align::follow it only
// reports what the rung's own aligner found.
class FaultWatch {
 public:
  FaultWatch(Ladder& ladder, LadderRung& rung, std::int64_t first_frame);

  [[nodiscard]] bool wants_signatures() const { return checker_ && !gave_up_; }
  // For each reference frame in turn, until the encode ends.
  void add_reference(const Signature& signature);
  void add_partner(std::int64_t encode_frame, const Signature& signature);

  // Puts the faults into the result.
  void finish();

 private:
  void check();

  Ladder& ladder_;
  LadderRung& rung_;
  std::optional<Aligner> checker_;
  bool gave_up_ = false;
};

}  // namespace acuity
