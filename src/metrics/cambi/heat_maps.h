// CAMBI's banding maps as raw 16-bit grey video, one file for each scale. Failures are ErrorKind::output.
#pragma once

#include <filesystem>
#include <span>

#include "metrics/cambi/measurement.h"

namespace acuity::cambi {

void create_heat_map_folder(const std::filesystem::path& folder);

// Writes each map at its frame's place. Frame 0 empties the files, so a later range adds to an earlier one.
void write_heat_maps(const std::filesystem::path& folder, const Measurement& measurement,
                     std::span<const u64> sums, i64 frame);

}  // namespace acuity::cambi
