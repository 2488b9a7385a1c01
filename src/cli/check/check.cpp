#include "cli/check/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <map>

#include "cli/check/sample.h"
#include "engine/backend_choice.h"
#include "engine/engine.h"
#include "gpu/drivers.h"

namespace acuity::check {
namespace {

// All that each metric reports, frame after frame.
using Scores = std::map<std::string_view, std::vector<double>>;

// On the CPU if there is no device.
Scores score(const Sample& sample, const std::shared_ptr<gpu::Device>& device) {
  std::vector<std::vector<double>> rows;
  const auto keep = [&rows](const FrameScores& frame) {
    rows.emplace_back(frame.values.begin(), frame.values.end());
  };
  Engine engine(sample.format,
                {.features = sample.features, .backend = Backend::cpu, .encodes = sample.encodes}, keep,
                device, {}, Trust::blindly);
  for (const StoredFrame& frame : sample.frames) {
    engine.push_deferred([&](const FrameBuffers& buffers) {
      copy_picture(frame.reference->view(), buffers.reference, sample.format);
      for (const WritablePicture& encode : buffers.distorted)
        copy_picture(frame.distorted->view(), encode, sample.format);
    });
  }
  engine.finish();

  Scores scores;
  for (const PlannedMetric& metric : engine.plan().metrics) {
    for (const std::vector<int>& variant : metric.columns) {
      for (const int column : variant) {
        for (const std::vector<double>& row : rows) scores[metric.definition->name].push_back(row[column]);
      }
    }
  }
  return scores;
}

void drop_unsuitable_features(Sample& sample, std::vector<std::string>& left_out) {
  std::erase_if(sample.features, [&](const FeatureRequest& feature) {
    try {
      static_cast<void>(make_work_plan(sample.format, {.features = {feature}}));
      return false;
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::unsupported) throw;
      left_out.emplace_back(error.what());
      return true;
    }
  });
  if (sample.features.empty()) throw Error(ErrorKind::unsupported, "no metric can measure these pictures");
}

bool same_bits(double first, double second) {
  return std::bit_cast<u64>(first) == std::bit_cast<u64>(second);
}

void compare(std::span<const double> actual, std::span<const double> expected, MetricResult& result) {
  result.scores += std::ssize(expected);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (same_bits(actual[i], expected[i])) continue;
    ++result.mismatches;
    const double difference = std::abs(actual[i] - expected[i]);
    result.largest_difference =
        std::max(result.largest_difference, std::isnan(difference) ? HUGE_VAL : difference);
  }
}

MetricResult& result_for(std::string_view metric, DeviceResult& device) {
  const auto found = std::ranges::find(device.metrics, metric, &MetricResult::name);
  return found != device.metrics.end() ? *found
                                       : device.metrics.emplace_back(MetricResult{std::string(metric)});
}

// Each run has an engine of its own, and so fresh memory and programs.
void check_sample(const Sample& sample, const Scores& expected, int runs,
                  const std::shared_ptr<gpu::Device>& device, DeviceResult& result) {
  Scores last;
  for (int run = 0; run < runs; ++run) {
    Scores actual = score(sample, device);
    for (const auto& [metric, values] : actual) {
      MetricResult& totals = result_for(metric, result);
      compare(values, expected.at(metric), totals);
      if (run > 0 && !std::ranges::equal(values, last.at(metric), same_bits)) totals.repeatable = false;
    }
    last = std::move(actual);
  }
}

struct Candidate {
  std::shared_ptr<const gpu::Driver> driver;
  DeviceInfo info;
};

// A device that fails the self-test is still measured, to show which metrics it gets wrong.
DeviceResult check_device(const Candidate& candidate, const Scope& scope, std::span<const Scores> expected) {
  DeviceResult result{.info = candidate.info};
  try {
    const std::shared_ptr<gpu::Device> device = candidate.driver->open(candidate.info);
    const auto start = std::chrono::steady_clock::now();
    if (std::string problem = gpu::self_test(*device); !problem.empty())
      result.failures.push_back(std::move(problem));
    result.self_test_ms =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    for (std::size_t i = 0; i < scope.samples.size(); ++i) {
      if (scope.samples[i].hardware_only && candidate.info.software) continue;
      check_sample(scope.samples[i], expected[i], scope.runs, device, result);
    }
  } catch (const Error& error) {
    result.failures.emplace_back(error.what());
  }
  return result;
}

std::vector<Candidate> find_devices(const Scope& scope, const gpu::DriverLoader& load,
                                    std::vector<std::string>& left_out) {
  std::vector<Candidate> candidates;
  for (const Backend backend : gpu::kGpuBackends) {
    if (scope.backend != Backend::automatic && scope.backend != backend) continue;
    Survey found = survey(backend, load);
    const std::shared_ptr<const gpu::Driver> driver = std::move(found.driver);
    const std::string_view name = to_string(backend);
    if (found.info.devices.empty()) {
      left_out.push_back(fmt::format("{}: {}", name, found.info.problem));
    } else if (scope.device >= std::ssize(found.info.devices)) {
      left_out.push_back(fmt::format("{}: it has no device {}", name, *scope.device));
    }
    for (const DeviceInfo& device : found.info.devices) {
      if (device.index != scope.device.value_or(device.index)) continue;
      if (device.problem.empty()) {
        candidates.push_back({driver, device});
      } else {
        left_out.push_back(fmt::format("{} {} ({}): {}", name, device.index, device.name, device.problem));
      }
    }
  }
  return candidates;
}

}  // namespace

bool DeviceResult::passed() const {
  return failures.empty() && std::ranges::all_of(metrics, [](const MetricResult& metric) {
           return metric.mismatches == 0 && metric.repeatable;
         });
}

bool Report::passed() const {
  return !devices.empty() && std::ranges::all_of(devices, &DeviceResult::passed);
}

Report run(Scope scope, const gpu::DriverLoader& load) {
  Report report{.cpu = describe_cpu(choose_simd_level(0)), .runs = scope.runs};
  const std::vector<Candidate> candidates = find_devices(scope, load, report.left_out);
  if (candidates.empty()) return report;

  if (scope.samples.empty()) {
    scope.samples = small_samples();
    if (std::ranges::any_of(candidates, [](const Candidate& found) { return !found.info.software; })) {
      scope.samples.push_back(large_sample());
    }
  }
  std::vector<Scores> expected;
  for (Sample& sample : scope.samples) {
    drop_unsuitable_features(sample, report.left_out);
    report.pictures.push_back(fmt::format("{} frame{} of {}{}", sample.frames.size(),
                                          sample.frames.size() == 1 ? "" : "s", to_string(sample.format),
                                          sample.hardware_only ? ", except on software devices" : ""));
    expected.push_back(score(sample, nullptr));
  }
  for (const Candidate& candidate : candidates)
    report.devices.push_back(check_device(candidate, scope, expected));
  return report;
}

}  // namespace acuity::check
