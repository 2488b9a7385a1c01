// The pictures of an encode's worst frames.
#pragma once

#include "report/page_data.h"
#include "report/report.h"

namespace acuity::report {

struct Pictures {
  std::vector<Json> frames;  // the worst first
  std::string why_none;
};

// Each picture is a PNG if that takes at most `bytes_each`, and otherwise a JPEG.
[[nodiscard]] Pictures take_pictures(const ReportEntry& entry, std::span<const Stretch> worst,
                                     std::size_t bytes_each);

}  // namespace acuity::report
