// The colours and formats of a pair, as callers of the C interface state them. What throws, throws Failure.
#pragma once

#include <optional>
#include <string_view>

#include "acuity/model.h"
#include "hdr/signal.h"
#include "libvmaf/picture.h"

namespace acuity::libvmaf {

[[nodiscard]] Colour to_colour(const VmafColor& colour);

// Such as "limited,bt2020,smpte2084,bt2020nc", in FFmpeg's names or libvmaf's.
[[nodiscard]] std::optional<Colour> parse_colour_list(std::string_view text);

void require_one_format(const Format& reference, const Format& distorted);

// libvmaf's rules for the first pair, with and without an HDR model.
void check_pair(const std::optional<ConversionTarget>& target, hdr::Signal reference, hdr::Signal distorted);

}  // namespace acuity::libvmaf
