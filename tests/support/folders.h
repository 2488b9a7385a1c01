// Where tests find files. No path ends in a slash.
#pragma once

#include <string>

namespace acuity::test {

[[nodiscard]] std::string checkout_folder();
// Beside the checkout. It may not exist: tests that read it skip.
[[nodiscard]] std::string shared_folder();
// Holds the commands acuity and vmaf.
[[nodiscard]] std::string program_folder();

}  // namespace acuity::test
