#include "input/pairing/trial.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "acuity/error.h"

namespace acuity {
namespace {

Reading stated_reading(const SourceInfo& source, const StatedReading& stated) {
  Reading reading = reading_of(source);
  const auto state = [&](auto Colour::*part) {
    if (stated.colour.*part != Colour().*part) reading.colour.*part = stated.colour.*part;
  };
  if (!source.rgb) state(&Colour::range);
  state(&Colour::matrix);
  state(&Colour::primaries);
  state(&Colour::transfer);
  if (const std::optional<Area>& crop = stated.crop; crop && *crop != area_of(source.format)) {
    if (crop->left + crop->width > source.format.width || crop->top + crop->height > source.format.height) {
      throw Error(ErrorKind::input, fmt::format("the crop {}:{}:{}:{} does not fit into {}, which is {}x{}",
                                                crop->width, crop->height, crop->left, crop->top, source.name,
                                                source.format.width, source.format.height));
    }
    reading.crop = crop;
  }
  return reading;
}

double band_of(const FrameQueue& reference, const FrameQueue& encode, const Readings& readings) {
  const Framing framing = framing_of(reference.info(), encode.info(), readings);
  return band_for(std::min(framing.reference.height, framing.encode.height));
}

// What confirming a proposal reads of the reference, beyond the frame that the run is at.
int frames_looked_ahead(const SourceInfo& reference, const SourceInfo& encode) {
  const double step = rates_differ(reference, encode) ? reference.rate->value() / encode.rate->value() : 1;
  return 2 + static_cast<int>(std::ceil(std::min(step, 16.0)));
}

}  // namespace

Readings stated_readings(const SourceInfo& reference, const SourceInfo& encode, const PairingRules& rules) {
  return {stated_reading(reference, rules.reference), stated_reading(encode, rules.encode)};
}

Framing framing_of(const SourceInfo& reference, const SourceInfo& encode, const Readings& readings) {
  return {
      readings.reference.crop.value_or(area_of(upright_format(reference, readings.reference.orientation))),
      readings.encode.crop.value_or(area_of(upright_format(encode, readings.encode.orientation)))};
}

Pair stated_opening(const SourceInfo& reference, const SourceInfo& encode, const PairingRules& rules) {
  const Offset offset = rules.offset.value_or(Offset{});
  const SourceInfo& earlier = offset.amount < 0 ? encode : reference;
  if (offset.in_seconds && !earlier.rate) {
    throw Error(ErrorKind::input,
                fmt::format("{} has no frame rate, so give --offset in frames", earlier.name));
  }
  const std::int64_t frames =
      std::llround(std::abs(offset.amount) * (offset.in_seconds ? earlier.rate->value() : 1));
  return offset.amount < 0 ? Pair{0, frames} : Pair{frames, 0};
}

Trial::Trial(FrameQueue& reference, FrameQueue& encode, const Readings& readings, const PairingRules& rules)
    : rules_(rules),
      readings_(readings),
      reference_(reference, readings.reference, band_of(reference, encode, readings),
                 frames_looked_ahead(reference.info(), encode.info())),
      encode_(encode, readings.encode, band_of(reference, encode, readings),
              1 + frames_looked_ahead(encode.info(), reference.info())),
      timed_(reference_, encode_, true),
      counted_(reference_, encode_, false) {
  find_opening(false);
}

void Trial::search_far() { find_opening(true); }

void Trial::take_opening(const Trial& other) {
  by_time_ = other.by_time_;
  opening_ = other.opening_;
}

void Trial::find_opening(bool far) {
  const FrameQueue& reference = reference_.frames();
  const FrameQueue& encode = encode_.frames();
  const bool may_be_mislabelled =
      rules_.pair_by == PairBy::automatic && rules_.align == Align::follow && timed_.changes_rate();
  // Clips with as many frames under different rates most likely have the same frames.
  const std::int64_t frames = reference.expected_frames().value_or(0);
  const bool same_count = frames > 0 && frames == encode.expected_frames();
  by_time_ = rules_.pair_by != PairBy::frame && !(may_be_mislabelled && same_count);

  const auto opening_by = [&](const Timeline& timeline) {
    if (!rules_.offset && rules_.align != Align::off)
      return Aligner(timeline, rules_.sync_window).find_opening(far);
    const Pair pair = stated_opening(reference.info(), encode.info(), rules_);
    const float apart = Distances(timeline).of(pair).value_or(kForeign);
    return Aligner::Opening{pair, apart, apart < kUnlike / 3};
  };
  opening_ = opening_by(timeline());
  if (!may_be_mislabelled) return;
  const Timeline& other = by_time_ ? counted_ : timed_;
  const Aligner::Opening opening = opening_.certain ? opening_ : opening_by(other);
  // The wrong timeline pays for a fault, or for a step that it did not propose. Noise in a still scene gives
  // less.
  const float margin = by_time_ ? 0.15F : 1;
  if (!opening.certain ||
      Aligner(other, 0).cost_from(opening.pair) + margin >= Aligner(timeline(), 0).cost_from(opening_.pair))
    return;
  by_time_ = !by_time_;
  opening_ = opening;
}

std::vector<PicturePair> Trial::sample(const Sampling& sampling) {
  constexpr int kMostPairs = 300;
  constexpr float kDimLevel = 1.0F / (12 * 12);  // at a spread of 12 steps
  constexpr float kMovingLevels = 8;
  Aligner aligner(timeline(), 0);
  aligner.start_at(opening_.pair);
  std::vector<PicturePair> chosen;
  std::optional<Pair> fallback;
  std::optional<Proposal> given = timeline().starting_at(opening_.pair);
  for (std::int64_t index = 0, due = 0; index < kMostPairs && chosen.size() < sampling.count; ++index) {
    if (index > 0 && given && rules_.align == Align::off) given = timeline().after(*given);
    const std::optional<Pair> pair = rules_.align != Align::off ? aligner.next()
                                     : given                    ? std::optional(given->pair)
                                                                : std::nullopt;
    const Signature* const reference = pair ? reference_.at(pair->reference) : nullptr;
    const Signature* const encoded = pair ? encode_.at(pair->encode) : nullptr;
    if (reference == nullptr || encoded == nullptr) break;
    const auto covers_it = [&pair](const PairingFault& fault) {
      return fault.kind == PairingFault::Kind::frozen && fault.first() <= pair->reference &&
             pair->reference < fault.end();
    };
    if (index < due || distance(*reference, *encoded) > kForeign ||
        std::ranges::any_of(aligner.faults(), covers_it))
      continue;
    if (!fallback) fallback = pair;
    const Signature* const later =
        sampling.moving && chosen.empty() ? reference_.at(pair->reference + 1) : nullptr;
    if (reference->level > kDimLevel ||
        (later != nullptr && distance(*reference, *later) < kMovingLevels * reference->level))
      continue;
    std::ranges::move(pictures_of({&*pair, 1}), std::back_inserter(chosen));
    due = index + sampling.spacing;
  }
  return chosen.empty() && fallback ? pictures_of({&*fallback, 1}) : std::move(chosen);
}

std::vector<PicturePair> Trial::pictures_of(std::span<const Pair> pairs) {
  std::vector<PicturePair> pictures;
  for (const Pair& pair : pairs) {
    std::optional<PictureBuffer> reference = reference_.picture(pair.reference);
    std::optional<PictureBuffer> encoded = encode_.picture(pair.encode);
    if (reference && encoded) pictures.push_back({std::move(*reference), std::move(*encoded)});
  }
  return pictures;
}

}  // namespace acuity
