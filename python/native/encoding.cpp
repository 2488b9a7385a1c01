// Searches for a CRF, and compares sets of encodes.
#include <chrono>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "input/address.h"
#include "logs/log_file.h"
#include "logs/saved_log.h"
#include "rates/rate_files.h"
#include "report/report.h"
#include "run/flags.h"
#include "run/shorthand.h"
#include "search/search.h"
#include "values.h"

namespace acuity::python {
namespace {

void save_text(const std::string& path, OutputKind kind, const std::string& text) {
  LogFile(path, {}, kind).write([&text](const TextSink& sink) { sink(text); });
}

// On a thread of its own, which never touches Python, so that the caller stays free for signals.
class SearchRun {
 public:
  SearchRun(const nb::list& options, const nb::bytes& source, const nb::list& encoder) {
    Draft draft = draft_of(options, {kSearch});
    draft.files = {from_bytes(source)};
    draft.search.encoder = from_list_of_bytes(encoder);
    std::packaged_task task([request = settle_search(std::move(draft)), state = state_] {
      const auto note = [&state](const std::string& step, std::int64_t frames, std::int64_t total) {
        const std::scoped_lock lock(state->mutex);
        if (std::exchange(state->step, step) != step) state->before += state->total;
        state->frames = frames;
        state->total = total;
      };
      return search_as_json(search_crf(request, {.on_progress = note, .cancel = &state->cancel}));
    });
    outcome_ = task.get_future();
    std::thread(std::move(task)).detach();
  }

  [[nodiscard]] bool wait(double seconds) const {
    const nb::gil_scoped_release unlocked;
    return !outcome_.valid() ||
           outcome_.wait_for(std::chrono::duration<double>(seconds)) == std::future_status::ready;
  }

  // Of all probes so far.
  [[nodiscard]] std::int64_t frames() const {
    const std::scoped_lock lock(state_->mutex);
    return state_->before + state_->frames;
  }

  void cancel() { state_->cancel = true; }

  // Once, after wait() has returned true.
  nb::str take_json() { return to_text(outcome_.get()); }

 private:
  struct State {
    std::atomic<bool> cancel = false;
    std::mutex mutex;
    std::string step;
    std::int64_t before = 0;
    std::int64_t frames = 0;
    std::int64_t total = 0;
  };
  std::shared_ptr<State> state_ = std::make_shared<State>();
  std::future<std::string> outcome_;
};

class Rates {
 public:
  // `members` are triples of a set's name, a name for scores that tell none, and the scores.
  Rates(const nb::list& members, const nb::list& subjects, const ComparisonRequest& request) {
    results_.reserve(members.size());
    for (const nb::handle member : members) {
      results_.push_back(nb::cast<const RunResult&>(member[2]));
      std::vector<std::string> videos;
      entries_.push_back(saved_entry(results_.back(), from_bytes(nb::cast<nb::bytes>(member[1])), videos));
      entries_.back().set = from_bytes(nb::cast<nb::bytes>(member[0]));
    }
    const std::vector<RateInput> inputs = rate_inputs(entries_);
    rates_ = compare_rates(inputs, from_list_of_bytes(subjects));
    add_bd_rates(rates_, inputs, request.checks.allowed);
  }
  Rates(const Rates&) = delete;
  Rates& operator=(const Rates&) = delete;

  [[nodiscard]] nb::str json() const { return to_text(rates_as_json(rates_)); }

  void save(const nb::bytes& path) const {
    const std::string name = from_bytes(path);
    const nb::gil_scoped_release unlocked;
    if (has_html_extension(name))
      return save_text(name, OutputKind::page, make_report(entries_, {.rates = &rates_}));
    save_text(name, OutputKind::rates,
              extension_of(name) == "csv" ? rates_as_csv(rates_) : rates_as_json(rates_));
  }

 private:
  std::vector<RunResult> results_;
  std::vector<ReportEntry> entries_;  // which point to those
  RateComparison rates_;
};

nb::list matching_files(const nb::bytes& pattern) {
  nb::list files;
  for (const std::string& file : files_of({.patterns = {from_bytes(pattern)}}))
    files.append(nb::bytes(file.data(), file.size()));
  return files;
}

}  // namespace

void bind_encoding(nb::module_& module) {
  nb::class_<SearchRun>(module, "SearchRun")
      .def(nb::init<const nb::list&, const nb::bytes&, const nb::list&>())
      .def("wait", &SearchRun::wait)
      .def("frames", &SearchRun::frames)
      .def("cancel", &SearchRun::cancel)
      .def("take_json", &SearchRun::take_json);
  module.def("save_search", [](const nb::bytes& path, const nb::str& json) {
    save_text(from_bytes(path), OutputKind::search, json.c_str());
  });
  nb::class_<Rates>(module, "Rates")
      .def(nb::init<const nb::list&, const nb::list&, const ComparisonRequest&>())
      .def("json", &Rates::json)
      .def("save", &Rates::save);
  module.def("matching_files", matching_files);
}

}  // namespace acuity::python
