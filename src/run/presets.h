// The models and metrics of the common test conditions. An unknown version throws ErrorKind::usage.
#pragma once

#include <string_view>

#include "run/comparison.h"

namespace acuity {

void add_aom_ctc(std::string_view version, ComparisonRequest& request);
void add_nflx_ctc(std::string_view version, ComparisonRequest& request);

}  // namespace acuity
