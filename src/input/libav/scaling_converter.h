// Conversions through libswscale, with the results of FFmpeg's `scale` filter.
#pragma once

#include "input/conversion.h"

namespace acuity::libav {

// Throws ErrorKind::unsupported for a depth that libswscale lacks.
[[nodiscard]] std::unique_ptr<Converter> make_scaling_converter(const SourceInfo& source,
                                                                const PictureTarget& target);

}  // namespace acuity::libav
