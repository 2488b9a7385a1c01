#include "logs/log_text.h"

#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <cerrno>
#include <memory>

namespace acuity {
namespace {

// None if the bytes are not in that encoding. A character that the end cuts short is left out.
std::optional<std::string> recode(std::string& bytes, const char* encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) == -1) return std::nullopt;
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  text.reserve(bytes.size());
  std::string piece(1 << 16, '\0');
  char* from = bytes.data();
  for (std::size_t left = bytes.size(); left > 0;) {
    char* to = piece.data();
    std::size_t room = piece.size();
    const int problem = iconv(opened, &from, &left, &to, &room) == static_cast<std::size_t>(-1) ? errno : 0;
    if (problem == EILSEQ) return std::nullopt;
    text.append(piece.data(), to);
    if (problem != E2BIG) break;
  }
  return text;
}

bool is_ascii(std::string_view bytes) {
  unsigned all = 0;
  for (const char byte : bytes) all |= static_cast<unsigned char>(byte);
  return all < 0x80;
}

// Without a mark, UTF-16 shows in the zero bytes of a log's first two characters.
const char* utf16_encoding(std::string_view bytes) {
  if (bytes.size() < 4) return nullptr;
  const bool even_zero = bytes[0] == 0 && bytes[2] == 0;
  const bool odd_zero = bytes[1] == 0 && bytes[3] == 0;
  if (bytes.starts_with("\xFF\xFE") || (odd_zero && !even_zero)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (even_zero && !odd_zero)) return "UTF-16BE";
  return nullptr;
}

}  // namespace

std::string to_plain_utf8(std::string bytes) {
  if (is_ascii(bytes) && utf16_encoding(bytes) == nullptr) return bytes;
  const char* const wide = utf16_encoding(bytes);
  std::optional<std::string> text = recode(bytes, wide != nullptr ? wide : "UTF-8");
  if (!text && wide == nullptr) text = recode(bytes, "ISO-8859-1");
  if (!text) throw malformed_log("it is not text");
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  while (text->starts_with(kMark)) text->erase(0, kMark.size());
  return std::move(*text);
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
