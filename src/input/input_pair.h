// Opens a reference and an encode, and brings them to one format.
#pragma once

#include "input/source.h"

namespace acuity {

struct InputRequest {
  std::optional<std::string> path;  // none for standard input
  std::int64_t skipped_frames = 0;
};

struct PairRequest {
  InputRequest reference;
  InputRequest distorted;
  std::optional<Format> raw_format;
  bool match_depths = false;  // shift the shallower input left instead of refusing it
  std::optional<std::int64_t> frame_limit;
};

// Both sources have the same format.
struct InputPair {
  std::unique_ptr<Source> reference;
  std::unique_ptr<Source> distorted;
  bool grey = false;                            // neither file has chroma, though the sources give 4:2:0
  std::optional<std::int64_t> expected_frames;  // after skipping, and within the limit
};

// Reads the headers, and leaves skipping to the caller. Throws ErrorKind::input if the formats differ.
[[nodiscard]] InputPair open_pair(const PairRequest& request, const WarningSink& warn);

}  // namespace acuity
