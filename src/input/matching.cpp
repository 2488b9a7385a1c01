#include "input/matching.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "acuity/error.h"
#include "core/colour_matrix.h"

namespace acuity {
namespace {

// Rounding a size to even numbers, or 854x480 for 16:9, stays within this.
constexpr double kAspectTolerance = 0.015;

std::string size_text(const Format& format) { return fmt::format("{}x{}", format.width, format.height); }

std::string chroma_text(Chroma chroma) {
  constexpr std::array kNames{"grey", "4:2:0", "4:2:2", "4:4:4"};
  return kNames.at(static_cast<std::size_t>(chroma));
}

std::string orientation_text(const Orientation& orientation) {
  constexpr std::array kNames{
      "upright",    "mirrored left to right", "mirrored top to bottom", "rotated 180 degrees",
      "transposed", "rotated 90 degrees",     "rotated 270 degrees",    "transposed and rotated 180 degrees"};
  return kNames.at(4 * orientation.transposed + 2 * orientation.mirror_y + orientation.mirror_x);
}

double display_aspect(const SourceInfo& source) {
  return source.sample_aspect.value_or(Fraction{}).value() * source.format.width / source.format.height;
}

void warn_of_differences(const SourceInfo& reference, const SourceInfo& encode, const Match& match,
                         bool settled, const WarningSink& warn) {
  // An untagged input, such as raw video, has the other's shape if its samples lie in the same proportion.
  const double stored_ratio = static_cast<double>(reference.format.width) * encode.format.height /
                              (static_cast<double>(reference.format.height) * encode.format.width);
  const bool untagged = !reference.sample_aspect || !encode.sample_aspect;
  // Pictures that have been looked at fill both, or have been cropped.
  if (!settled && std::abs(display_aspect(reference) / display_aspect(encode) - 1) > kAspectTolerance &&
      !(untagged && std::abs(stored_ratio - 1) <= kAspectTolerance)) {
    warn(fmt::format(
        "the aspect ratios differ: {} is {:.2f}:1 and {} is {:.2f}:1; nothing is cropped or padded",
        reference.name, display_aspect(reference), encode.name, display_aspect(encode)));
  }
  if (reference.colour.matrix != Matrix::unspecified && encode.colour.matrix != Matrix::unspecified &&
      reference.colour.matrix != encode.colour.matrix && !match.encode.changes_matrix()) {
    warn(fmt::format("the colour matrices differ: {} is {} and {} is {}; colours are not converted",
                     reference.name, to_string(reference.colour.matrix), encode.name,
                     to_string(encode.colour.matrix)));
  }
}

Format common_format(const Format& reference, const Format& encode, const MatchRules& rules) {
  Format format = reference;
  if (rules.display) {
    format.width = rules.display->width;
    format.height = rules.display->height;
  }
  format.bits = std::max({reference.bits, encode.bits, rules.least_bits});
  if (format.chroma == Chroma::grey) format.chroma = rules.convert ? encode.chroma : Chroma::yuv420;
  if (format.chroma == Chroma::grey) format.chroma = Chroma::yuv420;
  return format;
}

void require_alike(const SourceInfo& reference, const SourceInfo& encode, const MatchRules& rules) {
  const auto comparable = [&rules](Format format) {
    if (format.chroma == Chroma::grey) format.chroma = Chroma::yuv420;
    if (rules.match_depths) format.bits = 0;
    return format;
  };
  if (comparable(reference.format) == comparable(encode.format)) return;
  throw Error(ErrorKind::input,
              fmt::format("the formats do not match: {} is {}, but {} is {}", reference.name,
                          to_string(reference.format), encode.name, to_string(encode.format)));
}

SourceInfo as_read(SourceInfo source, const Reading& reading) {
  source.format = upright_format(source, reading.orientation);
  if (reading.crop) {
    source.format.width = reading.crop->width;
    source.format.height = reading.crop->height;
  }
  source.orientation = reading.orientation;
  source.colour = reading.colour;
  return source;
}

void list_conversions(const SourceInfo& stored, const PictureTarget& target, bool of_reference,
                      std::vector<Conversion>& conversions) {
  const SourceInfo source = as_read(stored, target.reading);
  const Format& from = source.format;
  const Format& to = target.format;
  const auto add = [&](bool needed, const char* kind, std::string before, std::string after) {
    if (needed) conversions.push_back({of_reference, kind, std::move(before), std::move(after)});
  };
  add(source.orientation != Orientation{}, "orientation", "as stored", orientation_text(source.orientation));
  if (stored.uncropped)
    add(true, "container_crop", fmt::format("{}x{}", stored.uncropped->width, stored.uncropped->height),
        size_text(stored.format));
  if (const std::optional<Area>& crop = target.reading.crop) {
    add(true, "crop", size_text(upright_format(stored, source.orientation)),
        fmt::format("{} at {},{}", size_text(from), crop->left, crop->top));
  }
  add(size_text(from) != size_text(to), "size", size_text(from),
      fmt::format("{} ({})", size_text(to), target.scaler));
  add(source.rgb, "colour", "rgb", std::string(to_string(target.colour.matrix)));
  add(!source.rgb && target.changes_matrix(), "matrix", std::string(to_string(source.colour.matrix)),
      std::string(to_string(target.colour.matrix)));
  const std::string stored_chroma =
      source.rare_chroma.empty() ? chroma_text(from.chroma) : source.rare_chroma;
  add(stored_chroma != chroma_text(to.chroma), "chroma", stored_chroma, chroma_text(to.chroma));
  add(from.bits != to.bits, "depth", fmt::format("{}-bit", from.bits), fmt::format("{}-bit", to.bits));
  add(source.colour.is_full_range() != target.colour.is_full_range(), "range", "full", "limited");
}

}  // namespace

Match match_inputs(const SourceInfo& stored_reference, const SourceInfo& stored_encode,
                   const MatchRules& rules, const WarningSink& warn, const Readings& readings, bool settled) {
  const SourceInfo reference = as_read(stored_reference, readings.reference);
  const SourceInfo encode = as_read(stored_encode, readings.encode);
  if (!rules.convert) require_alike(reference, encode, rules);
  if (std::ranges::count(kScalers, rules.scaler) == 0) {
    throw Error(ErrorKind::usage, fmt::format("there is no scaler '{}'", rules.scaler));
  }
  PictureTarget target{.format = common_format(reference.format, encode.format, rules),
                       .scaler = rules.scaler};
  // A picture in RGB has no chroma layout to keep.
  if (reference.rgb && encode.format.chroma != Chroma::grey) target.format.chroma = encode.format.chroma;
  validate(target.format);
  // The models were trained on limited range, so that is where inputs that differ meet.
  target.colour.range =
      reference.colour.is_full_range() && encode.colour.is_full_range() ? Range::full : Range::limited;
  if (reference.rgb || encode.rgb) {
    const Matrix tagged = (reference.rgb ? encode : reference).colour.matrix;
    target.colour.matrix = tagged == Matrix::unspecified
                               ? Matrix::bt601
                               : tagged;  // what FFmpeg makes of RGB unless told otherwise
  }

  Match match{.reference = target,
              .encode = target,
              .grey = reference.format.chroma == Chroma::grey && encode.format.chroma == Chroma::grey};
  match.reference.reading = readings.reference;
  match.encode.reading = readings.encode;
  if (settled && !reference.rgb && !encode.rgb &&
      matrix_change(encode.colour.matrix, reference.colour.matrix, false))
    match.encode.colour.matrix = reference.colour.matrix;
  if (!rules.convert && !reference.rgb && !encode.rgb) {
    if (reference.colour.is_full_range()) match.reference.colour.range = Range::full;
    if (encode.colour.is_full_range()) match.encode.colour.range = Range::full;
    if (reference.colour.is_full_range() != encode.colour.is_full_range()) {
      warn(fmt::format("only {} has full range, and is not converted; acuity would convert it",
                       (encode.colour.is_full_range() ? encode : reference).name));
    }
    for (const SourceInfo* source : {&reference, &encode}) {
      if (source->format.bits == target.format.bits) continue;
      warn(fmt::format("the samples of {} are shifted left from {} to {} bits", source->name,
                       source->format.bits, target.format.bits));
    }
  }
  warn_of_differences(reference, encode, match, settled, warn);
  list_conversions(stored_reference, match.reference, true, match.conversions);
  list_conversions(stored_encode, match.encode, false, match.conversions);
  return match;
}

}  // namespace acuity
