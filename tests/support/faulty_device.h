// Devices that go wrong on purpose, and drivers that offer them.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "gpu/drivers.h"

namespace acuity::test {

// These may be called from several threads, and may throw.
struct Faults {
  // On what a run has copied to the host.
  std::function<void(std::span<u64> words)> after_run;
  std::function<void(gpu::Place place)> before_allocation;
  std::string idle_kernel;  // does nothing, as if it were miscompiled
};

// An emulated device with these faults.
[[nodiscard]] std::unique_ptr<gpu::Device> make_faulty_device(Faults faults, DeviceInfo info = {});

struct OfferedDevice {
  DeviceInfo info;
  Faults faults;
};

// A machine with these devices and no others.
[[nodiscard]] gpu::DriverLoader offer(std::vector<OfferedDevice> devices);

}  // namespace acuity::test
