// The bytes of a saved log, as the text that its format's reader expects.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "acuity/error.h"

namespace acuity {

// What the readers throw. Their caller puts the file's name before the reason.
[[nodiscard]] inline Error malformed_log(const std::string& reason) { return {ErrorKind::input, reason}; }

// UTF-8 without a byte-order mark. Windows PowerShell redirects output as UTF-16, and older editors save in a
// code page, which is taken for Latin-1.
[[nodiscard]] std::string to_plain_utf8(std::string bytes);

// Whether the start of a long file may be a log in one of those encodings.
[[nodiscard]] bool looks_like_text(std::string_view bytes);

[[nodiscard]] std::string_view trimmed(std::string_view text);

// The whole text as a number, whatever the locale. It may be nan or inf.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

// Takes the first line off `text`, and returns it without its LF, CRLF or CR.
[[nodiscard]] std::string_view take_line(std::string_view& text);

// Whether a log at some precision would show `exact` as `shown`.
[[nodiscard]] bool is_rounding_of(double shown, double exact);

// The start of a text, in quotes, for a message.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace acuity
