// How a run gives its inputs to an HDR model: each in its own size, depth and colour, since the engine
// converts them itself.
#pragma once

#include "input/matching.h"
#include "run/comparison.h"

namespace acuity {

// The pair once more, matched as in any run, for the metrics beside the HDR models.
struct PlainPair {
  Match match;
  std::unique_ptr<Converter> reference;
  std::unique_ptr<Converter> encode;

  // Fills the planes that have data.
  void load(const Frame& reference_frame, const Frame& encode_frame, const WritablePicture& reference_picture,
            const WritablePicture& encode_picture) const;
};

struct HdrMatch {
  Match match;  // its two targets may differ in format, and its conversions include those of `plain`
  std::optional<PlainPair> plain;
};

// Whether the pair makes HDR-VMAF the default model.
[[nodiscard]] bool is_hdr_pair(const SourceInfo& reference, const SourceInfo& encode,
                               const ComparisonRequest& request);

// Empty unless the input is HDR and one of the models is not.
[[nodiscard]] std::string sdr_model_warning(const SourceInfo& input, bool is_reference,
                                            const ComparisonRequest& request, const Settings& settings);

// None unless one of the settings' models is for HDR. Throws ErrorKind::input for a pair that it cannot take.
[[nodiscard]] std::optional<HdrMatch> match_for_hdr(const SourceInfo& reference, const SourceInfo& encode,
                                                    Readings readings, const ComparisonRequest& request,
                                                    const Settings& settings, const WarningSink& warn);

// Whether the engine makes it, with no library's help.
[[nodiscard]] bool is_hdr_conversion(const Conversion& conversion);

// Of the pictures that a converter to this target gives.
[[nodiscard]] Colour scored_colour(const PictureTarget& target);

// Gives each colour the parts that only the other has, if their transfers allow it.
void complete_each_other(Colour& reference, Colour& encode);

}  // namespace acuity
