#include "run/hdr_matching.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/conversion_plan.h"
#include "input/pairing/trial.h"

namespace acuity {
namespace {

bool is_sdr_model(const Model& model) { return !model.conversion_target(); }

// Encodes often lose their tags, and Y4M has none. The inspection refuses a pair whose levels then disagree.
// A model that was named gets no such help: the user states the colour.
bool may_complete_colours(const ComparisonRequest& request) {
  return request.pairing.inspect && !request.models.empty() && request.models.front().is_default;
}

bool are_grey(const SourceInfo& reference, const SourceInfo& encode) {
  return reference.format.chroma == Chroma::grey && encode.format.chroma == Chroma::grey;
}

// RGB has no matrix until it is given one.
Colour with_matrix(const SourceInfo& source, Colour colour) {
  if (source.rgb && colour.matrix == Matrix::unspecified) colour.matrix = Matrix::bt2020;
  return colour;
}

std::string flags_for_unknown(const Colour& colour, bool is_reference) {
  return hdr::unknown_parts(colour, "--color_", is_reference ? "_ref" : "_dist");
}

void require_known_colours(const SourceInfo& reference, const SourceInfo& encode, const Readings& readings,
                           bool as_libvmaf) {
  std::string names;
  std::string flags;
  for (const bool is_reference : {true, false}) {
    const SourceInfo& source = is_reference ? reference : encode;
    const Colour colour = with_matrix(source, (is_reference ? readings.reference : readings.encode).colour);
    const std::string unknown = flags_for_unknown(colour, is_reference);
    if (unknown.empty()) continue;
    names += (names.empty() ? "" : " and ") + source.name;
    flags += flags.empty() ? "" : ", and ";
    flags += as_libvmaf ? fmt::format("--color_range_{}, {}", is_reference ? "ref" : "dist",
                                      flags_for_unknown({}, is_reference))
                        : unknown;
  }
  if (names.empty()) return;
  throw Error(ErrorKind::input,
              fmt::format("an HDR model needs to know the colour of {}; state it with {}", names, flags));
}

void settle_colours(const SourceInfo& reference, const SourceInfo& encode, const ComparisonRequest& request,
                    const ConversionTarget& target, const WarningSink& warn, Readings& readings) {
  if (may_complete_colours(request)) {
    const Readings given = readings;
    complete_each_other(readings.reference.colour, readings.encode.colour);
    const auto tell = [&warn](const SourceInfo& source, const Reading& before, const SourceInfo& other,
                              bool is_reference) {
      const Colour colour = with_matrix(source, before.colour);
      if (hdr::unknown_parts(colour).empty()) return;
      warn(fmt::format("{} is taken to have the {} of {}; to state its own, give {}", source.name,
                       hdr::unknown_parts(colour), other.name, flags_for_unknown(colour, is_reference)));
    };
    require_known_colours(reference, encode, readings, false);
    tell(reference, given.reference, encode, true);
    tell(encode, given.encode, reference, false);
  }
  if (hdr::assume_colour(target.assumed_colour, readings.reference.colour, readings.encode.colour))
    warn(std::string(hdr::kAssumedColourWarning));
  require_known_colours(reference, encode, readings, request.as_libvmaf);
}

// The input as it is read, in planar Y'CbCr. What that changes is added to `conversions`.
PictureTarget own_target(const SourceInfo& source, Reading reading, bool is_reference,
                         const ComparisonRequest& request, std::vector<Conversion>& conversions) {
  reading.colour = with_matrix(source, reading.colour);
  const MatchRules rules{.least_bits = source.rgb ? 16 : 8, .scaler = request.matching.scaler};
  Match alone = match_inputs(
      source, source, rules, [](const std::string&) {}, {reading, reading}, false);
  for (Conversion& conversion : alone.conversions) {
    if (conversion.of_reference == is_reference) conversions.push_back(std::move(conversion));
  }
  Format& format = alone.reference.format;
  if (!request.as_libvmaf && hdr::splits_chroma(format)) {
    conversions.push_back(
        {is_reference, "chroma", format.chroma == Chroma::yuv420 ? "4:2:0" : "4:2:2", "4:4:4"});
    format.chroma = Chroma::yuv444;
  }
  hdr::require_convertible({format, scored_colour(alone.reference)}, source.name);
  return alone.reference;
}

void list_hdr_conversions(const PictureTarget& from, const Format& to, bool of_reference,
                          std::vector<Conversion>& conversions) {
  const Colour colour = scored_colour(from);
  if (colour.transfer == Transfer::hlg)
    conversions.push_back({of_reference, "hlg", "HLG", "the light of a display of 1000 cd/m^2"});
  conversions.push_back(
      {of_reference, "ictcp",
       fmt::format("{} {}/{}/{}/{}", to_string(from.format), to_string(colour.range),
                   to_string(colour.primaries), to_string(colour.transfer), to_string(colour.matrix)),
       to_string(to) + " ICtCp"});
}

}  // namespace

void PlainPair::load(const Frame& reference_frame, const Frame& encode_frame,
                     const WritablePicture& reference_picture, const WritablePicture& encode_picture) const {
  const auto fill = [](const Converter& converter, const Frame& frame, const WritablePicture& picture) {
    if (std::ranges::any_of(picture, [](const WritablePlane& plane) { return plane.data != nullptr; }))
      converter.convert(frame, picture);
  };
  fill(*reference, reference_frame, reference_picture);
  // As for any encode, a frame without a partner gets a flawless one.
  encode_frame ? fill(*encode, encode_frame, encode_picture)
               : fill(*reference, reference_frame, encode_picture);
}

bool is_hdr_pair(const SourceInfo& reference, const SourceInfo& encode, const ComparisonRequest& request) {
  Readings readings = stated_readings(reference, encode, request.pairing);
  if (may_complete_colours(request)) complete_each_other(readings.reference.colour, readings.encode.colour);
  return !are_grey(reference, encode) &&
         hdr::wants_hdr_model(with_matrix(reference, readings.reference.colour), request.as_libvmaf) &&
         hdr::wants_hdr_model(with_matrix(encode, readings.encode.colour), request.as_libvmaf);
}

std::string sdr_model_warning(const SourceInfo& input, bool is_reference, const ComparisonRequest& request,
                              const Settings& settings) {
  const auto model = std::ranges::find_if(settings.models, is_sdr_model);
  const Readings stated = stated_readings(input, input,
                                          {.reference = {.colour = request.pairing.reference.colour},
                                           .encode = {.colour = request.pairing.encode.colour}});
  // libvmaf ignores its flags for such a model.
  const Colour colour =
      request.as_libvmaf ? input.colour : (is_reference ? stated.reference : stated.encode).colour;
  if (model == settings.models.end() || !colour.is_hdr()) return {};
  const std::string flags = flags_for_unknown(with_matrix(input, colour), is_reference);
  return fmt::format("{} is HDR ({}), but the model {} was made for SDR{}", input.name,
                     to_string(colour.transfer), model->label(),
                     flags.empty() ? "" : "; HDR-VMAF would also need " + flags);
}

std::optional<HdrMatch> match_for_hdr(const SourceInfo& reference, const SourceInfo& encode,
                                      Readings readings, const ComparisonRequest& request,
                                      const Settings& settings, const WarningSink& warn) {
  const std::optional<ConversionTarget> target = common_target(settings);
  if (!target) return std::nullopt;
  settle_colours(reference, encode, request, *target, warn, readings);

  HdrMatch found;
  Match& match = found.match;
  match.grey = are_grey(reference, encode);
  match.reference = own_target(reference, readings.reference, true, request, match.conversions);
  match.encode = own_target(encode, readings.encode, false, request, match.conversions);
  const Format scored = hdr::converted_format(match.reference.format, target->display);
  const bool has_plain_metrics =
      !settings.convert_all &&
      (!settings.features.empty() || std::ranges::any_of(settings.models, is_sdr_model));
  if (const std::string mismatch =
          hdr::shape_mismatch(match.reference.format, match.encode.format, target->display);
      !mismatch.empty() && !request.pairing.inspect) {
    if (request.as_libvmaf) throw Error(ErrorKind::input, "the shapes do not match: " + mismatch);
    warn(fmt::format("{}; it is stretched, and nothing is cropped or padded", mismatch));
  }

  if (request.matching.display && !has_plain_metrics)
    warn(fmt::format("--display has no effect: the HDR model scores at {}x{}", scored.width, scored.height));
  if (has_plain_metrics) {
    Match plain = match_inputs(reference, encode, request.matching, warn, readings, request.pairing.inspect);
    for (const Conversion& conversion : plain.conversions) {
      const auto is_same = [&conversion](const Conversion& other) {
        return other.of_reference == conversion.of_reference && other.kind == conversion.kind;
      };
      if (std::ranges::none_of(match.conversions, is_same)) match.conversions.push_back(conversion);
    }
    found.plain = {plain, make_converter(reference, plain.reference), make_converter(encode, plain.encode)};
  }
  list_hdr_conversions(match.reference, scored, true, match.conversions);
  list_hdr_conversions(match.encode, scored, false, match.conversions);
  return found;
}

bool is_hdr_conversion(const Conversion& conversion) {
  return conversion.kind == "ictcp" || conversion.kind == "hlg";
}

Colour scored_colour(const PictureTarget& target) {
  Colour colour = target.reading.colour;
  colour.range = target.colour.range;
  if (target.colour.matrix != Matrix::unspecified) colour.matrix = target.colour.matrix;
  return colour;
}

void complete_each_other(Colour& reference, Colour& encode) {
  const auto complete = [&](auto Colour::*part) {
    if (reference.*part == Colour().*part) reference.*part = encode.*part;
    if (encode.*part == Colour().*part) encode.*part = reference.*part;
  };
  complete(&Colour::transfer);
  if (reference.transfer != encode.transfer) return;
  complete(&Colour::primaries);
  complete(&Colour::matrix);
}

}  // namespace acuity
