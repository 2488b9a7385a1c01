// Users' text, which may be any bytes: its characters, and the numbers in it.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace acuity {

struct Character {
  std::string_view bytes;
  std::optional<std::uint32_t> code;  // none for one byte that starts no valid UTF-8 sequence
};

// Of a text that is not empty.
[[nodiscard]] Character first_character(std::string_view text);

// Joins what `replace` makes of each character.
template <class Replace>
std::string map_characters(std::string_view text, Replace replace) {
  std::string result;
  while (!text.empty()) {
    const Character character = first_character(text);
    result += replace(character);
    text.remove_prefix(character.bytes.size());
  }
  return result;
}

[[nodiscard]] inline bool is_control(std::uint32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0);
}
// Each byte as the four characters \xNN.
[[nodiscard]] std::string hex_bytes(const Character& character);
// The character itself, or its bytes in that form if it is a control or invalid.
[[nodiscard]] std::string visible(const Character& character);
// For terminals: one line of valid UTF-8, without control characters.
[[nodiscard]] inline std::string printable(std::string_view text) { return map_characters(text, visible); }

[[nodiscard]] std::string_view trimmed(std::string_view text);

// Of the ASCII letters.
[[nodiscard]] std::string lower_case(std::string text);

// The whole text as a number, whatever the locale, with no blanks or plus sign. It may be nan or inf.
template <class Number>
[[nodiscard]] std::optional<Number> parse_exactly(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// The same, but it may have those.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

}  // namespace acuity
