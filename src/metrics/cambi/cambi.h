// The three ways to carry out a measurement. All leave the same sums.
#pragma once

#include <memory>
#include <span>

#include "metrics/cambi/measurement.h"

namespace acuity::cambi {

// Owns its working memory, and refers to its measurement.
class PlaneMeter {
 public:
  virtual ~PlaneMeter() = default;
  // `sums` starts at zero. Samples above the bit depth are noted in it, and count as the peak.
  virtual void measure(const Plane& plane, std::span<u64> sums) = 0;
};

[[nodiscard]] std::unique_ptr<PlaneMeter> make_reference_meter(const Measurement& measurement);
[[nodiscard]] std::unique_ptr<PlaneMeter> make_simd_meter(const Measurement& measurement, SimdLevel level);

// The sums of the measurements follow one another. They all share the same stages.
void plan_on_device(std::span<const Measurement> measurements, gpu::Plan& plan);

}  // namespace acuity::cambi
