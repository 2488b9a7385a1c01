// Runs jobs on a device, with buffers and programs for each slot of the ring.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "engine/device_conversion.h"
#include "engine/device_plan.h"
#include "engine/unpacking.h"
#include "gpu/device.h"

namespace acuity {

// Different slots may be used by different threads at once, but only one thread imports.
class GpuRunner {
 public:
  GpuRunner(gpu::Device& device, const WorkPlan& work, const FrameLayout& layout, std::vector<int> jobs,
            int depth);
  GpuRunner(const GpuRunner&) = delete;
  GpuRunner& operator=(const GpuRunner&) = delete;
  ~GpuRunner();

  // Pinned memory for a slot's pictures.
  [[nodiscard]] const gpu::Buffer& staging(int slot);
  // Starts copying a slot's staging to the device.
  void upload(int slot);
  // Starts unpacking a frame into a slot, in `sequence` or else on the device's intake; all frames must come
  // the same way. With `download` it goes on to the staging.
  void import(int slot, std::span<const ImportedPicture> pictures, gpu::Sequence* sequence, bool download);
  // Fills a slot from pictures on the device, and with `staged` the others from its staging. It waits for
  // that.
  void gather(int slot, std::span<const ResidentPicture> pictures, bool staged);
  // Starts converting a slot's pictures to ICtCp, after their upload or import, of which it then counts as a
  // part.
  void convert(int slot);
  // Waits for the slot's upload or import.
  void wait_until_filled(int slot) { slots_[slot].filling->wait(); }
  // Starts the first pass, which waits for the uploads of the slot and of the `history` before it.
  void start(int slot, int history, bool reported);
  // Waits for that, runs the other passes, and writes the jobs' parts of `sums`.
  void finish(int slot, bool reported, std::span<u64> sums);

 private:
  struct Pass {
    std::unique_ptr<gpu::Program> program;
    std::vector<int> jobs;
  };
  // All but `pictures` is made on first use, which spreads the set-up over the workers.
  struct Slot {
    std::unique_ptr<gpu::Buffer> pictures;
    std::unique_ptr<gpu::Buffer> staging;
    std::unique_ptr<gpu::Buffer> working;
    std::unique_ptr<gpu::Buffer> host_sums;
    std::unique_ptr<gpu::Program> upload;
    std::unique_ptr<gpu::Program> import;
    std::unique_ptr<gpu::Program> gather;
    gpu::Program* filling = nullptr;                         // whichever of these ran last
    std::array<std::optional<std::vector<Pass>>, 2> passes;  // for a frame that is not, and is, reported
  };

  Slot& slot_before(int slot, int frames_back) {
    return slots_[(slot + slots_.size() - frames_back) % slots_.size()];
  }
  [[nodiscard]] DevicePlan make_plan(const DeviceAddresses& addresses, bool reported) const;
  std::vector<Pass> record_passes(int slot, bool reported);
  Address words_of(const std::shared_ptr<const scaling::Scaler>& scaler);

  gpu::Device& device_;
  const WorkPlan& work_;
  const FrameLayout& layout_;
  std::vector<int> jobs_;
  std::size_t zeroed_bytes_ = 0;
  std::size_t scratch_bytes_ = 0;
  std::unique_ptr<gpu::Buffer> tables_;
  std::mutex uploading_;
  std::map<std::shared_ptr<const scaling::Scaler>, std::unique_ptr<gpu::Buffer>> scalers_;
  std::vector<Slot> slots_;
  std::unique_ptr<DeviceConversion> conversion_;  // its programs end before the slots go
  std::array<gpu::Stage, 2> import_stages_;       // kept to spare their allocation
};

}  // namespace acuity
