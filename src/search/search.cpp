#include "search/search.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/os/places.h"
#include "input/address.h"
#include "logs/log_file.h"
#include "results/run_statistics.h"
#include "search/next_crf.h"
#include "search/probe_cache.h"
#include "search/prober.h"

namespace acuity {
namespace search {
namespace {

namespace fs = std::filesystem;

bool is_taken(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

// An encode replaces nothing, so it gets a number where its name is taken.
std::string free_name(const fs::path& wanted) {
  fs::path path = wanted;
  for (int number = 2; is_taken(path); ++number)
    path.replace_filename(
        fmt::format("{}-{}{}", wanted.stem().string(), number, wanted.extension().string()));
  return path.string();
}

class Search {
 public:
  Search(const SearchRequest& request, const SearchObserver& observer)
      : options_(request.options),
        observer_(with_each_warning_once(observer)),
        encoder_(options_),
        prober_(request, observer_, encoder_),
        result_{.source = redacted(request.comparison.reference.path.value_or("")),
                .encoder = encoder_.name(),
                .frames = prober_.frames(),
                .seconds = static_cast<double>(prober_.frames()) / prober_.frame_rate(),
                .stretches = prober_.stretches().size()} {
    settle_targets();
    if (options_.verify) check_encode_name();
    open_cache();
  }

  SearchResult run() && {
    if (observer_.on_start) observer_.on_start(result_);
    const CrfScale& scale = encoder_.scale();
    std::vector<Attempt> attempts;
    for (std::optional<int> steps = first_steps(scale, targets_); steps; steps = next_steps(scale, attempts))
      attempts.push_back(record(*steps, probe(scale.crf_at(*steps))));
    const auto best = std::ranges::max_element(attempts, {}, [](const Attempt& attempt) {
      const double margin = attempt.least_margin();
      return std::pair(std::min(margin, 0.0), attempt.steps);
    });
    result_.best = result_.probes[best - attempts.begin()];
    warn_if_crf_has_no_effect();
    if (options_.verify && result_.best.met) verify(best->steps);

    const std::string output = result_.file ? *result_.file : free_name(encode_name(result_.best.crf));
    result_.command = joined({{options_.ffmpeg}, prober_.arguments(result_.best.crf), {local_path(output)}});
    for (std::string& argument : result_.command) argument = redacted(argument);
    return std::move(result_);
  }

 private:
  SearchObserver with_each_warning_once(SearchObserver observer) {
    observer.on_warning = [this, warn = observer.on_warning](const std::string& message) {
      if (std::ranges::count(result_.warnings, message) > 0) return;
      result_.warnings.push_back(message);
      if (warn) warn(message);
    };
    return observer;
  }

  void settle_targets() {
    const RunResult& outline = prober_.outline();
    const std::vector<std::string> models = model_names(outline);
    const auto add_name = [this](const std::string& name) {
      if (std::ranges::count(names_, name) == 0) names_.push_back(name);
    };
    for (const Threshold& wanted : options_.targets) {
      const Subject subject = find_subject(wanted.subject, outline);
      const bool of_model =
          subject.column && std::ranges::count(models, outline.scores.metrics()[*subject.column].name) > 0;
      targets_.push_back({subject, wanted.limit, of_model});
      result_.targets.push_back(
          {subject.name, wanted.limit,
           subject.better == Better::lower ? Check::Kind::ceiling : Check::Kind::floor});
      add_name(subject.name);
    }
    for (const std::size_t column : headline_columns(outline.scores, models))
      add_name(outline.scores.metrics()[column].name);
  }

  [[nodiscard]] std::string encode_name(double crf) const {
    if (options_.keep) return *options_.keep;
    const std::string& source = result_.source;
    std::string stem =
        fs::path(scheme_of(source).empty() ? source : source.substr(0, source.find_first_of("?#")))
            .stem()
            .string();
    stem.resize(std::min(stem.size(), stem.find('%')));  // of a pattern of images
    const bool for_mp4 = encoder_.has_option("-movflags") || encoder_.has_option("-tag");
    return fmt::format("{}.crf{}.{}", stem.empty() ? "encode" : stem, crf, for_mp4 ? "mp4" : "mkv");
  }

  // Before the search, which may take hours.
  void check_encode_name() const {
    const std::string name = encode_name(0);
    (void)muxer_for(name);
    if (options_.keep && is_taken(name)) {
      throw Error(
          ErrorKind::output,
          fmt::format("cannot write the encode '{}': it exists; delete it or choose another name", name));
    }
    writing(fmt::format("the encode '{}'", name), [&name] { os::Replacement(name).file().write("\n"); });
  }

  void open_cache() {
    if (options_.cache == "off") return;
    std::optional<fs::path> folder = options_.cache;
    if (!folder && (folder = os::cache_folder())) *folder /= "acuity/search";
    if (!folder) return;
    if (const std::string identity = prober_.identity(); !identity.empty()) cache_.emplace(*folder, identity);
  }

  [[nodiscard]] Probe probe_of(double crf, const Measurement& measured, bool whole) const {
    Probe probe{.crf = crf, .bitrate = measured.bitrate, .frames = measured.frames, .whole = whole};
    for (const std::string& name : names_) {
      Subject subject = find_subject(name, measured.result);
      if (subject.better == Better::neither) subject.better = Better::higher;
      probe.scores.push_back({name, value_of(subject, measured.result, prober_.frame_rate())});
    }
    return probe;
  }

  Probe probe(double crf) {
    const bool whole = prober_.stretches().empty();
    if (std::optional<Probe> known = cache_ ? cache_->find(crf, names_) : std::nullopt) {
      known->whole = whole;
      std::ranges::for_each(known->warnings, observer_.on_warning);
      return *known;
    }
    Probe measured = probe_of(crf, prober_.measure(crf), whole);
    measured.warnings = result_.warnings;
    try {
      if (cache_) cache_->add(measured);
    } catch (const Error& error) {
      observer_.on_warning(error.what());
    }
    return measured;
  }

  Attempt record(int steps, Probe probe) {
    Attempt attempt{steps};
    for (const Target& target : targets_) {
      const auto score = std::ranges::find(probe.scores, target.subject.name, &Aggregate::name);
      attempt.margins.push_back(target.margin(score->value));
    }
    probe.met = attempt.least_margin() >= 0;
    if (observer_.on_probe) observer_.on_probe(probe);
    result_.probes.push_back(std::move(probe));
    return attempt;
  }

  void warn_if_crf_has_no_effect() {
    const auto is_like_best = [this](const Probe& probe) {
      return probe.scores.front().value == result_.best.scores.front().value &&
             std::abs(probe.bitrate - result_.best.bitrate) < result_.best.bitrate / 1000;
    };
    if (result_.probes.size() < 2 || !std::ranges::all_of(result_.probes, is_like_best)) return;
    observer_.on_warning(fmt::format("every probe gave the same encode: {} has no effect with these options",
                                     encoder_.quality_option()));
  }

  // Where the whole clip misses a target that its sample met, the CRF goes down until it does not.
  void verify(int first) {
    const CrfScale& scale = encoder_.scale();
    std::vector<Attempt> misses;
    for (std::optional<int> steps = first; steps;) {
      const double crf = scale.crf_at(*steps);
      const std::string name = encode_name(crf);
      writing(fmt::format("the encode '{}'", name), [&] {
        os::Replacement encode(name);
        Probe whole = probe_of(crf, prober_.measure_file(crf, encode.path(), muxer_for(name)), true);
        whole.verifies = true;
        misses.push_back(record(*steps, std::move(whole)));
        result_.best = result_.probes.back();
        steps = result_.best.met ? std::nullopt : next_steps(scale, misses);
        if (steps) return;
        const std::string file = free_name(name);
        if (!encode.commit_as(file)) throw std::system_error(make_error_code(std::errc::io_error));
        result_.file = file;
      });
    }
  }

  const SearchOptions& options_;
  SearchObserver observer_;
  Encoder encoder_;
  Prober prober_;
  SearchResult result_;
  std::vector<Target> targets_;
  std::vector<std::string> names_;  // of a probe's scores
  std::optional<ProbeCache> cache_;
};

}  // namespace
}  // namespace search

SearchRequest settle_search(Draft draft) {
  if (draft.reference) draft.files.insert(draft.files.begin(), *draft.reference);
  if (draft.files.empty()) throw Error(ErrorKind::usage, "the source is missing");
  if (draft.files.size() > 1) {
    throw Error(ErrorKind::usage,
                fmt::format("'{}' belongs to no flag; the encoder's options follow --", draft.files[1]));
  }
  if (draft.search.targets.empty())
    throw Error(ErrorKind::usage, "a target is missing, such as --target vmaf=95");
  std::error_code ignored;
  const std::string& source = draft.files.front();
  if (source == "-" || std::filesystem::is_other(source, ignored))
    throw Error(ErrorKind::usage, "the source is read many times, so it cannot be a pipe");

  // The default model takes most of the time, so it runs only for a target.
  ComparisonRequest& comparison = draft.request.comparison;
  bool needs_model = !comparison.models.empty();
  for (const Threshold& target : draft.search.targets)
    needs_model = !request_metric_for(target.subject, comparison) || needs_model;
  comparison.settings.predict = comparison.settings.predict && needs_model;

  // As a run on one encode, which each probe supplies.
  draft.reference = source;
  draft.files = {os::kNullDevicePath};
  draft.distorted_stream = 0;
  draft.output.reset();
  settle_run(draft);
  comparison.encodes.clear();
  comparison.keep_rows = true;
  return {std::move(comparison), std::move(draft.search)};
}

SearchResult search_crf(const SearchRequest& request, const SearchObserver& observer) {
  return search::Search(request, observer).run();
}

}  // namespace acuity
