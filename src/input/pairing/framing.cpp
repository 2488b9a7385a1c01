#include "input/pairing/framing.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace acuity {
namespace {

constexpr int kMostPadding = 32;      // in pixels; sizes so near each other hardly come from scaling
constexpr double kRoundedSize = 2.5;  // in pixels: what rounding a scaled size to even numbers explains
constexpr int kLeastSide = 16;
// Of the misfit, beside that of the whole pictures.
constexpr double kClearlyBetter = 0.7;
constexpr double kBetterPadding = 0.95;
constexpr double kClearShift = 0.5;

// One direction of an area.
struct Axis {
  int Area::*start;
  int Area::*length;
};
constexpr std::array kAxes{Axis{&Area::left, &Area::width}, Axis{&Area::top, &Area::height}};
constexpr std::array kSides{&Framing::reference, &Framing::encode};

bool lies_within(const Area& area, const Area& whole) {
  return std::ranges::all_of(kAxes, [&](const Axis& axis) {
    return area.*axis.length >= std::min(kLeastSide, whole.*axis.length) &&
           area.*axis.start >= whole.*axis.start &&
           area.*axis.start + area.*axis.length <= whole.*axis.start + whole.*axis.length;
  });
}

Area centred(Area area, int width, int height) {
  return {area.left + (area.width - width) / 4 * 2, area.top + (area.height - height) / 4 * 2, width, height};
}

bool is_same_scale(const Framing& framing) {
  return framing.reference.width == framing.encode.width && framing.reference.height == framing.encode.height;
}

bool has_near_sizes(const Framing& whole) {
  return std::abs(whole.reference.width - whole.encode.width) <= kMostPadding &&
         std::abs(whole.reference.height - whole.encode.height) <= kMostPadding;
}

// Limited-range black is 16, and coding leaves a few steps on it.
bool is_black(const PictureBuffer& picture, const Area& area) {
  const Lattice grid{std::min(area.width, 32), std::min(area.height, 32), 1.0 / std::min(area.width, 32),
                     1.0 / std::min(area.height, 32)};
  return std::ranges::max(sample_plane(picture, 0, area, grid)) < 24;
}

// Tries framings, and keeps the one that fits best.
class FramingSearch {
 public:
  FramingSearch(std::span<const PicturePair> pairs, const Framing& whole, const Framing& first)
      : pairs_(pairs), whole_(whole), best_(first), least_(misfit(pairs, first)) {}

  [[nodiscard]] const Framing& best() const { return best_; }
  [[nodiscard]] double least() const { return least_; }

  bool consider(const Framing& framing) {
    if (!lies_within(framing.reference, whole_.reference) || !lies_within(framing.encode, whole_.encode))
      return false;
    const double own = misfit(pairs_, framing);
    if (own >= least_) return false;
    best_ = framing;
    least_ = own;
    return true;
  }

  // Moves each cropped area along its whole picture, and with `resize` also moves its edges.
  void improve(bool resize) {
    for (int round = 0; round < 2; ++round) {
      for (const auto side : kSides) {
        for (const Axis& axis : kAxes) {
          const int room = whole_.*side.*axis.length - best_.*side.*axis.length;
          if (room > 0) slide(side, axis, round == 0 ? room : 0, resize);
        }
      }
    }
  }

 private:
  void slide(Area Framing::*side, const Axis& axis, int room, bool resize) {
    constexpr int kMostPlaces = 32;
    const int stride = room / kMostPlaces + 1;
    Framing tried = best_;
    for (int offset = 0; room > 0 && offset < room + stride; offset += stride) {
      tried.*side.*axis.start = whole_.*side.*axis.start + std::min(offset, room);
      consider(tried);
    }
    for (int step = std::max(stride / 2, 2); step > 0;) {
      bool better = false;
      for (const auto& [start, length] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}}) {
        tried = best_;
        tried.*side.*axis.start += start * step;
        tried.*side.*axis.length += length * step;
        if (length == 0 || resize) better = consider(tried) || better;
      }
      if (!better) step /= 2;
    }
  }

  std::span<const PicturePair> pairs_;
  Framing whole_;
  Framing best_;
  double least_;
};

std::string area_text(const Area& area) {
  return fmt::format("{}x{} at {},{}", area.width, area.height, area.left, area.top);
}

