#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <filesystem>
#include <random>

#include "core/refusal.h"
#include "metrics/cambi/visibility.h"
#include "metrics/grid.h"
#include "support/processors.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

// Luma from level(frame, x, y) in 10-bit levels. The reference is the mirror image.
template <class Level>
Clip paint(int width, int height, int bits, int frames, Level level) {
  const Format format{width, height, bits};
  Clip clip{.format = format, .description = to_string(format)};
  for (int frame = 0; frame < frames; ++frame) {
    OwnedPicture& reference = clip.reference.emplace_back(format);
    OwnedPicture& distorted = clip.distorted.emplace_back(format);
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const int sample =
            std::clamp(static_cast<int>(std::ldexp(level(frame, x, y), bits - 10)), 0, (1 << bits) - 1);
        distorted.set(0, x, y, sample);
        reference.set(0, width - 1 - x, y, sample);
      }
    }
  }
  return clip;
}

// Frame 0 has dark, curved bands with specks and a noisy stripe. Frame 1 has small patches of levels from all
// over the range, both ends included.
Clip banded_clip(int width, int height, int bits) {
  std::mt19937 random(width + height + bits);
  return paint(width, height, bits, 2, [&](int frame, int x, int y) {
    const double speck = random() % 16 == 0 || (x + y) % 97 < 9 ? static_cast<double>(random() % 9) : 0;
    if (frame == 0) return 62 + speck + std::floor(0.09 * x + 0.13 * y + 4 * std::sin(0.05 * (x - y)));
    const int area = (x / 40 + y / 20 * 3) % 7;
    return std::floor(-2 + area * 170.6 + (x / 9 + y / 7 * 2) % (area % 2 == 0 ? 5 : 37)) + 0.75;
  });
}

// The left half is at `level`, and the right `step` above it.
Clip two_bands(int level, int step, int frames = 1) {
  return paint(320, 16, 10, frames, [=](int, int x, int) { return x < 160 ? level : level + step; });
}

double first_score(const Clip& clip, const OptionValues& options = {}) {
  return score_features(clip, {{"cambi", options}}).rows.at(0).at(0);
}

// For is_refused().
auto scoring(const Clip& clip, const OptionValues& options, const Processor& processor = {}) {
  return [=] { (void)score_features(clip, {{"cambi", options}}, processor); };
}

std::vector<u16> read_map(const ScratchFolder& folder, const std::string& name) {
  const std::string bytes = folder.read(name);
  std::vector<u16> values(bytes.size() / sizeof(u16));
  bytes.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(u16));
  return values;
}

class Cambi : public ProcessorTest {
 protected:
  // With the maps, the sums hold the value of every pixel.
  void expect_reference_maps(const Clip& clip, OptionValues options) const {
    options["heatmaps_path"] = folder.path();
    expect_reference_result(clip, {{"cambi", options}});
  }

  ScratchFolder folder;
};
ACUITY_ON_FAST_PROCESSORS(Cambi);

TEST_P(Cambi, EqualsTheReferenceAtAnySizeAndDepth) {
  for (const Format& format :
       {Format{216, 1, 8}, Format{1, 217, 10}, Format{219, 2, 9}, Format{3, 216, 12}, Format{241, 49, 8},
        Format{256, 67, 10}, Format{35, 223, 16}, Format{233, 26, 11}}) {
    expect_reference_maps(banded_clip(format.width, format.height, format.bits),
                          {{"window_size", "127"}, {"tvi_threshold", "0.002"}});
  }
}

TEST_P(Cambi, EqualsTheReferenceOnExtremePictures) {
  for (const Pattern pattern : kAllPatterns) {
    expect_reference_result(make_clip({217, 19, 10}, pattern, 2), {{"cambi", {{"window_size", "127"}}}});
  }
}

TEST_P(Cambi, EqualsTheReferenceWithWideWindows) {
  // Radii of 8, 16, 17 and 32, where the fast paths change their layout.
  for (const int width : {790, 1530, 1610, 3050}) {
    expect_reference_maps(banded_clip(width, 7, 10), {{"window_size", "127"}, {"tvi_threshold", "0.002"}});
  }
  expect_reference_maps(banded_clip(7, 3050, 10), {{"window_size", "127"}});
}

TEST_P(Cambi, EqualsTheReferenceForEveryContrast) {
  for (const char* contrast : {"0", "1", "3", "5"}) {
    expect_reference_maps(banded_clip(290, 37, 12),
                          {{"max_log_contrast", contrast}, {"eotf", "pq"}, {"window_size", "127"}});
  }
}

TEST_P(Cambi, EqualsTheReferenceWhenAWindowHoldsManyLevels) {
  // The widest window and the most steps, on patches of random levels in the first tiles.
  std::mt19937 random(1);
  const Grid<int> patches(24, 16, [&](int, int) { return random() % 1024; });
  const Clip clip = paint(2970, 64, 10, 1, [&](int, int x, int y) {
    return x < 96 ? patches(x / 4, y / 4) : (x + 2 * y) % 1000;
  });
  expect_reference_result(clip,
                          {{"cambi", {{"max_log_contrast", "5"}, {"eotf", "pq"}, {"window_size", "127"}}}});
}

