// Arguments as the command reads them for a run.
#pragma once

#include "cli/command_line.h"

namespace acuity {

inline Request parse_command_line(std::span<const std::string> arguments, bool as_libvmaf) {
  Draft draft = read_arguments(arguments, kRun, as_libvmaf);
  if (draft.request.action == Action::score) settle_run(draft);
  return std::move(draft.request);
}

}  // namespace acuity
