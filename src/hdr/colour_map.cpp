#include "hdr/colour_map.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <vector>

namespace acuity::hdr {
namespace {

// SMPTE ST 2084. Its tables are zimg's to the bit only if each operation is binary32, pow() included.
constexpr f32 kM1 = 0.1593017578125F;
constexpr f32 kM2 = 78.84375F;
constexpr f32 kC1 = 0.8359375F;
constexpr f32 kC2 = 18.8515625F;
constexpr f32 kC3 = 18.6875F;

// HLG's scene light is 1 at the nominal peak. Times this, its shadows are normal numbers in binary16.
constexpr double kSceneScale = 1024;

// Light is in units of 100 cd/m^2.
f32 light_of_pq(f32 signal) {
  const f32 z = std::pow(signal, 1 / kM2);
  const f32 ratio = std::max(z - kC1, 0.0F) / std::max(kC2 - kC3 * z, std::numeric_limits<f32>::min());
  return std::pow(ratio, 1 / kM1) * 100;
}

f32 pq_of_light(f32 light) {
  const f32 z = std::pow(light * 0.01F, kM1);
  return std::pow(1 + ((kC1 - 1) + (kC2 - kC3) * z) / (1 + kC3 * z), kM2);
}

// BT.1886, with black at 0 and white at 100 cd/m^2.
f32 light_of_sdr(f32 signal) { return std::pow(signal, 2.4F); }

// BT.2100's inverse OETF.
f32 scene_light_of_hlg(f32 signal) {
  constexpr double kA = 0.17883277;
  constexpr double kB = 0.28466892;
  constexpr double kC = 0.55991073;
  const double x = signal;
  return static_cast<f32>(kSceneScale * (x <= 0.5 ? x * x / 3 : (std::exp((x - kC) / kA) + kB) / 12));
}

// Its OOTF for the reference display: 1,000 cd/m^2, a gamma of 1.2, and black at 0.
f32 gain_of_hlg(f32 scene_luminance) {
  return static_cast<f32>(10 / kSceneScale * std::pow(scene_luminance / kSceneScale, 0.2));
}

f32 value_of_half(int bits) {
  const int exponent = bits >> 10;
  return std::ldexp(static_cast<f32>(exponent == 0 ? bits : bits % 1024 + 1024), std::max(exponent, 1) - 25);
}

// Each table is 0 where its argument is 0 or less.
std::vector<f32> make_tables(f32 (*light_of_signal)(f32), bool with_gain) {
  constexpr int kBlack = 16384;
  std::vector<f32> tables(kGainTable + (with_gain ? kHalfEntries : 0));
  for (int i = kBlack + 1; i < kLightEntries; ++i)
    tables[i] = light_of_signal(static_cast<f32>(i - kBlack) / 32768);
  for (int bits = 1; bits < kHalfEntries; ++bits) {
    tables[kPqTable + bits] = pq_of_light(value_of_half(bits));
    if (with_gain) tables[kGainTable + bits] = gain_of_hlg(value_of_half(bits));
  }
  return tables;
}

// H.273 has four numbers for BT.709's curve.
bool has_bt709_curve(Transfer transfer) {
  return std::ranges::count(std::array{1, 6, 14, 15}, static_cast<int>(transfer)) > 0;
}

std::optional<ColourMap> map_of_matrix(Matrix matrix) {
  if (matrix == Matrix::bt2020) return ColourMap{1.47459996F, -0.164553121F, -0.571353137F, 1.88139999F};
  if (matrix == Matrix::bt709) return ColourMap{1.57480001F, -0.187324271F, -0.46812427F, 1.8556F};
  if (matrix == Matrix::bt601) return ColourMap{1.402F, -0.344136286F, -0.714136286F, 1.772F};
  return std::nullopt;
}

}  // namespace

std::optional<ColourMap> colour_map_of(const Colour& colour) {
  // In the order of the formula's numbers for them.
  constexpr std::array kPrimaries{Primaries::bt2020, Primaries::bt709, Primaries::smpte432};
  const auto* const primaries = std::ranges::find(kPrimaries, colour.primaries);
  std::optional<ColourMap> map = map_of_matrix(colour.matrix);
  if (!map || primaries == kPrimaries.end() || !(colour.is_hdr() || has_bt709_curve(colour.transfer)))
    return std::nullopt;
  map->primaries = static_cast<i32>(primaries - kPrimaries.begin());
  map->is_hlg = colour.transfer == Transfer::hlg ? 1 : 0;
  return map;
}

std::span<const f32> colour_tables(Transfer transfer) {
  if (transfer == Transfer::pq) {
    static const std::vector<f32> pq = make_tables(light_of_pq, false);
    return pq;
  }
  if (transfer == Transfer::hlg) {
    static const std::vector<f32> hlg = make_tables(scene_light_of_hlg, true);
    return hlg;
  }
  static const std::vector<f32> sdr = make_tables(light_of_sdr, false);
  return sdr;
}

}  // namespace acuity::hdr
