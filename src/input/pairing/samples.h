// A few pairs of whole pictures, and ways to measure how well they fit.
#pragma once

#include <span>
#include <vector>

#include "input/conversion.h"
#include "input/picture_buffer.h"

namespace acuity {

// As Track::picture() gives them.
struct PicturePair {
  PictureBuffer reference;
  PictureBuffer encode;
};

// The parts of both that show the same.
struct Framing {
  Area reference;
  Area encode;

  bool operator==(const Framing&) const = default;
};

struct Lattice {
  int columns = 1;
  int rows = 1;
  double box_width = 1;  // as shares of the area
  double box_height = 1;
};

// The mean of a box round each point of the grid, in 8-bit steps. Samples on its border count by area, so
// pictures of any sizes give the same.
[[nodiscard]] std::vector<float> sample_plane(const PictureBuffer& picture, int plane, const Area& area,
                                              const Lattice& grid);

// How ill the fine detail of luma fits, in boxes of `box` pixels of the smaller area: 1 - correlation.
[[nodiscard]] double misfit(std::span<const PicturePair> pairs, const Framing& framing, double box = 2);

}  // namespace acuity
