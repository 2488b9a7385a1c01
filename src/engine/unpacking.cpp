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

bool has_room(const gpu::DevicePlane& plane) { return plane.stride > 0 && plane.height > 0; }

}  // namespace

gpu::Launch unpack_picture(const ImportedPicture& from, const std::array<gpu::DevicePlane, kMaxPlanes>& to,
                           int sample_bytes) {
  UnpackParameters parameters{.sample_bits = 8 * sample_bytes};
  int chunks = 0;
  for (int index = 0; index < kMaxPlanes; ++index) {
    const auto [address, stride, partner, shift] = from[index];
    if (!has_room(to[index])) continue;
    if (address == 0) throw Error(ErrorKind::usage, "an imported picture lacks a plane that a metric reads");
    const bool aligned = address % kUnpackChunkBytes == 0 && stride % kUnpackChunkBytes == 0;
    parameters.planes[index] = {.from = address,
                                .to = to[index].address,
                                .aligned = aligned ? 1 : 0,
                                .from_stride = stride / (aligned ? kUnpackChunkBytes : sample_bytes),
                                .to_stride = to[index].stride * sample_bytes / kUnpackChunkBytes,
                                .width = to[index].width,
                                .height = to[index].height,
                                .partner = partner};
    parameters.shift = shift;
    chunks += parameters.planes[index].to_stride * to[index].height;
  }
  // The largest pictures need more groups than one axis has, so they are numbered in rows of kUnpackThreads.
  const int groups = divide_up(chunks, kUnpackThreads);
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
  std::array<gpu::DevicePlane, kMaxPlanes> to;
  for (int plane = 0; plane < kMaxPlanes; ++plane) to[plane] = layout.on_device(block, picture, plane, true);
  if (std::ranges::any_of(to, has_room))
    stage.emplace_back(unpack_picture(from, to, layout.format(picture).sample_bytes()));
}

}  // namespace acuity