TEST_P(Cambi, EqualsTheReferenceForSeveralVariants) {
  expect_reference_result(
      banded_clip(323, 157, 10),
      {{"cambi", {{"cambi_vis_lum_threshold", "0.06"}, {"cambi_max_val", "17"}}},
       {"cambi", {{"cambi_vis_lum_threshold", "0.06"}}},
       {"cambi", {{"cambi_vis_lum_threshold", "200"}}},
       {"cambi",
        {{"enc_width", "217"}, {"enc_height", "151"}, {"enc_bitdepth", "8"}, {"window_size", "127"}}},
       {"cambi", {{"full_ref", "true"}, {"src_width", "401"}, {"src_height", "200"}}}});
}

TEST_P(Cambi, SelectsTheLargestValues) {
  std::vector<FeatureRequest> requests;
  for (const char* share : {"0.0001", "0.004", "0.1", "0.3", "1"}) {
    requests.push_back({"cambi", {{"topk", share}, {"window_size", "127"}}});
  }
  expect_reference_result(banded_clip(400, 45, 10), requests);
  expect_reference_result(two_bands(100, 2), requests);  // many ties
}

TEST_P(Cambi, EqualsTheReferenceWithTheSpeedUp) {
  // Only the corner is flat, since the reference is slow there.
  static const Clip kClip = paint(1921, 1081, 8, 1, [](int, int x, int y) {
    return x < 1650 || y < 950 ? (x + 2 * y) * 20 % 1000 : 80 + (x / 13 + y / 10) % 9 * 4;
  });
  static const std::vector<FeatureRequest> kRequests{{"cambi", {{"cambi_high_res_speedup", "1080"}}}};
  static const ClipScores kExpected = score_features(kClip, kRequests);
  EXPECT_GT(kExpected.rows[0][0], 0);
  EXPECT_EQ(score_features(kClip, kRequests, GetParam()).sums, kExpected.sums);
}

TEST_P(Cambi, NamesASampleAboveItsBitDepth) {
  Clip clip = banded_clip(433, 150, 10);
  clip.distorted[1].set(0, 432, 149, 1024);
  clip.reference[0].set(0, 5, 0, 65535);
  for (const Processor& processor : {Processor{}, GetParam()}) {
    EXPECT_THAT(scoring(clip, {}, processor),
                is_refused(ErrorKind::input, "1024 in frame 1 of the distorted"));
    EXPECT_THAT(scoring(clip, {{"full_ref", "true"}}, processor),
                is_refused(ErrorKind::input, "65535 in frame 0 of the reference"));
    // No sample of the last column is picked.
    EXPECT_THAT(scoring(clip, {{"enc_width", "216"}, {"enc_height", "150"}}, processor),
                is_refused(ErrorKind::input, "1024 in frame 1"));
  }
}

std::vector<int> highest_levels(cambi::Eotf eotf) {
  std::vector<int> levels;
  for (const cambi::Step& step : cambi::visible_steps(eotf, 8, 0.019, 0)) levels.push_back(step.highest);
  return levels;
}

TEST(CambiTables, MatchLibvmaf) {
  EXPECT_THAT(highest_levels(cambi::Eotf::bt1886),
              testing::ElementsAre(178, 305, 432, 559, 686, 813, 1023, 1023));
  EXPECT_THAT(highest_levels(cambi::Eotf::pq),
              testing::ElementsAre(233, 1023, 1023, 1023, 1023, 1023, 1023, 1023));
  EXPECT_EQ(cambi::visible_steps(cambi::Eotf::bt1886, 4, 0.019, 0.06)[3].lowest, 71);

  std::map<int, std::vector<int>> by_ulps;
  for (int count = 1; count < std::ssize(cambi::reciprocals()); ++count) {
    by_ulps[std::bit_cast<int>(cambi::reciprocals()[count]) - std::bit_cast<int>(1 / static_cast<f32>(count))]
        .push_back(count);
  }
  EXPECT_THAT(by_ulps[1], testing::ElementsAre(82, 83, 244, 488, 564, 614, 664, 1419, 1699, 1906, 2443, 2740,
                                               3812, 4130));
  EXPECT_EQ(by_ulps[-1].size(), 28);
  EXPECT_EQ(by_ulps[0].size(), 4225 - 42);
}

