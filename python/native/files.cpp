// Scores files, and looks into them.
#include <chrono>
#include <future>
#include <memory>
#include <thread>

#include "run/identity.h"
#include "run/inspection.h"
#include "run/models.h"
#include "values.h"

namespace acuity::python {
namespace {

// A comparison on a thread of its own, which never touches Python. The caller stays free for signals, and can
// even leave a run behind that waits to open a named pipe.
class FileRun {
 public:
  explicit FileRun(const ComparisonRequest& request) {
    std::packaged_task task([request, state = state_] {
      const auto note = [&state](std::int64_t frames, std::optional<std::int64_t> total) {
        state->total = total.value_or(0);
        state->frames = frames;
      };
      return compare(request, {.on_progress = note, .cancel = &state->cancel}).results;
    });
    outcome_ = task.get_future();
    std::thread(std::move(task)).detach();
  }

  [[nodiscard]] bool wait(double seconds) const {
    const nb::gil_scoped_release unlocked;
    return !outcome_.valid() ||
           outcome_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
  }

  [[nodiscard]] nb::tuple progress() const {
    return nb::make_tuple(state_->frames.load(), state_->total.load());
  }

  void cancel() { state_->cancel = true; }

  // Once, after wait() has returned true.
  nb::list take_scores() {
    nb::list scores;
    for (RunResult& result : outcome_.get()) scores.append(nb::cast(std::move(result)));
    return scores;
  }

 private:
  struct State {
    std::atomic<bool> cancel = false;
    std::atomic<std::int64_t> frames = 0;
    std::atomic<std::int64_t> total = 0;  // 0 if it is not known
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
  std::future<std::vector<RunResult>> outcome_;
};

// The SHA-256 of each model.
nb::list check_request(const ComparisonRequest& request) {
  (void)load_settings(request);
  nb::list sums;
  for (const ModelRequest& model : request.models) sums.append(to_text(record_of(model).sha256));
  return sums;
}

// Of the request's reference: frames, frames per second and pixels. What is not known is 0.
nb::tuple probe_reference(const ComparisonRequest& request, bool count_frames) {
  SourceInfo info;
  {
    const nb::gil_scoped_release unlocked;
    info = probe_input(request.reference, request.open, count_frames);
  }
  const auto& display = request.matching.display;
  return nb::make_tuple(info.expected_frames.value_or(0), info.rate ? info.rate->value() : 0,
                        display ? display->width * display->height : info.format.width * info.format.height);
}

nb::str fingerprint(const nb::bytes& path) {
  std::string text = from_bytes(path);
  {
    const nb::gil_scoped_release unlocked;
    text = fingerprint_of(text);
  }
  return to_text(text);
}

}  // namespace

void bind_files(nb::module_& module) {
  nb::class_<FileRun>(module, "FileRun")
      .def(nb::init<const ComparisonRequest&>())
      .def("wait", &FileRun::wait)
      .def("progress", &FileRun::progress)
      .def("cancel", &FileRun::cancel)
      .def("take_scores", &FileRun::take_scores);
  module.def("check_request", check_request);
  module.def("probe_reference", probe_reference);
  module.def("fingerprint", fingerprint);
}

}  // namespace acuity::python
