#include "input/pairing/inspector.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "acuity/error.h"
#include "input/libav_module.h"
#include "input/pairing/colour_fit.h"
#include "input/pairing/framing.h"
#include "input/pairing/partner_finder.h"

namespace acuity {
namespace {

constexpr Trial::Sampling kCloserLook{.count = 4, .spacing = 7};
constexpr float kGoodLikeness = 0.03F;  // a distance that no wrong framing or orientation gives
constexpr float kBetterLikeness = 0.6F;

Readings framed(Readings readings, const Framing& whole, const Framing& framing) {
  if (framing.reference != whole.reference) readings.reference.crop = framing.reference;
  if (framing.encode != whole.encode) readings.encode.crop = framing.encode;
  return readings;
}

class Inspector {
 public:
  Inspector(FrameQueue& reference, FrameQueue& encode, const PairingRules& rules)
      : reference_(reference),
        encode_(encode),
        rules_(rules),
        stated_(stated_readings(reference.info(), encode.info(), rules)) {}

  Inspection run() {
    if (!rules_.inspect && rules_.align == Align::off) return {stated_};
    if (rules_.inspect) refuse_hdr_mismatch(false);
    choose_trial();
    if (!rules_.inspect) return {stated_, {}, std::move(trial_)};
    readings_ = stated_;
    readings_.encode.orientation = trial_->readings().encode.orientation;
    note_orientation();
    std::vector<PicturePair> pairs = trial_->sample({});
    if (!pairs.empty() && !is_plain(pairs)) pairs = trial_->sample(kCloserLook);
    examine(pairs);
    return {readings_, std::move(observations_), std::move(trial_)};
  }

  void choose_trial() {
    trial_ = make_trial(stated_);
    const bool likely =
        has_plain_framing(whole_of(stated_)) && stated_.reference.orientation == stated_.encode.orientation;
    const auto is_good = [](const Trial& trial) {
      return trial.opening().certain && trial.opening().distance < kGoodLikeness;
    };
    if (likely && is_good(*trial_)) return;
    const std::vector<Readings> others =
        rules_.inspect && !is_good(*trial_) ? other_readings() : std::vector<Readings>();
    for (const bool far : {false, true}) {
      if (far) trial_->search_far();
      // A far search may read a minute of both clips, so another reading gets one only where nothing fits.
      if (far && trial_->opening().distance < kUnlike) break;
      for (const Readings& readings : others) {
        std::unique_ptr<Trial> trial = make_trial(readings);
        if (far) trial->search_far();
        if (trial->opening().distance < std::min(kBetterLikeness * trial_->opening().distance, kUnlike))
          trial_ = std::move(trial);
        if (is_good(*trial_)) return;
      }
      if (trial_->opening().certain) return;
    }
    if (trial_->opening().out_of_reach && rules_.align == Align::follow)
      throw out_of_reach(reference_, encode_, 0);
  }

  [[nodiscard]] Trial& trial() { return *trial_; }

 private:
  [[nodiscard]] std::unique_ptr<Trial> make_trial(const Readings& readings) const {
    return std::make_unique<Trial>(reference_, encode_, readings, rules_);
  }
  [[nodiscard]] Framing whole_of(const Readings& readings) const {
    return framing_of(reference_.info(), encode_.info(), readings);
  }
  [[nodiscard]] bool may_crop() const { return !rules_.reference.crop && !rules_.encode.crop; }

  // Near enough for signatures to find the pairs. The pictures of those then tell exactly.
  std::vector<Readings> other_readings() {
    std::vector<Readings> others;
    const auto add = [&](const Readings& readings) {
      if (readings != stated_ && std::ranges::count(others, readings) == 0) others.push_back(readings);
    };
    if (!may_crop()) return others;
    const Framing whole = whole_of(stated_);
    std::vector orientations{stated_.reference.orientation, Orientation{}};
    // One is upright and the other on its side, so the reference may have lost its tag.
    if ((whole.reference.width > whole.reference.height) != (whole.encode.width > whole.encode.height))
      orientations.insert(orientations.end(), {{true, true, false}, {true, false, true}});
    for (const Orientation& orientation : orientations) {
      Readings turned = stated_;
      turned.encode.orientation = orientation;
      add(turned);
    }
    for (const Framing& framing : likely_framings(whole)) add(framed(stated_, whole, framing));
    std::optional<Framing> within_bars;
    for (const std::int64_t frame : {0, 15, 30}) {
      const Pair pair{frame, frame};
      for (const PicturePair& pictures : trial_->pictures_of({&pair, 1})) {
        const Framing own{area_within_bars(pictures.reference), area_within_bars(pictures.encode)};
        if (own != whole) within_bars = own;
      }
    }
    if (within_bars) add(framed(stated_, whole, *within_bars));
    return others;
  }

