// Pictures on which devices are compared with the CPU.
#pragma once

#include "acuity/picture.h"

namespace acuity {

// The same arguments give the same samples. Planes without data are left out.
void paint_test_frame(const Format& format, int frame, const WritablePicture& reference,
                      const WritablePicture& distorted);

}  // namespace acuity
