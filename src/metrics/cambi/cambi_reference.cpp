#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>

#include "metrics/cambi/cambi.h"
#include "metrics/cambi/visibility.h"
#include "metrics/grid.h"

namespace acuity::cambi {
namespace {

using Image = Grid<int>;

// Calls visit(x, y) for the part of the square around a pixel that lies in the image.
template <class Visit>
void for_square(const Image& image, int centre_x, int centre_y, int radius, Visit visit) {
  for (int y = std::max(0, centre_y - radius); y <= std::min(image.height() - 1, centre_y + radius); ++y) {
    for (int x = std::max(0, centre_x - radius); x <= std::min(image.width() - 1, centre_x + radius); ++x) {
      visit(x, y);
    }
  }
}

// The last row and column repeat.
int extended(const Image& image, int x, int y) {
  return image(std::min(x, image.width() - 1), std::min(y, image.height() - 1));
}

// Levels from 0 to kTopLevel.
Image working_picture(const Plane& plane, const Measurement& m) {
  Image levels(m.working_width(), m.working_height(), [&](int x, int y) {
    const int sample = std::min(sample_at(plane, m.bits, m.columns[x], m.rows[y]), m.peak());
    return m.bits <= kLevelBits ? sample << (kLevelBits - m.bits) : round_shift(sample, m.bits - kLevelBits);
  });
  if (!m.smooths) return levels;
  // This undoes some of the dither in shallow video.
  return {levels.width(), levels.height(), [&](int x, int y) {
            return (levels(x, y) + extended(levels, x + 1, y) + extended(levels, x, y + 1) +
                    extended(levels, x + 1, y + 1)) /
                   4;
          }};
}

// 1 where enough pixels nearby equal their right and lower neighbours.
Image flat_mask(const Image& levels, int threshold) {
  const Image uniform(levels.width(), levels.height(), [&](int x, int y) {
    return levels(x, y) == extended(levels, x + 1, y) && levels(x, y) == extended(levels, x, y + 1);
  });
  return {levels.width(), levels.height(), [&](int x, int y) {
            int count = 0;
            for_square(uniform, x, y, kMaskRadius, [&](int u, int v) { count += uniform(u, v); });
            return count > threshold;
          }};
}

Image halve(const Image& image) {
  return {side_at_scale(image.width(), 1), side_at_scale(image.height(), 1),
          [&](int x, int y) { return image(2 * x, 2 * y); }};
}

int mode(int a, int b, int c) {
  if (a == b || a == c) return a;
  return b == c ? b : std::min({a, b, c});
}

// The first and last rows skip both passes.
Image mode_filter(const Image& image) {
  const Image across(image.width(), image.height(), [&](int x, int y) {
    return x == 0 || x == image.width() - 1 ? image(x, y)
                                            : mode(image(x - 1, y), image(x, y), image(x + 1, y));
  });
  return {image.width(), image.height(), [&](int x, int y) {
            return y == 0 || y == image.height() - 1 ? image(x, y)
                                                     : mode(across(x, y - 1), across(x, y), across(x, y + 1));
          }};
}

// High where the window is split evenly between the pixel's level and one a visible step away.
f32 banding(const Image& levels, const Image& flat, int x, int y, const Measurement& m) {
  if (flat(x, y) == 0) return 0;
  const int level = levels(x, y);
  std::array<int, 2 * kMaxSteps + 1> counts{};  // by difference in level, from -kMaxSteps
  for_square(levels, x, y, m.radius, [&](int u, int v) {
    const int difference = levels(u, v) - level;
    if (std::abs(difference) <= kMaxSteps) counts[kMaxSteps + difference] += flat(u, v);
  });

  const int same = counts[kMaxSteps];
  f32 largest = 0;
  for (int size = 1; size <= m.step_count(); ++size) {
    const Step& step = m.steps[size - 1];
    if (level < step.lowest || level > step.highest) continue;
    const int other = std::max(counts[kMaxSteps - size], counts[kMaxSteps + size]);
    largest = std::max(largest, static_cast<f32>(step.weight * same * other) * reciprocals()[same + other]);
  }
  return largest;
}

// Exact: every value is a multiple of 2^-kFractionBits.
u64 sum_of_largest(std::vector<f32> values, int count) {
  std::nth_element(values.begin(), values.begin() + count - 1, values.end(), std::greater());
  u64 sum = 0;
  for (int i = 0; i < count; ++i) sum += static_cast<u64>(std::ldexp(values[i], kFractionBits));
  return sum;
}

class ReferenceMeter final : public PlaneMeter {
 public:
  explicit ReferenceMeter(const Measurement& measurement) : m_(measurement) {}

  void measure(const Plane& plane, std::span<u64> sums) override {
    for (int y = 0; y < plane.height; ++y) {
      for (int x = 0; x < plane.width; ++x) {
        const int sample = sample_at(plane, m_.bits, x, y);
        if (sample > m_.peak()) sums[kExcessSum] = std::max<u64>(sums[kExcessSum], sample);
      }
    }

    Image levels = working_picture(plane, m_);
    Image flat = flat_mask(levels, m_.flat_threshold);
    for (int scale = 0; scale < kScales; ++scale) {
      if (scale > 0 || m_.halvings > 0) {
        levels = halve(levels);
        flat = halve(flat);
      }
      levels = mode_filter(levels);
      std::vector<f32> map;
      for (int y = 0; y < levels.height(); ++y) {
        for (int x = 0; x < levels.width(); ++x) map.push_back(banding(levels, flat, x, y, m_));
      }
      if (m_.keeps_maps) {
        std::memcpy(&std::as_writable_bytes(sums)[m_.map_offset(scale)], map.data(),
                    map.size() * sizeof(f32));
      }
      sums[scale] = sum_of_largest(std::move(map), m_.pooled(scale));
    }
  }

 private:
  const Measurement& m_;
};

}  // namespace

std::unique_ptr<PlaneMeter> make_reference_meter(const Measurement& measurement) {
  return std::make_unique<ReferenceMeter>(measurement);
}

}  // namespace acuity::cambi
