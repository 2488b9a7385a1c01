#include "engine/conversion_plan.h"

#include <fmt/core.h>

#include <algorithm>

namespace acuity {

PlannedConversion::PlannedConversion(std::span<const hdr::Signal> pictures, const Format& target)
    : format(target), matched(pictures.size()) {
  std::vector<hdr::Signal> distinct;
  for (const hdr::Signal& signal : pictures) {
    hdr::require_convertible(signal, choices.empty() ? "the reference" : "the encode");
    choices.push_back(index_among(distinct, signal));
  }
  for (const hdr::Signal& signal : distinct) conversions.emplace_back(signal, target);
}

std::optional<ConversionTarget> common_target(const Settings& settings) {
  const auto first = std::ranges::find_if(
      settings.models, [](const Model& model) { return model.conversion_target().has_value(); });
  if (first == settings.models.end()) return std::nullopt;
  for (const Model& model : settings.models) {
    const std::optional<ConversionTarget>& own = model.conversion_target();
    if (own == first->conversion_target() || (!own && !settings.convert_all)) continue;
    throw Error(ErrorKind::usage, fmt::format("the models {} and {} cannot share a run, since {}",
                                              first->label(), model.label(),
                                              own ? "their displays or assumed colours differ"
                                                  : "only the first converts the pictures to ICtCp"));
  }
  return first->conversion_target();
}

std::vector<hdr::Signal> signals_of(const Format& format, const Settings& settings) {
  std::vector<hdr::Signal> signals(1 + settings.encodes, {format, settings.reference_colour});
  for (std::size_t i = 0; i < settings.encode_colours.size(); ++i)
    signals[1 + i].colour = settings.encode_colours[i];
  return signals;
}

PlannedConversion plan_conversion(const ConversionTarget& target, std::vector<hdr::Signal> pictures,
                                  std::vector<std::string>& warnings) {
  const Colour given = pictures.front().colour;
  for (hdr::Signal& encode : std::span(pictures).subspan(1)) {
    Colour reference = given;
    if (!hdr::assume_colour(target.assumed_colour, reference, encode.colour)) continue;
    pictures.front().colour = reference;
    index_among(warnings, std::string(hdr::kAssumedColourWarning));
  }
  for (const hdr::Signal& picture : pictures) validate(picture.format);
  return {pictures, hdr::converted_format(pictures.front().format, target.display)};
}

}  // namespace acuity
