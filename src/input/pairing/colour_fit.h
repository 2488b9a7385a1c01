// Finds the range and the matrix under which two clips show the same colours.
#pragma once

#include "input/pairing.h"
#include "input/pairing/samples.h"

namespace acuity {

struct ColourSide {
  Colour colour;  // as tagged, or as the user states it
  bool rgb = false;
  bool grey = false;
  bool range_is_stated = false;  // by the user, which settles it
  bool matrix_is_stated = false;
};

struct ColourFit {
  // An RGB side has the matrix to convert it with. Where two matrices differ, the encode is converted.
  Colour reference;
  Colour encode;
  std::vector<Observation> observations;
  bool levels_differ = false;  // under those too
  bool wants_more = false;     // these pictures have too little colour to tell, or contradict the tags
};

// Without `pairs`, the tags are believed.
[[nodiscard]] ColourFit fit_colours(std::span<const PicturePair> pairs, const Framing& framing,
                                    const ColourSide& reference, const ColourSide& encode);

}  // namespace acuity
