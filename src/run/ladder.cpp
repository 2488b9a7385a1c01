#include "run/ladder.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "input/open_source.h"
#include "results/pairing_text.h"

namespace acuity {
namespace {

// 24 and 24000/1001 count as equal: nearly always these are the same frames under another tag.
bool rates_differ(const SourceInfo& a, const SourceInfo& b) {
  constexpr double kTolerance = 0.002;
  return a.rate && b.rate && std::abs(a.rate->value() / b.rate->value() - 1) > kTolerance;
}

}  // namespace

void LadderRung::fail(const Error& error) {
  active = false;
  if (result.failure) return;
  result.failure = error.what();
  result.failure_kind = error.kind();
}

Ladder::Ladder(const ComparisonRequest& request, const ComparisonObserver& observer)
    : request_(request), observer_(observer), rungs_(request.encodes.size()) {
  for (const std::string& warning : request.warnings) warn(nullptr, warning);
  OpenOptions options = request.open;
  if (options.decoder_threads == 0) options.decoder_threads = request.settings.threads;

  UnreadInput reference(request.reference.path, options, observer.cancel);
  std::vector<std::optional<UnreadInput>> encodes(rungs_.size());
  for (int index = 0; index < std::ssize(rungs_); ++index) {
    rungs_[index].index = index;
    try {
      UnreadInput input(request.encodes[index].path, options, observer.cancel);
      input.require_own_pipe(reference);
      for (const std::optional<UnreadInput>& other : encodes) {
        if (other) input.require_own_pipe(*other);
      }
      encodes[index] = std::move(input);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::usage) throw;
      rungs_[index].fail(error);
    }
  }
  if (std::ranges::none_of(rungs_, &LadderRung::active)) return;

  reference_.emplace(open_checked(reference, nullptr), request.reference.skipped_frames, request.frame_limit);
  for (LadderRung& rung : rungs_) {
    try {
      if (rung.active) open_rung(rung, *encodes[rung.index]);
    } catch (const Error& error) {
      rung.fail(error);
    }
  }
}

std::unique_ptr<Source> Ladder::open_checked(UnreadInput& input, LadderRung* rung) {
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
  if (info.colour.is_hdr() && !request_.models.empty()) {
    warn(rung, fmt::format("{} is HDR ({}), but VMAF's models were made for SDR", info.name,
                           to_string(info.colour.transfer)));
  }
  return source;
}

void Ladder::open_rung(LadderRung& rung, UnreadInput& input) {
  const std::int64_t skipped = request_.encodes[rung.index].skipped_frames;
  rung.frames.emplace(open_checked(input, &rung), skipped, std::nullopt);
  const SourceInfo& encode = rung.frames->info();
  rung.match = match_inputs(reference(), encode, request_.matching,
                            [&](const std::string& text) { warn(&rung, text); });
  rung.converter = make_converter(encode, rung.match.encode);
  const auto alike = std::ranges::find_if(rungs_, [&rung](const LadderRung& other) {
    return other.reference_converter && other.match.reference == rung.match.reference;
  });
  rung.reference_converter =
      alike != rungs_.end() ? alike->reference_converter : make_converter(reference(), rung.match.reference);
  rung.result.format = rung.match.encode.format;

  const bool by_time = pairs_by_time(rung);
  std::optional<PartnerFinder::Viewer> viewer;
  if (request_.align == Align::follow)
    viewer.emplace(PartnerFinder::Viewer{*rung.reference_converter, *rung.converter, rung.result.format});
  rung.finder.emplace(*reference_, *rung.frames, by_time, viewer);
  const std::int64_t first = request_.settings.range.first;
  rung.result.description = {.reference = reference(),
                             .distorted = encode,
                             .reference_skipped = request_.reference.skipped_frames,
                             .distorted_skipped = skipped,
                             .conversions = rung.match.conversions,
                             .pairing = {.by_time = by_time, .align = request_.align},
                             .range = {first, first},
                             .subsample = request_.settings.subsample};
}

bool Ladder::pairs_by_time(LadderRung& rung) {
  const SourceInfo& encode = rung.frames->info();
  if (request_.pair_by == PairBy::time && !(reference().rate && encode.rate)) {
    throw Error(ErrorKind::input, fmt::format("{} has no frame rate, so it cannot be paired by time",
                                              (encode.rate ? reference() : encode).name));
  }
  if (request_.pair_by != PairBy::automatic) return request_.pair_by == PairBy::time;
  if (!rates_differ(reference(), encode)) return false;
  if (!request_.as_libvmaf) return true;
  warn(&rung,
       fmt::format(
           "{} has {} fps and {} has {}, but frames are paired one by one; acuity would pair them by time",
           reference().name, rate_text(reference()), encode.name, rate_text(encode)));
  return false;
}

