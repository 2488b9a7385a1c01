// Chooses the CRF to try next, from what the earlier ones gave.
#pragma once

#include <span>

#include "results/subjects.h"
#include "search/encoder.h"

namespace acuity::search {

struct Target {
  Subject subject;
  double limit = 0;
  bool of_model = false;

  [[nodiscard]] bool is_met_by(double score) const;
  // How often the distortion could double before the target is missed, which falls almost evenly with the
  // CRF. It is finite, and negative exactly if the target is missed.
  [[nodiscard]] double margin(double score) const;
};

struct Attempt {
  int steps = 0;
  std::vector<double> margins;  // one for each target

  [[nodiscard]] double least_margin() const;
};

[[nodiscard]] int first_steps(const CrfScale& scale, std::span<const Target> targets);

// Of at least one attempt. None once an attempt that meets the targets has a neighbour that does not, or the
// scale has ended.
[[nodiscard]] std::optional<int> next_steps(const CrfScale& scale, std::vector<Attempt> attempts);

}  // namespace acuity::search
