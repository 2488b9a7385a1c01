#include "metrics/speed/geometry.h"

#include "metrics/borders.h"

namespace acuity::speed {
namespace {

constexpr int kVectorRoom = 16;

std::vector<Tap> taps_at(std::optional<ResizeMethod> resizing, int position, int size, int scaled_size) {
  if (resizing) return resampling_taps(*resizing, position, size, scaled_size);
  return {{std::min(position, size - 1), position < size ? 1.0F : 0.0F}};
}

Axis make_axis(std::optional<ResizeMethod> resizing, int size, int scaled_size, int low_taps,
               int prescale_taps) {
  Axis axis{.visits = scaled_size / kDecimation * low_taps};
  axis.indices.resize(prescale_taps * axis.visits + kVectorRoom);
  axis.weights.resize(axis.indices.size());
  for (int visit = 0; visit < axis.visits; ++visit) {
    const int position =
        reflect(visit / low_taps * kDecimation + visit % low_taps - low_taps / 2, scaled_size);
    int at = visit;
    for (const Tap tap : taps_at(resizing, position, size, scaled_size)) {
      axis.indices[at] = tap.index;
      axis.weights[at] = tap.weight;
      at += axis.visits;
    }
  }
  return axis;
}

}  // namespace

Geometry::Geometry(int plane_width, int plane_height, double prescale, ResizeMethod method, f32 kernel_scale)
    : low_taps(gaussian_taps(9 * kernel_scale, 2)),
      mean_taps(gaussian_taps(2 * kernel_scale, 1)),
      keeps_size(prescaled_size(plane_width, prescale) == plane_width &&
                 prescaled_size(plane_height, prescale) == plane_height),
      resizing(keeps_size || std::abs(prescale - 1) < 0.001 ? std::nullopt : std::optional(method)),
      prescale_taps(static_cast<int>(taps_at(resizing, 0, 1, 1).size())),
      columns(make_axis(resizing, plane_width, prescaled_size(plane_width, prescale), low_tap_count(),
                        prescale_taps)),
      rows(make_axis(resizing, plane_height, prescaled_size(plane_height, prescale), low_tap_count(),
                     prescale_taps)),
      low_width(columns.visits / low_tap_count()),
      low_height(rows.visits / low_tap_count()),
      width(low_width / kSide * kSide),
      height(low_height / kSide * kSide) {}

}  // namespace acuity::speed
