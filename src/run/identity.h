// What lets a later run tell whether it has the inputs and settings of an earlier one.
#pragma once

#include "run/comparison.h"

namespace acuity {

// 32 hexadecimal digits from a file's size and 16 evenly spread blocks of 4 KiB, since reading a whole master
// would take as long as scoring it. Empty for what is no regular file.
[[nodiscard]] std::string fingerprint_of(const std::optional<std::string>& path);

// Changes whenever the system notes a change to the files that an input reads, or they are replaced. Empty
// for a pipe or an address.
[[nodiscard]] std::string stamp_of(const std::optional<std::string>& path);
[[nodiscard]] bool is_untouched_since(const std::optional<std::string>& path, const std::string& log);

// What decides the scores, is not the default, and has no other place in a description.
[[nodiscard]] SettingsRecord record_settings(const ComparisonRequest& request);

// A request that pairs and converts frames as that run did. It has no models and no features.
[[nodiscard]] ComparisonRequest request_to_match(const RunDescription& run);

}  // namespace acuity
