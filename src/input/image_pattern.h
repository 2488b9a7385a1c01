// Sequences of images that are named by a pattern, such as "frames/%04d.png".
#pragma once

#include <string>
#include <vector>

namespace acuity {

// Whether the file name holds one %d or %0Nd, and no file has this very path.
[[nodiscard]] bool is_image_pattern(const std::string& path);

// The files that match, in the order of their numbers.
[[nodiscard]] std::vector<std::string> files_matching(const std::string& pattern);

// The same, but throws ErrorKind::input if there is none, or a number between the first and the last is
// missing.
[[nodiscard]] std::vector<std::string> image_sequence(const std::string& pattern);

}  // namespace acuity
