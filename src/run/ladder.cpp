#include "run/ladder.h"

#include <fmt/core.h>

#include <algorithm>

#include "input/pairing/inspector.h"
#include "results/findings.h"
#include "results/pairing_text.h"
#include "run/models.h"

namespace acuity {
namespace {

OpenOptions options_for(const ComparisonRequest& request, const InputRequest& input) {
  OpenOptions options = request.open;
  if (options.decoder_threads == 0) options.decoder_threads = request.settings.threads;
  options.stream = input.stream;
  if (input.raw_format) options.raw_format = input.raw_format;
  return options;
}

}  // namespace

void LadderRung::fail(const Error& error) {
  active = false;
  if (result.failure) return;
  result.failure = error.what();
  result.failure_kind = error.kind();
}

Ladder::Ladder(const ComparisonRequest& request, const ComparisonObserver& observer, Settings* settings)
    : request_(request), observer_(observer), settings_(settings), rungs_(request.encodes.size()) {
  for (int index = 0; index < std::ssize(rungs_); ++index) rungs_[index].index = index;
  for (const std::string& warning : request.warnings) warn(nullptr, warning);
  open_inputs();
  if (settings_ != nullptr) choose_models();
  // All choose before any filter takes frames from a pipe.
  for_each_active([this](LadderRung& rung) {
    rung.deinterlace = choose_deinterlacing(*reference_, *rung.frames, request_.pairing);
  });
  for_each_active([this](LadderRung& rung) { match_rung(rung); });
}

void Ladder::for_each_active(const std::function<void(LadderRung&)>& action) {
  for (LadderRung& rung : rungs_) {
    try {
      if (rung.active) action(rung);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::usage) throw;
      // Cancelling breaks off a wait for a pipe, which is no failure of a rung that has begun.
      if (!is_cancelled() || !rung.result.description) rung.fail(error);
      rung.result.cancelled = is_cancelled() && !rung.result.description;
    }
  }
}

void Ladder::open_inputs() {
  UnreadInput reference(request_.reference.path, options_for(request_, request_.reference), observer_.cancel);
  std::vector<std::optional<UnreadInput>> encodes(rungs_.size());
  for_each_active([&](const LadderRung& rung) {
    const InputRequest& wanted = request_.encodes[rung.index];
    UnreadInput input(wanted.path, options_for(request_, wanted), observer_.cancel);
    input.require_own_pipe(reference);
    for (const std::optional<UnreadInput>& other : encodes) {
      if (other) input.require_own_pipe(*other);
    }
    encodes[rung.index] = std::move(input);
  });
  if (std::ranges::none_of(rungs_, &LadderRung::active)) return;

  // Opening decodes the first picture. Pipes must be read in their order.
  const auto is_file = [](const std::optional<UnreadInput>& input) { return !input || input->can_reopen(); };
  if (reference.can_reopen() && std::ranges::all_of(encodes, is_file)) {
    constexpr std::size_t kMostAtOnce = 8;
    for (std::optional<UnreadInput>& input :
         std::span(encodes).first(std::min(encodes.size(), kMostAtOnce))) {
      if (input) input->start_opening();
    }
  }
  reference_.emplace(open_checked(reference, request_.reference, nullptr));
  std::vector<FrameQueue*> pipes;
  if (reference_->is_pipe()) pipes.push_back(&*reference_);
  for_each_active([&](LadderRung& rung) {
    rung.frames.emplace(open_checked(*encodes[rung.index], request_.encodes[rung.index], &rung));
    if (rung.frames->is_pipe() && !rates_differ(reference_->info(), rung.frames->info()))
      pipes.push_back(&*rung.frames);
  });
  for (FrameQueue* const pipe : pipes) {
    if (pipes.size() > 1) pipe->read_in_turn_with(pipes);
  }
}

void Ladder::choose_models() {
  for_each_active([this](const LadderRung& rung) {
    if (is_hdr_pair(reference(), rung.frames->info(), request_)) prefer_hdr_model(request_, *settings_);
  });
  for_each_active([this](LadderRung& rung) {
    for (LadderRung* const concerned : {static_cast<LadderRung*>(nullptr), &rung}) {
      const bool of_reference = concerned == nullptr;
      const std::string text = sdr_model_warning(of_reference ? reference() : rung.frames->info(),
                                                 of_reference, request_, *settings_);
      if (!text.empty()) warn(concerned, text);
    }
  });
}

