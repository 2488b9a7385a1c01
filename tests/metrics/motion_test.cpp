#include "support/processors.h"

namespace acuity::test {
namespace {

const std::vector<FeatureRequest> kBothWindows{
    {"motion", {{"debug", "true"}}},
    {"motion", {{"motion_five_frame_window", "true"}, {"motion_moving_average", "true"}}}};

class Motion : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(Motion);

TEST_P(Motion, EqualsTheReference) {
  for (const Format& format :
       {Format{1, 1, 8}, Format{2, 3, 10}, Format{3, 2, 16}, Format{131, 35, 8}, Format{64, 33, 10},
        Format{37, 9, 14}, Format{33, 8, 15}, Format{250, 7, 16}}) {
    for (const Pattern pattern : kAllPatterns)
      expect_reference_result(make_clip(format, pattern, 4), kBothWindows);
  }
}

// Vector code takes a shorter way through the rows whose differences are all small.
TEST_P(Motion, EqualsTheReferenceAroundTheLargestSmallDifference) {
  for (const int bits : {8, 10, 14, 15, 16}) {
    const int limit = 1 << (bits - 1);
    for (const int difference : {limit - 1, limit, 2 * limit - 1}) {
      Clip clip = make_clip({70, 24, bits}, Pattern::identical, 3);
      for (int frame = 0; frame < 3; ++frame) {
        for (int i = 0; i < 70 * 24; ++i) {
          const int row = i / 70;
          const bool differs = frame == 1 && (row == 0 || (row >= 9 && row < 16) || i == 70 * 24 - 1);
          clip.reference[frame].set(0, i % 70, row, differs ? difference : 0);
        }
      }
      expect_reference_result(clip, kBothWindows);
    }
  }
}

// The blur leaves a flat difference as it is.
Clip flat_clip(const std::vector<int>& levels) {
  Clip clip = make_clip({4, 4, 8}, Pattern::identical, static_cast<int>(levels.size()));
  for (std::size_t frame = 0; frame < levels.size(); ++frame) {
    for (int i = 0; i < 16; ++i) clip.reference[frame].set(0, i % 4, i / 4, levels[frame]);
  }
  return clip;
}

std::vector<double> series(const std::vector<int>& levels, const OptionValues& options,
                           const std::string& name) {
  const ClipScores scores = score_features(flat_clip(levels), {{"motion", options}});
  std::vector<double> values;
  for (std::size_t row = 0; row < scores.rows.size(); ++row) values.push_back(scores.at(row, name));
  return values;
}

using Values = std::vector<double>;

TEST(MotionScores, Motion2HidesASceneCut) {
  EXPECT_EQ(series({10, 15, 18, 118, 122}, {}, "integer_motion2"), (Values{0, 3, 3, 4, 4}));
  EXPECT_EQ(series({10, 15, 18, 118, 122}, {}, "integer_motion3"), (Values{5, 3, 3, 4, 4}));
}

TEST(MotionScores, FiveFrameWindowOnShortClips) {
  const OptionValues wide{{"motion_five_frame_window", "true"}};
  EXPECT_EQ(series({0, 1}, wide, "integer_motion3_mffw"), (Values{0, 0}));
  EXPECT_EQ(series({0, 1, 3}, wide, "integer_motion3_mffw"), (Values{3, 3, 3}));
  EXPECT_EQ(series({0, 1, 3, 8}, wide, "integer_motion2_mffw"), (Values{0, 0, 7, 7}));
  EXPECT_EQ(series({0, 1, 3, 8, 20}, wide, "integer_motion3_mffw"), (Values{3, 3, 7, 3, 17}));
}

TEST(MotionScores, OptionsShapeMotion3) {
  EXPECT_EQ(series({0, 10, 30}, {{"motion_blend_factor", "0.5"}, {"motion_blend_offset", "4"}},
                   "integer_motion3_mbf_0.5_mbo_4"),
            (Values{7, 7, 12}));
  EXPECT_EQ(series({0, 10, 30},
                   {{"motion_fps_weight", "2"}, {"motion_max_val", "30"}, {"motion_moving_average", "true"}},
                   "integer_motion3_mfw_2_mmxv_30_mma"),
            (Values{20, 20, 25}));
  EXPECT_EQ(series({0, 10, 30}, {{"motion_force_zero", "true"}}, "integer_motion3_force_0"),
            (Values{0, 0, 0}));
}

}  // namespace
}  // namespace acuity::test
