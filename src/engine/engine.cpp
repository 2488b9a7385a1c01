#include "engine/engine.h"

#include <algorithm>
#include <utility>

#include "core/os/machine.h"
#include "engine/backend_choice.h"
#include "engine/device_conversion.h"
#include "engine/device_plan.h"

namespace acuity {
namespace {

FrameRange with_neighbours(FrameRange range, const Needs& needs) {
  const i64 room = std::numeric_limits<i64>::max() - range.end;
  return {std::max<i64>(0, range.first - needs.sums_before - needs.history),
          range.end + std::min<i64>(room, needs.sums_after)};
}

Pipeline::Shape choose_shape(int threads, bool has_gpu_jobs, int cpu_metrics, int history,
                             std::size_t frame_bytes, bool compressed) {
  // A worker sleeps while the device has its frame, so a GPU needs several whatever the cores.
  constexpr int kFewestGpuWorkers = 6;
  const int most_gpu_workers = compressed ? 8 : 16;
  constexpr int kMostWorkers = 1024;
  // Beyond this the ring would take more memory than its overlap is worth.
  constexpr std::size_t kRingBytes = std::size_t{4} << 30;

  const int tasks = std::max(1, cpu_metrics + (has_gpu_jobs ? 1 : 0));
  if (threads == 1 && !has_gpu_jobs)
    return {.workers = 0, .depth = history + 1, .history = history, .tasks = tasks};
  int workers = std::min(threads, cpu_metrics == 0 ? most_gpu_workers : kMostWorkers);
  if (has_gpu_jobs) workers = std::max(workers, kFewestGpuWorkers);
  // Two more than the workers: one frame being pushed, and one waiting to retire.
  const auto in_flight = static_cast<int>(std::clamp<std::size_t>(kRingBytes / frame_bytes, 2, workers + 2));
  return {.workers = workers, .depth = history + in_flight, .history = history, .tasks = tasks};
}

}  // namespace

Engine::Engine(const Format& format, const Settings& settings, ScoreSink sink,
               std::shared_ptr<gpu::Device> device, std::span<const EncodeOptions> encodes, Trust trust,
               std::span<const hdr::Signal> originals)
    : plan_(make_work_plan(format, settings, encodes, all_metrics(), originals)),
      layout_(plan_),
      selection_{settings.range, settings.subsample},
      frames_needed_(with_neighbours(settings.range, plan_.needs)),
      level_(choose_simd_level(settings.cpu_mask)),
      device_(std::move(device)),
      presences_(plan_.encodes, Presence::paired),
      assembler_(plan_, selection_, frames_needed_.first, std::move(sink)) {
  const int threads = settings.threads > 0 ? settings.threads : os::allowed_cores();
  const bool device_given = device_ != nullptr;
  const auto load_driver = [this](Backend backend) {
    return backend == Backend::vulkan ? gpu::load_vulkan_driver(false, plan_.source.wants_video_queues)
                                      : gpu::load_driver(backend);
  };
  if (!device_given) device_ = choose_gpu(settings, plan_, threads, plan_.warnings, load_driver);
  if (device_given && trust == Trust::after_trial) require_sound_kernels(*device_, settings, plan_, true);
  device_info_ = device_ ? device_->info() : describe_cpu(level_);

  std::vector<int> gpu_jobs;
  for (int job = 0; job < std::ssize(plan_.jobs); ++job) {
    const PlannedMetric& planned = plan_.metrics[plan_.jobs[job].metric];
    const MetricDefinition& definition = *planned.definition;
    const bool on_gpu = device_ && definition.runs_on_gpu;
    if (planned.converted) (on_gpu ? converts_on_gpu_ : converts_on_cpu_) = true;
    if (on_gpu) {
      gpu_jobs.push_back(job);
      continue;
    }
    index_among(cpu_metrics_, plan_.jobs[job].metric);
    if (device_) index_among(metrics_on_cpu_, std::string(definition.name));
  }

  has_gpu_jobs_ = !gpu_jobs.empty();
  const std::size_t scratch_bytes =
      plan_.conversion && converts_on_gpu_ ? DeviceConversion::scratch_bytes(*plan_.conversion) : 0;
  const Pipeline::Shape shape =
      choose_shape(threads, has_gpu_jobs_, static_cast<int>(cpu_metrics_.size()), plan_.needs.history,
                   layout_.whole_bytes() + scratch_bytes + working_bytes(plan_, layout_, gpu_jobs),
                   plan_.source.compressed);
  if (has_gpu_jobs_ || device_given) gpu_.emplace(*device_, plan_, layout_, std::move(gpu_jobs), shape.depth);
  slots_.resize(shape.depth);
  for (Slot& slot : slots_) slot.sums.resize(plan_.needs.sums);
  meters_.resize(std::max(1, shape.workers));
  for (auto& meters : meters_) meters.resize(plan_.metrics.size());
  pipeline_ = std::make_unique<Pipeline>(shape, static_cast<Pipeline::Stages&>(*this));
}

Engine::~Engine() {
  const gpu::OwnerCall call(device_.get());
  pipeline_.reset();
  gpu_.reset();
}

bool Engine::borrows() const {
  return plan_.conversion && !gpu_ && level_ != SimdLevel::reference &&
         std::ranges::all_of(plan_.metrics, &PlannedMetric::converted);
}

void Engine::push(const FrameLoader& load) {
  add_frame([&](int slot) { load(host_buffers(slot)); });
}

void Engine::push_deferred(FrameLoader load, std::vector<ResidentPicture> resident,
                           std::vector<PictureLender> lent) {
  add_frame([&](int slot) {
    slots_[slot].loader = std::move(load);
    slots_[slot].resident = std::move(resident);
    slots_[slot].lent = std::move(lent);
  });
}

void Engine::push_imported(std::span<const ImportedPicture> pictures, gpu::Sequence* sequence) {
  if (!gpu_ || std::ssize(pictures) != layout_.pictures() + layout_.rgb_pictures()) {
    throw Error(ErrorKind::usage, "an imported frame needs a device, and a picture for each encode");
  }
  add_frame([&](int slot) {
    if (!cpu_metrics_.empty()) host_buffers(slot);
    gpu_->import(slot, pictures, sequence, !cpu_metrics_.empty());
    slots_[slot].imported = true;
    // Threads that call the driver at once put each other to sleep, which takes longer than the calls.
    const i64 frame = pipeline_->started();
    if (!cpu_metrics_.empty() || !has_gpu_jobs_ || started_by_caller_ < frame) return;
    if (converts_on_gpu_) gpu_->convert(slot);
    gpu_->start(slot, history_of(frame), is_reported(frame));
    slots_[slot].started = true;
    ++started_by_caller_;
  });
}

void Engine::wait_for(i64 frame) {
  if (ended_ || frame >= frames_needed_.first + pipeline_->started() - plan_.needs.sums_after) return;
  const gpu::OwnerCall call(device_.get());
  try {
    pipeline_->retire_through(std::max<i64>(frame, -1) - frames_needed_.first + plan_.needs.sums_after);
  } catch (...) {
    end_clip(std::current_exception());
  }
}

void Engine::finish() {
  const gpu::OwnerCall call(device_.get());
  if (!ended_) end_clip(nullptr);
}

FrameBuffers Engine::host_buffers(int slot) {
  Slot& current = slots_[slot];
  if (current.block == nullptr) {
    if (!gpu_) current.memory = AlignedArray<std::byte>(layout_.whole_bytes());
    current.block = gpu_ ? gpu_->staging(slot).data() : current.memory.data();
    for (int i = 0; i < layout_.pictures() + layout_.rgb_pictures(); ++i)
      current.pictures.push_back(layout_.writable(current.block, i));
  }
  const std::span pictures(current.pictures);
  return {pictures.front(), pictures.subspan(1, plan_.encodes),
          pictures.first(layout_.pictures()).subspan(1 + plan_.encodes),
          pictures.subspan(layout_.pictures())};
}

void Engine::add_frame(const std::function<void(int slot)>& prepare) {
  if (ended_) throw Error(ErrorKind::usage, "a frame was pushed after the end of the clip");
  const gpu::OwnerCall call(device_.get());
  try {
    const int slot = slot_of(pipeline_->reserve());
    slots_[slot].presences = presences_;
    slots_[slot].started = false;
    prepare(slot);
  } catch (...) {
    end_clip(std::current_exception());
  }
  pipeline_->start();
}

// Delivers every frame before the first failure, and then throws that failure.
void Engine::end_clip(std::exception_ptr failure) {
  ended_ = true;
  try {
    if (!retiring_) pipeline_->drain();
  } catch (...) {
    failure = std::current_exception();
  }
  pipeline_->stop();
  if (!retiring_) assembler_.finish();
  if (failure) std::rethrow_exception(failure);
}

void Engine::load(i64 frame) {
  const int slot = slot_of(frame);
  const FrameLoader loader = std::exchange(slots_[slot].loader, nullptr);
  if (loader) loader(host_buffers(slot));
  if (const std::vector<ResidentPicture> resident = std::exchange(slots_[slot].resident, {});
      !resident.empty()) {
    gpu_->gather(slot, resident, loader != nullptr);
  } else if (std::exchange(slots_[slot].imported, false)) {
    if (!cpu_metrics_.empty()) gpu_->wait_until_filled(slot);
  } else if (has_gpu_jobs_) {
    gpu_->upload(slot);
  }
  if (converts_on_gpu_ && !slots_[slot].started) gpu_->convert(slot);
  if (converts_on_cpu_) convert_on_cpu(frame, std::exchange(slots_[slot].lent, {}));
}

// Encodes that no metric will read are left out, as in the frames that subsampling passes over.
void Engine::convert_on_cpu(i64 frame, std::span<const PictureLender> lent) {
  if (!plan_.conversion) return;
  const PlannedConversion& planned = *plan_.conversion;
  Slot& current = slots_[slot_of(frame)];
  const bool reads_encodes =
      is_reported(frame) || std::ranges::any_of(plan_.metrics, [](const PlannedMetric& metric) {
        const Needs& needs = metric.needs;
        return metric.converted && needs.distorted.any() && (needs.every_frame || needs.history > 0);
      });
  if (!lent.empty()) host_buffers(slot_of(frame));
  current.converters.resize(planned.conversions.size());
  for (int picture = 0; picture <= (reads_encodes ? plan_.encodes : 0); ++picture) {
    if (picture > 0 && current.presences[picture - 1] == Presence::ended) continue;
    std::unique_ptr<hdr::PictureConverter>& converter = current.converters[planned.choices[picture]];
    if (!converter) converter = hdr::make_picture_converter(planned.of(picture), level_);
    const auto convert = [&](const Picture& from) {
      converter->convert(from, layout_.writable(current.block, layout_.converted(picture)));
    };
    if (!lent.empty() && lent[picture]) {
      lent[picture](current.pictures[picture], convert);
    } else {
      convert(layout_.readable(current.block, picture));
    }
  }
}

void Engine::measure(i64 frame, int task, int worker) {
  const std::span<u64> frame_sums = slots_[slot_of(frame)].sums;
  const bool reported = is_reported(frame);
  const int history = history_of(frame);
  if (has_gpu_jobs_ && task == 0) {
    if (!slots_[slot_of(frame)].started) gpu_->start(slot_of(frame), history, reported);
    gpu_->finish(slot_of(frame), reported, frame_sums);
    return;
  }
  if (cpu_metrics_.empty()) return;

  const int metric = cpu_metrics_[has_gpu_jobs_ ? task - 1 : task];
  const PlannedMetric& planned = plan_.metrics[metric];
  if (!reported && !planned.needs.every_frame) return;
  std::vector<Rung> rungs;
  for (const Job& job : plan_.jobs) {
    if (job.metric != metric) continue;
    const Presence presence =
        planned.needs.distorted.any() ? slots_[slot_of(frame)].presences[job.encode] : Presence::paired;
    if (presence == Presence::ended || (presence == Presence::unpaired && !planned.needs.every_frame))
      continue;
    Rung& rung = rungs.emplace_back(Rung{.sums = job.part_of(frame_sums)});
    std::ranges::fill(rung.sums, 0);
    for (int back = 0; back <= kMaxHistory; ++back) {
      const std::byte* const block = slots_[slot_of(frame - std::min(back, history))].block;
      rung.pictures.reference[back] = layout_.readable(block, layout_.seen_by(planned, 0));
      rung.pictures.distorted[back] = layout_.readable(block, layout_.seen_by(planned, 1 + job.encode));
    }
  }
  if (rungs.empty()) return;
  std::unique_ptr<Meter>& meter = meters_[worker][metric];
  if (!meter) meter = planned.metric->make_meter(level_);
  meter->measure_ladder(rungs);
}

void Engine::retire(i64 frame) {
  const std::span<const u64> sums = slots_[slot_of(frame)].sums;
  retiring_ = true;
  if (observer_) observer_(sums);
  assembler_.add(sums, slots_[slot_of(frame)].presences);
  retiring_ = false;
}

}  // namespace acuity
