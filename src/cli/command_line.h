// Turns arguments into a request.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "run/flags.h"

namespace acuity {

// `arguments` lack the program's name. Throws ErrorKind::usage. Not thread-safe, as getopt_long is not.
[[nodiscard]] Request parse_command_line(std::span<const std::string> arguments, bool as_libvmaf);

// For a subcommand that takes only the flags with these names, and needs no videos.
[[nodiscard]] Draft parse_some_flags(std::span<const std::string> arguments,
                                     std::span<const std::string_view> names);

// The same, with nothing settled.
[[nodiscard]] Draft read_some_flags(std::span<const std::string> arguments,
                                    std::span<const std::string_view> names);
// From -w, -h, -p and -b.
void settle_raw_format(Draft& draft);

// For a ladder whose log would go to standard output.
[[nodiscard]] Error one_log_for_several();

// The form of a call, and how to get help.
[[nodiscard]] std::string usage_text(std::string_view program);

// The form of a call, and every flag.
[[nodiscard]] std::string help_text(std::string_view program);

}  // namespace acuity
