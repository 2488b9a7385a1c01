// Converts the pictures of each slot to ICtCp on the device, once they have arrived there.
#pragma once

#include <memory>
#include <vector>

#include "engine/frame_layout.h"
#include "gpu/device.h"
#include "hdr/device_work.h"

namespace acuity {

// Different slots may be used by different threads at once.
class DeviceConversion {
 public:
  DeviceConversion(gpu::Device& device, const PlannedConversion& planned, const FrameLayout& layout,
                   int depth);

  // Starts a run that waits for `filling`, and returns its program. A slot always has the same block.
  gpu::Program& start(int slot, Address block, const gpu::Program& filling);

  // What each slot takes beside its block.
  [[nodiscard]] static std::size_t scratch_bytes(const PlannedConversion& planned);

 private:
  // Made on first use.
  struct Slot {
    std::unique_ptr<gpu::Buffer> scratch;
    std::unique_ptr<gpu::Program> program;
  };

  [[nodiscard]] std::vector<gpu::Stage> stages_for(Address block, Address scratch) const;

  gpu::Device& device_;
  const PlannedConversion& planned_;
  const FrameLayout& layout_;
  std::size_t scratch_bytes_;
  std::vector<std::unique_ptr<gpu::Buffer>> tables_;  // for each conversion; null if it has none
  std::vector<Slot> slots_;
};

}  // namespace acuity
