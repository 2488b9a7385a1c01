#include "run/scoring_group.h"

#include <fmt/core.h>

#include <algorithm>

namespace acuity {
namespace {

bool reads_cambi_with_own_options(const Model& model) {
  const auto overload = model.settings().overloads.find("cambi");
  const auto is_about_the_encode = [](const auto& option) { return option.first.starts_with("enc_"); };
  if (overload != model.settings().overloads.end() &&
      std::ranges::any_of(overload->second, is_about_the_encode))
    return false;
  return std::ranges::any_of(model.inputs(),
                             [](const ModelInput& input) { return input.feature.starts_with("Cambi_"); });
}

// Banding is judged at the size and depth that the encode has of its own. Records what CAMBI is told.
OptionValues tell_cambi(LadderRung& rung) {
  // CAMBI's limits.
  constexpr int kLeastWidth = 180;
  constexpr int kLeastHeight = 150;
  constexpr int kLeastLongSide = 216;
  constexpr int kMostSide = 7680;
  const Format& own = rung.frames->info().format;
  const Format& scored = rung.result.format;
  const int long_side = std::max(own.width, own.height);
  Format judged = scored;
  OptionValues options;
  if (own.width <= scored.width && own.height <= scored.height && own.width >= kLeastWidth &&
      own.height >= kLeastHeight && long_side >= kLeastLongSide && long_side <= kMostSide) {
    judged.width = own.width;
    judged.height = own.height;
  }
  if (judged != scored)
    options = {{"enc_width", std::to_string(own.width)}, {"enc_height", std::to_string(own.height)}};
  judged.bits = own.bits;
  if (own.bits != scored.bits) options["enc_bitdepth"] = std::to_string(own.bits);
  if (!options.empty())
    rung.result.description->conversions.push_back({false, "cambi", to_string(scored), to_string(judged)});
  return options;
}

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
    bool watched = false;
    Signature signature;
  };
  Frame reference;
  Signature signature;
  std::vector<Member> members;
  std::atomic<bool> loaded = false;
};

ScoringGroup::ScoringGroup(Ladder& ladder, std::vector<LadderRung*> rungs, const ComparisonRequest& request,
                           Settings settings, ScoreSink sink)
    : rungs_(std::move(rungs)), sink_(std::move(sink)), scored_ends_(rungs_.size(), settings.range.first) {
  const Format format = rungs_.front()->result.format;
  const auto is_grey = [](const LadderRung* rung) { return rung->match.grey; };
  if (!request.as_libvmaf && std::ranges::all_of(rungs_, is_grey)) refuse_colour_metrics(format, settings);

  std::vector<EncodeOptions> options(rungs_.size());
  for (std::size_t i = 0; i < rungs_.size(); ++i) {
    if (request.encodes.size() > 1) options[i].subfolder = fmt::format("encode_{}", rungs_[i]->index + 1);
    if (request.matching.convert && std::ranges::any_of(settings.models, reads_cambi_with_own_options)) {
      options[i].model_options["cambi"] = tell_cambi(*rungs_[i]);
    }
  }
  settings.encodes = static_cast<int>(rungs_.size());
  const auto deliver = [this](const FrameScores& scores) {
    LadderRung& rung = *rungs_[scores.encode];
    rung.result.scores.add(scores.frame, scores.values);
    scored_ends_[scores.encode] = scores.frame + 1;
    in_sink_ = true;
    if (sink_) sink_({scores.frame, rung.index, scores.values});
    in_sink_ = false;
  };
  engine_.emplace(format, settings, deliver, nullptr, options);
  next_frame_ = frames_needed().first;

  std::vector<std::string> model_names;
  for (const Model& model : settings.models) model_names.push_back(model.settings().name);
  for (LadderRung* rung : rungs_) {
    rung->result.scores = ScoreTable(engine_->plan().column_names(), request.keep_rows);
    if (!request.keep_rows && request.keep_headlines) {
      rung->result.scores.keep_columns(headline_columns(rung->result.scores, model_names));
    }
    rung->result.device = engine_->device();
    rung->result.metrics_on_cpu = engine_->metrics_on_cpu();
    watches_.emplace_back(ladder, *rung, next_frame_);
  }
  const bool whole_ladder = std::ranges::count_if(ladder.rungs(), &LadderRung::active) == std::ssize(rungs_);
  for (const std::string& warning : engine_->plan().warnings) {
    for (LadderRung* rung : rungs_) ladder.warn(whole_ladder ? nullptr : rung, warning);
  }
}

