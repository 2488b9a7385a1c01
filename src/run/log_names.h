// Where each output of a request goes.
#pragma once

#include <span>
#include <string>

#include "run/request.h"

namespace acuity {

// Puts the encodes' names for each "{name}" in the outputs' paths, and fills the log's `paths`. Logs that
// would share a path get the name before their extension. A name is the file's, with as much of its extension
// or its number as it takes to tell the encodes apart. "{dir}" is the name of the encode's folder, and a
// leading
// "{dir}/" that folder itself. Throws ErrorKind::usage if two outputs would share a file.
void place_outputs(Request& request, std::span<const std::string> encodes);

}  // namespace acuity