FrameQueue Ladder::open_checked(UnreadInput& input, const InputRequest& wanted, LadderRung* rung) {
  FrameQueue::Opener reopen;
  if (input.can_reopen()) {
    reopen = [path = wanted.path, options = options_for(request_, wanted), cancel = observer_.cancel] {
      return UnreadInput(path, options, cancel).open([](const std::string&) {});
    };
  }
  std::unique_ptr<Source> source = input.open([this, rung](const std::string& text) { warn(rung, text); });
  const SourceInfo& info = source->info();
  if (const std::string problem = raw_size_problem(info); !problem.empty() && !request_.as_libvmaf) {
    if (!request_.frame_limit) {
      throw Error(
          ErrorKind::broken_input,
          fmt::format("{}. If the file is only cut short, --frame_cnt scores its whole frames", problem));
    }
    warn(rung, problem);
  }
  return {std::move(source), wanted.skipped_frames, reopen, observer_.cancel};
}

FrameQueue& Ladder::reference_for(const LadderRung& rung) {
  const auto differs = [&rung](const LadderRung& other) {
    return other.reference != nullptr && other.deinterlace != rung.deinterlace;
  };
  if (reference_->is_pipe() && std::ranges::any_of(rungs_, differs)) {
    throw Error(ErrorKind::input,
                fmt::format("{} was not deinterlaced as the encodes before it were, and a reference from a "
                            "pipe can be read in one way only; score it alone",
                            rung.frames->info().name));
  }
  if (rung.deinterlace == Deinterlace::off) return *reference_;
  if (!deinterlaced_.contains(rung.deinterlace))
    deinterlaced_.emplace(rung.deinterlace, deinterlaced(*reference_, rung.deinterlace, true));
  return deinterlaced_.at(rung.deinterlace);
}

void Ladder::match_rung(LadderRung& rung) {
  rung.reference = &reference_for(rung);
  const SourceInfo& reference = rung.reference->info();
  const SourceInfo& encode = rung.frames->info();
  const WarningSink warn_of = [&](const std::string& text) { warn(&rung, text); };
  for (const SourceInfo* input : {&reference, &encode}) {
    if (input->interlaced) warn_of(fmt::format("{} is interlaced; frames are measured whole", input->name));
  }
  const bool by_time = pairs_by_time(rung);
  Inspection inspection = inspect(*rung.reference, *rung.frames, request_.pairing);
  if (auto hdr = settings_ != nullptr
                     ? match_for_hdr(reference, encode, inspection.readings, request_, *settings_, warn_of)
                     : std::nullopt) {
    rung.match = std::move(hdr->match);
    rung.plain = std::move(hdr->plain);
  } else {
    rung.match = match_inputs(reference, encode, request_.matching, warn_of, inspection.readings,
                              request_.pairing.inspect);
  }
  rung.converter = make_converter(encode, rung.match.encode);
  const auto alike = std::ranges::find_if(rungs_, [&rung](const LadderRung& other) {
    return other.reference_converter && other.reference == rung.reference &&
           other.match.reference == rung.match.reference &&
           other.plain_match().reference == rung.plain_match().reference;
  });
  rung.reference_converter =
      alike != rungs_.end() ? alike->reference_converter : make_converter(reference, rung.match.reference);
  rung.result.format = rung.plain_match().reference.format;
  PairingRules rules = request_.pairing;
  if (request_.lined_up && rules.align == Align::follow && inspection.trial->opening().pair != Pair{0, 0})
    rules.align = Align::warn;
  rung.finder.emplace(*rung.reference, *rung.frames, rules, by_time, std::move(inspection.trial));
  describe(rung, rules, std::move(inspection.observations));
}

