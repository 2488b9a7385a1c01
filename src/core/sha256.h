// SHA-256 of FIPS 180-4. Linking a cryptographic library for it would slow every start.
#pragma once

#include <string>
#include <string_view>

namespace acuity {

// In hexadecimal, as sha256sum prints it.
[[nodiscard]] std::string sha256(std::string_view bytes);

}  // namespace acuity
