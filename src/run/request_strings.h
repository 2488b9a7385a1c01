// The values of --model and --feature. Both parsers throw ErrorKind::usage.
#pragma once

#include <string_view>

#include "run/request.h"

namespace acuity {

// item[:item...]. A path may hold colons: it runs as far as it names a file, or else up to the next item.
[[nodiscard]] ModelRequest parse_model_string(std::string_view text, std::vector<std::string>& warnings);

// name[=option=value[:option=value...]]
[[nodiscard]] FeatureRequest parse_feature_string(std::string_view text);

}  // namespace acuity
