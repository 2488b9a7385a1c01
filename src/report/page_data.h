// JSON for the page's script.
#pragma once

#include <nlohmann/json.hpp>

#include "core/text.h"
#include "input/address.h"

namespace acuity::report {

using Json = nlohmann::ordered_json;

// Users' text, which may be any bytes, and may quote an address with its secrets.
[[nodiscard]] inline Json text(std::string_view value) { return printable(redacted(value)); }

template <class Items, class Describe>
[[nodiscard]] Json list(const Items& items, Describe describe) {
  Json described = Json::array();
  for (const auto& item : items) described.push_back(describe(item));
  return described;
}

}  // namespace acuity::report
