// The system's converter of text.
#pragma once

#include <string>
#include <string_view>

namespace acuity::os {

// Appends bytes in "UTF-8" or "UTF-16" as UTF-8. It stops and returns false at the first that are not in
// `encoding`. A character that the end cuts short is left out.
[[nodiscard]] bool append_as_utf8(std::string& text, std::string_view bytes, const char* encoding);

}  // namespace acuity::os
