// The text of the --list flags.
#pragma once

#include <span>
#include <string>

#include "acuity/device.h"
#include "acuity/features.h"
#include "acuity/model.h"

namespace acuity {

[[nodiscard]] std::string describe_backends(std::span<const BackendInfo> backends);
[[nodiscard]] std::string describe_features(std::span<const FeatureInfo> features);
[[nodiscard]] std::string describe_models(std::span<const BuiltinModelInfo> models);

}  // namespace acuity
