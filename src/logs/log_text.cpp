#include "logs/log_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/os/encoding.h"

namespace acuity {

std::string to_plain_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  const bool valid = os::append_as_utf8(text, bytes, is_marked_utf16(bytes) ? "UTF-16" : "UTF-8");
  // Only a crash puts zeros into a log, and at its end.
  if (!valid || text.find('\0') < 2) {
    throw malformed_log(
        fmt::format("line {} is neither UTF-8 nor UTF-16 with a byte-order mark; save it as UTF-8",
                    valid ? 1 : 1 + std::ranges::count(text, '\n')));
  }
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  std::size_t start = 0;
  while (text.compare(start, kMark.size(), kMark) == 0) start += kMark.size();
  text.erase(0, start);
  return text;
}

bool looks_like_text(std::string_view bytes) {
  std::size_t odd = 0;  // a few may be the letters of a code page, or cut at either end
  for (std::string_view rest = bytes; !rest.empty();) {
    const Character character = first_character(rest);
    if (character.code == 0) return false;
    if (!character.code || (is_control(*character.code) && !trimmed(character.bytes).empty())) ++odd;
    rest.remove_prefix(character.bytes.size());
  }
  return odd <= bytes.size() / 8;
}

std::string_view take_line(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
  const std::string_view line(text.begin(), end);
  text.remove_prefix(line.size());
  text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
  return line;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  return fmt::format("'{}{}'", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

}  // namespace acuity
