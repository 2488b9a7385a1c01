#include "engine/kernel_trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <random>

#include "core/numbers.h"
#include "engine/conversion_trial.h"
#include "engine/device_plan.h"
#include "engine/unpacking.h"

namespace acuity {
namespace {

constexpr int kWhite = 65535;

struct Levels {
  int reference;
  int distorted;
};

// Four upright stripes that drift, each for some metrics' hard cases. Levels have 16 bits.
Levels paint(int x, int y, int stripe, u32 noise) {
  const int grain = static_cast<int>(noise & 0xffff) - 0x8000;
  const int other_grain = static_cast<int>(noise >> 16) - 0x8000;
  const int shapes =
      16000 + 500 * std::abs(x % 64 - 32) + 400 * std::abs(y % 46 - 23) + (x / 13 + y / 9) % 2 * 5000;
  switch (stripe) {
    case 0: {  // a dark gradient, and its banded copy
      const int level = 6000 + 14 * (x % 512) + 7 * (y % 1024);
      return {level + grain / 512, level & ~255};
    }
    case 1:  // texture, which the copy loses
      return {shapes + grain / 4, shapes + grain / 8 + other_grain / 64};
    case 2:  // more contrast, for the gain limits
      return {shapes + grain / 16, shapes + (shapes - 32000) / 6 + grain / 10};
    default:  // black and white, for the largest sums
      return {grain < 0 ? 0 : kWhite, grain + other_grain / 2 < 0 ? 0 : kWhite};
  }
}

void store(const WritablePlane& plane, int x, int y, int level, int bits) {
  if (plane.data == nullptr) return;
  const int value = std::clamp(level, 0, kWhite) >> (16 - bits);
  if (bits == 8) {
    plane.row<u8>(y)[x] = value;
  } else {
    plane.row<u16>(y)[x] = value;
  }
}

WorkPlan plan_alone(const WorkPlan& work, const PlannedMetric& planned, const Format& format,
                    std::span<const Options> variants) {
  WorkPlan alone{.format = format};
  alone.metrics.push_back({.definition = planned.definition,
                           .metric = planned.definition->create(work.describe(planned, format), variants)});
  alone.needs = alone.metrics[0].metric->needs();
  // The metric reads nothing but its RGB pictures, so they are the trial's only ones.
  alone.format = std::exchange(alone.needs.rgb, std::nullopt).value_or(format);
  const std::size_t sums = alone.needs.sums;
  alone.jobs = {{.sum_count = sums}};
  // The followers of a ladder take other ways through the kernels.
  if (!planned.has_followers(work.encodes)) return alone;
  alone.jobs.push_back({.encode = 1, .first_sum = sums, .sum_count = sums});
  alone.metrics[0].needs = alone.needs;
  alone.encodes = 2;
  alone.needs.sums *= 2;
  return alone;
}

WorkPlan plan_trial(const WorkPlan& work, const PlannedMetric& planned,
                    const std::set<const gpu::Kernel*>& kernels) {
  const Format& format = work.format_of(planned);
  std::vector<Options> variants = planned.adapted;
  // More than one tile of most kernels, and no multiple of any.
  const Format small = planned.definition->shrink != nullptr ? planned.definition->shrink(format, variants)
                                                             : Format{138, 42, format.bits, format.chroma};
  if (small.width * small.height < format.width * format.height) {
    WorkPlan trial = plan_alone(work, planned, small, variants);
    if (std::ranges::includes(kernels_of(trial, 0), kernels, std::less())) return trial;
  }
  return plan_alone(work, planned, format, planned.adapted);
}

// One metric on one frame. All trials share one block of memory, which has the same offsets on the host and
// on the device, since allocating is most of their time.
class Trial {
 public:
  // Takes its part from the end of the block, which has `block_bytes` so far.
  Trial(WorkPlan work, std::size_t& block_bytes) : work_(std::move(work)), layout_(work_) {
    const auto reserve = [&](std::size_t bytes) {
      return std::exchange(block_bytes, block_bytes + round_up(bytes, std::size_t{256}));
    };
    const DevicePlan sizes = plan_at({});
    for (int back = 0; back <= work_.needs.history; ++back) offsets_.frames[back] = reserve(layout_.bytes());
    import_offset_ = reserve(layout_.bytes());
    offsets_.tables = reserve(sizes.tables().size());
    offsets_.zeroed = reserve(sizes.zeroed_bytes());
    offsets_.scratch = reserve(sizes.scratch_bytes());
  }

