#include <fmt/core.h>

#include "acuity/error.h"
#include "acuity/picture.h"

namespace acuity {

std::string to_string(const Format& format) {
  constexpr std::array kChromaNames{"grey", "4:2:0", "4:2:2", "4:4:4"};
  return fmt::format("{}x{} {} {}-bit", format.width, format.height,
                     kChromaNames.at(static_cast<std::size_t>(format.chroma)), format.bits);
}

void validate(const Format& format) {
  if (format.width < 1 || format.height < 1 || format.width > kMaxSide || format.height > kMaxSide) {
    throw Error(ErrorKind::input, fmt::format("the picture size is {}x{}, but each side must be 1 to {}",
                                              format.width, format.height, kMaxSide));
  }
  if (format.bits < 8 || format.bits > 16) {
    throw Error(ErrorKind::input, fmt::format("the bit depth is {}, but must be 8 to 16", format.bits));
  }
}

}  // namespace acuity