// For pairs as given.
bool Ladder::pairs_by_time(LadderRung& rung) {
  const SourceInfo& reference = rung.reference->info();
  const SourceInfo& encode = rung.frames->info();
  const PairingRules& rules = request_.pairing;
  if (rules.pair_by == PairBy::time && !(reference.rate && encode.rate)) {
    throw Error(ErrorKind::input, fmt::format("{} has no frame rate, so it cannot be paired by time",
                                              (encode.rate ? reference : encode).name));
  }
  if (rules.pair_by != PairBy::automatic) return rules.pair_by == PairBy::time;
  if (!rates_differ(reference, encode)) return false;
  if (rules.inspect || rules.align == Align::follow) return true;
  warn(&rung, fmt::format(
                  "{} has {} fps and {} has {}, but frames are paired one by one; {} would pair them by time",
                  reference.name, rate_text(reference), encode.name, rate_text(encode),
                  request_.as_libvmaf ? "acuity" : "--pair_by time"));
  return false;
}

void Ladder::describe(LadderRung& rung, const PairingRules& rules, std::vector<Observation> observations) {
  const std::int64_t first = request_.settings.range.first;
  RunDescription run{.reference = reference(),
                     .distorted = rung.frames->info(),
                     .reference_skipped = request_.reference.skipped_frames,
                     .distorted_skipped = request_.encodes[rung.index].skipped_frames,
                     .conversions = rung.match.conversions,
                     .pairing = {.by_time = rung.finder->is_by_time(), .align = rules.align},
                     .range = {first, first},
                     .subsample = request_.settings.subsample,
                     .inspected = rules.inspect,
                     .observations = std::move(observations),
                     .allowed = request_.checks.allowed,
                     .strict = request_.strict};
  run.reference.decoding = run.distorted.decoding = std::nullopt;  // only the end of the run tells
  for (const Conversion& conversion : run.conversions) {
    if (conversion.kind != "container_crop") continue;
    run.observations.push_back(
        {FindingCode::padding,
         fmt::format("the {}'s container crops its {} to {}",
                     conversion.of_reference ? "reference" : "encode", conversion.from, conversion.to)});
  }
  if (rung.deinterlace != Deinterlace::off) {
    const std::string filter(kDeinterlaceNames.at(static_cast<std::size_t>(rung.deinterlace)));
    run.conversions.insert(run.conversions.begin(),
                           {true, "fields", fmt::format("fields at {} fps", rate_text(run.reference)),
                            fmt::format("frames at {} ({})", rate_text(rung.reference->info()), filter)});
    run.observations.push_back(
        {FindingCode::fields,
         rung.deinterlace == Deinterlace::telecine
             ? "the reference is telecined, and its fields are matched into the film's frames"
             : "the reference is deinterlaced by " + filter});
    run.reference.rate = rung.reference->info().rate;  // by which its frames are numbered
  }
  if (rates_differ(run.reference, run.distorted) && (run.pairing.by_time || rules.align == Align::follow)) {
    run.observations.push_back(
        {FindingCode::rate,
         fmt::format("the encode has {} fps and the reference {}, {}", rate_text(run.distorted),
                     rate_text(run.reference),
                     run.pairing.by_time ? "so frames are paired by time"
                                         : "but they have the same frames, which are paired one by one")});
  }
  for (const auto& [code, text] : run.observations) {
    if (is_defect(code) && std::ranges::count(run.allowed, to_string(code)) == 0)
      warn(&rung, fmt::format("{}: {}", run.distorted.name, text));
  }
  rung.result.description = std::move(run);
}

// Under --strict, a rung that has not begun fails at once, and any other at its end.
void Ladder::warn(LadderRung* rung, const std::string& message) {
  bool is_new = false;
  for (LadderRung& concerned : rungs_) {
    if ((rung != nullptr && rung != &concerned) || std::ranges::count(concerned.result.warnings, message) > 0)
      continue;
    is_new = true;
    concerned.result.warnings.push_back(message);
    if (request_.strict && next_frame_ == 0) concerned.fail(strict_failure(message));
  }
  if (is_new && !request_.strict && observer_.on_warning) observer_.on_warning(message);
}

// A pipe's length is unknown, so the other inputs or the limit stand in for it.
std::optional<std::int64_t> Ladder::expected_frames() const {
  std::optional<std::int64_t> longest;
  for (const LadderRung& rung : rungs_) {
    if (!rung.active) continue;
    std::optional<std::int64_t> common = request_.frame_limit;
    for (const auto frames : {rung.reference->expected_frames(),
                              rung.finder->is_by_time() ? std::nullopt : rung.frames->expected_frames()}) {
      if (frames) common = std::min(*frames, common.value_or(*frames));
    }
    longest = std::max(longest, common);
  }
  return longest;
}

