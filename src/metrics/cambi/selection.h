// The sum of the largest banding values, by radix selection.
#pragma once

#include <span>
#include <vector>

#include "core/numbers.h"

namespace acuity::cambi {

class Selector {
 public:
  // Exact, with kFractionBits. At least `count` of the values are not 0.
  [[nodiscard]] u64 sum_of_largest(std::span<const f32> values, u32 count);

 private:
  std::vector<u32> counts_;
  std::vector<u64> low_sums_;
};

}  // namespace acuity::cambi
