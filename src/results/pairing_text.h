// Pairing in words, for logs and messages.
#pragma once

#include <string>
#include <string_view>

#include "input/pairing.h"
#include "input/source_info.h"

namespace acuity {

// "off", "warn", "auto".
[[nodiscard]] std::string_view to_string(Align align);
[[nodiscard]] std::string_view to_string(PairingFault::Kind kind);
// Such as "reference frame 30 is missing".
[[nodiscard]] std::string to_string(const PairingFault& fault);

// Such as "23.976".
[[nodiscard]] std::string rate_text(const SourceInfo& source);

}  // namespace acuity
