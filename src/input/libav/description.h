// Reads an input's tags.
#pragma once

#include "input/libav/decoder.h"

namespace acuity::libav {

// From the container and the first picture. Throws ErrorKind::input for pictures that are too large.
[[nodiscard]] SourceInfo describe_input(Decoder& decoder, const AVFrame& first, const WarningSink& warn);

// Such as "640x360 yuv420p". Pictures that agree in this are converted alike.
[[nodiscard]] std::string describe_picture(const AVFrame& frame);

}  // namespace acuity::libav
