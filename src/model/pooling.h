// Reduces a series of scores to the four figures of a log, without keeping the series.
#pragma once

#include <cstdint>

#include "acuity/error.h"

namespace acuity {

struct Pooled {
  double min, max, mean, harmonic_mean;
};

// The sums are plain running sums, as in libvmaf, so the last bits depend on the order: add in frame order.
// NaN and infinity are not filtered.
class RunningPool {
 public:
  void add(double score) {
    if (count_ == 0 || score < min_) min_ = score;
    if (count_ == 0 || score > max_) max_ = score;
    sum_ += score;
    reciprocal_sum_ += 1 / (score + 1);
    ++count_;
  }

  [[nodiscard]] std::int64_t count() const { return count_; }

  // Throws ErrorKind::usage if nothing was added.
  [[nodiscard]] Pooled result() const {
    if (count_ == 0) throw Error(ErrorKind::usage, "there are no scores to pool");
    const auto count = static_cast<double>(count_);
    return {.min = min_, .max = max_, .mean = sum_ / count, .harmonic_mean = count / reciprocal_sum_ - 1};
  }

 private:
  std::int64_t count_ = 0;
  double min_ = 0;
  double max_ = 0;
  double sum_ = 0;
  double reciprocal_sum_ = 0;  // of score + 1, so that a score of 0 is allowed
};

}  // namespace acuity
