// Whether a CUDA device and its driver can load the kernels of this build.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <string>

namespace acuity::gpu::cuda {

// Capabilities are 10 * major + minor, and versions 1000 * major + 10 * minor. `built_for` are the
// capabilities for which there is machine code. Returns nothing for a usable device.
[[nodiscard]] inline std::string find_problem(int capability, int driver, int toolkit,
                                              std::span<const int> built_for) {
  const auto text = [](int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); };
  if (capability < 75)
    return fmt::format("its compute capability is {}.{}, below 7.5", capability / 10, capability % 10);
  if (driver / 1000 < toolkit / 1000)
    return fmt::format("its driver runs CUDA {}, but the kernels were built with CUDA {}", text(driver),
                       text(toolkit));
  // Machine code runs on later minor capabilities, with any driver of the toolkit's major version. Other
  // devices compile PTX, which a driver reads only up to its own version.
  const auto runs = [=](int code) { return code / 10 == capability / 10 && code <= capability; };
  if (driver >= toolkit || std::ranges::any_of(built_for, runs)) return {};
  return fmt::format(
      "its driver runs CUDA {}, and needs {} to compile the kernels; update it, or build with {} in "
      "ACUITY_CUDA_ARCHITECTURES",
      text(driver), text(toolkit), capability);
}

}  // namespace acuity::gpu::cuda
