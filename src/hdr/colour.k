// Planes of Y'CbCr to planes of ICtCp, a pixel for each work item.
#include "hdr/kernel_parameters.h"
#include "metrics/lanes/one_lane.k"

KERNEL(ColourParameters, NoShared, 256)

#include "hdr/on_device.k"

FN void run() {
  i32 x = group_x() * kTileColumns + local_id() % kTileColumns;
  i32 y = group_y() * kTileRows + local_id() / kTileColumns;
  if (x >= p.width || y >= p.height) return;
  i32 index = y * p.width + x;
  Triple codes =
      triple(load_f32(p.from.luma, index), load_f32(p.from.blue, index), load_f32(p.from.red, index));
  Triple pixel = to_ictcp(codes, p.map, p.tables);
  store_f32(p.to.luma, index, pixel.x);
  store_f32(p.to.blue, index, pixel.y);
  store_f32(p.to.red, index, pixel.z);
}