// Only PSNR has aggregates, so an encode has one such metric at most.
void ScoringGroup::record_sums(bool keep, const ComparisonObserver& observer) {
  for (const PlannedMetric& planned : engine_->plan().metrics) {
    for (int encode = 0; encode < std::ssize(rungs_) && planned.metric->has_aggregates(); ++encode) {
      if (!planned.serves(encode)) continue;
      rungs_[encode]->result.aggregate_sums = {request_of(planned),
                                               static_cast<std::size_t>(planned.needs.sums)};
    }
  }
  engine_->observe_terms([this, keep, &observer](i64 frame, int encode, std::span<const u64> sums) {
    if (keep) rungs_[encode]->result.aggregate_sums.add(frame, sums);
    if (observer.on_sums) observer.on_sums(rungs_[encode]->index, frame, sums);
  });
}

void ScoringGroup::push(const Frame& reference) {
  if (std::ranges::none_of(rungs_, &LadderRung::active)) return;
  const Needs& needs = engine_->plan().needs;
  const auto step = std::make_shared<Step>();
  step->reference = reference;
  step->members.resize(rungs_.size());
  for (std::size_t i = 0; i < rungs_.size(); ++i) {
    if (const LadderRung& rung = *rungs_[i]; rung.active) {
      step->members[i] = {
          .presence = rung.partner.frame ? Presence::paired : Presence::unpaired,
          .partner = rung.partner,
          .watched = watches_[i].wants_signatures() && needs.reference[0] && needs.distorted[0]};
    }
    engine_->set_presence(static_cast<int>(i), step->members[i].presence);
  }
  steps_.push_back(step);
  run_engine(
      [&] { engine_->push_deferred([this, step](const FrameBuffers& buffers) { load(*step, buffers); }); });
  ++next_frame_;
  watch_loaded_steps();
}

// On a worker. It lets go of each frame at once, since decoders and pipes hold memory for it.
void ScoringGroup::load(Step& step, const FrameBuffers& buffers) const {
  const Converter& reference_converter = *rungs_.front()->reference_converter;
  const int bits = engine_->plan().format.bits;
  reference_converter.convert(step.reference, buffers.reference);
  if (std::ranges::any_of(step.members, &Step::Member::watched))
    step.signature = make_signature(readable(buffers.reference[0]), bits);
  for (std::size_t i = 0; i < rungs_.size(); ++i) {
    Step::Member& member = step.members[i];
    // A metric that looks back at the encode's last picture finds a flawless one.
    if (member.presence == Presence::unpaired)
      reference_converter.convert(step.reference, buffers.distorted[i]);
    if (member.presence != Presence::paired) continue;
    rungs_[i]->converter->convert(member.partner.frame, buffers.distorted[i]);
    member.partner.frame = {};
    if (member.watched) member.signature = make_signature(readable(buffers.distorted[i][0]), bits);
  }
  step.reference = {};
  step.loaded = true;
}

void ScoringGroup::watch_loaded_steps() {
  for (; !steps_.empty() && steps_.front()->loaded; steps_.pop_front()) {
    const Step& step = *steps_.front();
    for (std::size_t i = 0; i < rungs_.size(); ++i) {
      const Step::Member& member = step.members[i];
      if (!member.watched || !watches_[i].wants_signatures()) continue;
      watches_[i].add_reference(step.signature);
      if (member.presence == Presence::paired)
        watches_[i].add_partner(member.partner.number, member.signature);
    }
  }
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
      result.description->range.end = scored_ends_[i];
      result.description->reaches_end = false;
    }
  }
}

void ScoringGroup::finish(bool has_ended) {
  const std::int64_t final_end = next_frame_ - engine_->plan().needs.sums_after;
  run_engine([&] { has_ended ? engine_->finish() : engine_->wait_for(final_end - 1); });
  watch_loaded_steps();
  for (std::size_t i = 0; i < rungs_.size(); ++i) {
    LadderRung& rung = *rungs_[i];
    FrameRange& range = rung.result.description->range;
    if (!has_ended && (rung.active || range.end > final_end)) {
      range.end = std::clamp(final_end, range.first, range.end);
      rung.result.description->reaches_end = false;
      rung.result.cancelled = !rung.result.failure;
      rung.fail(Error(ErrorKind::broken_input, "the run was cancelled"));
    }
    rung.result.aggregates = engine_->aggregates(static_cast<int>(i));
    watches_[i].finish();
  }
}

}  // namespace acuity
