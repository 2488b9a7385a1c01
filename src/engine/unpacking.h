// The kernels for pictures that lie on the device, packed as decoders leave them.
#pragma once

#include "engine/frame_layout.h"
#include "gpu/device.h"
#include "scaling/scaler.h"

namespace acuity {

// Rows that start at multiples of 16 bytes are read in such chunks, and others sample by sample.
struct ImportedPlane {
  Address address = 0;
  int stride = 0;    // in bytes
  int partner = -1;  // 0 or 1: which of two interleaved planes this is
  int shift = 0;     // the bits of padding below each sample; the same for all planes
};

using ImportedPicture = std::array<ImportedPlane, kMaxPlanes>;

// A picture that is on the engine's device already. Without planes it stands for one that is not.
struct ResidentPicture {
  ImportedPicture planes;
  std::shared_ptr<const scaling::Scaler> scaler;  // to the scored format; then the planes are plain
  std::shared_ptr<const void> owner;              // is held while they are read

  explicit operator bool() const { return planes[0].address != 0; }
};

// It leaves out the planes that have no room in `to`, and throws ErrorKind::usage if `from` lacks another.
[[nodiscard]] gpu::Launch unpack_picture(const ImportedPicture& from,
                                         const std::array<gpu::DevicePlane, kMaxPlanes>& to,
                                         int sample_bytes);
// `words` are those of the scaler, on the device.
[[nodiscard]] gpu::Launch scale_plane(const ImportedPlane& from, const gpu::DevicePlane& to,
                                      const scaling::PlaneScaling& scaling, Address words);
// See engine/cell_sums_parameters.h.
[[nodiscard]] gpu::Launch sum_cells(const gpu::DevicePlane& luma, int bits, Address bands, int rows,
                                    Address sums);

// Adds the launch for `picture`, if it has room in the block.
void add_unpacking(const ImportedPicture& from, const FrameLayout& layout, Address block, int picture,
                   gpu::Stage& stage);

}  // namespace acuity
