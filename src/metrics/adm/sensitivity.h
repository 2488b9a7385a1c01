// Contrast sensitivity: how visible each wavelet band is from where the viewer sits.
#pragma once

namespace acuity::adm {

struct Viewing {
  int mode = 0;               // 0: Watson; 1: Barten; 2 and 3: blends of the two
  double distance = 3;        // in display heights
  int display_height = 1080;  // in pixels
  double straight_scale = 1;  // factors of mode 1
  double diagonal_scale = 1;
};

struct Sensitivity {
  float straight;  // of the horizontal and the vertical band
  float diagonal;
};

// For scale 0 to 3. Throws ErrorKind::option where a blend has no values for the distance and height.
[[nodiscard]] Sensitivity sensitivity(const Viewing& viewing, int scale);

}  // namespace acuity::adm
