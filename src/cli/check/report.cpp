#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "acuity/version.h"
#include "cli/check/check.h"
#include "core/text.h"

namespace acuity::check {
namespace {

std::string label(const DeviceInfo& device) {
  return fmt::format("{} {}", to_string(device.backend), device.index);
}

std::string cell(const DeviceResult& device, std::string_view metric) {
  const auto result = std::ranges::find(device.metrics, metric, &MetricResult::name);
  if (result == device.metrics.end()) return "-";
  const char* const remark = !result->repeatable ? " varies" : result->mismatches > 0 ? " differs" : "";
  return fmt::format("{:.2g}{}", result->largest_difference, remark);
}

std::string differences(const Report& report) {
  std::set<std::string_view> metrics;
  for (const DeviceResult& device : report.devices) {
    for (const MetricResult& metric : device.metrics) metrics.insert(metric.name);
  }
  if (metrics.empty()) return {};
  std::string text = fmt::format("\nLargest difference from the CPU in {} runs:\n{:16}", report.runs, "");
  for (const DeviceResult& device : report.devices) text += fmt::format("{:>17}", label(device.info));
  for (const std::string_view metric : metrics) {
    text += fmt::format("\n{:16}", metric);
    for (const DeviceResult& device : report.devices) text += fmt::format("{:>17}", cell(device, metric));
  }
  return text + '\n';
}

std::string verdict(const Report& report) {
  if (report.devices.empty()) return "FAILED: there is no device to check.\n";
  if (report.passed()) return "Passed: every score has the CPU's bits.\n";
  std::string text;
  for (const DeviceResult& device : report.devices) {
    std::vector<std::string> reasons = device.failures;
    for (const MetricResult& metric : device.metrics) {
      if (metric.mismatches == 0) continue;
      reasons.push_back(fmt::format("{} of {} {} scores differ from the CPU's{}", metric.mismatches,
                                    metric.scores, metric.name,
                                    metric.repeatable ? "" : ", and vary from run to run"));
    }
    for (const std::string& reason : reasons) {
      text += fmt::format("FAILED on {}: {}\n", label(device.info), printable(reason));
    }
  }
  return text;
}

nlohmann::ordered_json device_json(const DeviceResult& device) {
  auto metrics = nlohmann::ordered_json::array();
  for (const MetricResult& metric : device.metrics) {
    metrics.push_back({{"name", metric.name},
                       {"scores", metric.scores},
                       {"mismatches", metric.mismatches},
                       {"largest_difference", metric.largest_difference},
                       {"repeatable", metric.repeatable}});
  }
  return {{"backend", to_string(device.info.backend)},
          {"index", device.info.index},
          {"name", device.info.name},
          {"software", device.info.software},
          {"passed", device.passed()},
          {"self_test_ms", std::round(device.self_test_ms.value_or(NAN) * 100) / 100},  // null for NaN
          {"failures", device.failures},
          {"metrics", metrics}};
}

}  // namespace

std::string as_table(const Report& report) {
  std::string text = fmt::format("{:10}{}\n", "cpu", printable(report.cpu.name));
  for (const DeviceResult& device : report.devices) {
    text +=
        fmt::format("{:10}{}{}\n", label(device.info), printable(device.info.name),
                    device.self_test_ms ? fmt::format("; self-test {:.1f} ms", *device.self_test_ms) : "");
  }
  for (const std::string& pictures : report.pictures) text += fmt::format("{:10}{}\n", "pictures", pictures);
  for (const std::string& reason : report.left_out)
    text += fmt::format("{:10}{}\n", "left out", printable(reason));
  return fmt::format("{}{}\n{}", text, differences(report), verdict(report));
}

std::string as_json(const Report& report) {
  nlohmann::ordered_json json{{"version", version()},        {"passed", report.passed()},
                              {"runs", report.runs},         {"cpu", report.cpu.name},
                              {"pictures", report.pictures}, {"left_out", report.left_out}};
  nlohmann::ordered_json& devices = json["devices"] = nlohmann::ordered_json::array();
  for (const DeviceResult& device : report.devices) devices.push_back(device_json(device));
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace acuity::check
