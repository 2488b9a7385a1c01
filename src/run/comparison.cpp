#include "run/comparison.h"

#include <algorithm>
#include <chrono>

#include "input/libav_module.h"
#include "input/planar_source.h"
#include "results/findings.h"
#include "results/run_statistics.h"
#include "run/decoding.h"
#include "run/identity.h"
#include "run/models.h"
#include "run/scoring_group.h"

namespace acuity {
namespace {

class ComparisonRun {
 public:
  ComparisonRun(const ComparisonRequest& request, const ComparisonObserver& observer, Settings& settings)
      : request_(request),
        observer_(observer),
        settings_(settings),
        early_device_(start_cuda_early(request)),
        ladder_(request, observer, &settings) {}

  std::vector<RunResult> run() {
    if (const std::optional<std::int64_t> frames = ladder_.expected_frames()) {
      total_ = std::max<std::int64_t>(std::min(*frames, settings_.range.end) - settings_.range.first, 0);
      // A short clip would be left to the CPU.
      if (request_.decode != Decode::hardware)
        settings_.expected_frames = *total_ * std::ssize(ladder_.rungs());
    }
    lead_in_first_ = choose_lead_in();
    form_groups();
    early_device_ = {};
    choose_decoders();
    announce();
    const auto start = std::chrono::steady_clock::now();
    const bool has_ended = push_frames();
    for (ScoringGroup& group : groups_) group.finish(has_ended);
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

    std::vector<RunResult> results;
    for (LadderRung& rung : ladder_.rungs()) {
      if (rung.result.description) complete(rung, elapsed.count());
      results.push_back(std::move(rung.result));
    }
    return results;
  }

 private:
  // None if no range of this run will be joined to another, or if fingerprints are enough for that.
  std::optional<std::int64_t> choose_lead_in() {
    // Two versions of an uncompressed encode have one size, and may differ only between a fingerprint's
    // samples.
    constexpr std::int64_t kUncompressedBytes = 128 << 20;
    const FrameRange range = settings_.range;
    std::int64_t frames = 2 * std::int64_t{settings_.subsample};
    bool all_files = true;
    for (const LadderRung& rung : ladder_.rungs()) {
      if (!rung.active) continue;
      const SourceInfo& encode = rung.frames->info();
      all_files = all_files && encode.is_one_file && ladder_.reference().is_one_file;
      if (!encode.is_decoded())
        frames = std::max(frames, kUncompressedBytes / PlanarLayout{.format = encode.format}.frame_bytes());
    }
    const bool whole = range.first == 0 && range.end == FrameRange().end;
    if (whole && !observer_.on_digest && (all_files || !request_.keep_rows)) return std::nullopt;
    return all_files
               ? std::clamp<std::int64_t>(range.first - frames, 0, request_.verify_from.value_or(range.first))
               : 0;
  }

  void form_groups() {
    std::vector<std::vector<LadderRung*>> alike;
    for (LadderRung& rung : ladder_.rungs()) {
      if (!rung.active) continue;
      auto group = std::ranges::find(alike, rung.reference_converter,
                                     [](const auto& rungs) { return rungs.front()->reference_converter; });
      if (group == alike.end()) group = alike.emplace(group);
      group->push_back(&rung);
    }
    std::shared_ptr<gpu::Device> device = request_.gpu;
    for (const std::vector<LadderRung*>& rungs : alike) {
      try {
        groups_.emplace_back(ladder_, rungs, request_, settings_, observer_, device);
        // Vulkan's devices share no memory, even on one GPU.
        if (!device && request_.decode == Decode::hardware) device = groups_.back().sole_device();
        if (lead_in_first_) groups_.back().take_digests(*lead_in_first_);
      } catch (const Error& error) {
        for (LadderRung* rung : rungs) rung->fail(error);
      }
    }
  }

  void choose_decoders() {
    if (groups_.empty()) return;
    std::shared_ptr<gpu::Device> device = groups_.front().sole_device();
    for (const ScoringGroup& group : groups_) {
      const std::shared_ptr<gpu::Device> own = group.sole_device();
      if (!own || !device || own->info().backend != device->info().backend ||
          own->info().index != device->info().index)
        device = nullptr;
    }
    std::vector<FrameQueue*> inputs;
    for (LadderRung& rung : ladder_.rungs()) {
      if (!rung.active) continue;
      index_among(inputs, rung.reference);
      inputs.push_back(&*rung.frames);
    }
    assign_decoders(inputs, request_, device, total_);
  }

