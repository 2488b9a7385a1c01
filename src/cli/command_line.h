// Reads arguments by the table of flags, with the rules of getopt_long. Everything throws ErrorKind::usage.
#pragma once

#include <span>
#include <string>

#include "run/flags.h"

namespace acuity {

// With the flags that serve `use`, and nothing settled. It stops at one that asks for something other than
// scores. `arguments` lack the names of the program and the subcommand.
[[nodiscard]] Draft read_arguments(std::span<const std::string> arguments, unsigned use, bool as_libvmaf);

}  // namespace acuity
