// The conversion that HDR models ask for, between the pictures that are pushed and the metrics.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "acuity/scorer.h"
#include "hdr/conversion.h"
#include "metrics/metric.h"

namespace acuity {

// A frame's pictures count from the reference: 1 + e is encode e.
struct PlannedConversion {
  // Throws ErrorKind::unsupported.
  PlannedConversion(std::span<const hdr::Signal> pictures, const Format& target);

  Format format;                             // of ICtCp
  std::vector<hdr::Conversion> conversions;  // no two alike
  std::vector<int> choices;                  // among them, for each picture
  // For each picture, the planes that other metrics need once more, in the plan's format and colours.
  std::vector<PlaneSet> matched;

  [[nodiscard]] const hdr::Conversion& of(int picture) const { return conversions[choices[picture]]; }
};

// That of the models which have one. Throws ErrorKind::usage unless the models can share a run.
[[nodiscard]] std::optional<ConversionTarget> common_target(const Settings& settings);

// The reference and each encode, in `format` and the settings' colours.
[[nodiscard]] std::vector<hdr::Signal> signals_of(const Format& format, const Settings& settings);

// Pictures without a colour take the one that the target assumes, with a warning.
[[nodiscard]] PlannedConversion plan_conversion(const ConversionTarget& target,
                                                std::vector<hdr::Signal> pictures,
                                                std::vector<std::string>& warnings);

}  // namespace acuity
