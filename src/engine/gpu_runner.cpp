#include "engine/gpu_runner.h"

#include <algorithm>
#include <utility>

namespace acuity {

GpuRunner::GpuRunner(gpu::Device& device, const WorkPlan& work, const FrameLayout& layout,
                     std::vector<int> jobs, int depth)
    : device_(device), work_(work), layout_(layout), jobs_(std::move(jobs)), slots_(depth) {
  const DevicePlan sizes = make_plan({}, true);
  zeroed_bytes_ = sizes.zeroed_bytes();
  scratch_bytes_ = sizes.scratch_bytes();
  if (!sizes.tables().empty()) tables_ = gpu::upload(device, sizes.tables());
  for (Slot& slot : slots_) slot.pictures = device.allocate(layout.whole_bytes(), gpu::Place::device);
  if (work.conversion)
    conversion_ = std::make_unique<DeviceConversion>(device, *work.conversion, layout, depth);
}

// Kernels wait for the uploads of other slots, and read their pictures, so all of them end first.
GpuRunner::~GpuRunner() {
  for (Slot& slot : slots_) slot.passes = {};
}

const gpu::Buffer& GpuRunner::staging(int slot) {
  std::unique_ptr<gpu::Buffer>& staging = slots_[slot].staging;
  if (!staging) staging = device_.allocate(layout_.staging_bytes(), gpu::Place::host);
  return *staging;
}

void GpuRunner::upload(int slot) {
  Slot& target = slots_[slot];
  if (!target.upload) {
    target.upload = device_.make_program(gpu::Queue::transfer);
    target.upload->record(
        std::array{gpu::Stage{gpu::Copy{{target.pictures.get()}, {&staging(slot)}, layout_.bytes()}}});
  }
  target.upload->submit({});
  target.filling = target.upload.get();
}

void GpuRunner::import(int slot, std::span<const ImportedPicture> pictures, gpu::Sequence* sequence,
                       bool download) {
  Slot& target = slots_[slot];
  auto& [unpacking, copying] = import_stages_;
  unpacking.clear();
  for (int picture = 0; picture < layout_.pictures(); ++picture) {
    add_unpacking(pictures[picture], layout_, target.pictures->address(), picture, unpacking);
  }
  if (download) copying = {gpu::Copy{{&staging(slot)}, {target.pictures.get()}, layout_.bytes()}};
  // Off the intake, it does not hold up the copies of the next frames.
  if (!target.import)
    target.import = device_.make_program(sequence != nullptr ? gpu::Queue::device_copy : gpu::Queue::intake);
  target.import->record(std::span(import_stages_).first(download ? 2 : 1));
  sequence != nullptr ? sequence->submit(*target.import) : target.import->submit({});
  target.filling = target.import.get();
}

void GpuRunner::gather(int slot, std::span<const ResidentPicture> pictures, bool staged) {
  Slot& target = slots_[slot];
  gpu::Stage steps;
  for (int picture = 0; picture < layout_.pictures(); ++picture) {
    const int sample_bytes = layout_.format(picture).sample_bytes();
    const ResidentPicture& from = pictures[picture];
    if (from && !from.scaler) {
      add_unpacking(from.planes, layout_, target.pictures->address(), picture, steps);
      continue;
    }
    for (int plane = 0; plane < kMaxPlanes && (from || staged); ++plane) {
      const gpu::DevicePlane to = layout_.on_device(target.pictures->address(), picture, plane, true);
      const std::size_t offset = to.address - target.pictures->address();
      const std::size_t bytes = static_cast<std::size_t>(to.stride) * to.height * sample_bytes;
      if (bytes == 0) continue;
      if (!from) {
        steps.emplace_back(gpu::Copy{{target.pictures.get(), offset}, {&staging(slot), offset}, bytes});
      } else {
        steps.emplace_back(
            scale_plane(from.planes[plane], to, from.scaler->plane(plane), words_of(from.scaler)));
      }
    }
  }
  if (!target.gather) target.gather = device_.make_program(gpu::Queue::device_copy);
  target.gather->record({&steps, 1});
  target.gather->submit({});
  target.filling = target.gather.get();
  wait_until_filled(slot);
}

Address GpuRunner::words_of(const std::shared_ptr<const scaling::Scaler>& scaler) {
  const std::scoped_lock lock(uploading_);
  std::unique_ptr<gpu::Buffer>& words = scalers_[scaler];
  if (!words) words = gpu::upload(device_, std::as_bytes(scaler->words()));
  return words->address();
}

void GpuRunner::convert(int slot) {
  Slot& target = slots_[slot];
  target.filling = &conversion_->start(slot, target.pictures->address(), *target.filling);
}

void GpuRunner::start(int slot, int history, bool reported) {
  std::optional<std::vector<Pass>>& passes = slots_[slot].passes[reported ? 1 : 0];
  if (!passes) passes = record_passes(slot, reported);
  std::array<const gpu::Program*, kMaxHistory + 1> uploads{};
  for (int back = 0; back <= history; ++back) uploads[back] = slot_before(slot, back).filling;
  if (!passes->empty()) passes->front().program->submit(std::span(uploads).first(history + 1));
}

void GpuRunner::finish(int slot, bool reported, std::span<u64> sums) {
  Slot& current = slots_[slot];
  const std::vector<Pass>& passes = current.passes[reported ? 1 : 0].value();
  // With no kernel to wait for, the pictures could be overwritten while they are still being copied.
  if (passes.empty()) wait_until_filled(slot);

  const std::span host_sums(reinterpret_cast<u64*>(current.host_sums->data()), sums.size());
  int number = 0;
  for (const Pass& pass : passes) {
    if (number > 0) pass.program->submit({});
    pass.program->wait();
    for (const int index : pass.jobs) {
      const Job& job = work_.jobs[index];
      work_.metrics[job.metric].metric->after_pass(number, job.part_of(host_sums));
      std::ranges::copy(job.part_of(host_sums), job.part_of(sums).begin());
    }
    ++number;
  }
}

DevicePlan GpuRunner::make_plan(const DeviceAddresses& addresses, bool reported) const {
  DevicePlan plan(work_, layout_, addresses);
  for (const int job : jobs_)
    plan.add_job(job, reported || work_.metrics[work_.jobs[job].metric].needs.every_frame);
  return plan;
}

std::vector<GpuRunner::Pass> GpuRunner::record_passes(int slot, bool reported) {
  Slot& current = slots_[slot];
  if (!current.working) {
    current.working = device_.allocate(zeroed_bytes_ + scratch_bytes_, gpu::Place::device);
    current.host_sums = device_.allocate(work_.needs.sums * sizeof(u64), gpu::Place::host);
  }
  DeviceAddresses addresses{.tables = tables_ ? tables_->address() : 0,
                            .zeroed = current.working->address(),
                            .scratch = current.working->address() + zeroed_bytes_};
  for (int back = 0; back <= work_.needs.history; ++back) {
    addresses.frames[back] = slot_before(slot, back).pictures->address();
  }

  const DevicePlan plan = make_plan(addresses, reported);
  std::vector<Pass> passes;
  for (const DevicePlan::Pass& pass : plan.passes()) {
    // One copy, from the first to the last job of this pass.
    const Job& last = work_.jobs[pass.jobs.back()];
    const std::size_t offset = work_.jobs[pass.jobs.front()].first_sum * sizeof(u64);
    const std::size_t bytes = (last.first_sum + last.sum_count) * sizeof(u64) - offset;
    const gpu::Location on_device{current.working.get(), offset};
    const gpu::Location on_host{current.host_sums.get(), offset};

    std::vector<gpu::Stage> stages(1);
    if (passes.empty()) {
      stages.front().emplace_back(gpu::Clear{{current.working.get()}, zeroed_bytes_});
    } else {
      stages.front().emplace_back(gpu::Copy{on_device, on_host, bytes});
    }
    stages.insert(stages.end(), pass.stages.begin(), pass.stages.end());
    stages.push_back({gpu::Copy{on_host, on_device, bytes}});
    passes.push_back({device_.make_program(gpu::Queue::compute), pass.jobs});
    passes.back().program->record(stages);
  }
  return passes;
}

}  // namespace acuity
