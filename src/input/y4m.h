// The YUV4MPEG2 format.
#pragma once

#include <string_view>

#include "input/source.h"

namespace acuity {

inline constexpr std::string_view kY4mSignature = "YUV4MPEG";

// The longest header or FRAME line, with its newline.
inline constexpr std::size_t kMaxY4mLine = 65536;

// For a file that starts with the signature. Throws ErrorKind::input if its header is bad.
[[nodiscard]] std::unique_ptr<Source> open_y4m(std::shared_ptr<InputFile> file, const WarningSink& warn);

}  // namespace acuity
