// Collects the plans of several metrics into the stages and the memory of one frame in flight.
#pragma once

#include <vector>

#include "engine/frame_layout.h"
#include "gpu/device.h"
#include "gpu/plan.h"

namespace acuity {

// A frame's working memory is one buffer: the sums, what else starts at zero, then scratch.
// A first plan with null addresses gives the sizes.
struct DeviceAddresses {
  std::array<Address, kMaxHistory + 1> frames{};  // index k: the pictures k frames ago
  Address tables = 0;
  Address zeroed = 0;
  Address scratch = 0;
};

class DevicePlan final : public gpu::Plan {
 public:
  struct Pass {
    std::vector<gpu::Stage> stages;
    std::vector<int> jobs;  // that take part
  };

  DevicePlan(const WorkPlan& work, const FrameLayout& layout, const DeviceAddresses& addresses);

  // Stage k of a pass holds the k-th launches of every job, so that small ones run beside large ones.
  // A job that is not `active` keeps its memory, and launches nothing. A metric's jobs are added in order.
  void add_job(int job, bool active);

  [[nodiscard]] const std::vector<Pass>& passes() const { return passes_; }
  [[nodiscard]] std::span<const std::byte> tables() const { return tables_; }
  [[nodiscard]] std::size_t zeroed_bytes() const { return zeroed_bytes_; }
  [[nodiscard]] std::size_t scratch_bytes() const { return scratch_bytes_; }

 private:
  [[nodiscard]] gpu::DevicePlane reference(int plane, int frames_back) const override;
  [[nodiscard]] gpu::DevicePlane distorted(int plane, int frames_back) const override;
  [[nodiscard]] Address sums() const override;
  [[nodiscard]] Role role() const override;
  void barrier() override { ++stage_; }
  void host_step() override;
  Address allocate(std::size_t bytes, bool zero, Owner owner) override;
  Address add_table(std::span<const std::byte> bytes) override;
  void add_launch(const gpu::Launch& step) override;
  void join_pass(std::size_t pass);
  [[nodiscard]] int picture_of_job(int picture) const;

  const WorkPlan& work_;
  const FrameLayout& layout_;
  DeviceAddresses addresses_;
  std::vector<Pass> passes_;
  std::vector<std::byte> tables_;
  std::size_t zeroed_bytes_ = 0;
  std::size_t scratch_bytes_ = 0;
  // Where the job being added stands.
  int job_ = 0;
  bool active_ = false;
  std::size_t pass_ = 0;
  std::size_t stage_ = 0;
  std::vector<Address> shared_;  // by its leader
  std::size_t next_shared_ = 0;
};

// The working memory that these jobs take for each frame in flight.
[[nodiscard]] std::size_t working_bytes(const WorkPlan& work, const FrameLayout& layout,
                                        std::span<const int> jobs);

}  // namespace acuity