  // Fills its part of a block of zeros, and measures that on the CPU.
  void prepare(std::byte* block, SimdLevel level) {
    FramePictures frame;
    for (int back = 0; back <= kMaxHistory; ++back) {
      std::byte* const pictures = block + offsets_.frames[std::min(back, work_.needs.history)];
      for (int encode = 0; encode < work_.encodes && back <= work_.needs.history; ++encode)
        paint_test_frame(work_.format, back, layout_.writable(pictures, 0),
                         layout_.writable(pictures, 1 + encode));
      frame.reference[back] = layout_.readable(pictures, 0);
      frame.distorted[back] = layout_.readable(pictures, 1);
    }
    expected_.resize(work_.jobs[0].sum_count);
    metric().make_meter(level)->measure(frame, expected_);
  }

  // Moves the latest frame away, and adds the launches that bring it back.
  void add_import(std::byte* block, Address on_device, gpu::Stage& stage) const {
    std::swap_ranges(block + offsets_.frames[0], block + offsets_.frames[0] + layout_.bytes(),
                     block + import_offset_);
    for (int picture = 0; picture < layout_.pictures(); ++picture) {
      ImportedPicture from;
      for (int plane = 0; plane < kMaxPlanes; ++plane) {
        const gpu::DevicePlane source = layout_.on_device(on_device + import_offset_, picture, plane);
        from[plane] = {source.address, source.stride * work_.format.sample_bytes()};
      }
      add_unpacking(from, layout_, on_device + offsets_.frames[0], picture, stage);
    }
  }

  // Adds its launches to the stages of each pass.
  void add_passes(std::byte* block, Address on_device, std::vector<std::vector<gpu::Stage>>& passes) {
    DeviceAddresses addresses = offsets_;
    for (Address& frame : addresses.frames) frame += on_device;
    for (Address* part : {&addresses.tables, &addresses.zeroed, &addresses.scratch}) *part += on_device;
    const DevicePlan plan = plan_at(addresses);
    std::ranges::copy(plan.tables(), block + offsets_.tables);
    passes_ = static_cast<int>(plan.passes().size());
    passes.resize(std::max(passes.size(), plan.passes().size()));
    for (int pass = 0; pass < passes_; ++pass) {
      const std::vector<gpu::Stage>& own = plan.passes()[pass].stages;
      passes[pass].resize(std::max(passes[pass].size(), own.size()));
      for (std::size_t stage = 0; stage < own.size(); ++stage)
        std::ranges::copy(own[stage], std::back_inserter(passes[pass][stage]));
    }
  }

  void after_pass(int pass, std::byte* block) const {
    if (pass >= passes_) return;
    for (const Job& job : work_.jobs) metric().after_pass(pass, sums_in(block, job));
  }
  [[nodiscard]] bool agrees(std::byte* block) const {
    return std::ranges::all_of(
        work_.jobs, [&](const Job& job) { return std::ranges::equal(sums_in(block, job), expected_); });
  }
  [[nodiscard]] std::string_view name() const { return work_.metrics[0].definition->name; }

 private:
  [[nodiscard]] const Metric& metric() const { return *work_.metrics[0].metric; }
  [[nodiscard]] std::span<u64> sums_in(std::byte* block, const Job& job) const {
    return {reinterpret_cast<u64*>(block + offsets_.zeroed) + job.first_sum, job.sum_count};
  }
  [[nodiscard]] DevicePlan plan_at(const DeviceAddresses& addresses) const {
    DevicePlan plan(work_, layout_, addresses);
    for (int job = 0; job < std::ssize(work_.jobs); ++job) plan.add_job(job, true);
    return plan;
  }

