// A container or image as a source, decoded a few frames ahead on threads of its own.
#pragma once

#include "input/libav/demuxer.h"

namespace acuity::libav {

// Decodes the first picture. Throws ErrorKind::input, or ErrorKind::broken_input if there is none.
[[nodiscard]] std::unique_ptr<Source> open_decoded(const Origin& origin, const WarningSink& warn);

}  // namespace acuity::libav
