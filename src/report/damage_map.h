// Where in a picture an encode has lost the reference's structure.
#pragma once

#include <string>

#include "acuity/picture.h"

namespace acuity {

struct DamageMap {
  int width = 0;
  int height = 0;
  std::string levels;  // a byte for each cell, row by row: 0 is intact, and 255 an SSIM of 0.5 or less
};

// A guide for the eye, from the luma of two pictures of that format. It is no score.
[[nodiscard]] DamageMap map_damage(const Format& format, const Plane& reference, const Plane& encode);

}  // namespace acuity
