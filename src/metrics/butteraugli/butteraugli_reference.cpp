#include "metrics/butteraugli/butteraugli.h"

// Last, since it defines short macros.
#include "metrics/lanes/scalar.h"

namespace acuity::butteraugli {
namespace {

using namespace scalar_lanes;
using linear_rgb::Planes;
using Map = Grid<f32>;

f32 value_or(const Map& map, int x, int y, f32 otherwise) {
  return x >= 0 && x < map.width() && y >= 0 && y < map.height() ? map(x, y) : otherwise;
}

struct Window {
  const Map& terms;
  int x;
  int y;
};

f32 term_at(const Window& window, int rows, int columns) {
  return value_or(window.terms, window.x + columns, window.y + rows, 0);
}

#include "metrics/butteraugli/bands.k"
#include "metrics/butteraugli/errors.k"
#include "metrics/butteraugli/lines.k"

// One picture at one size.
struct Bands {
  Grid<Triple> low;
  Grid<Triple> middle;
  Grid<FineBands> fine;
  Map mask;
};

class Comparison {
 public:
  Comparison(const Resolution& resolution, f32 intensity) : resolution_(resolution), intensity_(intensity) {}

  [[nodiscard]] Map map(const Planes& reference, const Planes& distorted) const {
    const Bands r = bands_of(reference);
    const Bands d = bands_of(distorted);
    const std::array<Map, kLineBands> terms{line_terms(0, r.middle, d.middle, &Triple::x),
                                            line_terms(1, r.middle, d.middle, &Triple::y),
                                            line_terms(2, r.fine, d.fine, &FineBands::high_x),
                                            line_terms(3, r.fine, d.fine, &FineBands::high_y),
                                            line_terms(4, r.fine, d.fine, &FineBands::ultra_x),
                                            line_terms(5, r.fine, d.fine, &FineBands::ultra_y)};
    return each([&](int x, int y) {
      f32 ac = middle_error(r.middle(x, y), d.middle(x, y));
      ac = with_high_error(ac, r.fine(x, y), d.fine(x, y));
      ac = with_mask_error(ac, r.mask(x, y), d.mask(x, y));
      for (int band = 0; band < kLineBands; ++band) ac = with_line_error(ac, band, {terms[band], x, y});
      return map_value(masking_at(r.mask, x, y), ac, low_error(r.low(x, y), d.low(x, y)));
    });
  }

 private:
  template <class Function>
  [[nodiscard]] Grid<std::invoke_result_t<Function, int, int>> each(Function value) const {
    return {resolution_.width, resolution_.height, value};
  }

  [[nodiscard]] Map blurred_along(int blur, const Map& map, bool down) const {
    const Blur& filter = resolution_.blurs.at(blur);
    return each([&](int x, int y) {
      const auto at = [&](int tap) {
        const int u = down ? x : x + tap;
        const int v = down ? y + tap : y;
        return blur == kAdaptation ? map(mirrored(u, map.width()), mirrored(v, map.height()))
                                   : value_or(map, u, v, 0);
      };
      f32 sum = filter.taps()[0] * at(0);
      for (int k = 1; k <= radius_of(blur); ++k) sum += filter.taps()[k] * (at(-k) + at(k));
      return sum * (down ? filter.row_gains()[y] : filter.column_gains()[x]);
    });
  }

  [[nodiscard]] Map blurred(int blur, const Map& map) const {
    return blurred_along(blur, blurred_along(blur, map, true), false);
  }

  [[nodiscard]] Grid<Triple> blurred(int blur, const Grid<Triple>& planes) const {
    Grid<Triple> result(planes.width(), planes.height());
    constexpr std::array kParts{&Triple::x, &Triple::y, &Triple::b};
    for (const auto part : std::span(kParts).first(planes_of(blur))) {
      const Map plane = blurred(blur, each([&](int x, int y) { return planes(x, y).*part; }));
      for (int y = 0; y < plane.height(); ++y) {
        for (int x = 0; x < plane.width(); ++x) result(x, y).*part = plane(x, y);
      }
    }
    return result;
  }

