#include "run/scoring_group.h"

#include <fmt/core.h>

#include <algorithm>

#include "results/merge.h"
#include "run/digest.h"
#include "run/picture_store.h"
#include "run/source_traits.h"

namespace acuity {
namespace {

// Grey video is scored as 4:2:0 with neutral chroma, which would give a metric of colour nothing to see.
// A plan for the true format refuses such a metric, and says why.
void refuse_colour_metrics(Format format, const Settings& settings) {
  format.chroma = Chroma::grey;
  (void)make_work_plan(format, settings);
}

FeatureRequest request_of(const PlannedMetric& planned) {
  FeatureRequest request{std::string(planned.definition->name)};
  const Options& options = planned.variants.front();
  for (const OptionSpec& spec : planned.definition->options) {
    const OptionValue& kind = spec.default_value;
    request.options[std::string(spec.name)] =
        std::holds_alternative<bool>(kind)     ? fmt::format("{}", options.flag(spec.name))
        : std::holds_alternative<int>(kind)    ? fmt::format("{}", options.integer(spec.name))
        : std::holds_alternative<double>(kind) ? fmt::format("{}", options.number(spec.name))
                                               : options.text(spec.name);
  }
  return request;
}

}  // namespace

// One reference frame and its partners, on their way through a worker.
struct ScoringGroup::Step {
  struct Member {
    Presence presence = Presence::ended;
    PartnerFinder::Partner partner;
    std::uint64_t digest = 0;
  };
  std::int64_t frame = 0;
  bool digested = false;
  Frame reference;
  std::vector<Member> members;
};

ScoringGroup::ScoringGroup(Ladder& ladder, std::vector<LadderRung*> rungs, const ComparisonRequest& request,
                           Settings settings, const ComparisonObserver& observer,
                           std::shared_ptr<gpu::Device> device)
    : rungs_(std::move(rungs)),
      request_(request),
      observer_(observer),
      scored_ends_(rungs_.size(), settings.range.first) {
  const Format format = rungs_.front()->result.format;
  const auto is_grey = [](const LadderRung* rung) { return rung->match.grey; };
  if (!request.as_libvmaf && std::ranges::all_of(rungs_, is_grey)) refuse_colour_metrics(format, settings);

  const auto signal_of = [](const PictureTarget& target) {
    return hdr::Signal{target.format, scored_colour(target)};
  };
  std::vector<hdr::Signal> originals{signal_of(rungs_.front()->match.reference)};
  std::vector<EncodeOptions> options(rungs_.size());
  for (std::size_t i = 0; i < rungs_.size(); ++i) {
    if (request.encodes.size() > 1) options[i].subfolder = fmt::format("encode_{}", rungs_[i]->index + 1);
    if (request.matching.convert) options[i].stored = rungs_[i]->frames->info().format;
    settings.encode_colours.push_back(scored_colour(rungs_[i]->plain_match().encode));
    originals.push_back(signal_of(rungs_[i]->match.encode));
  }
  settings.reference_colour = scored_colour(rungs_.front()->plain_match().reference);
  settings.encodes = static_cast<int>(rungs_.size());
  settings.source = source_traits_of(rungs_);
  // Not by default, since a Vulkan driver need not report damage.
  settings.source.wants_video_queues = request.decode == Decode::hardware;
  engine_.emplace(
      format, settings, [this](const FrameScores& scores) { deliver(scores); }, std::move(device), options,
      Trust::after_trial, originals);
  next_frame_ = frames_needed().first;
  if (engine_->plan().needs.rgb) rgb_converters_ = make_rgb_converters(rungs_, settings.source);
  record_choices(engine_->plan(), rungs_);
  for (const AdaptedMetric& adapted : engine_->plan().adaptations) {
    rungs_[adapted.encode]->result.description->conversions.push_back(
        {false, std::string(adapted.metric), to_string(format), to_string(adapted.judged)});
  }

  std::vector<std::string> model_names;
  for (const Model& model : settings.models) model_names.push_back(model.settings().name);
  for (LadderRung* rung : rungs_) {
    rung->result.scores = ScoreTable(engine_->plan().column_names(), request.keep_rows);
    if (!request.keep_rows && request.keep_headlines) {
      rung->result.scores.keep_columns(headline_columns(rung->result.scores, model_names));
    }
    rung->result.format = engine_->plan().scored_format();
    rung->result.device = engine_->device();
    rung->result.metrics_on_cpu = engine_->metrics_on_cpu();
  }
  record_sums();
  const bool whole_ladder = std::ranges::count_if(ladder.rungs(), &LadderRung::active) == std::ssize(rungs_);
  for (const std::string& warning : engine_->plan().warnings) {
    for (LadderRung* rung : rungs_) ladder.warn(whole_ladder ? nullptr : rung, warning);
  }
}

// A row of a result's sums has those of every metric with aggregates, in the order of the plan.
void ScoringGroup::record_sums() {
  for (const PlannedMetric& planned : engine_->plan().metrics) {
    for (int encode = 0; encode < std::ssize(rungs_) && planned.metric->has_aggregates(); ++encode) {
      if (!planned.serves(encode)) continue;
      AggregateSums& sums = rungs_[encode]->result.aggregate_sums;
      (sums.width == 0 ? sums.metric : sums.further_metrics.emplace_back()) = request_of(planned);
      sums.width += planned.metric->term_count();
    }
  }
  engine_->observe_terms([this, row = std::vector<u64>()](i64 frame, int encode, int /*metric*/,
                                                          std::span<const u64> terms) mutable {
    AggregateSums& sums = rungs_[encode]->result.aggregate_sums;
    row.insert(row.end(), terms.begin(), terms.end());
    if (row.size() < sums.width) return;
    if (request_.keep_rows) sums.add(frame, row);
    if (observer_.on_sums) observer_.on_sums(rungs_[encode]->index, frame, row);
    row.clear();
  });
}

void ScoringGroup::take_digests(std::int64_t first) {
  digests_from_ = first;
  for (LadderRung* rung : rungs_) {
    if (first < request_.settings.range.first) rung->result.lead_in = {first};
  }
}

bool ScoringGroup::is_digested(std::int64_t frame) const {
  return digests_from_ && frame >= *digests_from_ && frame < request_.settings.range.end &&
         frame % request_.settings.subsample == 0;
}

void ScoringGroup::digest_lead_in(std::int64_t frame) {
  const Needs& needs = engine_->plan().needs;
  const auto digest = [&](const Converter& converter, const Frame& picture, const Format& format,
                          PlaneSet planes, std::uint64_t before) {
    if (!scratch_ || scratch_->format() != format) scratch_.emplace(format);
    WritablePicture wanted;
    for (int plane = 0; plane < kMaxPlanes; ++plane)
      wanted[plane] = planes[plane] ? scratch_->writable()[plane] : WritablePlane{};
    converter.convert(picture, wanted);
    return digest_of(wanted, format, planes, before);
  };
  std::optional<std::uint64_t> reference;
  for (LadderRung* rung : rungs_) {
    if (!rung->active || !rung->partner.frame) continue;
    if (!reference)
      reference = digest(*rung->reference_converter, *rung->reference_frame, rung->match.reference.format,
                         needs.reference, frame);
    const std::uint64_t pair =
        digest(*rung->converter, rung->partner.frame, rung->match.encode.format, needs.distorted, *reference);
    rung->result.lead_in->digest += pair;
    if (observer_.on_digest) observer_.on_digest(rung->index, frame, pair);
  }
}

void ScoringGroup::push(std::int64_t frame) {
  const auto active = std::ranges::find_if(rungs_, &LadderRung::active);
  if (active == rungs_.end()) return;
  const bool before_range = frame < request_.settings.range.first;
  if (before_range && is_digested(frame)) digest_lead_in(frame);
  if (frame < next_frame_) return;
  const auto step =
      std::make_shared<Step>(Step{frame, !before_range && is_digested(frame), *(*active)->reference_frame});
  step->members.resize(rungs_.size());
  for (std::size_t i = 0; i < rungs_.size(); ++i) {
    if (LadderRung& rung = *rungs_[i]; rung.active) {
      step->members[i] = {rung.partner.frame ? Presence::paired : Presence::unpaired,
                          std::exchange(rung.partner, {})};
    }
    engine_->set_presence(static_cast<int>(i), step->members[i].presence);
  }
  if (step->digested && std::ranges::count(step->members, Presence::paired, &Step::Member::presence) > 0)
    steps_.push_back(step);
  std::vector<ResidentPicture> resident = take_resident(*step);
  std::vector<PictureLender> lent = take_lent(*step);
  FrameLoader loader;
  if (step->reference || std::ranges::any_of(step->members, [](const Step::Member& member) {
        return bool{member.partner.frame};
      }))
    loader = [this, step](const FrameBuffers& buffers) { load(*step, buffers); };
  run_engine([&] { engine_->push_deferred(std::move(loader), std::move(resident), std::move(lent)); });
  ++next_frame_;
}

// Takes the frames that can stay on the device out of the step. Digests, a second form of the pictures and
// blank ones are made on the host.
std::vector<ResidentPicture> ScoringGroup::take_resident(Step& step) const {
  const FrameLayout& layout = engine_->layout();
  if (step.digested || layout.pictures() + layout.rgb_pictures() != 1 + std::ssize(rungs_)) return {};
  for (int i = 0; i < std::ssize(rungs_); ++i) {
    if (step.members[i].presence == Presence::unpaired && layout.format(1 + i) != layout.format(0)) return {};
  }
  const auto take = [](Frame& frame, const Converter& converter) {
    ResidentPicture picture = as_resident(frame, converter);
    if (picture) frame = {};
    return picture;
  };
  std::vector<ResidentPicture> resident(1 + rungs_.size());
  resident[0] = take(step.reference, *rungs_.front()->reference_converter);
  for (std::size_t i = 0; i < rungs_.size(); ++i) {
    Step::Member& member = step.members[i];
    resident[1 + i] = member.presence == Presence::unpaired
                          ? resident[0]
                          : take(member.partner.frame, *rungs_[i]->converter);
  }
  if (std::ranges::none_of(resident, &ResidentPicture::operator bool)) resident.clear();
  return resident;
}

// Likewise the frames that can stay in their files.
std::vector<PictureLender> ScoringGroup::take_lent(Step& step) const {
  if (!engine_->borrows() || step.digested ||
      std::ranges::count(step.members, Presence::unpaired, &Step::Member::presence) > 0)
    return {};
  const auto take = [](Frame& frame, const Converter& converter) {
    return frame.lend && converter.changes_nothing() ? std::exchange(frame, {}).lend : PictureLender();
  };
  std::vector<PictureLender> lent{take(step.reference, *rungs_.front()->reference_converter)};
  for (std::size_t i = 0; i < rungs_.size(); ++i)
    lent.push_back(take(step.members[i].partner.frame, *rungs_[i]->converter));
  return lent;
}

// On a worker. It lets go of each frame at once, since decoders and pipes hold memory for it.
void ScoringGroup::load(Step& step, const FrameBuffers& buffers) const {
  const Converter& reference_converter = *rungs_.front()->reference_converter;
  const WorkPlan& plan = engine_->plan();
  const Format& format = rungs_.front()->match.reference.format;
  if (step.reference) reference_converter.convert(step.reference, buffers.reference);
  if (!buffers.rgb.empty()) rgb_converters_[0]->convert(step.reference, buffers.rgb[0]);
  const std::uint64_t reference =
      step.digested ? digest_of(buffers.reference, format, plan.needs.reference, step.frame) : 0;
  for (std::size_t i = 0; i < rungs_.size(); ++i) {
    Step::Member& member = step.members[i];
    const Format& own_format = rungs_[i]->match.encode.format;
    if (const std::optional<PlainPair>& plain = rungs_[i]->plain; plain && !buffers.matched.empty()) {
      plain->load(step.reference, member.partner.frame, i == 0 ? buffers.matched[0] : WritablePicture{},
                  member.presence != Presence::ended ? buffers.matched[1 + i] : WritablePicture{});
    }
    // A metric that looks back at the encode's last picture finds a flawless one, or else a blank one.
    if (member.presence == Presence::unpaired && step.reference) {
      own_format == format ? reference_converter.convert(step.reference, buffers.distorted[i])
                           : clear_picture(buffers.distorted[i]);
    }
    if (!member.partner.frame) continue;
    rungs_[i]->converter->convert(member.partner.frame, buffers.distorted[i]);
    if (!buffers.rgb.empty()) rgb_converters_[1 + i]->convert(member.partner.frame, buffers.rgb[1 + i]);
    member.partner.frame = {};
    if (step.digested)
      member.digest = digest_of(buffers.distorted[i], own_format, plan.needs.distorted, reference);
  }
  step.reference = {};
}

void ScoringGroup::deliver(const FrameScores& scores) {
  LadderRung& rung = *rungs_[scores.encode];
  rung.result.scores.add(scores.frame, scores.values);
  scored_ends_[scores.encode] = scores.frame + 1;
  in_sink_ = true;
  // An encode that ends has its last scores early, while those of the others wait for a later frame.
  while (!steps_.empty() && steps_.front()->frame < scores.frame - engine_->plan().needs.sums_after)
    steps_.pop_front();
  if (const auto step = std::ranges::find(steps_, scores.frame, &Step::frame); step != steps_.end()) {
    const std::uint64_t digest = (*step)->members[scores.encode].digest;
    if (request_.keep_rows) rung.result.digests.emplace(scores.frame, digest);
    if (observer_.on_digest) observer_.on_digest(rung.index, scores.frame, digest);
  }
  if (observer_.on_scores) observer_.on_scores({scores.frame, rung.index, scores.values});
  in_sink_ = false;
}

void ScoringGroup::run_engine(const std::function<void()>& action) {
  try {
    action();
  } catch (const std::exception& error) {
    if (in_sink_) throw;
    const auto* const known = dynamic_cast<const Error*>(&error);
    for (std::size_t i = 0; i < rungs_.size(); ++i) {
      // The frame that failed was in flight, so it came before anything that the inputs have said since.
      RunResult& result = rungs_[i]->result;
      if (!rungs_[i]->active && scored_ends_[i] == result.description->range.end) continue;
      result.failure.reset();
      rungs_[i]->fail(known != nullptr ? *known : Error(ErrorKind::device, error.what()));
      end_early(*result.description, scored_ends_[i]);
    }
  }
}

void ScoringGroup::finish(bool has_ended) {
  const std::int64_t final_end = next_frame_ - engine_->plan().needs.sums_after;
  run_engine([&] { has_ended ? engine_->finish() : engine_->wait_for(final_end - 1); });
  for (std::size_t i = 0; i < rungs_.size(); ++i) {
    LadderRung& rung = *rungs_[i];
    const FrameRange range = rung.result.description->range;
    if (!has_ended && (rung.active || range.end > final_end)) {
      end_early(*rung.result.description, std::clamp(final_end, range.first, range.end));
      rung.result.cancelled = !rung.result.failure;
      rung.fail(Error(ErrorKind::broken_input, "the run was cancelled"));
    }
    rung.result.aggregates = engine_->aggregates(static_cast<int>(i));
  }
}

}  // namespace acuity
