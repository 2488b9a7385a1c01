#include "cli/check/generated.h"

#include <algorithm>
#include <cstdlib>
#include <random>

#include "core/numbers.h"

namespace acuity::check {
namespace {

// Enough for motion between frames two apart.
constexpr int kFrames = 3;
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
  const int value = std::clamp(level, 0, kWhite) >> (16 - bits);
  if (bits == 8) {
    plane.row<u8>(y)[x] = value;
  } else {
    plane.row<u16>(y)[x] = value;
  }
}

Sample generate(const Format& format, std::vector<FeatureRequest> features) {
  Sample sample{.format = format, .features = std::move(features)};
  std::mt19937 random(format.bits);
  for (int frame = 0; frame < kFrames; ++frame) {
    StoredFrame& pair = sample.frames.emplace_back(StoredFrame{StoredPicture(format), StoredPicture(format)});
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      const WritablePlane reference = pair.reference.writable()[plane];
      const WritablePlane distorted = pair.distorted.writable()[plane];
      for (int y = 0; y < reference.height; ++y) {
        for (int x = 0; x < reference.width; ++x) {
          const Levels levels = paint(x + 3 * frame + 11 * plane, y, 4 * x / reference.width, random());
          store(reference, x, y, levels.reference, format.bits);
          store(distorted, x, y, levels.distorted, format.bits);
        }
      }
    }
  }
  return sample;
}

// The defaults, and the options that choose other kernels.
std::vector<FeatureRequest> varied_features() {
  std::vector<FeatureRequest> features = gpu_features();
  // This metric has one set of options in a run.
  std::ranges::find(features, "float_ssim", &FeatureRequest::name)->options = {{"scale", "2"}};
  features.insert(
      features.end(),
      {{"adm", {{"adm_enhn_gain_limit", "1.2"}}},
       {"motion", {{"motion_five_frame_window", "true"}}},
       {"speed_chroma", {{"speed_prescale", "2"}, {"speed_prescale_method", "bilinear"}}},
       {"speed_chroma",
        {{"speed_prescale", "2"}, {"speed_prescale_method", "bicubic"}, {"speed_kernelscale", "2"}}},
       {"vif", {{"vif_enhn_gain_limit", "1"}}}});
  return features;
}

}  // namespace

std::vector<Sample> small_samples() {
  std::vector<Sample> samples;
  samples.push_back(generate({218, 182, 8}, varied_features()));
  // SpEED scores no plane below 160x160.
  samples.push_back(generate({218, 182, 10, Chroma::yuv444}, varied_features()));
  // CAMBI's window grows with the sides of the picture, so a strip has that of 2160p.
  samples.push_back(generate({1670, 12, 12}, {{"cambi", {{"window_size", "127"}}}}));
  samples.push_back(generate({230, 154, 10}, {{"cambi", {{"enc_width", "216"}, {"enc_height", "150"}}}}));
  return samples;
}

Sample large_sample() {
  Sample sample = generate({1920, 1080, 8}, gpu_features());
  sample.hardware_only = true;
  return sample;
}

}  // namespace acuity::check
