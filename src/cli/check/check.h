// Holds devices to the CPU: every metric, several times over, bit for bit.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/check/sample.h"
#include "gpu/drivers.h"

namespace acuity::check {

inline constexpr int kRuns = 5;

struct MetricResult {
  std::string name;
  std::int64_t scores = 0;        // compared, over all runs
  std::int64_t mismatches = 0;    // of those, whose bits are not the CPU's
  double largest_difference = 0;  // infinite where one of the two is not finite
  bool repeatable = true;         // each run gave the bits of the last
};

struct DeviceResult {
  DeviceInfo info;
  std::optional<double> self_test_ms;
  std::vector<std::string> failures;  // of the self-test, or an error that ended the device's check
  std::vector<MetricResult> metrics;

  [[nodiscard]] bool passed() const;
};

struct Report {
  DeviceInfo cpu;
  int runs = 0;
  std::vector<std::string> pictures;  // such as "3 frames of 218x182 4:2:0 8-bit"
  std::vector<std::string> left_out;  // back ends, devices and metrics, with the reason
  std::vector<DeviceResult> devices;

  // False without a device: a check of nothing must not look like a pass.
  [[nodiscard]] bool passed() const;
};

struct Scope {
  Backend backend = Backend::automatic;  // all of them
  std::optional<int> device;
  std::vector<Sample> samples;  // none for generated ones
  int runs = kRuns;
};

// A device's errors go into the report. Throws ErrorKind::unsupported if no metric suits a sample.
[[nodiscard]] Report run(Scope scope, const gpu::DriverLoader& load = gpu::load_driver);

// The devices, a table of each metric's largest difference, and the verdict.
[[nodiscard]] std::string as_table(const Report& report);

// docs/backends.md lists the keys.
[[nodiscard]] std::string as_json(const Report& report);

}  // namespace acuity::check
