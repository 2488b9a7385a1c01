#include "engine/unpacking.h"

#include <algorithm>

#include "kernels/cell_sums.h"
#include "kernels/scale.h"
#include "kernels/unpack.h"

namespace acuity {
namespace {
#include "engine/cell_sums_parameters.h"
#include "engine/unpack_parameters.h"
#include "scaling/kernel_parameters.h"
}  // namespace

gpu::Launch unpack_plane(const ImportedPlane& from, const gpu::DevicePlane& to, int sample_bytes) {
  const bool aligned = from.address % kUnpackChunkBytes == 0 && from.stride % kUnpackChunkBytes == 0;
  const int stride_unit = aligned ? kUnpackChunkBytes : sample_bytes;
  const UnpackParameters parameters{.from = from.address,
                                    .to = to.address,
                                    .aligned = aligned ? 1 : 0,
                                    .from_stride = from.stride / stride_unit,
                                    .to_stride = to.stride * sample_bytes / kUnpackChunkBytes,
                                    .width = to.width,
                                    .height = to.height,
                                    .sample_bits = 8 * sample_bytes,
                                    .partner = from.partner,
                                    .shift = from.shift};
  // The largest planes need more groups than one axis has, so they are numbered in rows of kUnpackThreads.
  const int groups = divide_up(parameters.to_stride * to.height, kUnpackThreads);
  return gpu::make_launch(kernels::unpack[0],
                          {std::min(groups, kUnpackThreads), divide_up(groups, kUnpackThreads)}, parameters);
}

gpu::Launch scale_plane(const ImportedPlane& from, const gpu::DevicePlane& to,
                        const scaling::PlaneScaling& scaling, Address words) {
  const auto on_device = [](const scaling::TapTable& taps) {
    return DeviceTaps{taps.offset, taps.stride, taps.pairs};
  };
  return gpu::make_launch(kernels::scale[0],
                          {divide_up(to.width, kScaleThreads), divide_up(to.height, kScaleRows)},
                          ScalingParameters{.from = from.address,
                                            .to = to.address,
                                            .words = words,
                                            .across = on_device(scaling.across),
                                            .down = on_device(scaling.down),
                                            .gain = scaling.range.gain,
                                            .offset = scaling.range.offset,
                                            .from_stride = from.stride / (scaling.from_bits > 8 ? 2 : 1),
                                            .from_width = scaling.from_width,
                                            .from_height = scaling.from_height,
                                            .from_bits = scaling.from_bits,
                                            .to_stride = to.stride,
                                            .to_width = to.width,
                                            .to_height = to.height,
                                            .to_bits = scaling.to_bits});
}

gpu::Launch sum_cells(const gpu::DevicePlane& luma, int bits, Address bands, int rows, Address sums) {
  return gpu::make_launch(kernels::cell_sums[0], {rows},
                          CellSumsParameters{luma.address, bands, sums, luma.stride, luma.width, bits});
}

void add_unpacking(const ImportedPicture& from, const FrameLayout& layout, Address block, int picture,
                   gpu::Stage& stage) {
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    const gpu::DevicePlane to = layout.on_device(block, picture, plane, true);
    if (to.stride == 0 || to.height == 0) continue;
    if (from[plane].address == 0)
      throw Error(ErrorKind::usage, "an imported picture lacks a plane that a metric reads");
    stage.emplace_back(unpack_plane(from[plane], to, layout.format(picture).sample_bytes()));
  }
}

}  // namespace acuity
