// The filter that takes a row or column of one length to another, with libswscale 5.1's coefficients.
#pragma once

#include <vector>

#include "core/numbers.h"

namespace acuity::scaling {

enum class Filter { bicubic, bilinear, lanczos };

// Where one table lies among the words of a scaler. It has 1 + `pairs` rows of `stride` words, one for each
// output: the first sample, which never falls, and then two 16-bit taps at a time, the earlier in the low
// half. The last tap may be a zero beyond the last sample.
struct TapTable {
  int offset = 0;
  int stride = 0;  // whole vectors
  int pairs = 0;
};

// Appends the table that takes `from` samples, at least 4, to `to`. Each output's taps add up to `total`.
[[nodiscard]] TapTable add_taps(Filter filter, int from, int to, int total, std::vector<i32>& words);

}  // namespace acuity::scaling