  void note_orientation() {
    if (readings_.encode.orientation != stated_.encode.orientation) {
      observations_.push_back(
          {FindingCode::rotation,
           "a rotation tag is lost or wrong, so the encode is turned the way that matches the reference"});
    } else if (stated_.reference.orientation != stated_.encode.orientation) {
      observations_.push_back(
          {FindingCode::rotation, "the rotation tags differ, and each picture is turned upright by its own"});
    }
  }

  [[nodiscard]] ColourFit colours_of(std::span<const PicturePair> pairs, const Framing& framing) const {
    const auto side = [](const SourceInfo& source, const Reading& reading, const Colour& stated) {
      return ColourSide{reading.colour, source.rgb, source.format.chroma == Chroma::grey,
                        stated.range != Range::unspecified, stated.matrix != Matrix::unspecified};
    };
    return fit_colours(pairs, framing, side(reference_.info(), stated_.reference, rules_.reference.colour),
                       side(encode_.info(), stated_.encode, rules_.encode.colour));
  }

  // Whether one pair shows nothing that deserves a closer look.
  [[nodiscard]] bool is_plain(std::span<const PicturePair> pairs) {
    const Framing whole = whole_of(readings_);
    plain_ = trial_->readings() == readings_ && trial_->opening().pair == Pair{0, 0} &&
             (has_plain_framing(whole) || !may_crop()) && misfit(pairs, whole) < kGoodLikeness &&
             !find_shift(pairs, whole) && !colours_of(pairs, whole).wants_more;
    return plain_;
  }

  void examine(std::vector<PicturePair>& pairs) {
    const Framing whole = whole_of(readings_);
    Framing framing = whole;
    Framing seen = whole;  // with a shift taken out, which is scored but must not mislead the pairing
    if (!pairs.empty() && !plain_) {
      // In pictures of one size, a black edge on one side and a lost one on the other are a shift.
      if (may_crop() && !(whole.reference == whole.encode && find_shift(pairs, whole)))
        framing = find_framing(pairs, whole);
      if (const auto observation = describe_framing(pairs.front(), whole, framing))
        observations_.push_back(*observation);
      seen = look_for_shift(pairs, framing);
    }
    const ColourFit colours = colours_of(pairs, seen);
    if (colours.levels_differ || pairs.empty()) refuse_hdr_mismatch(true);
    observations_.insert(observations_.end(), colours.observations.begin(), colours.observations.end());

    if (const Readings followed = framed(readings_, whole, seen); followed != trial_->readings()) {
      std::unique_ptr<Trial> exact = make_trial(followed);
      if (!exact->opening().certain) exact->take_opening(*trial_);
      trial_ = std::move(exact);
    }
    readings_ = framed(readings_, whole, framing);
    readings_.reference.colour = colours.reference;
    readings_.encode.colour = colours.encode;
  }

  // In a pan, a shift in space also looks like a small one in time.
  Framing look_for_shift(std::vector<PicturePair>& pairs, const Framing& framing) {
    std::optional<Framing> moved = find_shift(pairs, framing);
    if (const Pair opening = trial_->opening().pair;
        opening != Pair{0, 0} && opening.reference + opening.encode <= 4 && !rules_.offset) {
      std::vector<PicturePair> in_step = trial_->pictures_of(std::array{Pair{0, 0}, Pair{2, 2}});
      const std::optional<Framing> other = in_step.empty() ? std::nullopt : find_shift(in_step, framing);
      if (other && misfit(in_step, *other) < kBetterLikeness * misfit(trial_->pictures_of({&opening, 1}),
                                                                      moved.value_or(framing))) {
        moved = other;
        pairs = std::move(in_step);
      }
    }
    if (moved) observations_.push_back(describe_shift(framing, *moved));
    return moved.value_or(framing);
  }

