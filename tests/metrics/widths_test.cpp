// Vector code treats the edges of a row apart, and where they fall depends on the width, the scale and the
// instruction set. So every width of a range is tried, and not a chosen few.
#include "support/processors.h"

namespace acuity::test {
namespace {

struct WidthSweep {
  FeatureRequest feature;
  int first_width;
  int last_width;
  int height;  // the least that the metric takes; up to 2 rows are added
  int frames = 1;
};

std::ostream& operator<<(std::ostream& stream, const WidthSweep& sweep) {
  return stream << sweep.feature.name << "_from_" << sweep.first_width;
}

class EveryWidth : public testing::TestWithParam<WidthSweep> {};

TEST_P(EveryWidth, GivesTheReferencesBitsAtEachSimdLevel) {
  const WidthSweep& sweep = GetParam();
  const std::vector<SimdLevel> levels = supported_simd_levels();
  if (levels.size() == 1) GTEST_SKIP() << "no vector code runs here";
  for (int width = sweep.first_width; width <= sweep.last_width; ++width) {
    for (const int bits : {8, 10}) {
      const Format format{width, sweep.height + width % 3, bits, Chroma::yuv444};
      const Pattern pattern = sweep.feature.name == "cambi" ? Pattern::ramp : Pattern::noise;
      const Clip clip = make_clip(format, pattern, sweep.frames);
      const ClipScores expected = score_features(clip, {sweep.feature});
      for (const SimdLevel level : std::span(levels).subspan(1)) {
        SCOPED_TRACE(testing::Message() << clip.description << " with " << to_string(level));
        expect_same_bits(score_features(clip, {sweep.feature}, {.level = level}), expected);
      }
    }
  }
}

// The widest vectors hold 32 samples. VIF and ADM go on until their last scale passes one, and a second sweep
// takes VIF from one strip to two.
const WidthSweep kWidthSweeps[] = {
    {{"vif"}, 8, 280, 8},
    {{"vif"}, 460, 520, 8},
    {{"adm"}, 17, 290, 17},
    {{"motion"}, 1, 72, 3, 2},
    {{"psnr"}, 1, 72, 1},
    {{"ciede"}, 1, 40, 1},
    {{"xpsnr"}, 1, 80, 44, 2},
    {{"ssimulacra2"}, 8, 72, 8},
    {{"butteraugli"}, 8, 72, 14},
    {{"psnr_hvs"}, 8, 128, 8},
    {{"float_ssim"}, 11, 150, 11},
    {{"float_ms_ssim"}, 161, 178, 161},
    {{"cambi"}, 1, 72, 216},
    {{"speed_chroma"}, 80, 114, 80},
    {{"speed_temporal"}, 80, 114, 80, 2},
    {{"float_motion"}, 3, 40, 3, 2},
    {{"float_ansnr"}, 3, 40, 3},
    {{"float_vif"}, 16, 56, 16},
    {{"float_adm"}, 17, 56, 17},
};

INSTANTIATE_TEST_SUITE_P(Of, EveryWidth, testing::ValuesIn(kWidthSweeps), testing::PrintToStringParamName());

}  // namespace
}  // namespace acuity::test
