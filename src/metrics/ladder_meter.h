// A meter that saves work when several encodes have one reference.
#pragma once

#include "metrics/metric.h"

namespace acuity {

class LadderMeter : public Meter {
 public:
  void measure_ladder(std::span<const Rung> rungs) override = 0;

  void measure(const FramePictures& frame, std::span<u64> sums) final {
    const Rung only{frame, sums};
    measure_ladder({&only, 1});
  }
};

}  // namespace acuity
