// The pictures of an encode's worst frames.
#pragma once

#include "report/page_data.h"
#include "report/report.h"
#include "run/inspection.h"

namespace acuity::report {

struct Pictures {
  std::vector<Json> frames;  // the worst first
  std::string why_none;
};

// Turns a pair of HDR pictures into SDR, by one curve. False if it is none.
bool tone_map(MatchedFrame& pair);

// Those of `frames` that have a partner, as they were scored. Throws Error if the videos are gone or changed.
void read_pairs(const ReportEntry& entry, std::span<const std::int64_t> frames,
                const std::function<void(MatchedFrame&&)>& sink, bool with_rgb = false);

// Each picture is a PNG if that takes at most `bytes_each`, and otherwise a JPEG.
[[nodiscard]] Pictures take_pictures(const ReportEntry& entry, std::span<const Stretch> worst,
                                     std::size_t bytes_each);

}  // namespace acuity::report
