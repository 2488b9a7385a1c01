#include "input/libav/icc_profile.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  (void)acuity::libav::describes_srgb({data, size});
  return 0;
}
