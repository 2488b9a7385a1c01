// The models and metrics of the common test conditions. An unknown version throws ErrorKind::usage.
#pragma once

#include <array>
#include <string_view>

#include "run/comparison.h"

namespace acuity {

inline constexpr std::array<std::string_view, 7> kAomVersions{"v1.0", "v2.0", "v3.0", "v4.0",
                                                              "v5.0", "v6.0", "v7.0"};
inline constexpr std::string_view kNflxVersion = "v1.0";

void add_aom_ctc(std::string_view version, ComparisonRequest& request);
void add_nflx_ctc(std::string_view version, ComparisonRequest& request);

}  // namespace acuity
