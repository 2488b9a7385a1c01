// Frames in host memory, through the C++ interface.
#include <cstring>

#include "bench.h"

namespace acuity::bench {
namespace {

void copy_planes(const Picture& from, const WritablePicture& to) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    for (int y = 0; to[plane].data != nullptr && y < to[plane].height; ++y)
      std::memcpy(to[plane].row<std::byte>(y), from[plane].row<std::byte>(y), from[plane].stride);
  }
}

}  // namespace

double time_host_frames(const Work& work, Backend backend) {
  Settings settings{
      .features = work.features, .backend = backend, .threads = backend == Backend::cpu ? 1 : 0};
  for (const std::string& version : work.models) {
    settings.models.push_back(Model::builtin(version, {.name = version}));
    // The library takes it from ACUITY_COLOR.
    if (settings.models.back().conversion_target())
      settings.reference_colour = {Range::limited, Matrix::bt2020, Primaries::bt2020, Transfer::pq};
  }
  Scorer scorer(work.format, settings, nullptr);
  const auto push = [&](int frame) {
    scorer.push_deferred([&work, frame](const FrameBuffers& buffers) {
      copy_planes(work.picture(2 * frame), buffers.reference);
      copy_planes(work.picture(2 * frame + 1), buffers.distorted[0]);
    });
  };
  return time_frames(work.seconds, push, [&] { scorer.finish(); });
}

}  // namespace acuity::bench
