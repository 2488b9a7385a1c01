// Which of a file's video streams is scored.
#pragma once

#include "input/libav/origin.h"

namespace acuity::libav {

struct StreamChoice {
  AVStream* stream = nullptr;
  std::optional<int> number;  // as in FFmpeg's v:N, if the file has several video streams
};

// The one that the options name, or else the main one. Throws ErrorKind::input if there is none, or if the
// file does not show which it is.
[[nodiscard]] StreamChoice choose_stream(const AVFormatContext& context, const Origin& origin);

}  // namespace acuity::libav
