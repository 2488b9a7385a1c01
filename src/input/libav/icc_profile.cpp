#include "input/libav/icc_profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace acuity::libav {
namespace {

using IccBytes = std::span<const std::uint8_t>;

// Big-endian, and 0 where the bytes end.
std::uint32_t icc_number(IccBytes bytes, std::size_t at, std::size_t size = 4) {
  std::uint32_t number = 0;
  for (std::size_t i = at; i < at + size && at + size <= bytes.size(); ++i) number = number << 8 | bytes[i];
  return number;
}

double icc_fixed(IccBytes bytes, std::size_t at) {
  return static_cast<std::int32_t>(icc_number(bytes, at)) / 65536.0;
}

bool has_signature(IccBytes bytes, std::size_t at, std::string_view name) {
  return at + name.size() <= bytes.size() && std::ranges::equal(bytes.subspan(at, name.size()), name);
}

// Empty if there is none.
IccBytes icc_tag(IccBytes profile, std::string_view name) {
  constexpr std::size_t kHeader = 128;
  constexpr std::size_t kEntry = 12;
  const std::size_t end = std::min(profile.size(), kHeader + 4 + kEntry * icc_number(profile, kHeader));
  for (std::size_t at = kHeader + 4; at < end; at += kEntry) {
    if (has_signature(profile, at, name))
      return profile.subspan(std::min<std::size_t>(icc_number(profile, at + 4), profile.size()));
  }
  return {};
}

// A table, or the parametric form that sRGB has. A plain power gives 0, as does anything else.
double icc_curve_at(IccBytes curve, double coded) {
  if (const std::uint32_t count = icc_number(curve, 8); has_signature(curve, 0, "curv") && count > 1) {
    const double place = coded * (count - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(icc_number(curve, 12 + 2 * below, 2), icc_number(curve, 14 + 2 * below, 2),
                     place - std::floor(place)) /
           65535;
  }
  if (!has_signature(curve, 0, "para") || icc_number(curve, 8, 2) < 3) return 0;
  return std::pow(icc_fixed(curve, 16) * coded + icc_fixed(curve, 20), icc_fixed(curve, 12));
}

// A power of 2.2 is 0.0037 off at the first place.
bool is_srgb_curve(IccBytes curve) {
  return std::ranges::all_of(std::array{0.1, 0.3, 0.5, 0.8}, [curve](double coded) {
    return std::abs(icc_curve_at(curve, coded) - std::pow((coded + 0.055) / 1.055, 2.4)) < 0.001;
  });
}

// In XYZ under D50.
bool is_colourant(IccBytes tag, double x, double y, double z) {
  return std::hypot(icc_fixed(tag, 8) - x, icc_fixed(tag, 12) - y, icc_fixed(tag, 16) - z) < 0.003;
}

}  // namespace

bool describes_srgb(std::span<const std::uint8_t> profile) {
  if (has_signature(profile, 16, "GRAY")) return is_srgb_curve(icc_tag(profile, "kTRC"));
  return is_colourant(icc_tag(profile, "rXYZ"), 0.4361, 0.2225, 0.0139) &&
         is_colourant(icc_tag(profile, "gXYZ"), 0.3851, 0.7169, 0.0971) &&
         is_colourant(icc_tag(profile, "bXYZ"), 0.1431, 0.0606, 0.7141) &&
         std::ranges::all_of(std::array{"rTRC", "gTRC", "bTRC"},
                             [profile](const char* name) { return is_srgb_curve(icc_tag(profile, name)); });
}

}  // namespace acuity::libav
