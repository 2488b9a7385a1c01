// Progressive frames from fields, by libavfilter.
#pragma once

#include "input/source.h"

namespace acuity::libav {

// Throws ErrorKind::unsupported.
[[nodiscard]] std::unique_ptr<Source> deinterlace(std::unique_ptr<Source> source, Deinterlace mode);

}  // namespace acuity::libav
