// What a run's inputs have beyond the format in which they are scored, and what the metrics make of it.
#pragma once

#include "engine/work_plan.h"
#include "run/ladder.h"

namespace acuity {

// Of rungs that are scored in one format. Stills, and pairs of which either is RGB, also come as RGB.
[[nodiscard]] SourceTraits source_traits_of(std::span<LadderRung* const> rungs);

// For the reference, and then for each rung.
[[nodiscard]] std::vector<std::unique_ptr<Converter>> make_rgb_converters(std::span<LadderRung* const> rungs,
                                                                          const SourceTraits& traits);

// The key of a metric's choice among a run's settings, such as "ssimulacra2_transfer".
[[nodiscard]] std::string choice_key(std::string_view metric, std::string_view option);

// Puts the choices of the plan's metrics into the settings of each rung's description.
void record_choices(const WorkPlan& plan, std::span<LadderRung* const> rungs);

}  // namespace acuity
