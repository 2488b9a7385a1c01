// The bytes of a saved log, as the text that its format's reader expects.
#pragma once

#include <string>
#include <string_view>

#include "acuity/error.h"
#include "core/text.h"

namespace acuity {

// What the readers throw. Their caller puts the file's name before the reason.
[[nodiscard]] inline Error malformed_log(const std::string& reason) { return {ErrorKind::input, reason}; }

// UTF-8 without a byte-order mark, from UTF-8 or from UTF-16 with one, as Windows PowerShell redirects
// output. Throws malformed_log() for any other encoding.
[[nodiscard]] std::string to_plain_utf8(std::string_view bytes);

[[nodiscard]] inline bool is_marked_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

// Whether a part of a file is UTF-8, or nearly so.
[[nodiscard]] bool looks_like_text(std::string_view bytes);

// Takes the first line off `text`, and returns it without its LF, CRLF or CR.
[[nodiscard]] std::string_view take_line(std::string_view& text);

// The start of a text, in quotes, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace acuity
