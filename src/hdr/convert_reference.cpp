// The conversion, a whole plane at a time. It is the specification of the vector code and of the kernels.
#include <algorithm>
#include <cmath>

#include "hdr/conversion.h"
#include "hdr/scalar_formula.h"

namespace acuity::hdr {
namespace {

// Integer samples are held as binary32 too, where they are exact.
struct Samples {
  int width = 0;
  int height = 0;
  std::vector<f32> values = std::vector<f32>(static_cast<std::size_t>(width) * height);

  f32& at(int x, int y) { return values[y * width + x]; }
};

Samples read_plane(const Plane& plane, const PlaneShape& shape) {
  Samples samples{shape.width, shape.height};
  for (int y = 0; y < shape.height; ++y) {
    for (int x = 0; x < shape.width; ++x)
      samples.at(x, y) = shape.sample_bytes == 1 ? plane.row<u8>(y)[x] : plane.row<u16>(y)[x];
  }
  return samples;
}

// Integers are rounded to the nearest, ties to even. Nothing is clamped to the legal range.
void recode(const Move& move, Samples& samples) {
  for (f32& value : samples.values) {
    value = std::fma(move.recoding.scale, value, move.recoding.offset);
    if (move.to.sample_bytes != kRealBytes) value = std::clamp(std::nearbyint(value), 0.0F, 65535.0F);
  }
}

// `values` has `spacing` between the samples under two taps. The sum stays below 2^31.
f32 integer_sum(const Taps& taps, int position, const f32* values, std::ptrdiff_t spacing, int peak) {
  i32 sum = 0;
  for (int tap = 0; tap < taps.count; ++tap)
    sum += static_cast<i32>(taps.weight(tap, position)) * static_cast<i32>(values[tap * spacing]);
  return static_cast<f32>(std::clamp(round_shift(sum, kWeightBits), 0, peak));
}

f32 real_sum(const Taps& taps, int position, const f32* values, std::ptrdiff_t spacing, bool vertical) {
  const int late = late_tap(taps.count, vertical);
  std::array<f32, 2> sums{};  // of the even and of the odd taps
  for (int tap = 0; tap < taps.count; ++tap) {
    if (vertical && tap % 8 == 0) sums = {sums[0] + sums[1], 0};
    if (tap != late)
      sums[tap % 2] = std::fma(taps.weight(tap, position), values[tap * spacing], sums[tap % 2]);
  }
  const f32 total = sums[0] + sums[1];
  return late < 0 ? total : std::fma(taps.weight(late, position), values[late * spacing], total);
}

Samples resampled(Samples& from, const Pass& pass, int peak) {
  Samples to{pass.result.width, pass.result.height};
  const std::ptrdiff_t spacing = pass.vertical ? from.width : 1;
  for (int y = 0; y < to.height; ++y) {
    for (int x = 0; x < to.width; ++x) {
      const int position = pass.vertical ? y : x;
      const int start = pass.taps.starts[position];
      const f32* const values = pass.vertical ? &from.at(x, start) : &from.at(start, y);
      to.at(x, y) = pass.result.sample_bytes == kRealBytes
                        ? real_sum(pass.taps, position, values, spacing, pass.vertical)
                        : integer_sum(pass.taps, position, values, spacing, peak);
    }
  }
  return to;
}

Samples moved(Samples samples, const Move& move) {
  if (move.recodes_first) recode(move, samples);
  for (const Pass& pass : move.passes) samples = resampled(samples, pass, move.peak);
  if (!move.recodes_first) recode(move, samples);
  return samples;
}

class ReferenceConverter final : public PictureConverter {
 public:
  explicit ReferenceConverter(const Conversion& conversion) : conversion_(conversion) {}

  void convert(const Picture& from, const WritablePicture& to) override {
    std::array<Samples, kMaxPlanes> planes;
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const Move& move = conversion_.before.of(plane);
      planes[plane] = moved(read_plane(from[plane], move.from), move);
    }
    if (conversion_.map) map_colours(*conversion_.map, planes);
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      Samples& samples = planes[plane];
      if (conversion_.map) samples = moved(std::move(samples), conversion_.after.of(plane));
      for (int y = 0; y < samples.height; ++y) {
        for (int x = 0; x < samples.width; ++x) to[plane].row<u16>(y)[x] = static_cast<u16>(samples.at(x, y));
      }
    }
  }

 private:
  void map_colours(const ColourMap& map, std::array<Samples, kMaxPlanes>& planes) const {
    const auto tables = reinterpret_cast<Address>(conversion_.tables.data());
    auto& [luma, blue, red] = planes;
    for (std::size_t i = 0; i < luma.values.size(); ++i) {
      const scalar::Triple pixel =
          scalar::to_ictcp({luma.values[i], blue.values[i], red.values[i]}, map, tables);
      luma.values[i] = pixel.x;
      blue.values[i] = pixel.y;
      red.values[i] = pixel.z;
    }
  }

  const Conversion& conversion_;
};

}  // namespace

std::unique_ptr<PictureConverter> make_reference_converter(const Conversion& conversion) {
  return std::make_unique<ReferenceConverter>(conversion);
}

}  // namespace acuity::hdr
