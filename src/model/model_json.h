// Reads libvmaf's JSON model format.
#pragma once

#include <string_view>
#include <vector>

#include "acuity/model.h"
#include "model/predictor.h"

namespace acuity::model {

struct ParsedModel {
  std::vector<ModelInput> inputs;
  Predictor main;
  std::vector<Predictor> members;  // empty unless the file is a collection
};

// Applies the settings' clip and transform flags. Throws ErrorKind::model.
[[nodiscard]] ParsedModel parse_model_json(std::string_view text, const ModelSettings& settings);

}  // namespace acuity::model
