// The launches that convert one picture on a device.
#pragma once

#include <vector>

#include "gpu/plan.h"
#include "hdr/conversion.h"

namespace acuity::hdr {

using DevicePlanes = std::array<gpu::DevicePlane, kMaxPlanes>;

struct DeviceWork {
  std::vector<std::vector<gpu::Launch>> stages;  // each sees what those before it wrote
  std::vector<std::byte> tables;                 // the same whatever the addresses
  std::size_t scratch_bytes = 0;                 // likewise
};

// `tables` and `scratch` are multiples of 256. A first call with null addresses gives their sizes.
[[nodiscard]] DeviceWork plan_device_work(const Conversion& conversion, const DevicePlanes& from,
                                          const DevicePlanes& to, Address tables, Address scratch);

}  // namespace acuity::hdr
