// The whole program, from its arguments to its exit code.
#pragma once

#include <memory>
#include <string>
#include <vector>

namespace acuity {

// The first argument is the program's name. ComparisonRequest explains `remains`.
[[nodiscard]] int run_command(const std::vector<std::string>& arguments,
                              std::shared_ptr<void>* remains = nullptr);

}  // namespace acuity
