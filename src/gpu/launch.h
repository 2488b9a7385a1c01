// One start of a kernel: all that a metric's plan and a back end have in common.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <type_traits>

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

template <class Parameters>
[[nodiscard]] Launch make_launch(const Kernel& kernel, Groups groups, const Parameters& parameters) {
  static_assert(std::is_trivially_copyable_v<Parameters> && sizeof(Parameters) <= kMaxParameterBytes);
  Launch launch{&kernel, groups};
  std::memcpy(launch.parameters.data(), &parameters, sizeof parameters);
  return launch;
}

}  // namespace acuity::gpu
