// The flags for statistics, checks, JSON Lines and the report.
#pragma once

#include <array>

#include "run/flags.h"

namespace acuity {

extern const std::array<Flag, 8> kResultFlags;

// Settles where the log, the JSON Lines and the report go, and which scores a run must keep for them. Throws
// ErrorKind::usage.
void settle_outputs(Draft& draft);

}  // namespace acuity