  WorkPlan work_;
  FrameLayout layout_;
  DeviceAddresses offsets_;
  std::size_t import_offset_ = 0;
  int passes_ = 0;
  std::vector<u64> expected_;
};

}  // namespace

void paint_test_frame(const Format& format, int frame, const WritablePicture& reference,
                      const WritablePicture& distorted) {
  std::mt19937 random(100 * frame + format.bits);
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    if (reference[plane].data == nullptr && distorted[plane].data == nullptr) continue;
    const int width = format.plane_width(plane);
    for (int y = 0; y < format.plane_height(plane); ++y) {
      for (int x = 0; x < width; ++x) {
        const Levels levels = paint(x + 3 * frame + 11 * plane, y, 4 * x / width, random());
        store(reference[plane], x, y, levels.reference, format.bits);
        store(distorted[plane], x, y, levels.distorted, format.bits);
      }
    }
  }
}

std::set<const gpu::Kernel*> kernels_of(const WorkPlan& work, int metric) {
  const FrameLayout layout(work);
  DevicePlan plan(work, layout, {});
  for (int job = 0; job < std::ssize(work.jobs); ++job) {
    if (work.jobs[job].metric == metric) plan.add_job(job, true);
  }
  std::set<const gpu::Kernel*> kernels;
  for (const DevicePlan::Pass& pass : plan.passes()) {
    for (const gpu::Stage& stage : pass.stages) {
      for (const gpu::Step& step : stage) kernels.insert(std::get<gpu::Launch>(step).kernel);
    }
  }
  return kernels;
}

std::vector<WorkPlan> plan_trials(const WorkPlan& work) {
  std::vector<WorkPlan> trials;
  std::set<const gpu::Kernel*> tried;
  for (int metric = 0; metric < std::ssize(work.metrics); ++metric) {
    const PlannedMetric& planned = work.metrics[metric];
    if (!planned.definition->runs_on_gpu) continue;
    const std::set<const gpu::Kernel*> kernels = kernels_of(work, metric);
    if (std::ranges::includes(tried, kernels, std::less())) continue;
    trials.push_back(plan_trial(work, planned, kernels));
    tried.insert(kernels.begin(), kernels.end());
  }
  return trials;
}

std::string try_kernels(gpu::Device& device, const WorkPlan& work, SimdLevel level, bool imports) {
  std::size_t bytes = 0;
  std::deque<Trial> trials;
  for (WorkPlan& alone : plan_trials(work)) trials.emplace_back(std::move(alone), bytes);
  if (trials.empty()) return {};
  if (work.conversion && !converts_like_cpu(device, *work.conversion, level))
    return "it failed the self-test, with other results for the conversion to ICtCp than the CPU";

  const gpu::OwnerCall call(&device);
  const std::unique_ptr<gpu::Buffer> host = device.allocate(bytes, gpu::Place::host);
  const std::unique_ptr<gpu::Buffer> memory = device.allocate(bytes, gpu::Place::device);
  std::byte* const block = host->data();
  std::memset(block, 0, bytes);
  gpu::Stage unpacking;
  std::vector<std::vector<gpu::Stage>> passes;
  for (Trial& trial : trials) {
    trial.prepare(block, level);
    if (imports) trial.add_import(block, memory->address(), unpacking);
    trial.add_passes(block, memory->address(), passes);
  }
  if (imports) passes[0].insert(passes[0].begin(), unpacking);

  const std::unique_ptr<gpu::Program> program = device.make_program(gpu::Queue::compute);
  for (int pass = 0; pass < std::ssize(passes); ++pass) {
    std::vector<gpu::Stage>& stages = passes[pass];
    stages.insert(stages.begin(), {gpu::Copy{{memory.get()}, {host.get()}, bytes}});
    stages.push_back({gpu::Copy{{host.get()}, {memory.get()}, bytes}});
    program->record(stages);
    program->submit({});
    program->wait();
    for (const Trial& trial : trials) trial.after_pass(pass, block);
  }
  for (const Trial& trial : trials) {
    if (!trial.agrees(block))
      return fmt::format("it failed the self-test, with other results for {} than the CPU", trial.name());
  }
  return {};
}

}  // namespace acuity
