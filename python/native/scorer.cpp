// Scores frames that lie in arrays, on the host or on a CUDA device.
#include <fmt/core.h>

#include <chrono>
#include <deque>

#include "engine/backend_choice.h"
#include "engine/engine.h"
#include "planes.h"
#include "run/models.h"

namespace acuity::python {
namespace {

// For one thread at a time. The first frame decides the format and the device.
class ArrayScorer {
 public:
  // `bits` and `expected_frames` are 0 if they are not known.
  ArrayScorer(const ComparisonRequest& request, int bits, std::int64_t expected_frames) : bits_(bits) {
    settings_ = load_array_settings(request);
    if (expected_frames > 0) settings_.expected_frames = expected_frames;
    result_.warnings = request.warnings;
  }

  // The arrays may change as soon as this returns.
  void push(const Planes& reference, const Planes& distorted, std::int64_t frame) {
    const nb::gil_scoped_release unlocked;
    admit(reference, distorted, frame);
    if (reference.cuda_device()) {
      import(reference, distorted, frame);
      fence_->submit({});
      fence_->wait();
    } else {
      run([&] { engine_->push(loader(reference, distorted, frame)); });
    }
  }

  // Keeps the arrays, which the workers read later, side by side. Frame 0 starts another pair of them.
  void push_kept(const Planes& reference, const Planes& distorted, std::int64_t frame) {
    if (frame == 0 || kept_.empty()) kept_.emplace_back(reference, distorted);
    const auto& [kept_reference, kept_distorted] = kept_.back();
    const nb::gil_scoped_release unlocked;
    admit(kept_reference, kept_distorted, frame);
    if (kept_reference.cuda_device()) return import(kept_reference, kept_distorted, frame);
    FrameLoader load = loader(kept_reference, kept_distorted, frame);
    run([&] { engine_->push_deferred(std::move(load)); });
  }

  // Until every score is in that the frames so far make final.
  void wait() {
    const nb::gil_scoped_release unlocked;
    if (engine_) run([&] { engine_->wait_for(pushed_ - 1 - engine_->plan().needs.sums_after); });
  }

  // Frame numbers and scores, from a row on.
  [[nodiscard]] nb::list rows_from(std::int64_t first) const {
    nb::list rows;
    const nb::list names = to_texts(result_.scores.names());
    for (std::int64_t row = first; row < result_.scores.rows(); ++row) {
      nb::dict scores;
      for (std::size_t i = 0; i < names.size(); ++i) scores[names[i]] = result_.scores.values(row)[i];
      rows.append(nb::make_tuple(result_.scores.frame(row), scores));
    }
    return rows;
  }

  // Frees the engine. With a `reason`, the clip was cut short, and only final scores are kept.
  RunResult finish(const nb::bytes& reason) {
    const std::string cut_short = from_bytes(reason);
    if (engine_) {
      try {
        if (cut_short.empty()) {
          const nb::gil_scoped_release unlocked;
          run([&] { engine_->finish(); });
        } else {
          wait();
        }
      } catch (const Error&) {  // the result has it
      }
      if (result_.scores.rows() > 0) result_.aggregates = engine_->aggregates(0);
      result_.fps =
          static_cast<double>(pushed_) / std::chrono::duration<double>(Clock::now() - start_).count();
    }
    if (!result_.failure && !cut_short.empty()) result_.failure = cut_short;
    if (!result_.failure && pushed_ == 0) result_.failure = "there are no frames to score";
    {
      const nb::gil_scoped_release unlocked;
      fence_.reset();
      engine_.reset();
      cuda_.reset();
    }
    kept_.clear();
    finished_ = true;
    return result_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] FrameLoader loader(const Planes& reference, const Planes& distorted,
                                   std::int64_t frame) const {
    return [&reference, &distorted, frame, bits = result_.format.bits](const FrameBuffers& buffers) {
      reference.copy(frame, bits, buffers.reference);
      distorted.copy(frame, bits, buffers.distorted[0]);
      if (buffers.rgb.empty()) return;
      reference.copy_rgb(frame, bits, buffers.rgb[0]);
      distorted.copy_rgb(frame, bits, buffers.rgb[1]);
    };
  }

  void import(const Planes& reference, const Planes& distorted, std::int64_t frame) {
    run([&] { engine_->push_imported(std::array{reference.imported(frame), distorted.imported(frame)}); });
  }

  // A failure in the engine ends the clip, unlike a refused frame.
  template <class Action>
  void run(const Action& action) {
    try {
      action();
    } catch (const Error& error) {
      result_.failure = error.what();
      result_.failure_kind = error.kind();
      throw;
    }
  }

