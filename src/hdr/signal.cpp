#include "hdr/signal.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "acuity/error.h"
#include "hdr/colour_map.h"

namespace acuity::hdr {
namespace {

constexpr int kMostAspect = 4;

// The longer side is the nearest even number.
Format on_display(const Format& format, std::optional<int> display) {
  const int shorter = std::min(format.width, format.height);
  const int longer = std::max(format.width, format.height);
  if (!display) return {round_up(format.width, 2), round_up(format.height, 2), 16};
  const int scaled = 2 * ((longer * *display + shorter) / (2 * shorter));
  return format.height > format.width ? Format{*display, scaled, 16} : Format{scaled, *display, 16};
}

}  // namespace

Levels levels_of(const Signal& signal, int plane) {
  const int step = 1 << (signal.format.bits - 8);
  if (signal.colour.is_full_range()) return {256 * step - 1, plane == 0 ? 0 : 128 * step};
  return plane == 0 ? Levels{219 * step, 16 * step} : Levels{224 * step, 128 * step};
}

Format converted_format(const Format& reference, std::optional<int> display) {
  const Format format = on_display(reference, display);
  if (display && std::max(format.width, format.height) > kMostAspect * *display) {
    throw Error(ErrorKind::unsupported,
                fmt::format("an HDR model takes pictures of at most {}:1, but these are {}x{}", kMostAspect,
                            reference.width, reference.height));
  }
  return format;
}

std::string shape_mismatch(const Format& reference, const Format& encode, std::optional<int> display) {
  const Format first = on_display(reference, display);
  const Format second = on_display(encode, display);
  const int leeway = display ? 2 : 0;
  const bool turned = (reference.width - reference.height) * (encode.width - encode.height) < 0;
  if (!turned && std::abs(first.width - second.width) <= leeway &&
      std::abs(first.height - second.height) <= leeway)
    return {};
  return fmt::format("on the model's display the reference is {}x{}, but the encode is {}x{}", first.width,
                     first.height, second.width, second.height);
}

std::string unknown_parts(const Colour& colour, std::string_view before, std::string_view after) {
  std::vector<std::string> parts;
  for (const auto& [name, unknown] : {std::pair{"primaries", colour.primaries == Primaries::unspecified},
                                      {"trc", colour.transfer == Transfer::unspecified},
                                      {"matrix", colour.matrix == Matrix::unspecified}}) {
    if (unknown) parts.push_back(fmt::format("{}{}{}", before, name, after));
  }
  if (parts.size() < 2) return parts.empty() ? "" : parts.front();
  return fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

bool assume_colour(const std::optional<Colour>& assumed, Colour& reference, Colour& encode) {
  if (!assumed || reference != Colour{reference.range} || encode != Colour{encode.range}) return false;
  for (Colour* const colour : {&reference, &encode}) {
    const Range range = colour->range;
    *colour = *assumed;
    if (range != Range::unspecified) colour->range = range;
  }
  return true;
}

bool wants_hdr_model(const Colour& colour, bool as_libvmaf) {
  return unknown_parts(colour).empty() && (as_libvmaf ? colour.transfer == Transfer::pq : colour.is_hdr());
}

bool splits_chroma(const Format& format) {
  return format.plane_width(1) << format.chroma_shift_x() != format.width ||
         format.plane_height(1) << format.chroma_shift_y() != format.height;
}

void require_convertible(const Signal& signal, std::string_view name) {
  const auto& [format, colour] = signal;
  const auto require = [](bool holds, const std::string& need) {
    if (!holds) throw Error(ErrorKind::unsupported, "an HDR model " + need);
  };
  require(format.chroma != Chroma::grey, fmt::format("needs chroma, but {} is grey", name));
  require(!splits_chroma(format), fmt::format("needs an even size where chroma is subsampled, but {} is {}",
                                              name, to_string(format)));
  const std::string unknown = unknown_parts(colour);
  require(unknown.empty(), fmt::format("needs the colour of {}, but is not told its {}", name, unknown));
  require(
      colour.matrix == Matrix::ictcp
          ? colour.primaries == kIctcp.primaries && colour.transfer == kIctcp.transfer
          : colour_map_of(colour).has_value(),
      fmt::format("cannot convert {}, which has the primaries {}, the trc {} and the matrix {}; it takes "
                  "bt2020, smpte432 or bt709 primaries, pq, hlg or bt709, and a bt2020nc, bt709 or bt601 "
                  "matrix, or ictcp with bt2020 and pq",
                  name, to_string(colour.primaries), to_string(colour.transfer), to_string(colour.matrix)));
}

}  // namespace acuity::hdr