// The parts of both that remain when the encode's picture lies `x` and `y` further right and down.
Framing displaced(const Framing& framing, int x, int y, int margin_x, int margin_y) {
  const Area& encode = framing.encode;
  const Area& reference = framing.reference;
  const auto scaled = [](int margin, int from, int to) {
    return static_cast<int>(std::lround(static_cast<double>(margin) * to / from));
  };
  const int left = scaled(margin_x, encode.width, reference.width);
  const int top = scaled(margin_y, encode.height, reference.height);
  return {
      {reference.left + left, reference.top + top, reference.width - 2 * left, reference.height - 2 * top},
      {encode.left + margin_x + x, encode.top + margin_y + y, encode.width - 2 * margin_x,
       encode.height - 2 * margin_y}};
}

}  // namespace

Area area_within_bars(const PictureBuffer& picture) {
  const Area whole = area_of(picture.format());
  Area area = whole;
  for (const Axis& axis : kAxes) {
    for (const bool at_start : {true, false}) {
      for (Area line = area; area.*axis.length > 0;
           --(area.*axis.length), area.*axis.start += at_start ? 1 : 0) {
        line.*axis.start = area.*axis.start + (at_start ? 0 : area.*axis.length - 1);
        line.*axis.length = 1;
        if (!is_black(picture, line)) break;
      }
    }
    if (area.*axis.length < kLeastSide) return whole;
  }
  return area;
}

Area enclosing(const Area& a, const Area& b) {
  const int left = std::min(a.left, b.left);
  const int top = std::min(a.top, b.top);
  return {left, top, std::max(a.left + a.width, b.left + b.width) - left,
          std::max(a.top + a.height, b.top + b.height) - top};
}

bool has_plain_framing(const Framing& whole) {
  if (is_same_scale(whole)) return true;
  const bool encode_is_smaller = whole.encode.width < whole.reference.width;
  const Area& small = encode_is_smaller ? whole.encode : whole.reference;
  const Area& large = encode_is_smaller ? whole.reference : whole.encode;
  return !has_near_sizes(whole) && std::abs(static_cast<double>(small.width) * large.height / large.width -
                                            small.height) <= kRoundedSize;
}

std::vector<Framing> likely_framings(const Framing& whole) {
  const int width = std::min(whole.reference.width, whole.encode.width);
  const int height = std::min(whole.reference.height, whole.encode.height);
  std::vector<Framing> framings{
      {centred(whole.reference, width, height), centred(whole.encode, width, height)}};
  for (std::size_t side = 0; side < kSides.size() && !has_plain_framing(whole); ++side) {
    const Area& own = whole.*kSides[side];
    const Area& other = whole.*kSides[1 - side];
    const double aspect = static_cast<double>(other.width) / other.height;
    const auto even = [](double length, int most) {
      return std::clamp(2 * static_cast<int>(std::lround(length / 2)), 1, most);
    };
    framings.push_back(whole);
    framings.back().*kSides[side] =
        centred(own, even(own.height * aspect, own.width), even(own.width / aspect, own.height));
    if (framings.back() == framings.front()) framings.pop_back();
  }
  std::erase(framings, whole);
  return framings;
}

