#include "hdr/taps.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace acuity::hdr {
namespace {

int radius_of(Filter filter) { return filter == Filter::bilinear ? 1 : filter == Filter::bicubic ? 2 : 3; }

double sinc(double x) { return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x); }

// For x from 0. The cubic is Catmull-Rom's.
double response(Filter filter, double x) {
  if (x >= radius_of(filter)) return 0;
  if (filter == Filter::bilinear) return 1 - x;
  if (filter == Filter::lanczos) return sinc(x) * sinc(x / 3);
  return x < 1 ? 1 + x * (x * (-2.5 + 1.5 * x)) : 2 + x * (-4 + x * (2.5 - 0.5 * x));
}

// The weights of one result, from the lowest sample that it reaches to the highest that counts.
struct Footprint {
  int first = 0;
  std::vector<double> weights;
};

Footprint footprint_of(Filter filter, Axis from, Axis to, int position) {
  const double scale = static_cast<double>(to.size) / from.size;
  const double stretch = std::min(scale, 1.0);
  const int reach = static_cast<int>(std::ceil(radius_of(filter) / stretch));
  const double centre = (position + 0.5) / scale + (from.offset - to.offset / scale);
  const double edge = centre - reach;
  const int start = static_cast<int>(std::floor(edge + (edge < 0 ? 0.5 : 0.49999999999999994)));

  std::vector<double> responses;
  std::vector<int> samples;
  for (int index = start; index < start + 2 * reach; ++index) {
    responses.push_back(response(filter, std::abs((index + 0.5 - centre) * stretch)));
    const int mirrored = index < 0 ? -1 - index : index >= from.size ? 2 * from.size - 1 - index : index;
    samples.push_back(std::clamp(mirrored, 0, from.size - 1));
  }
  const double total = std::accumulate(responses.begin(), responses.end(), 0.0);
  Footprint footprint{std::ranges::min(samples), std::vector<double>(samples.size())};
  for (std::size_t i = 0; i < samples.size(); ++i)
    footprint.weights[samples[i] - footprint.first] += responses[i] / total;
  while (footprint.weights.back() == 0) footprint.weights.pop_back();
  return footprint;
}

// In memory, since g++ 12 can optimise double(float(x)) away.
double nearest_binary32(double value) {
  const volatile f32 rounded = static_cast<f32>(value);
  return rounded;
}

}  // namespace

Taps make_taps(Filter filter, Axis from, Axis to, bool integer) {
  std::vector<Footprint> footprints;
  Taps taps;
  for (int position = 0; position < to.size; ++position) {
    footprints.push_back(footprint_of(filter, from, to, position));
    taps.count = std::max(taps.count, static_cast<int>(footprints.back().weights.size()));
  }
  taps.weights.resize(static_cast<std::size_t>(taps.count) * to.size);
  for (int position = 0; position < to.size; ++position) {
    const auto& [first, weights] = footprints[position];
    const int start = taps.starts.emplace_back(std::min(first, from.size - taps.count));
    double excess = 0;  // of one tap's rounding, which the next makes up for
    for (int tap = 0; tap < taps.count; ++tap) {
      const int index = start + tap - first;
      const double weight = index >= 0 && index < std::ssize(weights) ? weights[index] : 0;
      const double wanted = (integer ? weight * (1 << kWeightBits) : weight) - excess;
      const double rounded = integer ? std::nearbyint(wanted) : nearest_binary32(wanted);
      excess = rounded - wanted;
      taps.weights[tap * to.size + position] = static_cast<f32>(rounded);
    }
  }
  return taps;
}

}  // namespace acuity::hdr
