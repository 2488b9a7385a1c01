// One start of a kernel: all that a metric's plan and a back end have in common.
#pragma once

#include <array>
#include <cstddef>

#include "gpu/kernel.h"

namespace acuity::gpu {

// Work groups along each axis, 1 to 65535.
struct Groups {
  int x = 1;
  int y = 1;
  int z = 1;
};

// The push constants that every Vulkan device has.
inline constexpr std::size_t kMaxParameterBytes = 128;

struct Launch {
  const Kernel* kernel = nullptr;
  Groups groups;
  std::array<std::byte, kMaxParameterBytes> parameters{};
};

}  // namespace acuity::gpu
