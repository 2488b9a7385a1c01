// Brings pictures that lie on the device, packed as decoders leave them, into the engine's layout.
#pragma once

#include "engine/frame_layout.h"
#include "gpu/device.h"

namespace acuity {

// Rows that start at multiples of 16 bytes are read in such chunks, and others sample by sample.
struct ImportedPlane {
  Address address = 0;
  int stride = 0;    // in bytes
  int partner = -1;  // 0 or 1: which of two interleaved planes this is
  int shift = 0;     // the bits of padding below each sample
};

using ImportedPicture = std::array<ImportedPlane, kMaxPlanes>;

// Adds a launch for each plane of `picture` that has room in the block. Throws ErrorKind::usage if `from`
// lacks one.
void add_unpacking(const ImportedPicture& from, const FrameLayout& layout, Address block, int picture,
                   gpu::Stage& stage);

}  // namespace acuity
