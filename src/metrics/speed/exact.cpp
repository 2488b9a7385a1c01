#include "metrics/speed/exact.h"

#include <array>

namespace acuity::speed {
namespace {

// Of a number from 1 up to 2; both have 63 fraction bits. Each squaring gives one more bit, with no help from
// a maths library, whose last digits vary.
constexpr u64 log2_by_squaring(u64 value) {
  u64 logarithm = 0;
  for (int bit = 0; bit < 63; ++bit) {
    const __uint128_t square = __uint128_t{value} * value;
    const int reaches_two = static_cast<int>(square >> 127);
    logarithm = 2 * logarithm + reaches_two;
    value = static_cast<u64>(square >> (63 + reaches_two));
  }
  return logarithm;
}

constexpr auto kLogTable = [] {
  constexpr u64 kIntervals = 1 << kLogTableBits;
  constexpr u64 kOne = 1 << 11;
  std::array<u64, 2 * kIntervals> table{kOne, 0};
  for (u64 i = 1; i < kIntervals; ++i) {
    // Rounded up, so that no product with a number of the interval falls below 1.
    const u64 factor = divide_up(kOne * kIntervals, kIntervals + i);
    table[2 * i] = factor;
    table[2 * i + 1] = (u64{1} << 63) - log2_by_squaring(factor << 53);
  }
  return table;
}();

}  // namespace

std::span<const u64> log_table() { return kLogTable; }

}  // namespace acuity::speed
