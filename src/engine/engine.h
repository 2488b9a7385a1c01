// What stands behind Scorer: it joins the work plan, the ring, the processors and the score assembler.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>

#include "core/aligned_array.h"
#include "core/picture_lender.h"
#include "engine/gpu_runner.h"
#include "engine/pipeline.h"
#include "engine/score_assembler.h"

namespace acuity {

// Whether a device that an engine is given must first pass the trial of the run's kernels.
enum class Trust { after_trial, blindly /* for callers that compare its scores themselves */ };

class Engine final : private Pipeline::Stages {
 public:
  // With a `device`, the settings' choice of back end is not used. make_work_plan() explains `originals`.
  Engine(const Format& format, const Settings& settings, ScoreSink sink,
         std::shared_ptr<gpu::Device> device = nullptr, std::span<const EncodeOptions> encodes = {},
         Trust trust = Trust::after_trial, std::span<const hdr::Signal> originals = {});
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine() override;

  [[nodiscard]] const WorkPlan& plan() const { return plan_; }
  [[nodiscard]] const FrameLayout& layout() const { return layout_; }
  [[nodiscard]] const DeviceInfo& device() const { return device_info_; }
  [[nodiscard]] const std::vector<std::string>& metrics_on_cpu() const { return metrics_on_cpu_; }
  // The device, if it runs all metrics, so that pictures that are there need never be on the host.
  [[nodiscard]] std::shared_ptr<gpu::Device> sole_device() const {
    return cpu_metrics_.empty() && has_gpu_jobs_ ? device_ : nullptr;
  }
  // Whether only HDR's vector code reads the pictures. It waits for its tables anyway, so it gains by taking
  // them from where they lie.
  [[nodiscard]] bool borrows() const;
  // By finish(), or by a failure.
  [[nodiscard]] bool has_ended() const { return ended_; }
  [[nodiscard]] FrameRange frames_needed() const { return frames_needed_; }
  [[nodiscard]] std::vector<Aggregate> aggregates(int encode) const { return assembler_.aggregates(encode); }

  // Shows each frame's sums, in order. They are a finer check of a processor than the rounded scores.
  using SumsObserver = std::function<void(std::span<const u64> sums)>;
  void observe_sums(SumsObserver observer) { observer_ = std::move(observer); }
  void observe_terms(ScoreAssembler::TermObserver observer) { assembler_.observe_terms(std::move(observer)); }

  // For the frames that are pushed from now on. The picture of an encode that has ended need not be filled.
  void set_presence(int encode, Presence presence) { presences_.at(encode) = presence; }

  void push(const FrameLoader& load);
  // `resident` is empty, or has the reference and each encode as far as they are on the sole device. `load`
  // fills the others, and may be empty if none of them counts. `lent` is the same for an engine that borrows.
  void push_deferred(FrameLoader load, std::vector<ResidentPicture> resident = {},
                     std::vector<PictureLender> lent = {});
  // Takes the reference and each encode from the device that the engine was given. They are read by a run on
  // its intake, or in `sequence`, that is submitted before this returns, so later work there may overwrite
  // them. Where the layout has matched pictures, those follow.
  void push_imported(std::span<const ImportedPicture> pictures, gpu::Sequence* sequence = nullptr);
  void wait_for(i64 frame);
  void finish();

 private:
  struct Slot {
    AlignedArray<std::byte> memory;  // of a CPU run
    std::byte* block = nullptr;      // the pictures on the host; null until they are first needed
    std::vector<WritablePicture> pictures;
    FrameLoader loader;                     // still to be called
    std::vector<ResidentPicture> resident;  // and to be read
    std::vector<PictureLender> lent;        // or converted
    bool imported = false;                  // already on its way to the device
    bool started = false;                   // and so are its kernels
    std::vector<Presence> presences;
    std::vector<u64> sums;
    std::vector<std::unique_ptr<hdr::PictureConverter>> converters;  // to ICtCp, made on first use
  };

  [[nodiscard]] int slot_of(i64 frame) const { return static_cast<int>(frame % std::ssize(slots_)); }
  [[nodiscard]] int history_of(i64 frame) const {
    return static_cast<int>(std::min<i64>(frame, plan_.needs.history));
  }
  [[nodiscard]] bool is_reported(i64 frame) const { return selection_.reports(frames_needed_.first + frame); }
  FrameBuffers host_buffers(int slot);
  void add_frame(const std::function<void(int slot)>& prepare);
  void convert_on_cpu(i64 frame, std::span<const PictureLender> lent);
  void end_clip(std::exception_ptr failure);

  void load(i64 frame) override;
  void measure(i64 frame, int task, int worker) override;
  void retire(i64 frame) override;

  WorkPlan plan_;
  FrameLayout layout_;
  FrameSelection selection_;
  FrameRange frames_needed_;
  SimdLevel level_;
  std::shared_ptr<gpu::Device> device_;
  DeviceInfo device_info_;
  std::vector<std::string> metrics_on_cpu_;
  std::vector<int> cpu_metrics_;
  std::vector<std::vector<std::unique_ptr<Meter>>> meters_;  // by worker and metric, made on first use
  bool has_gpu_jobs_ = false;
  bool converts_on_cpu_ = false;  // both, if metrics on both sides measure ICtCp
  bool converts_on_gpu_ = false;
  std::optional<GpuRunner> gpu_;  // also without such jobs, if frames may be imported
  std::vector<Slot> slots_;
  std::vector<Presence> presences_;
  ScoreAssembler assembler_;
  SumsObserver observer_;
  i64 started_by_caller_ = 0;  // frames; none is after one that a worker had to load
  bool retiring_ = false;      // still set if scoring or the sink has thrown
  bool ended_ = false;
  std::unique_ptr<Pipeline> pipeline_;
};

}  // namespace acuity
