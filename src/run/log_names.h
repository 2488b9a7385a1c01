// Where the log of each encode goes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "run/comparison.h"

namespace acuity {

// For one encode, `pattern` itself. For several, "{name}" in it stands for each one's name; without that, the
// name goes before the extension. A name is the file's, with as much of its extension or its number as it
// takes to tell the encodes apart.
[[nodiscard]] std::vector<std::string> paths_for_encodes(const std::string& pattern,
                                                         std::span<const InputRequest> encodes);

}  // namespace acuity