  [[nodiscard]] Bands bands_of(const Planes& planes) const {
    const auto light =
        each([&](int x, int y) { return triple(planes[0](x, y), planes[1](x, y), planes[2](x, y)); });
    const auto around = blurred(kAdaptation, light);
    const auto opponent =
        each([&](int x, int y) { return to_opponent(light(x, y), around(x, y), intensity_); });
    const auto low = blurred(kLow, opponent);
    const auto rest = each([&](int x, int y) { return without(opponent(x, y), low(x, y)); });
    const auto middle = blurred(kMiddle, rest);
    const auto top = each([&](int x, int y) { return top_planes(rest(x, y), middle(x, y)); });
    const auto high = blurred(kHigh, top);
    const auto fine =
        each([&](int x, int y) { return fine_bands(top(x, y).x, top(x, y).y, high(x, y).x, high(x, y).y); });
    return {.low = each([&](int x, int y) { return low_band(low(x, y)); }),
            .middle = each([&](int x, int y) { return middle_band(middle(x, y)); }),
            .fine = fine,
            .mask = blurred(kMask, each([&](int x, int y) { return activity(fine(x, y)); }))};
  }

  template <class Pixel>
  [[nodiscard]] Map line_terms(int band, const Grid<Pixel>& r, const Grid<Pixel>& d, f32 Pixel::*part) const {
    return each([&](int x, int y) { return line_term(band, r(x, y).*part, d(x, y).*part); });
  }

  [[nodiscard]] static Masking masking_at(const Map& mask, int x, int y) {
    Smallest smallest = start_erosion(mask(x, y));
    for (const int rows : {-kErosionStep, 0, kErosionStep}) {
      for (const int columns : {-kErosionStep, 0, kErosionStep}) {
        if (rows != 0 || columns != 0)
          smallest = erode(smallest, value_or(mask, x + columns, y + rows, kNoMask));
      }
    }
    return masking_of(smallest);
  }

  const Resolution& resolution_;
  f32 intensity_;
};

class ReferenceMeter final : public Meter {
 public:
  explicit ReferenceMeter(const Setup& setup) : setup_(setup) {}

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    const Map whole = map(frame);
    const auto each = [&](auto value) { return Map(whole.width(), whole.height(), value); };
    f32 largest = 0;
    const Map values = each([&](int x, int y) {
      largest = max(largest, pooled_value(whole(x, y)));
      return pooled_value(whole(x, y));
    });
    sums[kLargestWord] = f32_bits(largest);
    for (int i = 0; i < kPowerSums; ++i)
      float_sum::add_map(each([&](int x, int y) { return powers_of(values(x, y)).of[i]; }),
                         &sums[i * float_sum::kSumWords]);
  }

  [[nodiscard]] Map map(const FramePictures& frame) override {
    Map worst(setup_.resolutions[0].width, setup_.resolutions[0].height);
    for (const linear_rgb::Reading& reading : setup_.readings) {
      const Map own = map_of(linear_rgb::reference_light(reading, frame.reference[0]),
                             linear_rgb::reference_light(reading, frame.distorted[0]));
      worst = {own.width(), own.height(), [&](int x, int y) { return max(own(x, y), worst(x, y)); }};
    }
    return worst;
  }

 private:
  [[nodiscard]] Map map_of(const Planes& reference, const Planes& distorted) const {
    Map whole = Comparison(setup_.resolutions[0], setup_.intensity).map(reference, distorted);
    if (setup_.resolutions.size() == 1) return whole;
    const Map half =
        Comparison(setup_.resolutions[1], setup_.intensity)
            .map(linear_rgb::reference_halved(reference), linear_rgb::reference_halved(distorted));
    return {whole.width(), whole.height(),
            [&](int x, int y) { return with_half_map(whole(x, y), half(x / 2, y / 2)); }};
  }

  const Setup& setup_;
};

}  // namespace

std::unique_ptr<Meter> make_reference_meter(const Setup& setup) {
  return std::make_unique<ReferenceMeter>(setup);
}

}  // namespace acuity::butteraugli
