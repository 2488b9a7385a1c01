// The constants and tables with which formula.k converts one colour.
#pragma once

#include <optional>
#include <span>

#include "acuity/colour.h"
#include "gpu/kernel.h"

namespace acuity::hdr {

#include "hdr/kernel_parameters.h"

// None for ICtCp, and for a colour that is not known or not supported.
[[nodiscard]] std::optional<ColourMap> colour_map_of(const Colour& colour);

// For a transfer that has a map. They are made on first use, and stay.
[[nodiscard]] std::span<const f32> colour_tables(Transfer transfer);

}  // namespace acuity::hdr