  void admit(const Planes& reference, const Planes& distorted, std::int64_t frame) {
    if (finished_ || result_.failure)
      throw Error(ErrorKind::usage, "a frame was pushed after the end of the clip");
    if (frame < 0 || frame >= std::min(reference.frames(), distorted.frames()))
      throw Error(ErrorKind::usage, fmt::format("the arrays have no frame {}", frame));
    SourceTraits traits = reference.traits_with(distorted, bits_);
    const Format format = engine_ ? result_.format : reference.format(bits_);
    for (const Planes* planes : {&reference, &distorted}) {
      if (planes->format(bits_) == format) continue;
      throw Error(ErrorKind::input,
                  fmt::format("{} is {} at frame {}, but the clip is {}; arrays are not converted",
                              planes->role(), to_string(planes->format(bits_)), pushed_, to_string(format)));
    }
    const std::optional<int> device = reference.cuda_device();
    if (device != distorted.cuda_device())
      throw Error(ErrorKind::input, "the reference and the distorted picture lie on different devices");
    if (!engine_) {
      settings_.source = traits;
      start(reference, distorted, frame);
    }
    // Chroma that is rounded up also serves where the first frame's was not.
    if (traits.whole_chroma || !engine_->plan().needs.whole_chroma)
      traits.whole_chroma = settings_.source.whole_chroma;
    if (traits != settings_.source) {
      throw Error(ErrorKind::input,
                  fmt::format("frame {} has other channels or less chroma than the first", pushed_));
    }
    if (device && (!cuda_ || device != cuda_->info().index)) {
      throw Error(ErrorKind::input,
                  fmt::format("frame {} lies on CUDA device {}, but the first did not", pushed_, *device));
    }
    ++pushed_;
  }

  void start(const Planes& reference, const Planes& distorted, std::int64_t frame) {
    const Format format = reference.format(bits_);
    const std::optional<int> device = reference.cuda_device();
    if (!device && format.bits > 8) {
      for (const Planes* planes : {&reference, &distorted}) require_low_bits(*planes, frame);
    }
    std::shared_ptr<gpu::Device> cuda = device ? open_cuda(*device) : nullptr;
    const auto collect = [this](const FrameScores& scores) {
      result_.scores.add(scores.frame, scores.values);
    };
    std::unique_ptr<gpu::Program> fence = cuda ? cuda->make_program(gpu::Queue::intake) : nullptr;
    engine_.emplace(format, settings_, collect, cuda);
    cuda_ = std::move(cuda);
    fence_ = std::move(fence);

    const WorkPlan& plan = engine_->plan();
    result_.format = format;
    result_.scores = ScoreTable(plan.column_names(), true);
    result_.device = engine_->device();
    result_.metrics_on_cpu = engine_->metrics_on_cpu();
    result_.warnings.insert(result_.warnings.end(), plan.warnings.begin(), plan.warnings.end());
    start_ = Clock::now();
  }

  // Decoders' P010 has its values in the high bits, which would give scores that mean nothing.
  void require_low_bits(const Planes& planes, std::int64_t frame) const {
    const int largest = planes.largest_luma(frame);
    if (largest >> bits_ == 0) return;
    throw Error(ErrorKind::input,
                fmt::format("{} has the sample {}, which {} bits cannot hold; values must lie in "
                            "the low bits",
                            planes.role(), largest, bits_));
  }

  // Its primary context, which is where PyTorch, CuPy and JAX keep their arrays.
  [[nodiscard]] std::shared_ptr<gpu::Device> open_cuda(int device) const {
    const bool other_backend = settings_.backend != Backend::automatic && settings_.backend != Backend::cuda;
    if (other_backend || settings_.device.value_or(device) != device) {
      throw Error(
          ErrorKind::usage,
          fmt::format("the frames lie on CUDA device {} and are scored there; leave out backend and device, "
                      "or move the frames",
                      device));
    }
    return open_gpu(Backend::cuda, device);
  }

  int bits_;
  Settings settings_;
  RunResult result_;
  std::int64_t pushed_ = 0;
  bool finished_ = false;
  Clock::time_point start_;
  std::deque<std::pair<Planes, Planes>> kept_;  // these outlive the engine, whose workers read them
  std::shared_ptr<gpu::Device> cuda_;
  std::unique_ptr<gpu::Program> fence_;  // has no steps, so it ends when the imports before it have
  std::optional<Engine> engine_;
};

}  // namespace

void bind_scorer(nb::module_& module) {
  nb::class_<Planes>(module, "Planes")
      .def(nb::init<const nb::list&, const nb::str&>())
      .def("frames", &Planes::frames);
  nb::class_<ArrayScorer>(module, "ArrayScorer")
      .def(nb::init<const ComparisonRequest&, int, std::int64_t>())
      .def("push", &ArrayScorer::push)
      .def("push_kept", &ArrayScorer::push_kept)
      .def("wait", &ArrayScorer::wait)
      .def("rows_from", &ArrayScorer::rows_from)
      .def("finish", &ArrayScorer::finish);
}

}  // namespace acuity::python
