// A meter that saves work when several encodes have one reference.
#pragma once

#include "metrics/metric.h"

namespace acuity {

// One encode's part of a frame. `sums` starts at zero.
struct Rung {
  FramePictures pictures;
  std::span<u64> sums;
};

class LadderMeter : public Meter {
 public:
  // The sums are those of measuring each rung alone. There is at least one, and all have the same reference.
  virtual void measure_ladder(std::span<const Rung> rungs) = 0;

  void measure(const FramePictures& frame, std::span<u64> sums) final {
    const Rung only{frame, sums};
    measure_ladder({&only, 1});
  }
};

// For a meter of either kind.
inline void measure_rungs(Meter& meter, std::span<const Rung> rungs) {
  if (auto* const ladder = dynamic_cast<LadderMeter*>(&meter)) return ladder->measure_ladder(rungs);
  for (const Rung& rung : rungs) meter.measure(rung.pictures, rung.sums);
}

}  // namespace acuity