TEST(CambiScores, OnlyVisibleStepsScore) {
  EXPECT_EQ(first_score(two_bands(100, 0)), 0);
  EXPECT_GT(first_score(two_bands(100, 1)), 0);
  EXPECT_EQ(first_score(two_bands(100, 2)), 2 * first_score(two_bands(100, 1)));
  EXPECT_EQ(first_score(two_bands(100, 5)), 0);  // an edge
  EXPECT_GT(first_score(two_bands(100, 5), {{"max_log_contrast", "3"}}), 0);
  EXPECT_EQ(first_score(two_bands(179, 1)), 0);  // too bright for so small a step
  EXPECT_GT(first_score(two_bands(179, 1), {{"cambi_eotf", "pq"}}), 0);
  EXPECT_GT(first_score(two_bands(66, 1)), 0);
  EXPECT_EQ(first_score(two_bands(66, 1), {{"cambi_vis_lum_threshold", "0.06"}}), 0);
}

TEST(CambiScores, TheDifferenceIsTakenBeforeTheLimit) {
  Clip clip = two_bands(100, 4);
  clip.reference = two_bands(100, 3).distorted;
  const double distorted = first_score(clip);
  const double limit = 0.25;
  ASSERT_LT(distorted / 4, limit);
  ASSERT_GT(distorted * 3 / 4, limit);
  const ClipScores scores =
      score_features(clip, {{"cambi", {{"full_ref", "true"}, {"cambi_max_val", "0.25"}}}});
  EXPECT_EQ(scores.at(0, "cambi_cmxv_0.25"), limit);
  EXPECT_EQ(scores.at(0, "cambi_source"), limit);
  EXPECT_NEAR(scores.at(0, "cambi_full_reference"), distorted / 4, 1e-7);
  std::swap(clip.reference, clip.distorted);
  EXPECT_EQ(score_features(clip, {{"cambi", {{"full_ref", "true"}}}}).at(0, "cambi_full_reference"), 0);
}

TEST(CambiScores, RefusesWhatItCannotMeasure) {
  const auto blank = [](int width, int height) { return Clip{.format = {width, height, 8}}; };
  EXPECT_THAT(scoring(blank(215, 215), {}), is_refused(ErrorKind::unsupported, "a side of at least 216"));
  EXPECT_THAT(scoring(blank(4096, 2160), {}), is_refused(ErrorKind::unsupported, "it is 67"));
  EXPECT_THAT(scoring(blank(640, 360), {{"src_width", "700"}, {"src_height", "300"}}),
              is_refused(ErrorKind::option, "700x300"));
  EXPECT_THAT(scoring(blank(13000, 13000), {{"window_size", "15"}, {"max_log_contrast", "5"}, {"topk", "1"}}),
              is_refused(ErrorKind::unsupported, "lower max_log_contrast"));
}

TEST(CambiHeatMaps, HoldEachFrameAtItsPlace) {
  const ScratchFolder folder;
  const std::vector<FeatureRequest> request{{"cambi", {{"heatmaps_path", folder.path()}}}};
  const std::string name = "cambi_heatmap_scale_0_320x16_16b.gray";
  (void)score_features(two_bands(100, 4, 3), request);
  (void)score_features(two_bands(100, 4, 1), request);
  EXPECT_EQ(read_map(folder, name).size(), 320 * 16);
  (void)score_clip(two_bands(100, 2, 2), {.features = request, .range = {1, 2}});

  // Beside the edge a 3x3 window splits 6 to 3, which gives twice the weight, and white is 9.
  const std::vector<u16> maps = read_map(folder, name);
  ASSERT_EQ(maps.size(), 2 * 320 * 16);
  EXPECT_THAT(std::vector(&maps[8 * 320 + 158], &maps[8 * 320 + 162]),
              testing::ElementsAre(0, 58253, 58253, 0));
  EXPECT_EQ(maps[(16 + 8) * 320 + 160], 29126);
  EXPECT_EQ(read_map(folder, "cambi_heatmap_scale_4_20x1_16b.gray").size(), 2 * 20);
}

TEST(CambiHeatMaps, StayWhiteAtTheLargestValue) {
  // White is 13 for steps of up to 8. At a corner a 3x3 window splits 5 to 4, and this step then gives 13.3.
  const ScratchFolder folder;
  const Clip corner = paint(320, 32, 10, 1, [](int, int x, int y) { return x < 160 && y < 16 ? 100 : 108; });
  (void)first_score(corner, {{"heatmaps_path", folder.path()}, {"max_log_contrast", "3"}});
  EXPECT_EQ(read_map(folder, "cambi_heatmap_scale_0_320x32_16b.gray").at(15 * 320 + 159), 65535);
}

TEST(CambiHeatMaps, FailuresNameThePath) {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path("cambi_heatmap_scale_2_80x4_16b.gray"));
#ifdef _WIN32
  const std::string cause = "Permission denied";
#else
  const std::string cause = "Is a directory";
#endif
  EXPECT_THAT(scoring(two_bands(100, 1), {{"heatmaps_path", folder.path()}}),
              is_refused(ErrorKind::output, "scale_2_80x4_16b.gray: " + cause));
  const std::string under_a_file = folder.write("file", "") + "/maps";
  EXPECT_THAT(scoring(two_bands(100, 1), {{"heatmaps_path", under_a_file}}),
              is_refused(ErrorKind::output, under_a_file));
}

}  // namespace
}  // namespace acuity::test
