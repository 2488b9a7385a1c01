// The result of a check as text.
#pragma once

#include <string>

#include "cli/check/check.h"

namespace acuity::check {

// The devices, a table of each metric's largest difference, and the verdict.
[[nodiscard]] std::string as_table(const Report& report);

// docs/backends.md lists the keys.
[[nodiscard]] std::string as_json(const Report& report);

}  // namespace acuity::check
