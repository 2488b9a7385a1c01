#include "core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

namespace acuity {

Character first_character(std::string_view text) {
  const Character invalid{text.substr(0, 1)};
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return {text.substr(0, 1), lead};
  if (length == 1 || length > 4 || length > text.size()) return invalid;
  std::uint32_t code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return invalid;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<std::uint32_t, 5> kLowestOfLength{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < kLowestOfLength[length] || code > 0x10FFFF || surrogate) return invalid;
  return {text.substr(0, length), code};
}

std::string hex_bytes(const Character& character) {
  std::string text;
  for (const char byte : character.bytes) text += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  return text;
}

std::string visible(const Character& character) {
  // XML forbids U+FFFE and U+FFFF too.
  const bool plain = character.code && !is_control(*character.code) && (*character.code | 1) != 0xFFFF;
  return plain ? std::string(character.bytes) : hex_bytes(character);
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n\x1A";  // the last ends a DOS file
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::optional<double> parse_number(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  return parse_exactly<double>(text);
}

}  // namespace acuity