  void announce() {
    const std::vector<ModelRecord> models = records_of(request_, settings_);
    const std::string reference_fingerprint = fingerprint_of(request_.reference.path);
    for (LadderRung& rung : ladder_.rungs()) {
      if (!rung.active) continue;
      RunDescription& run = *rung.result.description;
      run.models = models;
      run.settings.merge(record_settings(request_));
      run.reference_fingerprint = reference_fingerprint;
      run.distorted_fingerprint = fingerprint_of(request_.encodes[rung.index].path);
      const bool converted =
          !std::ranges::all_of(run.conversions, is_hdr_conversion) && find_libav() != nullptr;
      if (run.reference.is_decoded() || run.distorted.is_decoded() || converted)
        run.libraries = find_libav()->versions();
      check_subjects(request_.checks, rung.result);
      if (observer_.on_start) observer_.on_start(rung.index, rung.result);
    }
  }

  // False if the run is cancelled.
  bool push_frames() {
    if (groups_.empty()) return true;
    const FrameRange needed = groups_.front().frames_needed();  // the same metrics need the same frames
    for (std::int64_t frame = std::min(needed.first, lead_in_first_.value_or(needed.first));
         frame < needed.end; ++frame) {
      if (!ladder_.advance_to(frame)) return std::ranges::none_of(ladder_.rungs(), &LadderRung::active);
      for (ScoringGroup& group : groups_) group.push(frame);
      if (observer_.on_progress && frame >= settings_.range.first && frame < settings_.range.end) {
        observer_.on_progress(frame + 1 - settings_.range.first, total_);
      }
    }
    return true;
  }

  // With what only reading the inputs could tell.
  void complete(LadderRung& rung, double seconds) {
    RunDescription& run = *rung.result.description;
    run.reference = ladder_.reference();
    run.reference.rate = rung.reference->info().rate;
    run.distorted = rung.frames->info();
    for (const SourceInfo* input : {&run.reference, &run.distorted}) {
      for (const std::string& change : input->changes) {
        run.conversions.push_back({input == &run.reference, "change", change, to_string(rung.result.format)});
      }
    }
    rung.result.fps = static_cast<double>(run.range.end - run.range.first) / seconds;
    rung.result.decoder_wait = ladder_.seconds_waited_for_decoders() / seconds;
  }

  const ComparisonRequest& request_;
  const ComparisonObserver& observer_;
  Settings& settings_;
  std::future<std::shared_ptr<gpu::Device>> early_device_;
  Ladder ladder_;
  std::deque<ScoringGroup> groups_;
  std::optional<std::int64_t> total_;
  std::optional<std::int64_t> lead_in_first_;
};

bool used_hardware(const RunResult& result) {
  const auto used = [](const SourceInfo& input) {
    return input.decoding && input.decoding->kind == DecoderUse::Kind::hardware;
  };
  return result.description && (used(result.description->reference) || used(result.description->distorted));
}

}  // namespace

Comparison compare(const ComparisonRequest& request, const ComparisonObserver& observer) {
  Comparison comparison = score_frames(request, observer);
  for (RunResult& result : comparison.results) conclude(result, request, observer);
  return comparison;
}

void conclude(RunResult& result, const ComparisonRequest& request, const ComparisonObserver& observer) {
  settle_warnings(result);
  if (!result.warnings.empty() && is_about_faults(result.warnings.back()) && !request.strict &&
      observer.on_warning)
    observer.on_warning(result.warnings.back());
  add_statistics(result, request.statistics);
  add_checks(result, request.checks, result.statistics.frame_rate);
}

Comparison score_frames(const ComparisonRequest& request, const ComparisonObserver& observer) {
  if (request.encodes.empty()) throw Error(ErrorKind::usage, "there must be at least one encode");
  Settings settings = load_settings(request);
  settings.expected_frames.reset();
  Comparison comparison;
  const auto run = std::make_shared<ComparisonRun>(request, observer, settings);
  comparison.results = run->run();
  if (request.remains != nullptr && std::ranges::any_of(comparison.results, used_hardware))
    *request.remains = run;
  comparison.models = std::move(settings.models);
  return comparison;
}

}  // namespace acuity
