// The whole program, from its arguments to its exit code.
#pragma once

#include <string>
#include <vector>

namespace acuity {

// The first argument is the program's name.
[[nodiscard]] int run_command(const std::vector<std::string>& arguments);

}  // namespace acuity
