// The instruction sets that the CPU code is built for.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace acuity {

enum class SimdLevel {
  reference,  // the plain scalar code
  sse4,
  avx2,
  avx512,
  avx512_icl,  // with VNNI: Ice Lake, Zen 4 and later
  neon,
};

[[nodiscard]] std::string_view to_string(SimdLevel level);

// What this processor can run, slowest first. The first is the reference.
[[nodiscard]] std::vector<SimdLevel> supported_simd_levels();

// The fastest supported level that libvmaf's `cpumask` leaves on.
[[nodiscard]] SimdLevel choose_simd_level(std::uint32_t cpu_mask);

// The mask that rules out every level above `level`.
[[nodiscard]] std::uint32_t cpu_mask_for(SimdLevel level);

// Highway's bit for a level other than the reference.
[[nodiscard]] std::int64_t highway_target(SimdLevel level);

}  // namespace acuity
