// Helps with misspelt names.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace acuity {

// "did you mean 'x'?" if one of `known` is close to `name`, otherwise "known names are a, b, c".
[[nodiscard]] std::string spelling_hint(std::string_view name, std::span<const std::string_view> known);

}  // namespace acuity
