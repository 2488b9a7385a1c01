#include "run/digest.h"

#define XXH_INLINE_ALL
#define XXH_NO_INLINE_HINTS 1  // at -Og, GCC fails on its forced inlining through pointers
#include <xxhash.h>

namespace acuity {

std::uint64_t digest_of(const WritablePicture& picture, const Format& format, PlaneSet planes,
                        std::uint64_t digest) {
  XXH3_state_t state{};
  XXH3_64bits_reset_withSeed(&state, digest);
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    for (int y = 0; planes[plane] && y < format.plane_height(plane); ++y) {
      XXH3_64bits_update(&state, picture[plane].row<std::byte>(y),
                         static_cast<std::size_t>(format.plane_width(plane)) * format.sample_bytes());
    }
  }
  return XXH3_64bits_digest(&state);
}

}  // namespace acuity
