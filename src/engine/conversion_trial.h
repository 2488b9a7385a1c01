// Converts single pictures to ICtCp, so that processors can be compared.
#pragma once

#include <vector>

#include "engine/frame_layout.h"
#include "gpu/device.h"

namespace acuity {

class ConversionTrial {
 public:
  // Throws ErrorKind::unsupported.
  ConversionTrial(const hdr::Signal& from, const Format& to);

  // For the caller to fill.
  [[nodiscard]] WritablePicture source() { return layout_.writable(block_.data(), 0); }

  // The samples of I, Ct and Cp, one after another.
  [[nodiscard]] std::vector<u16> on_cpu(SimdLevel level) const;
  [[nodiscard]] std::vector<u16> on_device(gpu::Device& device) const;

 private:
  [[nodiscard]] std::vector<u16> result_in(const std::byte* block) const;

  PlannedConversion planned_;
  FrameLayout layout_;
  std::vector<std::byte> block_;
};

// Whether the device gives the CPU's samples for small pictures that take the same steps. Throws what the
// device throws.
[[nodiscard]] bool converts_like_cpu(gpu::Device& device, const PlannedConversion& planned, SimdLevel level);

}  // namespace acuity
