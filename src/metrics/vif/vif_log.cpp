#include <algorithm>
#include <bit>
#include <cmath>

#include "metrics/vif/vif.h"

namespace acuity::vif {

const std::array<i32, kMantissas>& mantissa_logs() {
  static const auto table = [] {
    std::array<i32, kMantissas> logs{};
    for (int i = 0; i < kMantissas; ++i) {
      // libvmaf takes the logarithm in binary32, which the 2^-10 stands for. No entry is within 1e-5 of a
      // tie.
      logs[i] = static_cast<i32>(
          std::floor(2048 * std::log2(1 + static_cast<double>(i) / kMantissas) + 0.5 + 0x1p-10));
    }
    return logs;
  }();
  return table;
}

i32 fixed_log(u32 value) {
  const int exponent = 31 - std::countl_zero(value);
  return 2048 * exponent + mantissa_logs()[(value >> (exponent - 15)) - kMantissas];
}

const std::array<u16, kMantissas / 8>& packed_mantissa_logs() {
  static const auto table = [] {
    std::array<u16, kMantissas / 8> packed{};
    for (std::size_t i = 0; i < packed.size(); ++i) {
      const std::span run = std::span(mantissa_logs()).subspan(8 * i, 8);
      packed[i] = static_cast<u16>(8 * run[0] + std::ranges::count(run, run[0] + 1));
    }
    return packed;
  }();
  return table;
}

}  // namespace acuity::vif