  // An untagged side passes for the other's kind as long as their levels agree.
  void refuse_hdr_mismatch(bool levels_differ) const {
    const Colour& reference = stated_.reference.colour;
    const Colour& encode = stated_.encode.colour;
    const bool untagged =
        reference.transfer == Transfer::unspecified || encode.transfer == Transfer::unspecified;
    if ((!reference.is_hdr() && !encode.is_hdr()) || reference.transfer == encode.transfer ||
        (untagged && !levels_differ))
      return;
    const auto kind = [](const Colour& colour) {
      return colour.is_hdr() ? fmt::format("HDR ({})", to_string(colour.transfer)) : "SDR";
    };
    throw Error(ErrorKind::input,
                fmt::format("{} is {} and {} is {}, and the tone map between them is unknown. Map the "
                            "reference as the encode was mapped; "
                            "if a tag is wrong, state the transfer with --color_trc_ref or --color_trc_dist",
                            reference_.info().name, kind(reference), encode_.info().name, kind(encode)));
  }

  FrameQueue& reference_;
  FrameQueue& encode_;
  const PairingRules& rules_;
  Readings stated_;
  Readings readings_;
  std::unique_ptr<Trial> trial_;
  std::vector<Observation> observations_;
  bool plain_ = false;
};

// The filters that could have made the encode's rate of the reference's.
std::vector<Deinterlace> likely_filters(const SourceInfo& reference, const SourceInfo& encode) {
  const double ratio = reference.rate && encode.rate ? encode.rate->value() / reference.rate->value() : 1;
  const auto is_about = [ratio](double other) { return std::abs(ratio / other - 1) < 0.005; };
  // Telecined film is often stored as progressive.
  if (is_about(0.8) && std::abs(reference.rate->value() - 30) < 0.1)
    return {Deinterlace::telecine, Deinterlace::yadif};
  if (!reference.interlaced) return {};
  if (ratio > 1.2) return {Deinterlace::yadif_field, Deinterlace::bwdif_field};
  return {Deinterlace::yadif, Deinterlace::bwdif};
}

// A blurred encode fits a filtered reference better row by row, whatever made it. So boxes of four rows tell
// whether fields were filtered, and single rows only by which filter.
struct FieldMisfit {
  double coarse = 1;
  double fine = 1;
};

// Over a whole cycle of pulldown.
FieldMisfit field_misfit(FrameQueue& reference, FrameQueue& encode, const PairingRules& rules) {
  Inspector inspector(reference, encode, rules);
  inspector.choose_trial();
  Trial& trial = inspector.trial();
  const std::vector<PicturePair> pairs = trial.sample({.count = 5, .moving = true});
  if (pairs.empty()) return {};
  const Framing whole{area_of(pairs[0].reference.format()), area_of(pairs[0].encode.format())};
  const Framing framing = has_plain_framing(whole) ? whole : find_framing(std::span(pairs).first(1), whole);
  return {misfit(pairs, framing, 4), misfit(pairs, framing, 1)};
}

}  // namespace

Inspection inspect(FrameQueue& reference, FrameQueue& encode, const PairingRules& rules) {
  return Inspector(reference, encode, rules).run();
}

Deinterlace choose_deinterlacing(FrameQueue& reference, FrameQueue& encode, const PairingRules& rules) {
  if (rules.deinterlace || !rules.inspect) return rules.deinterlace.value_or(Deinterlace::off);
  std::vector<Deinterlace> filters = likely_filters(reference.info(), encode.info());
  if (!reference.info().interlaced) std::erase(filters, Deinterlace::yadif);
  if (filters.empty() || reference.info().rgb || find_libav() == nullptr) return Deinterlace::off;
  Deinterlace best = Deinterlace::off;
  FieldMisfit least = field_misfit(reference, encode, rules);
  const bool tags_differ = reference.info().interlaced && !encode.info().interlaced;
  for (const Deinterlace filter : filters) {
    FrameQueue frames = deinterlaced(reference, filter, false);
    const FieldMisfit own = field_misfit(frames, encode, rules);
    // Matching fields blurs nothing, so any gain by it is real. A filter that blurs needs more, even where
    // tags ask for it: progressive frames are often stored as fields.
    const double needed = filter == Deinterlace::telecine           ? 0.98
                          : tags_differ && best == Deinterlace::off ? 0.9
                                                                    : 0.7;
    const bool is_alike = best != Deinterlace::off && best != Deinterlace::telecine;
    if (is_alike ? own.fine >= least.fine : own.coarse >= needed * least.coarse) continue;
    best = filter;
    least = own;
  }
  return best;
}

FrameQueue deinterlaced(FrameQueue& reference, Deinterlace mode, bool consumed) {
  const FrameQueue::Opener open = [&reference, mode, consumed] {
    return require_libav(fmt::format("deinterlacing {}", reference.info().name))
        .deinterlace(reference.replay(consumed), mode);
  };
  return {open(), 0, reference.is_pipe() ? nullptr : open, reference.cancel_flag()};
}

}  // namespace acuity
