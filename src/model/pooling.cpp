#include "model/pooling.h"

#include "acuity/error.h"

namespace acuity {

void RunningPool::add(double score) {
  if (count_ == 0 || score < min_) min_ = score;
  if (count_ == 0 || score > max_) max_ = score;
  sum_ += score;
  reciprocal_sum_ += 1 / (score + 1);
  ++count_;
}

Pooled RunningPool::result() const {
  if (count_ == 0) throw Error(ErrorKind::usage, "there are no scores to pool");
  const auto count = static_cast<double>(count_);
  return {.min = min_, .max = max_, .mean = sum_ / count, .harmonic_mean = count / reciprocal_sum_ - 1};
}

}  // namespace acuity
