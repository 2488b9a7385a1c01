// Reduces a series of scores to the four figures of a log, without keeping the series.
#pragma once

#include <cstdint>

namespace acuity {

struct Pooled {
  double min, max, mean, harmonic_mean;
};

// The sums are plain running sums, as in libvmaf, so the last bits depend on the order: add in frame order.
// NaN and infinity are not filtered.
class RunningPool {
 public:
  void add(double score);

  [[nodiscard]] std::int64_t count() const { return count_; }

  // Throws ErrorKind::usage if nothing was added.
  [[nodiscard]] Pooled result() const;

 private:
  std::int64_t count_ = 0;
  double min_ = 0;
  double max_ = 0;
  double sum_ = 0;
  double reciprocal_sum_ = 0;  // of score + 1, so that a score of 0 is allowed
};

}  // namespace acuity
