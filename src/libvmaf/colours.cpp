#include "libvmaf/colours.h"

#include <fmt/core.h>

#include <array>
#include <sstream>
#include <vector>

#include "core/text.h"
#include "libvmaf/boundary.h"

namespace acuity::libvmaf {
namespace {

template <class Property, std::size_t kCount>
Property property_of(unsigned number, const std::array<Property, kCount>& by_number) {
  require(number < kCount, "a part of the colour is none of its enumerators");
  return by_number[number];
}

}  // namespace

Colour to_colour(const VmafColor& colour) {
  return {property_of(colour.range, std::array{Range::unspecified, Range::limited, Range::full}),
          property_of(colour.matrix,
                      std::array{Matrix::unspecified, Matrix::bt709, Matrix::bt2020, Matrix::ictcp}),
          property_of(colour.primaries, std::array{Primaries::unspecified, Primaries::bt709,
                                                   Primaries::bt2020, Primaries::smpte432}),
          property_of(colour.trc, std::array{Transfer::unspecified, Transfer::bt709, Transfer::pq})};
}

std::optional<Colour> parse_colour_list(std::string_view text) {
  std::istringstream list{std::string(text)};
  std::vector<std::string> names;
  for (std::string name; std::getline(list, name, ',');) names.push_back(name);
  if (names.size() != 4) return std::nullopt;
  const auto range = parse_colour<Range>(trimmed(names[0]));
  const auto primaries = parse_colour<Primaries>(trimmed(names[1]));
  const auto transfer = parse_colour<Transfer>(trimmed(names[2]));
  const auto matrix = parse_colour<Matrix>(trimmed(names[3]));
  if (!range || !primaries || !transfer || !matrix) return std::nullopt;
  return Colour{*range, *matrix, *primaries, *transfer};
}

void require_one_format(const Format& reference, const Format& distorted) {
  if (reference == distorted) return;
  throw Failure(EINVAL, fmt::format("the reference is {}, but the distorted picture is {}",
                                    to_string(reference), to_string(distorted)));
}

void check_pair(const std::optional<ConversionTarget>& target, hdr::Signal reference, hdr::Signal distorted) {
  if (!target) return require_one_format(reference.format, distorted.format);
  hdr::assume_colour(target->assumed_colour, reference.colour, distorted.colour);
  for (const hdr::Signal* side : {&reference, &distorted}) {
    const std::string unknown = hdr::unknown_parts(side->colour);
    if (unknown.empty() && side->colour.range != Range::unspecified) continue;
    throw Failure(
        EINVAL,
        fmt::format("an HDR model needs the {} of the {} pictures; call vmaf_set_color(), or "
                    "set a variable such as ACUITY_COLOR=limited,bt2020,smpte2084,bt2020nc",
                    unknown.empty() ? "range" : unknown, side == &reference ? "reference" : "distorted"));
  }
  const std::string mismatch = hdr::shape_mismatch(reference.format, distorted.format, target->display);
  if (!mismatch.empty()) throw Failure(EINVAL, mismatch);
}

}  // namespace acuity::libvmaf