Framing find_framing(std::span<const PicturePair> pairs, const Framing& whole) {
  Framing within_bars{area_within_bars(pairs[0].reference), area_within_bars(pairs[0].encode)};
  for (const PicturePair& pair : pairs.subspan(1)) {
    within_bars = {enclosing(within_bars.reference, area_within_bars(pair.reference)),
                   enclosing(within_bars.encode, area_within_bars(pair.encode))};
  }
  std::vector<Framing> seeds = likely_framings(whole);
  for (const Framing& bars : {Framing{within_bars.reference, whole.encode},
                              Framing{whole.reference, within_bars.encode}, within_bars}) {
    const bool inside =
        lies_within(bars.reference, whole.reference) && lies_within(bars.encode, whole.encode);
    if (inside && bars != whole && std::ranges::count(seeds, bars) == 0) seeds.push_back(bars);
  }

  // Each must be clearly better than those before, which are simpler.
  Framing best = whole;
  double least = misfit(pairs, whole);
  for (const Framing& seed : seeds) {
    const bool unscaled = is_same_scale(seed) && seed == seeds.front();
    FramingSearch search(pairs, whole, seed);
    search.improve(!unscaled);
    // Cutting bars off both sides changes the misfit, but not how the pictures meet.
    const Framing& found = search.best();
    const auto meets_as_before = [&](const Axis& axis) {
      const auto place = [&](const Framing& framing, int at) {
        return framing.encode.*axis.start + static_cast<double>(at - framing.reference.*axis.start) *
                                                framing.encode.*axis.length / framing.reference.*axis.length;
      };
      const int first = found.reference.*axis.start;
      const int last = first + found.reference.*axis.length;
      return std::max(std::abs(place(found, first) - place(best, first)),
                      std::abs(place(found, last) - place(best, last))) < (unscaled ? 0.5 : 1.25);
    };
    if (std::ranges::all_of(kAxes, meets_as_before) ||
        search.least() > least * (unscaled && has_near_sizes(whole) ? kBetterPadding : kClearlyBetter))
      continue;
    best = found;
    least = search.least();
  }
  constexpr double kUnrelatedMisfit = 0.3;
  return least < kUnrelatedMisfit ? best : whole;
}

std::optional<Observation> describe_framing(const PicturePair& pair, const Framing& whole,
                                            const Framing& found) {
  if (found == whole) return std::nullopt;
  const auto share = [](const Area& part, const Area& of) {
    return static_cast<double>(part.width) * part.height / of.width / of.height;
  };
  const auto is_thin = [](const Area& part, const Area& of) {
    return of.width - part.width <= kLeastSide && of.height - part.height <= kLeastSide;
  };
  const std::string compared = fmt::format("the reference's {} is compared with the encode's {}",
                                           area_text(found.reference), area_text(found.encode));
  if (is_thin(found.reference, whole.reference) && is_thin(found.encode, whole.encode))
    return {{FindingCode::padding, "a few rows or columns are in one picture only; " + compared}};
  constexpr double kLeastShown = 0.85;
  if (share(found.reference, area_within_bars(pair.reference)) < kLeastShown)
    return {{FindingCode::shifted, "the encode shows only a part of the picture; " + compared}};
  const bool bars =
      area_within_bars(pair.reference) != whole.reference || area_within_bars(pair.encode) != whole.encode;
  return {
      {bars ? FindingCode::bars : FindingCode::padding,
       (bars ? "black bars are in one picture only; " : "the edges are in one picture only; ") + compared}};
}

std::optional<Framing> find_shift(std::span<const PicturePair> pairs, const Framing& framing) {
  constexpr int kFurthestShift = 16;
  const int margin_x = std::min(kFurthestShift, framing.encode.width / 8);
  const int margin_y = std::min(kFurthestShift, framing.encode.height / 8);
  FramingSearch search(pairs, framing, displaced(framing, 0, 0, margin_x, margin_y));
  const double unmoved = search.least();
  // Fine detail fits only at the very place, so a poor fit may have no slope to follow.
  constexpr double kPoorFit = 0.1;
  for (int y = -4; unmoved > kPoorFit && y <= 4; y += 2) {
    for (int x = -8; x <= 8; x += 2) search.consider(displaced(framing, x, y, margin_x, margin_y));
  }
  for (bool better = true; better;) {
    better = false;
    for (const auto& [x, y] : {std::pair{1, 0}, {-1, 0}, {0, 1}, {0, -1}}) {
      Framing tried = search.best();
      tried.encode.left += x;
      tried.encode.top += y;
      better = search.consider(tried) || better;
    }
  }
  return search.least() < kClearShift * unmoved && search.least() < 2 * kPoorFit
             ? std::optional(search.best())
             : std::nullopt;
}

Observation describe_shift(const Framing& framing, const Framing& moved) {
  const int x = moved.encode.left - framing.encode.left - (framing.encode.width - moved.encode.width) / 2;
  const int y = moved.encode.top - framing.encode.top - (framing.encode.height - moved.encode.height) / 2;
  return {FindingCode::shifted,
          fmt::format("the encode's picture lies {} pixels to the {} and {} {}", std::abs(x),
                      x < 0 ? "left" : "right", std::abs(y), y < 0 ? "higher" : "lower")};
}

}  // namespace acuity
