#include "cli/listings.h"

#include <fmt/core.h>

#include <algorithm>

#include "logs/escape.h"

namespace acuity {

std::string describe_backends(std::span<const BackendInfo> backends) {
  std::string text;
  for (const BackendInfo& backend : backends) {
    const std::string_view name = to_string(backend.backend);
    if (backend.devices.empty()) text += fmt::format("{:7} -  {}\n", name, printable(backend.problem));
    for (const DeviceInfo& device : backend.devices) {
      text += fmt::format("{:7} {}  {}", name, device.index, printable(device.name));
      if (device.software) text += " (software: used only when asked for)";
      if (!device.problem.empty()) text += fmt::format(" (cannot be used: {})", printable(device.problem));
      text += '\n';
    }
  }
  return text;
}

std::string describe_features(std::span<const FeatureInfo> features) {
  std::string text;
  for (const FeatureInfo& feature : features) {
    text += fmt::format("{}{} ({}): {}\n", text.empty() ? "" : "\n", feature.name,
                        feature.runs_on_gpu ? "CPU and GPU" : "CPU only", feature.summary);
    for (const OptionInfo& option : feature.options) {
      text += fmt::format("  {} ({}{}{}; default {})\n", option.name, option.type,
                          option.allowed.empty() ? "" : ": ", option.allowed,
                          option.default_value.empty() ? "none" : option.default_value);
      if (!option.help.empty()) text += fmt::format("      {}\n", option.help);
    }
  }
  return text;
}

std::string describe_models(std::span<const BuiltinModelInfo> models) {
  std::size_t width = 0;
  for (const BuiltinModelInfo& model : models) width = std::max(width, model.version.size());
  std::string text;
  for (const BuiltinModelInfo& model : models) {
    text += fmt::format("{:{}}  {}{}\n", model.version, width, model.summary,
                        model.available ? "" : " (not installed)");
  }
  return text;
}

}  // namespace acuity