void Ladder::warn(LadderRung* rung, const std::string& message) {
  bool is_new = false;
  for (LadderRung& concerned : rungs_) {
    if ((rung != nullptr && rung != &concerned) || std::ranges::count(concerned.result.warnings, message) > 0)
      continue;
    is_new = true;
    concerned.result.warnings.push_back(message);
    if (request_.strict) concerned.fail(Error(ErrorKind::input, message + " (an error under --strict)"));
  }
  if (is_new && !request_.strict && observer_.on_warning) observer_.on_warning(message);
}

// A pipe's length is unknown, so the other inputs or the limit stand in for it.
std::optional<std::int64_t> Ladder::expected_frames() const {
  const auto left = [](const SourceInfo& input, std::int64_t skipped) {
    return input.expected_frames ? std::optional(std::max<std::int64_t>(*input.expected_frames - skipped, 0))
                                 : std::nullopt;
  };
  std::optional<std::int64_t> longest;
  for (const LadderRung& rung : rungs_) {
    if (!rung.active) continue;
    const RunDescription& run = *rung.result.description;
    std::optional<std::int64_t> common = request_.frame_limit;
    for (const auto frames :
         {left(run.reference, run.reference_skipped),
          run.pairing.by_time ? std::nullopt : left(run.distorted, run.distorted_skipped)}) {
      if (frames) common = std::min(*frames, common.value_or(*frames));
    }
    longest = std::max(longest, common);
  }
  return longest;
}

double Ladder::seconds_waited_for_decoders() const {
  const auto waited = [](const std::optional<FrameQueue>& frames) {
    return frames && frames->info().is_decoded() ? frames->seconds_waited() : 0;
  };
  double seconds = waited(reference_);
  for (const LadderRung& rung : rungs_) seconds += waited(rung.frames);
  return seconds;
}

const Frame* Ladder::advance_to(std::int64_t frame) {
  const auto must_walk = [](const LadderRung& rung) { return rung.active && !rung.finder->can_jump(); };
  while (next_frame_ < frame && std::ranges::any_of(rungs_, must_walk) && !is_cancelled()) step(next_frame_);
  return step(frame);
}

const Frame* Ladder::step(std::int64_t frame) {
  if (std::ranges::none_of(rungs_, &LadderRung::active) || is_cancelled()) return nullptr;
  next_frame_ = frame + 1;
  reference_->drop_before(frame);
  const Frame* const reference = reference_->find(frame);
  for (LadderRung& rung : rungs_) {
    rung.partner = {};
    try {
      if (rung.active) find_partner(rung, frame, reference == nullptr);
    } catch (const Error& error) {
      if (!is_cancelled()) rung.fail(error);  // otherwise a wait for a pipe was broken off
    }
  }
  return std::ranges::any_of(rungs_, &LadderRung::active) && !is_cancelled() ? reference : nullptr;
}

void Ladder::find_partner(LadderRung& rung, std::int64_t frame, bool reference_ended) {
  if (!reference_ended) rung.partner = rung.finder->find(frame);
  if (reference_ended || rung.partner.ended) return end_rung(rung, frame, reference_ended);
  RunDescription& run = *rung.result.description;
  if (frame < run.range.first || frame >= request_.settings.range.end) return;
  run.range.end = frame + 1;
  if (!rung.partner.frame) ++run.pairing.unpaired_frames;
}

void Ladder::end_rung(LadderRung& rung, std::int64_t frame, bool reference_ended) {
  const FrameQueue& ended = reference_ended ? *reference_ : *rung.frames;
  const FrameQueue& other = reference_ended ? *rung.frames : *reference_;
  ended.throw_if_broken();
  RunDescription& run = *rung.result.description;
  if (frame <= run.range.first) {
    if (run.range.first == 0)
      throw Error(ErrorKind::broken_input, ended.info().name + " has no frames to score");
    throw Error(ErrorKind::broken_input, fmt::format("{} ends before frame {}, where the range starts",
                                                     ended.info().name, run.range.first));
  }
  bool other_goes_on = !reference_ended;
  if (reference_ended && frame != request_.frame_limit) {
    other_goes_on = rung.finder->encode_goes_on(frame);
    rung.frames->throw_if_broken();
  }
  rung.active = false;
  run.reaches_end = frame == run.range.end;
  if (other_goes_on) {
    warn(&rung, fmt::format("{} ends before {}; the first {} frames are scored", ended.info().name,
                            other.info().name, frame));
  }
}

}  // namespace acuity
