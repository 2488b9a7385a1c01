#include "report/damage_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/aligned_array.h"
#include "metrics/registry.h"
#include "run/source_traits.h"

namespace acuity {
namespace {

constexpr int kMostCells = 240;  // along the longer side
constexpr int kSmallestCell = 4;
constexpr double kFullDamage = 0.5;

struct Window {
  int left, top, right, bottom;
};

// With samples scaled to the range 0 to 1, and the usual constants.
template <class Sample>
double window_ssim(const Plane& reference, const Plane& encode, const Window& window, double peak) {
  double sum_a = 0;
  double sum_b = 0;
  double squares = 0;
  double products = 0;
  for (int y = window.top; y < window.bottom; ++y) {
    for (int x = window.left; x < window.right; ++x) {
      const double a = reference.row<Sample>(y)[x];
      const double b = encode.row<Sample>(y)[x];
      sum_a += a;
      sum_b += b;
      squares += a * a + b * b;
      products += a * b;
    }
  }
  const double count = (window.right - window.left) * (window.bottom - window.top);
  const double mean_product = sum_a * sum_b / (count * count * peak * peak);
  const double mean_squares = (sum_a * sum_a + sum_b * sum_b) / (count * count * peak * peak);
  const double covariance = products / (count * peak * peak) - mean_product;
  const double variances = squares / (count * peak * peak) - mean_squares;
  constexpr double kC1 = 0.01 * 0.01;
  constexpr double kC2 = 0.03 * 0.03;
  return (2 * mean_product + kC1) * (2 * covariance + kC2) / ((mean_squares + kC1) * (variances + kC2));
}

// `damage` takes a cell and its side, and gives 0 to 1.
template <class Damage>
DamageMap map_cells(const Format& format, std::string legend, const Damage& damage) {
  const int cell = std::max(kSmallestCell, divide_up(std::max(format.width, format.height), kMostCells));
  DamageMap map{divide_up(format.width, cell), divide_up(format.height, cell), "", std::move(legend)};
  for (int y = 0; y < format.height; y += cell) {
    for (int x = 0; x < format.width; x += cell) {
      const Window window{x, y, std::min(format.width, x + cell), std::min(format.height, y + cell)};
      map.levels += static_cast<char>(std::lround(255 * std::clamp<double>(damage(window, cell), 0, 1)));
    }
  }
  return map;
}

// A copy with the slack that meters read.
class PaddedPicture {
 public:
  explicit PaddedPicture(const PictureBuffer& buffer) : planes_(buffer.view()) {
    for (int i = 0; i < kMaxPlanes; ++i) {
      const auto bytes = static_cast<std::size_t>(planes_[i].stride * planes_[i].height);
      memory_[i] = AlignedArray<std::byte>(bytes + kPictureSlack);
      std::copy_n(std::exchange(planes_[i].data, memory_[i].data()), bytes, memory_[i].data());
    }
  }
  [[nodiscard]] const Picture& view() const { return planes_; }

 private:
  Picture planes_;
  std::array<AlignedArray<std::byte>, kMaxPlanes> memory_;
};

DamageMap map_by_metric(const MatchedFrame& pair, const FeatureRequest& request) {
  const Format& format = pair.reference.format();
  const MetricDefinition& definition = find_metric(request.name);
  const Options options(definition.name, definition.options, request.options);
  const std::unique_ptr<Metric> metric =
      definition.create({format, pair.colour, pair.colour, pair.source}, std::span(&options, 1));
  const bool rgb = metric->needs().rgb.has_value();
  const PaddedPicture reference(rgb ? pair.rgb.at(0) : pair.reference);
  const PaddedPicture distorted(rgb ? pair.rgb.at(1) : pair.distorted);
  const Grid<f32> values =
      metric->make_meter(choose_simd_level(0))->map({{reference.view()}, {distorted.view()}});
  return map_cells(
      format, fmt::format("The map of {}, brightest from {:g} up.", definition.name, definition.full_damage),
      [&](const Window& cell, int /*side*/) {
        f32 largest = 0;
        for (int y = cell.top; y < cell.bottom; ++y) {
          for (int x = cell.left; x < cell.right; ++x) largest = std::max(largest, values(x, y));
        }
        return largest / definition.full_damage;
      });
}

}  // namespace

std::optional<FeatureRequest> find_mapping_metric(const std::optional<RunDescription>& run) {
  for (const MetricDefinition& definition : all_metrics()) {
    if (!run || definition.full_damage == 0) continue;
    FeatureRequest request{std::string(definition.name)};
    for (const OptionSpec& spec : definition.options) {
      const auto choice = run->settings.find(choice_key(definition.name, spec.name));
      // The pictures alone decide on a matrix of "rgb", which no option takes.
      if (choice != run->settings.end() &&
          (spec.choices.empty() || std::ranges::count(spec.choices, choice->second) > 0))
        request.options[std::string(spec.name)] = choice->second;
    }
    if (!request.options.empty()) return request;
  }
  return std::nullopt;
}

DamageMap map_ssim(const PictureBuffer& original, const PictureBuffer& encode) {
  const Format& format = original.format();
  const auto ssim = format.bits > 8 ? window_ssim<std::uint16_t> : window_ssim<std::uint8_t>;
  return map_cells(format, "Loss of local structure (1 \u2212 SSIM).", [&](const Window& cell, int side) {
    // Twice the cell's size, so that the edges of a codec's blocks fall inside some windows.
    const Window window{std::max(0, cell.left - side / 2), std::max(0, cell.top - side / 2),
                        std::min(format.width, cell.right + side / 2),
                        std::min(format.height, cell.bottom + side / 2)};
    return (1 - ssim(original.view()[0], encode.view()[0], window, (1 << format.bits) - 1)) / kFullDamage;
  });
}

DamageMap map_damage(const MatchedFrame& pair, const std::optional<FeatureRequest>& metric) {
  return metric ? map_by_metric(pair, *metric) : map_ssim(pair.reference, pair.distorted);
}

}  // namespace acuity
