// As much of an image's ICC profile as tells whether it may be taken for sRGB.
#pragma once

#include <cstdint>
#include <span>

namespace acuity::libav {

// Whether it has sRGB's curve and, unless it is grey, its primaries.
[[nodiscard]] bool describes_srgb(std::span<const std::uint8_t> profile);

}  // namespace acuity::libav
