#include "metrics/ssimulacra2/ssimulacra2.h"

// Last, since it defines short macros.
#include "metrics/lanes/scalar.h"

namespace acuity::ssimulacra2 {
namespace {

using namespace scalar_lanes;
using linear_rgb::Planes;
using Map = Grid<f32>;

#include "metrics/linear_rgb/rgb.k"
#include "metrics/ssimulacra2/maps_formula.k"
#include "metrics/ssimulacra2/opponent_formula.k"

Planes opponent_planes(Planes planes) {
  for (int y = 0; y < planes[0].height(); ++y) {
    for (int x = 0; x < planes[0].width(); ++x) {
      const Rgb pixel = to_opponent({planes[0](x, y), planes[1](x, y), planes[2](x, y)});
      planes[0](x, y) = pixel.r;
      planes[1](x, y) = pixel.g;
      planes[2](x, y) = pixel.b;
    }
  }
  return planes;
}

// Samples outside are 0, and the taps are not renormalised there.
Map blurred_along(const Map& map, int step_x, int step_y) {
  return {map.width(), map.height(), [&](int x, int y) {
            const auto at = [&](int tap) {
              const int u = x + tap * step_x;
              const int v = y + tap * step_y;
              return u >= 0 && u < map.width() && v >= 0 && v < map.height() ? map(u, v) : 0;
            };
            return (step_x == 0 ? blur_down : blur_along)(at(0), at(-1) + at(1), at(-2) + at(2),
                                                          at(-3) + at(3), at(-4) + at(4));
          }};
}

Map blurred(const Map& map) { return blurred_along(blurred_along(map, 0, 1), 1, 0); }

void compare_planes(const Map& reference, const Map& distorted, int wanted, u64* words) {
  const auto make = [&](auto value) { return Map(reference.width(), reference.height(), value); };
  const auto add = [&](int index, const Map& map) {
    float_sum::add_map(map, words + index * float_sum::kSumWords);
    float_sum::add_map(make([&](int x, int y) { return fourth_power(map(x, y)); }),
                       words + (kMaps + index) * float_sum::kSumWords);
  };
  if (wanted == kAddedEdges) {
    const Map first = blurred(reference);
    const Map second = blurred(distorted);
    return add(1, make([&](int x, int y) {
                 return added_edge(reference(x, y), distorted(x, y), first(x, y), second(x, y));
               }));
  }

  const Map sum = make([&](int x, int y) { return reference(x, y) + distorted(x, y); });
  const Map gap = make([&](int x, int y) { return reference(x, y) - distorted(x, y); });
  const Map mean_sum = blurred(sum);
  const Map mean_gap = blurred(gap);
  const Map change = make([&](int x, int y) {
    return edge_change_of_sums(reference(x, y), distorted(x, y), mean_sum(x, y), mean_gap(x, y));
  });
  add(1, make([&](int x, int y) { return positive_part(change(x, y)); }));
  add(2, make([&](int x, int y) { return positive_part(-change(x, y)); }));

  const Map mean_square_sum = blurred(make([&](int x, int y) { return sum(x, y) * sum(x, y); }));
  const Map mean_square_gap = blurred(make([&](int x, int y) { return gap(x, y) * gap(x, y); }));
  add(0, make([&](int x, int y) {
        return structure_error(mean_sum(x, y), mean_gap(x, y), mean_square_sum(x, y), mean_square_gap(x, y));
      }));
}

class ReferenceMeter final : public Meter {
 public:
  explicit ReferenceMeter(const Geometry& geometry) : geometry_(geometry) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    for (int reading = 0; reading < std::ssize(geometry_.readings); ++reading) {
      Planes reference = linear_rgb::reference_light(geometry_.readings[reading], frame.reference[0]);
      Planes distorted = linear_rgb::reference_light(geometry_.readings[reading], frame.distorted[0]);
      for (int scale = 0; scale < geometry_.scale_count(); ++scale) {
        const Planes first = opponent_planes(reference);
        const Planes second = opponent_planes(distorted);
        for (int plane = 0; plane < kChannels; ++plane) {
          if (const int wanted = geometry_.wanted(plane, scale); wanted != kNoMaps)
            compare_planes(first[plane], second[plane], wanted,
                           &sums[geometry_.first_word(reading, plane, scale)]);
        }
        reference = linear_rgb::reference_halved(reference);
        distorted = linear_rgb::reference_halved(distorted);
      }
    }
  }

 private:
  const Geometry& geometry_;
};

}  // namespace

std::unique_ptr<Meter> make_reference_meter(const Geometry& geometry) {
  return std::make_unique<ReferenceMeter>(geometry);
}

}  // namespace acuity::ssimulacra2
