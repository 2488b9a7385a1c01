// Tells whether two runs saw the same pictures.
#pragma once

#include "metrics/metric.h"

namespace acuity {

// XXH3 of these planes, carried on from `digest`.
[[nodiscard]] std::uint64_t digest_of(const WritablePicture& picture, const Format& format, PlaneSet planes,
                                      std::uint64_t digest);

}  // namespace acuity
