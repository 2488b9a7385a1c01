// The scores of a collection's members, and the confidence interval that their spread gives.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "model/predictor.h"

namespace acuity::model {

inline constexpr std::array<std::string_view, 4> kBootstrapSuffixes = {"_bagging", "_stddev", "_ci_p95_lo",
                                                                       "_ci_p95_hi"};

// `scores` takes a value for each member (at least one), then one for each of kBootstrapSuffixes.
// Allocates only for more than 128 members.
void predict_bootstrap(std::span<const Predictor> members, std::span<const double> features,
                       std::span<double> scores);

}  // namespace acuity::model
