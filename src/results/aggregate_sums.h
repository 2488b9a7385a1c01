// What an aggregate such as apsnr_y is made from. With it, the aggregate of any set of frames comes out
// exactly.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "acuity/features.h"

namespace acuity {

struct AggregateSums {
  FeatureRequest metric;             // without a name if the run has no aggregates
  std::size_t width = 0;             // sums for each frame
  std::vector<std::uint64_t> words;  // each frame's number and then its sums, also where subsampling skips it
  std::vector<FeatureRequest> further_metrics;  // with aggregates, whose sums follow those of `metric`

  [[nodiscard]] AggregateSums without_rows() const { return {metric, width, {}, further_metrics}; }
  [[nodiscard]] std::size_t rows() const { return words.size() / (1 + width); }
  [[nodiscard]] std::int64_t frame(std::size_t row) const {
    return static_cast<std::int64_t>(words[row * (1 + width)]);
  }
  [[nodiscard]] std::span<const std::uint64_t> sums(std::size_t row) const {
    return std::span(words).subspan(row * (1 + width) + 1, width);
  }
  // Frame numbers must rise.
  void add(std::int64_t number, std::span<const std::uint64_t> values) {
    words.push_back(static_cast<std::uint64_t>(number));
    words.insert(words.end(), values.begin(), values.end());
  }
};

}  // namespace acuity
