#include "metrics/speed/geometry.h"

#include <numbers>

#include "metrics/borders.h"

namespace acuity::speed {
namespace {

using std::numbers::pi;

constexpr int kVectorRoom = 16;

// The deviation is `fifths` / 5 of the length.
std::vector<f32> gaussian(f32 least_length, int fifths) {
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

f32 cubic(f32 z) {
  if (z < 1) return (1.25F * z - 2.25F) * z * z + 1;
  return z < 2 ? (((z - 5) * z + 8) * z - 4) * -0.75F : 0;
}

f32 lanczos(double z) {
  if (z == 0) return 1;
  if (std::abs(z) >= 4) return 0;
  return static_cast<f32>(4 * std::sin(pi * z) * std::sin(pi * z / 4) / (pi * pi * z * z));
}

struct Tap {
  int index;
  f32 weight;
};

// For one position on an axis that goes from `size` samples to `scaled_size`.
std::vector<Tap> resampling_taps(Resampling resampling, int position, int size, int scaled_size) {
  const f32 step = static_cast<f32>(size) / static_cast<f32>(scaled_size);
  const auto centre = static_cast<f32>((position + 0.5) * step - 0.5);
  const auto before = static_cast<int>(std::floor(centre));
  const f32 phase = centre - static_cast<f32>(before);
  std::vector<Tap> taps;
  switch (resampling) {
    case Resampling::none:
    case Resampling::crop:
      taps = {{position, position < size ? 1.0F : 0.0F}};
      break;
    case Resampling::nearest:
      taps = {{static_cast<int>(static_cast<f32>(position) * step), 1}};
      break;
    case Resampling::bilinear: {
      // Measured from the reflected index, as in libvmaf, so an enlargement extrapolates at its first edge.
      const f32 distance = centre - static_cast<f32>(reflect(before, size));
      taps = {{before, 1 - distance}, {static_cast<int>(std::ceil(centre)), distance}};
      break;
    }
    case Resampling::bicubic:
      for (int k = -1; k <= 2; ++k)
        taps.push_back({before + k, cubic(std::abs(static_cast<f32>(k) - phase))});
      break;
    case Resampling::lanczos4:
      for (int k = -4; k <= 4; ++k) taps.push_back({before + k, lanczos(static_cast<f32>(k) - phase)});
      break;
  }
  for (Tap& tap : taps) tap.index = reflect(tap.index, size);
  return taps;
}

Axis make_axis(Resampling resampling, int size, int scaled_size, int low_taps, int prescale_taps) {
  Axis axis{.visits = scaled_size / kDecimation * low_taps};
  axis.indices.resize(prescale_taps * axis.visits + kVectorRoom);
  axis.weights.resize(axis.indices.size());
  for (int visit = 0; visit < axis.visits; ++visit) {
    const int position =
        reflect(visit / low_taps * kDecimation + visit % low_taps - low_taps / 2, scaled_size);
    int at = visit;
    for (const Tap tap : resampling_taps(resampling, position, size, scaled_size)) {
      axis.indices[at] = tap.index;
      axis.weights[at] = tap.weight;
      at += axis.visits;
    }
  }
  return axis;
}

Resampling choose_resampling(int width, int height, double prescale, std::string_view method) {
  if (prescaled_size(width, prescale) == width && prescaled_size(height, prescale) == height) {
    return Resampling::none;
  }
  if (std::abs(prescale - 1) < 0.001) return Resampling::crop;
  if (method == "bilinear") return Resampling::bilinear;
  if (method == "bicubic") return Resampling::bicubic;
  return method == "lanczos4" ? Resampling::lanczos4 : Resampling::nearest;
}

}  // namespace

int prescaled_size(int size, double prescale) { return static_cast<int>(std::floor(size * prescale + 0.5)); }

Geometry::Geometry(int plane_width, int plane_height, double prescale, std::string_view method,
                   f32 kernel_scale)
    : low_taps(gaussian(9 * kernel_scale, 2)),
      mean_taps(gaussian(2 * kernel_scale, 1)),
      resampling(choose_resampling(plane_width, plane_height, prescale, method)),
      prescale_taps(static_cast<int>(resampling_taps(resampling, 0, 1, 1).size())),
      columns(make_axis(resampling, plane_width, prescaled_size(plane_width, prescale), low_tap_count(),
                        prescale_taps)),
      rows(make_axis(resampling, plane_height, prescaled_size(plane_height, prescale), low_tap_count(),
                     prescale_taps)),
      low_width(columns.visits / low_tap_count()),
      low_height(rows.visits / low_tap_count()),
      width(low_width / kSide * kSide),
      height(low_height / kSide * kSide) {}

}  // namespace acuity::speed
