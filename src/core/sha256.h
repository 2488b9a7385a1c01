// SHA-256 and base64, from Nettle. They are in acuity_digest, so that the scoring library does not need it.
#pragma once

#include <string>
#include <string_view>

namespace acuity {

// In hexadecimal, as sha256sum prints it.
[[nodiscard]] std::string sha256(std::string_view bytes);
// The 32 bytes themselves.
[[nodiscard]] std::string sha256_bytes(std::string_view bytes);

[[nodiscard]] std::string base64(std::string_view bytes);

}  // namespace acuity
