// Loads the models of a request.
#pragma once

#include "run/comparison.h"

namespace acuity {

// With the request's models loaded. Throws for what is wrong whatever the video.
[[nodiscard]] Settings load_settings(const ComparisonRequest& request);

// Both throw ErrorKind::model.
[[nodiscard]] Model load_model(const ModelRequest& request);
// For a model that has been loaded.
[[nodiscard]] ModelRecord record_of(const ModelRequest& request);

}  // namespace acuity
