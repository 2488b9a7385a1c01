#pragma once

#include <cstdint>
#include <string_view>

namespace acuity::libav {

// Of up to 8 bytes.
[[nodiscard]] inline std::uint64_t big_endian(std::string_view bytes) {
  std::uint64_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<std::uint8_t>(byte);
  return number;
}

}  // namespace acuity::libav