double Ladder::seconds_waited_for_decoders() const {
  const auto waited = [](const FrameQueue& frames) {
    return frames.info().is_decoded() ? frames.seconds_waited() : 0;
  };
  double seconds = reference_ && !(reference_->is_pipe() && !deinterlaced_.empty()) ? waited(*reference_) : 0;
  for (const auto& [mode, frames] : deinterlaced_) seconds += waited(frames);
  for (const LadderRung& rung : rungs_) seconds += rung.frames ? waited(*rung.frames) : 0;
  return seconds;
}

bool Ladder::advance_to(std::int64_t frame) {
  std::int64_t first = frame;
  if (frame > next_frame_)
    for_each_active([&](LadderRung& rung) { first = std::min(first, rung.finder->skip_towards(frame)); });
  for (first = std::max(first, next_frame_); first < frame; ++first) {
    if (!step(first)) return false;
  }
  return step(frame);
}

bool Ladder::step(std::int64_t frame) {
  next_frame_ = frame + 1;
  if (!is_cancelled()) for_each_active([&](LadderRung& rung) { find_partner(rung, frame); });
  return std::ranges::any_of(rungs_, &LadderRung::active) && !is_cancelled();
}

void Ladder::find_partner(LadderRung& rung, std::int64_t frame) {
  rung.reference->drop_before(frame);
  rung.reference_frame =
      frame < request_.frame_limit.value_or(frame + 1) ? rung.reference->find(frame) : nullptr;
  std::vector<PairingFault> faults;
  rung.partner = rung.reference_frame != nullptr ? rung.finder->find(frame, faults)
                                                 : PartnerFinder::Partner{.ended = true};
  // What was decided while a pipe seemed to end is not what the whole run decides.
  if (is_cancelled()) return;
  if (rung.partner.ended) return end_rung(rung, frame);
  if (frame >= request_.settings.range.end) return;
  RunDescription& run = *rung.result.description;
  for (const PairingFault& fault : faults) {
    add_fault(run.pairing.faults, fault, run.range.first, frame + 1);
    if (observer_.on_fault) observer_.on_fault(rung.index, fault);
  }
  if (frame < run.range.first) return;
  run.range.end = frame + 1;
  if (!rung.partner.frame) ++run.pairing.unpaired_frames;
}

void Ladder::end_rung(LadderRung& rung, std::int64_t frame) {
  const bool reference_ended = rung.reference_frame == nullptr;
  const bool at_limit = frame >= request_.frame_limit.value_or(frame + 1);
  const FrameQueue& ended = reference_ended ? *rung.reference : *rung.frames;
  const FrameQueue& other = reference_ended ? *rung.frames : *rung.reference;
  if (!at_limit) ended.throw_if_broken();
  RunDescription& run = *rung.result.description;
  if (frame <= run.range.first) {
    if (run.range.first == 0)
      throw Error(ErrorKind::broken_input, ended.info().name + " has no frames to score");
    throw Error(ErrorKind::broken_input, fmt::format("{} ends before frame {}, where the range starts",
                                                     ended.info().name, run.range.first));
  }
  const bool other_goes_on = !reference_ended || (!at_limit && rung.finder->encode_goes_on(frame));
  if (!other_goes_on && !at_limit) rung.frames->throw_if_broken();
  rung.active = false;
  run.reaches_end = frame == run.range.end;
  if (!other_goes_on || !run.reaches_end) return;
  if (!reference_ended) {
    run.ends_early = true;
    run.reference_frames = rung.reference->count_frames();
    if (request_.frame_limit && run.reference_frames)
      run.reference_frames = std::min(run.reference_frames, request_.frame_limit);
    if (std::ranges::count(run.allowed, to_string(FindingCode::short_encode)) > 0) return;
  }
  warn(&rung, fmt::format("{} ends before {}; the first {} frames are scored", ended.info().name,
                          other.info().name, frame));
}

}  // namespace acuity
