#include "engine/unpacking.h"

#include <algorithm>

#include "kernels/unpack.h"

namespace acuity {
namespace {
#include "engine/unpack_parameters.h"
}

void add_unpacking(const ImportedPicture& from, const FrameLayout& layout, Address block, int picture,
                   gpu::Stage& stage) {
  const int sample_bytes = layout.format().sample_bytes();
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    const gpu::DevicePlane to = layout.on_device(block, picture, plane, true);
    if (to.stride == 0 || to.height == 0) continue;
    const ImportedPlane& source = from[plane];
    if (source.address == 0)
      throw Error(ErrorKind::usage, "an imported picture lacks a plane that a metric reads");
    const bool aligned = source.address % kUnpackChunkBytes == 0 && source.stride % kUnpackChunkBytes == 0;
    const int stride_unit = aligned ? kUnpackChunkBytes : sample_bytes;
    const UnpackParameters parameters{.from = source.address,
                                      .to = to.address,
                                      .aligned = aligned ? 1 : 0,
                                      .from_stride = source.stride / stride_unit,
                                      .to_stride = to.stride * sample_bytes / kUnpackChunkBytes,
                                      .width = to.width,
                                      .height = to.height,
                                      .sample_bits = 8 * sample_bytes,
                                      .partner = source.partner,
                                      .shift = source.shift};
    // The largest planes need more groups than one axis has, so they are numbered in rows of kUnpackThreads.
    const int groups = divide_up(parameters.to_stride * to.height, kUnpackThreads);
    stage.emplace_back(gpu::make_launch(kernels::unpack[0],
                                        {std::min(groups, kUnpackThreads), divide_up(groups, kUnpackThreads)},
                                        parameters));
  }
}

}  // namespace acuity
