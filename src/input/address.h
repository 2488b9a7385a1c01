// Addresses such as "https://host/a.mp4", as text.
#pragma once

#include <string>
#include <string_view>

namespace acuity {

// "https" for "https://host/a.mp4". Empty for a text that does not start like an address.
[[nodiscard]] std::string_view scheme_of(std::string_view text);

// Of a path or an address: in lower case, without the dot or a query.
[[nodiscard]] std::string extension_of(std::string_view location);

// What a link in the file at `location`, a path or an address, leads to.
[[nodiscard]] std::string resolve_link(std::string_view location, std::string_view link);

// Puts *** for the user, the password, each query value and the fragment of every address in a text.
[[nodiscard]] std::string redacted(std::string_view text);

}  // namespace acuity
