#include "run/source_traits.h"

#include <fmt/core.h>

#include <algorithm>

namespace acuity {
namespace {

// Images have no frame rate, but for AVIF, to which FFmpeg gives one.
bool is_still_image(const SourceInfo& source) {
  const bool is_avif = source.codec == "av1" && source.container == "mov" && source.expected_frames == 1;
  return source.is_decoded() && (!source.rate || is_avif);
}

}  // namespace

SourceTraits source_traits_of(std::span<LadderRung* const> rungs) {
  const SourceInfo& reference = rungs.front()->reference->info();
  const auto any_encode = [rungs](bool SourceInfo::*property) {
    return std::ranges::any_of(rungs, [=](const LadderRung* rung) { return rung->frames->info().*property; });
  };
  SourceTraits traits{
      .frame_rate = reference.rate ? reference.rate->value() : 0,
      .whole_chroma = true,
      .grey = std::ranges::all_of(rungs, [](const LadderRung* rung) { return rung->match.grey; }),
      .compressed = std::ranges::all_of(
          rungs, [](const LadderRung* rung) { return rung->frames->info().is_decoded(); })};
  if (!reference.rgb && !is_still_image(reference) && !any_encode(&SourceInfo::rgb)) return traits;
  // 16 bits hold 8 exactly, which 10 would not.
  traits.rgb_bits = rungs.front()->result.format.bits > 8 ? 16 : 8;
  traits.reference_has_alpha = reference.alpha;
  traits.encode_has_alpha = any_encode(&SourceInfo::alpha);
  return traits;
}

std::vector<std::unique_ptr<Converter>> make_rgb_converters(std::span<LadderRung* const> rungs,
                                                            const SourceTraits& traits) {
  std::vector<std::unique_ptr<Converter>> converters;
  const auto add = [&](const SourceInfo& source, PictureTarget target) {
    target.format.bits = traits.rgb_bits;
    target.rgb = true;
    converters.push_back(make_converter(source, target));
  };
  add(rungs.front()->reference->info(), rungs.front()->match.reference);
  for (const LadderRung* rung : rungs) add(rung->frames->info(), rung->match.encode);
  return converters;
}

std::string choice_key(std::string_view metric, std::string_view option) {
  return fmt::format("{}_{}", metric, option);
}

void record_choices(const WorkPlan& plan, std::span<LadderRung* const> rungs) {
  for (const PlannedMetric& planned : plan.metrics) {
    for (const auto& [option, value] : planned.metric->choices()) {
      for (int encode = 0; encode < plan.encodes; ++encode) {
        std::optional<RunDescription>& run = rungs[encode]->result.description;
        if (run && planned.serves(encode))
          run->settings[choice_key(planned.definition->name, option)] = value;
      }
    }
  }
}

}  // namespace acuity
