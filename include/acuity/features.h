// The metrics that exist, their options, and how to ask for one.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace acuity {

// Option values as text, by full option name. Numbers keep six significant digits, as in libvmaf.
using OptionValues = std::map<std::string, std::string, std::less<>>;

struct FeatureRequest {
  std::string name;  // such as "psnr"; a suffix, as in "vif_vulkan", also chooses the back end
  OptionValues options;
};

struct OptionInfo {
  std::string name;
  std::string type;           // "bool", "int", "double" or "string"
  std::string default_value;  // empty for a string that is unset
  std::string allowed;        // such as "1..100" or "bt1886, pq"; empty where the type says it all
  std::string help;
};

struct FeatureInfo {
  std::string name;
  std::string summary;
  bool runs_on_gpu = false;
  std::vector<OptionInfo> options;
};

[[nodiscard]] std::vector<FeatureInfo> list_features();

}  // namespace acuity
