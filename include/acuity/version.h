#pragma once

#include <string_view>

namespace acuity {

// Acuity's own version.
[[nodiscard]] std::string_view version();

// The libvmaf release whose numbers and logs Acuity gives.
inline constexpr std::string_view kLibvmafVersion = "3.2.0";

}  // namespace acuity
