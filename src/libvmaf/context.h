// A context of the C interface. It collects requests, starts an engine on the first pair, and stores the
// scores.
#pragma once

#include <chrono>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <optional>

#include "engine/engine.h"
#include "libvmaf/boundary.h"
#include "libvmaf/picture_storage.h"
#include "libvmaf/score_store.h"
#include "results/run_result.h"

namespace acuity::libvmaf {

// How a CUDA or Vulkan state takes part in a context.
// The context lets go of it in vmaf_close(), after its engine has stopped.
class GpuAttachment {
 public:
  virtual ~GpuAttachment() = default;

  // Where the context scores, whatever the environment says. Asked for with the first pair.
  [[nodiscard]] virtual std::shared_ptr<gpu::Device> device() = 0;

  // Submits a pair of one format whose pictures are on_device().
  virtual void submit(VmafContext& context, const SharedPicture& reference, const SharedPicture& distorted,
                      unsigned index) = 0;
};

}  // namespace acuity::libvmaf

// Everything here throws Error or Failure.
struct VmafContext {
 public:
  explicit VmafContext(const VmafConfiguration& configuration);

  [[nodiscard]] const VmafConfiguration& configuration() const { return configuration_; }
  // The step between the indices that are kept.
  [[nodiscard]] unsigned subsample() const { return settings_.subsample; }
  // That of the first pair that was accepted.
  [[nodiscard]] const std::optional<acuity::Format>& format() const { return format_; }

  // These four come before the first pair.
  void attach(std::shared_ptr<acuity::libvmaf::GpuAttachment> gpu, acuity::Backend backend);
  void use(const acuity::Model& model);
  void use(const acuity::FeatureRequest& feature);
  void set_colours(const acuity::Colour& reference, const acuity::Colour& distorted);
  // Null if there is none.
  [[nodiscard]] acuity::libvmaf::GpuAttachment* attachment() const { return gpu_.get(); }

  void create_pool(const acuity::Format& format);
  [[nodiscard]] acuity::libvmaf::SharedPicture fetch_from_pool();

  // Checks the format and the index, and then calls `push`, which gives the engine one frame or throws.
  void submit(const acuity::Format& format, unsigned index,
              const std::function<void(acuity::Engine&)>& push) {
    submit(Formats{format, format}, index, push);
  }
  void submit(const acuity::libvmaf::SharedPicture& reference,
              const acuity::libvmaf::SharedPicture& distorted, unsigned index);
  void flush();

  // Waits for the frames in flight, up to `last_index`, whose scores can be final.
  [[nodiscard]] acuity::libvmaf::ScoreStore& scores_through(unsigned last_index);
  // All that a log tells, so far.
  [[nodiscard]] acuity::RunResult result();

 private:
  using Clock = std::chrono::steady_clock;
  struct Submitted {
    unsigned index;      // the caller's
    std::int64_t frame;  // the engine's, which has no gaps
  };

  using Formats = std::array<acuity::Format, 2>;  // of the reference and of the distorted picture

  void submit(const Formats& formats, unsigned index, const std::function<void(acuity::Engine&)>& push);
  void require_no_pair_yet() const;
  void adopt(acuity::Settings settings);
  void start(const Formats& formats, unsigned index);
  void check_next(const Formats& formats, unsigned index) const;
  [[nodiscard]] bool compares_neighbours() const;
  void store(const acuity::FrameScores& scores);
  void warn(const std::string& text);
  void end_with_current_exception();

  VmafConfiguration configuration_;
  acuity::Settings settings_;
  std::shared_ptr<acuity::libvmaf::BlockCache> shared_blocks_ = acuity::libvmaf::BlockCache::shared();
  std::shared_ptr<acuity::libvmaf::BlockCache> pool_;
  acuity::Format pool_format_;

  std::optional<acuity::Format> format_;
  std::int64_t pairs_ = 0;
  Submitted last_{};
  std::deque<Submitted> awaited_;  // the kept frames whose scores are still to come
  bool flushed_ = false;
  std::exception_ptr failure_;  // what ended the clip early
  std::optional<std::string> failure_text_;
  std::vector<std::string> warnings_;
  Clock::time_point first_pair_time_;
  Clock::time_point last_score_time_;

  acuity::libvmaf::ScoreStore scores_;
  std::vector<int> series_;  // of each of the engine's columns
  std::shared_ptr<acuity::libvmaf::GpuAttachment> gpu_;
  std::unique_ptr<acuity::Engine> engine_;  // last, so that its threads end first
};
