#include "cli/check/report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "acuity/version.h"
#include "logs/escape.h"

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

template <class Range, class Writer>
std::string json_list(const Range& items, const Writer& write, std::string_view indent) {
  std::string text;
  for (const auto& item : items)
    text += fmt::format("{}\n{}  {}", text.empty() ? "" : ",", indent, write(item));
  return text.empty() ? "[]" : fmt::format("[{}\n{}]", text, indent);
}

std::string metric_json(const MetricResult& metric) {
  return fmt::format(
      R"({{"name": {}, "scores": {}, "mismatches": {}, "largest_difference": {}, "repeatable": {}}})",
      json_string(metric.name), metric.scores, metric.mismatches,
      std::isfinite(metric.largest_difference) ? fmt::to_string(metric.largest_difference) : "null",
      metric.repeatable);
}

std::string device_json(const DeviceResult& device) {
  return fmt::format(
      R"({{
      "backend": "{}",
      "index": {},
      "name": {},
      "software": {},
      "passed": {},
      "self_test_ms": {},
      "failures": {},
      "metrics": {}
    }})",
      to_string(device.info.backend), device.info.index, json_string(device.info.name), device.info.software,
      device.passed(), device.self_test_ms ? fmt::format("{:.2f}", *device.self_test_ms) : "null",
      json_list(device.failures, json_string, "      "), json_list(device.metrics, metric_json, "      "));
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
  return fmt::format(R"({{
  "version": {},
  "passed": {},
  "runs": {},
  "cpu": {},
  "pictures": {},
  "left_out": {},
  "devices": {}
}}
)",
                     json_string(version()), report.passed(), report.runs, json_string(report.cpu.name),
                     json_list(report.pictures, json_string, "  "),
                     json_list(report.left_out, json_string, "  "),
                     json_list(report.devices, device_json, "  "));
}

}  // namespace acuity::check
