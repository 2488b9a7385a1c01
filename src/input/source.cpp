#include "input/source.h"

#include <limits>

namespace acuity {

std::int64_t Source::skip(std::int64_t count) {
  std::int64_t skipped = 0;
  while (skipped < count && next()) ++skipped;
  return skipped;
}

std::int64_t Source::count_frames() { return skip(std::numeric_limits<std::int64_t>::max()); }

}  // namespace acuity
