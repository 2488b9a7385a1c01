// Loads the models of a request.
#pragma once

#include "run/comparison.h"

namespace acuity {

// With the request's models loaded. Throws for what is wrong whatever the video.
[[nodiscard]] Settings load_settings(const ComparisonRequest& request);

// For frames in memory, whose colours are those that the request states.
[[nodiscard]] Settings load_array_settings(const ComparisonRequest& request);

// Puts HDR-VMAF in place of the default model, unless the request names its models.
void prefer_hdr_model(const ComparisonRequest& request, Settings& settings);
// Of the models that the settings have by now.
[[nodiscard]] std::vector<ModelRecord> records_of(const ComparisonRequest& request, const Settings& settings);

// Both throw ErrorKind::model.
[[nodiscard]] Model load_model(const ModelRequest& request);
// For a model that has been loaded.
[[nodiscard]] ModelRecord record_of(const ModelRequest& request);

}  // namespace acuity
