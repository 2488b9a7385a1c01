// JSON for the page's script, put together as text.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace acuity::report {

using Json = std::string;

[[nodiscard]] Json object(std::initializer_list<std::pair<std::string_view, Json>> members);
[[nodiscard]] Json list(const std::vector<Json>& items);
// Null if it is not finite.
[[nodiscard]] Json number(double value);
[[nodiscard]] inline Json number(std::int64_t value) { return std::to_string(value); }
[[nodiscard]] inline Json number(int value) { return std::to_string(value); }
[[nodiscard]] inline Json flag(bool value) { return value ? "true" : "false"; }
// It holds no '<', so it cannot end the script element that it stands in.
[[nodiscard]] Json text(std::string_view value);

[[nodiscard]] std::string base64(std::string_view bytes);

template <class Items, class Describe>
[[nodiscard]] Json list(const Items& items, Describe describe) {
  std::vector<Json> described;
  described.reserve(items.size());
  for (const auto& item : items) described.push_back(describe(item));
  return list(described);
}

}  // namespace acuity::report
