// Shows a picture where it lies, to spare a copy.
#pragma once

#include <functional>

#include "acuity/picture.h"

namespace acuity {

// So many bytes may be read past the end of any row of a lent picture. Its samples may be at odd addresses.
inline constexpr int kLentSlack = 256;

using PictureVisitor = std::function<void(const Picture&)>;
// It may have to fill `spare`, and visit that. Only the last visit counts.
using PictureLender = std::function<void(const WritablePicture& spare, const PictureVisitor& visit)>;

}  // namespace acuity
