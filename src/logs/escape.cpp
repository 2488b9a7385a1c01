#include "logs/escape.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

namespace acuity {
namespace {

// Letters that may start a name in every edition of XML 1.0; common parsers still follow the fourth.
bool is_xml_letter(std::uint32_t code) {
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 12> kRanges{{
      {'A', 'Z'},
      {'_', '_'},
      {'a', 'z'},
      {0xC0, 0xD6},  // Latin
      {0xD8, 0xF6},
      {0xF8, 0x131},
      {0x3A3, 0x3CE},    // Greek
      {0x40E, 0x44F},    // Cyrillic
      {0x3041, 0x3094},  // hiragana
      {0x30A1, 0x30FA},  // katakana
      {0x4E00, 0x9FA5},  // ideographs
      {0xAC00, 0xD7A3},  // Hangul
  }};
  return std::ranges::any_of(
      kRanges, [code](const auto& range) { return code >= range.first && code <= range.second; });
}

}  // namespace

std::string json_string(std::string_view text) {
  const auto replace = [](const Character& character) {
    if (!character.code) return '\\' + hex_bytes(character);
    if (is_control(*character.code)) return fmt::format("\\u{:04x}", *character.code);
    if (character.bytes == "\"" || character.bytes == "\\") return fmt::format("\\{}", character.bytes);
    return std::string(character.bytes);
  };
  return fmt::format("\"{}\"", map_characters(text, replace));
}

std::string xml_text(std::string_view text) {
  return map_characters(text, [](const Character& character) -> std::string {
    if (character.bytes == "&") return "&amp;";
    if (character.bytes == "<") return "&lt;";
    if (character.bytes == ">") return "&gt;";
    if (character.bytes == "\"") return "&quot;";
    return visible(character);
  });
}

std::string xml_name(std::string_view text) {
  return map_characters(text, [text](const Character& character) {
    const std::uint32_t code = character.code.value_or(static_cast<unsigned char>(character.bytes[0]));
    const std::string_view rest = text.substr(static_cast<std::size_t>(character.bytes.data() - text.data()));
    const bool first = rest.size() == text.size();
    const bool may_follow = (code >= '0' && code <= '9') || code == '-' || code == '.';
    // The log's own attribute, XML's own, and text that would read as an escape.
    const bool taken = (first && (text == "frameNum" || text == "xmlns")) ||
                       (rest.starts_with("_x") && rest.size() > 6 && rest[6] == '_');
    if (character.code && !taken && (is_xml_letter(code) || (may_follow && !first))) {
      return std::string(character.bytes);
    }
    // A stray byte takes a surrogate's number, which no character has.
    return fmt::format("_x{:04X}_", character.code ? code : 0xDC00 + code);
  });
}

std::string csv_field(std::string_view text) {
  std::string field = map_characters(
      text, [](const Character& character) { return character.bytes == "\"" ? "\"\"" : visible(character); });
  if (field.find_first_of("=+-@") == 0) field = fmt::format("'{}", field);
  return field.find_first_of(",\"") == std::string::npos ? field : fmt::format("\"{}\"", field);
}

std::string subtitle_text(std::string_view text) {
  return map_characters(text, [](const Character& character) {
    const bool markup = character.bytes == "|" || character.bytes == "{" || character.bytes == "}";
    return markup ? hex_bytes(character) : visible(character);
  });
}

}  // namespace acuity
