// Keeps users' text from breaking out of its place. Each function takes any bytes and gives valid UTF-8:
// a byte that the format cannot hold becomes the four characters \xNN.
#pragma once

#include <string>
#include <string_view>

#include "core/text.h"

namespace acuity {

// With its quotes.
[[nodiscard]] std::string json_string(std::string_view text);

// For content and attribute values.
[[nodiscard]] std::string xml_text(std::string_view text);

// For attribute names, which have no escapes of their own: a character that cannot stand there becomes
// _xHHHH_, as in SQL/XML.
[[nodiscard]] std::string xml_name(std::string_view text);

// Quoted where needed. An apostrophe goes before what a spreadsheet would run as a formula.
[[nodiscard]] std::string csv_field(std::string_view text);

// Without MicroDVD's line break and control codes.
[[nodiscard]] std::string subtitle_text(std::string_view text);

}  // namespace acuity
