#include "metrics/resampling.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "acuity/error.h"
#include "metrics/borders.h"

namespace acuity {
namespace {

using std::numbers::pi;

// In the order of ResizeMethod.
constexpr std::array<std::string_view, 4> kMethodNames{"nearest", "bilinear", "bicubic", "lanczos4"};

f32 cubic(f32 z) {
  if (z < 1) return (1.25F * z - 2.25F) * z * z + 1;
  return z < 2 ? (((z - 5) * z + 8) * z - 4) * -0.75F : 0;
}

f32 lanczos(double z) {
  if (z == 0) return 1;
  if (std::abs(z) >= 4) return 0;
  return static_cast<f32>(4 * std::sin(pi * z) * std::sin(pi * z / 4) / (pi * pi * z * z));
}

}  // namespace

OptionSpec resize_method_option(std::string_view name, std::string_view alias) {
  return {.name = name,
          .alias = alias,
          .default_value = std::string(kMethodNames.front()),
          .choices = {kMethodNames.begin(), kMethodNames.end()},
          .help = "how the planes are resized"};
}

ResizeMethod parse_resize_method(std::string_view name) {
  return static_cast<ResizeMethod>(std::ranges::find(kMethodNames, name) - kMethodNames.begin());
}

int prescaled_size(int size, double prescale) { return static_cast<int>(std::floor(size * prescale + 0.5)); }

int size_before_prescale(int scaled_size, double prescale) {
  int size = 1;
  while (prescaled_size(size, prescale) < scaled_size) ++size;
  return size;
}

std::vector<Tap> resampling_taps(ResizeMethod method, int position, int size, int scaled_size) {
  const f32 step = static_cast<f32>(size) / static_cast<f32>(scaled_size);
  const auto centre = static_cast<f32>((position + 0.5) * step - 0.5);
  const auto before = static_cast<int>(std::floor(centre));
  const f32 phase = centre - static_cast<f32>(before);
  std::vector<Tap> taps;
  switch (method) {
    case ResizeMethod::nearest:
      taps = {{static_cast<int>(static_cast<f32>(position) * step), 1}};
      break;
    case ResizeMethod::bilinear: {
      // Measured from the reflected index, as in libvmaf, so an enlargement extrapolates at its first edge.
      const f32 distance = centre - static_cast<f32>(reflect(before, size));
      taps = {{before, 1 - distance}, {static_cast<int>(std::ceil(centre)), distance}};
      break;
    }
    case ResizeMethod::bicubic:
      for (int k = -1; k <= 2; ++k)
        taps.push_back({before + k, cubic(std::abs(static_cast<f32>(k) - phase))});
      break;
    case ResizeMethod::lanczos4:
      for (int k = -4; k <= 4; ++k) taps.push_back({before + k, lanczos(static_cast<f32>(k) - phase)});
      break;
  }
  for (Tap& tap : taps) tap.index = reflect(tap.index, size);
  return taps;
}

std::vector<f32> gaussian_taps(f32 least_length, int fifths) {
  const int length = std::max(static_cast<int>(std::ceil(least_length)) | 1, 3);
  const double deviation = static_cast<f32>(fifths * length / 5.0);
  const auto peak = static_cast<f32>(1 / (deviation * std::sqrt(2 * pi)));
  std::vector<f32> taps;
  f32 sum = 0;
  for (int x = -(length / 2); x <= length / 2; ++x) {
    taps.push_back(static_cast<f32>(std::exp(-0.5 * x / deviation * x / deviation)) / peak);
    sum += taps.back();
  }
  for (f32& tap : taps) tap /= sum;
  return taps;
}

f32 checked_kernel_scale(std::string_view metric, const Options& options, std::string_view name) {
  constexpr std::array kAllowed{1 / 2.25, 0.5,     2 / 3.0, 0.711111, 0.74074,  1.0,    1.06667,
                                1.111111, 3.5 / 3, 1.25,    4 / 3.0,  4.25 / 3, 1.4746, 1.5,
                                1.54,     1.6,     5 / 3.0, 2.0,      2.4,      3.0,    360 / 97.0};
  const double scale = options.number(name);
  if (std::ranges::none_of(kAllowed, [scale](double allowed) { return std::abs(scale - allowed) < 0.001; })) {
    throw Error(ErrorKind::option, fmt::format("option {} of {} is {:g}, but must be one of {:g}", name,
                                               metric, scale, fmt::join(kAllowed, ", ")));
  }
  return static_cast<f32>(scale);
}

}  // namespace acuity
