// The host's half of words.k.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "gpu/kernel.h"
#include "metrics/grid.h"

namespace acuity::float_sum {

#include "metrics/float_sum/words.k"

// Takes the column sums of a row of runs. They are 0 from `columns` to the end of the last run.
inline void add_runs(const f32* column_sums, int columns, u64* words) {
  for (int left = 0; left < columns; left += kRunColumns) {
    const f32* const run = column_sums + left;
    std::array<f32, kRunParts> parts;
    for (int i = 0; i < kRunParts; ++i) parts[i] = run[i];
    for (int start = kRunParts; start < kRunColumns; start += kRunParts) {
      for (int i = 0; i < kRunParts; ++i) parts[i] += run[start + i];
    }
    const f32 total = (parts[0] + parts[2]) + (parts[1] + parts[3]);
    const auto bits = std::bit_cast<u32>(total);
    if (total > 0) words[word_of(bits)] += share_of(bits);
  }
}

// No value is negative or subnormal.
inline void add_map(const Grid<f32>& map, u64* words) {
  for (int top = 0; top < map.height(); top += kRunRows) {
    std::vector<f32> column_sums(round_up(map.width(), kRunColumns));
    for (int y = top; y < std::min(top + kRunRows, map.height()); ++y) {
      for (int x = 0; x < map.width(); ++x) column_sums[x] += map(x, y);
    }
    add_runs(column_sums.data(), map.width(), words);
  }
}

// Of the sum with this index among `words`.
[[nodiscard]] inline double value_of(std::span<const u64> words, int sum) {
  double total = 0;
  for (int word = 0; word < kSumWords; ++word) {
    const u64 shares = words[sum * kSumWords + word];
    if (shares != 0) total += std::ldexp(static_cast<double>(shares), 16 * word - 150);
  }
  return total;
}

}  // namespace acuity::float_sum
