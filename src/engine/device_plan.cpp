#include "engine/device_plan.h"

#include <algorithm>
#include <utility>

namespace acuity {
namespace {

constexpr std::size_t kAlignment = 256;

// Returns the offset of `bytes` more in a block of which `used` are taken.
std::size_t take(std::size_t& used, std::size_t bytes) {
  return std::exchange(used, used + round_up(bytes, kAlignment));
}

}  // namespace

DevicePlan::DevicePlan(const WorkPlan& work, const FrameLayout& layout, const DeviceAddresses& addresses)
    : work_(work), layout_(layout), addresses_(addresses) {
  take(zeroed_bytes_, work.needs.sums * sizeof(u64));
}

void DevicePlan::add_job(int job, bool active) {
  job_ = job;
  active_ = active;
  if (role() != Role::follower) shared_.clear();
  next_shared_ = 0;
  join_pass(0);
  work_.metrics[work_.jobs[job].metric].metric->plan(*this);
}

int DevicePlan::picture_of_job(int picture) const {
  return layout_.seen_by(work_.metrics[work_.jobs[job_].metric], picture);
}

gpu::DevicePlane DevicePlan::reference(int plane, int frames_back) const {
  return layout_.on_device(addresses_.frames.at(frames_back), picture_of_job(0), plane);
}

gpu::DevicePlane DevicePlan::distorted(int plane, int frames_back) const {
  return layout_.on_device(addresses_.frames.at(frames_back), picture_of_job(1 + work_.jobs[job_].encode),
                           plane);
}

Address DevicePlan::sums() const { return addresses_.zeroed + work_.jobs[job_].first_sum * sizeof(u64); }

gpu::Plan::Role DevicePlan::role() const {
  const PlannedMetric& planned = work_.metrics[work_.jobs[job_].metric];
  if (job_ != planned.first_job) return Role::follower;
  return planned.has_followers(work_.encodes) ? Role::leader : Role::alone;
}

void DevicePlan::host_step() { join_pass(pass_ + 1); }

void DevicePlan::join_pass(std::size_t pass) {
  pass_ = pass;
  stage_ = 0;
  if (!active_) return;
  passes_.resize(std::max(passes_.size(), pass + 1));
  passes_[pass].jobs.push_back(job_);
}

Address DevicePlan::allocate(std::size_t bytes, bool zero, Owner owner) {
  if (owner == Owner::all_encodes && role() == Role::follower) return shared_.at(next_shared_++);
  const Address address = zero ? addresses_.zeroed + take(zeroed_bytes_, bytes)
                               : addresses_.scratch + take(scratch_bytes_, bytes);
  if (owner == Owner::all_encodes) shared_.push_back(address);
  return address;
}

Address DevicePlan::add_table(std::span<const std::byte> bytes) {
  const std::size_t offset = tables_.size();
  tables_.insert(tables_.end(), bytes.begin(), bytes.end());
  tables_.resize(round_up(tables_.size(), kAlignment));
  return addresses_.tables + offset;
}

void DevicePlan::add_launch(const gpu::Launch& step) {
  if (!active_) return;
  std::vector<gpu::Stage>& stages = passes_[pass_].stages;
  stages.resize(std::max(stages.size(), stage_ + 1));
  stages[stage_].emplace_back(step);
}

std::size_t working_bytes(const WorkPlan& work, const FrameLayout& layout, std::span<const int> jobs) {
  DevicePlan plan(work, layout, {});
  for (const int job : jobs) plan.add_job(job, false);
  return plan.zeroed_bytes() + plan.scratch_bytes();
}

}  // namespace acuity
