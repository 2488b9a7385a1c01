// The processors that can do the scoring.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace acuity {

enum class Backend { automatic, cpu, cuda, vulkan, hip, sycl };

// "auto", "cpu", "cuda", "vulkan", "hip", "sycl".
[[nodiscard]] std::string_view to_string(Backend backend);
[[nodiscard]] std::optional<Backend> parse_backend(std::string_view name);

struct DeviceInfo {
  Backend backend = Backend::cpu;
  int index = 0;          // among the devices of its back end
  std::string name;       // for the CPU, with the instruction set in use
  bool software = false;  // a GPU driver that runs on the CPU, which `automatic` never takes
  std::string problem;    // why it cannot be used; empty if it can
};

struct BackendInfo {
  Backend backend = Backend::cpu;
  std::vector<DeviceInfo> devices;
  std::string problem;  // why there are no devices: left out of the build, or no driver
};

// One entry for each back end, the CPU first. Loads the drivers, which can take some 100 ms.
[[nodiscard]] std::vector<BackendInfo> list_backends();

}  // namespace acuity
