// The convex hull of each set, and the bitrates at which its sizes take over from each other.
#include <algorithm>
#include <cmath>

#include "rates/pchip.h"
#include "rates/rates.h"

namespace acuity {
namespace {

// Over the bitrate itself, not its logarithm: a point below a chord is beaten by a mix of the chord's ends.
std::vector<std::size_t> hull_of(const RateComparison& rates, const std::string& set, std::size_t score) {
  const auto gain = [&](std::size_t from, std::size_t to) {
    return (rates.quality_of(to, score) - rates.quality_of(from, score)) /
           static_cast<double>(rates.encodes[to].bitrate - rates.encodes[from].bitrate);
  };
  std::vector<std::size_t> hull;
  for (const std::size_t point : rates.points_of(set, score)) {
    if (!hull.empty() && rates.quality_of(point, score) <= rates.quality_of(hull.back(), score)) continue;
    while (hull.size() > 1 && gain(hull[hull.size() - 2], hull.back()) < gain(hull.back(), point))
      hull.pop_back();
    hull.push_back(point);
  }
  return hull;
}

struct SizeCurve {
  PictureSize size;
  Pchip quality;  // over the logarithm of the bitrate
};

std::vector<SizeCurve> curves_of(const RateComparison& rates, const std::string& set, std::size_t score) {
  const std::vector<std::size_t> points = rates.points_of(set, score);
  std::vector<SizeCurve> curves;
  for (const std::size_t first : points) {
    const PictureSize size = rates.encodes[first].size;
    if (std::ranges::count(curves, size, &SizeCurve::size) > 0) continue;
    std::vector<double> x;
    std::vector<double> y;
    for (const std::size_t point : points) {
      const double place = std::log(static_cast<double>(rates.encodes[point].bitrate));
      if (rates.encodes[point].size != size || (!x.empty() && place <= x.back())) continue;
      x.push_back(place);
      y.push_back(rates.quality_of(point, score));
    }
    if (x.size() > 1) curves.push_back({size, Pchip(std::move(x), std::move(y))});
  }
  return curves;
}

// Where `above` overtakes `below`, among the bitrates that both have.
std::vector<double> overtakings(const Pchip& below, const Pchip& above) {
  constexpr int kSteps = 256;
  const double from = std::max(below.first(), above.first());
  const double step = (std::min(below.last(), above.last()) - from) / kSteps;
  const auto lead = [&](double place) { return above(place) - below(place); };
  std::vector<double> places;
  for (int i = 0; i < kSteps && step > 0; ++i) {
    const double left = from + i * step;
    const double right = from + (i + 1) * step;
    if (lead(left) < 0 && lead(right) >= 0) places.push_back(find_root(lead, left, right));
  }
  return places;
}

std::vector<Crossover> crossovers_of(const RateComparison& rates, const std::string& set, std::size_t score) {
  const std::vector<SizeCurve> curves = curves_of(rates, set, score);
  const double sign = rates.scores[score].better == Better::lower ? -1 : 1;
  std::vector<Crossover> crossovers;
  for (const SizeCurve& below : curves) {
    for (const SizeCurve& above : curves) {
      for (const double place : overtakings(below.quality, above.quality)) {
        const double quality = below.quality(place);
        const auto is_better = [&](const SizeCurve& third) {
          return &third != &below && &third != &above && place >= third.quality.first() &&
                 place <= third.quality.last() && third.quality(place) > quality;
        };
        if (std::ranges::none_of(curves, is_better))
          crossovers.push_back({set, score, below.size, above.size, std::exp(place), sign * quality});
      }
    }
  }
  std::ranges::sort(crossovers, {}, &Crossover::bitrate);
  return crossovers;
}

}  // namespace

void add_hulls(RateComparison& rates) {
  for (const std::string& set : rates.sets) {
    for (std::size_t score = 0; score < rates.scores.size(); ++score) {
      rates.hulls.push_back({set, score, hull_of(rates, set, score)});
      std::ranges::copy(crossovers_of(rates, set, score), std::back_inserter(rates.crossovers));
    }
  }
}

}  // namespace acuity
