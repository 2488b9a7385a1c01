#include "engine/test_frame.h"

#include <algorithm>
#include <cstdlib>
#include <random>

#include "core/numbers.h"

namespace acuity {
namespace {

constexpr int kWhite = 65535;

struct Levels {
  int reference;
  int distorted;
};

// Four upright stripes that drift, each for some metrics' hard cases. Levels have 16 bits.
Levels paint(int x, int y, int stripe, u32 noise) {
  const int grain = static_cast<int>(noise & 0xffff) - 0x8000;
  const int other_grain = static_cast<int>(noise >> 16) - 0x8000;
  const int shapes =
      16000 + 500 * std::abs(x % 64 - 32) + 400 * std::abs(y % 46 - 23) + (x / 13 + y / 9) % 2 * 5000;
  switch (stripe) {
    case 0: {  // a dark gradient, and its banded copy
      const int level = 6000 + 14 * (x % 512) + 7 * (y % 1024);
      return {level + grain / 512, level & ~255};
    }
    case 1:  // texture, which the copy loses
      return {shapes + grain / 4, shapes + grain / 8 + other_grain / 64};
    case 2:  // more contrast, for the gain limits
      return {shapes + grain / 16, shapes + (shapes - 32000) / 6 + grain / 10};
    default:  // black and white, for the largest sums
      return {grain < 0 ? 0 : kWhite, grain + other_grain / 2 < 0 ? 0 : kWhite};
  }
}

void store(const WritablePlane& plane, int x, int y, int level, int bits) {
  if (plane.data == nullptr) return;
  const int value = std::clamp(level, 0, kWhite) >> (16 - bits);
  if (bits == 8) {
    plane.row<u8>(y)[x] = value;
  } else {
    plane.row<u16>(y)[x] = value;
  }
}

}  // namespace

void paint_test_frame(const Format& format, int frame, const WritablePicture& reference,
                      const WritablePicture& distorted) {
  std::mt19937 random(100 * frame + format.bits);
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    if (reference[plane].data == nullptr && distorted[plane].data == nullptr) continue;
    const int width = format.plane_width(plane);
    for (int y = 0; y < format.plane_height(plane); ++y) {
      for (int x = 0; x < width; ++x) {
        const Levels levels = paint(x + 3 * frame + 11 * plane, y, 4 * x / width, random());
        store(reference[plane], x, y, levels.reference, format.bits);
        store(distorted[plane], x, y, levels.distorted, format.bits);
      }
    }
  }
}

}  // namespace acuity
