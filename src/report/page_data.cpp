#include "report/page_data.h"

#include <fmt/format.h>

#include <cmath>

#include "logs/escape.h"

namespace acuity::report {

Json object(std::initializer_list<std::pair<std::string_view, Json>> members) {
  Json json = "{";
  for (const auto& [name, value] : members)
    json += fmt::format("{}\"{}\":{}", json.size() > 1 ? "," : "", name, value);
  return json += '}';
}

Json list(const std::vector<Json>& items) { return fmt::format("[{}]", fmt::join(items, ",")); }

Json number(double value) { return std::isfinite(value) ? fmt::format("{}", value) : "null"; }

Json text(std::string_view value) {
  Json json;
  for (const char letter : json_string(printable(value)))
    json += letter == '<' ? "\\u003c" : std::string(1, letter);
  return json;
}

std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string digits;
  digits.reserve(bytes.size() / 3 * 4 + 4);
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view group = bytes.substr(at, 3);
    unsigned bits = 0;
    for (std::size_t i = 0; i < 3; ++i)
      bits = bits << 8 | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i)
      digits += i <= group.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return digits;
}

}  // namespace acuity::report
