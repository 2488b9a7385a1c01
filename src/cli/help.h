// The text of --help.
#pragma once

#include "cli/subcommands.h"

namespace acuity {

// What the flag means to this command, in one line.
[[nodiscard]] std::string flag_help(const Flag& flag, const Subcommand& command);

// The forms of a call, and how to get help.
[[nodiscard]] std::string usage_text(std::string_view program, const Subcommand& command);

// The forms of a call, and every flag.
[[nodiscard]] std::string help_text(std::string_view program, const Subcommand& command = scoring_command());

}  // namespace acuity
