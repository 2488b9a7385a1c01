// Decides in which format a reference and an encode are compared, and says what that changes.
#pragma once

#include "input/conversion.h"

namespace acuity {

struct DisplaySize {
  int width = 0;
  int height = 0;
};

struct MatchRules {
  // Otherwise the pictures are compared as stored, as libvmaf does, and their formats must agree.
  bool convert = true;
  bool match_depths = false;           // even without `convert`, shift the shallower input left
  std::optional<DisplaySize> display;  // the reference's size by default
  int least_bits = 8;
  std::string scaler{kScalers[0]};
};

struct Conversion {
  bool of_reference = false;
  std::string kind;  // see docs/logs.md
  std::string from;
  std::string to;
};

struct Match {
  PictureTarget reference;  // both have the same format
  PictureTarget encode;
  std::vector<Conversion> conversions;
  bool grey = false;  // neither input has chroma, though the targets do
};

struct Readings {
  Reading reference;
  Reading encode;

  bool operator==(const Readings&) const = default;
};

// Warns of the differences that it leaves. Throws ErrorKind::input if the rules forbid a needed conversion.
// The readings are `settled` if the pictures have been looked at, and then matrices are converted too.
[[nodiscard]] Match match_inputs(const SourceInfo& reference, const SourceInfo& encode,
                                 const MatchRules& rules, const WarningSink& warn, const Readings& readings,
                                 bool settled);

}  // namespace acuity
