// Pictures as files that a browser shows.
#pragma once

#include "input/libav_module.h"

namespace acuity::libav {

// As Libav::encode_still().
[[nodiscard]] std::string encode_still(const Picture& picture, const PictureTarget& shape,
                                       StillFormat format);

}  // namespace acuity::libav
