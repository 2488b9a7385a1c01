#include "metrics/simd/level.h"

#include <hwy/targets.h>

#include <array>

namespace acuity {
namespace {

struct LevelFacts {
  SimdLevel level;
  std::string_view name;
  std::int64_t target;
  std::uint32_t mask_bits;  // of the instruction sets that it uses; any of them turns it off
};

constexpr std::array kLevels{
    LevelFacts{SimdLevel::reference, "scalar", 0, 0},
    LevelFacts{SimdLevel::sse4, "SSE4", HWY_SSE4, 7},
    LevelFacts{SimdLevel::avx2, "AVX2", HWY_AVX2, 15},
    LevelFacts{SimdLevel::avx512, "AVX-512", HWY_AVX3, 31},
    LevelFacts{SimdLevel::avx512_icl, "AVX-512 ICL", HWY_AVX3_DL, 63},
    LevelFacts{SimdLevel::neon, "NEON", HWY_NEON, 1},
};

const LevelFacts& facts(SimdLevel level) { return kLevels.at(static_cast<std::size_t>(level)); }

}  // namespace

std::string_view to_string(SimdLevel level) { return facts(level).name; }

std::vector<SimdLevel> supported_simd_levels() {
  const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  std::vector<SimdLevel> levels;
  for (const LevelFacts& entry : kLevels) {
    if ((entry.target & targets) == entry.target) levels.push_back(entry.level);
  }
  return levels;
}

SimdLevel choose_simd_level(std::uint32_t cpu_mask) {
  std::vector<SimdLevel> levels = supported_simd_levels();
  while ((facts(levels.back()).mask_bits & cpu_mask) != 0) levels.pop_back();
  return levels.back();
}

std::uint32_t cpu_mask_for(SimdLevel level) { return ~facts(level).mask_bits; }

std::int64_t highway_target(SimdLevel level) { return facts(level).target; }

}  // namespace acuity
