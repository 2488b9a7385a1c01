#include <gmock/gmock.h>

#include <random>

#include "engine/engine.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

using Rows = std::vector<std::vector<double>>;

// One metric of each kind: with history and lag, with aggregates, and with neither.
Settings mixed_settings(int threads = 1) {
  return {.features = {{"motion", {{"motion_five_frame_window", "true"}, {"motion_moving_average", "true"}}},
                       {"motion"},
                       {"psnr", {{"enable_apsnr", "true"}}},
                       {"adm", {{"adm_skip_scale0", "true"}}}},
          .backend = Backend::cpu,
          .threads = threads};
}

const Clip& long_clip() {
  static const Clip clip = make_clip({24, 20}, Pattern::natural, 45);
  return clip;
}

ScoreSink keep_in(Rows& rows) {
  return
      [&rows](const FrameScores& scores) { rows.emplace_back(scores.values.begin(), scores.values.end()); };
}

class Engines : public ProcessorTest {
 protected:
  static std::shared_ptr<gpu::Device> device() {
    return GetParam().backend == Backend::cpu ? nullptr : shared_device(GetParam().backend);
  }
  const ClipScores whole = score_clip(long_clip(), mixed_settings());
};
INSTANTIATE_TEST_SUITE_P(On, Engines,
                         testing::Values(Processor{}, Processor{Backend::cuda}, Processor{Backend::vulkan}),
                         testing::PrintToStringParamName());

TEST_P(Engines, ThreadsChangeNothing) {
  for (const int threads : {1, 2, 16}) {
    const ClipScores scores = score_clip(long_clip(), mixed_settings(threads), GetParam());
    EXPECT_EQ(scores.rows, whole.rows);
    EXPECT_EQ(scores.aggregates, whole.aggregates);
  }
}

TEST(Scorer, WaitsForAFrameWithoutEndingTheClip) {
  const Clip& clip = long_clip();
  Rows rows;
  Scorer scorer(clip.format, mixed_settings(4), keep_in(rows));
  ASSERT_EQ(scorer.lag(), 2);
  for (int frame = 0; frame < std::ssize(clip.reference); ++frame) {
    scorer.push(clip.reference[frame].view(), clip.distorted[frame].view());
    scorer.wait_for(frame);
    scorer.wait_for(frame - 2);
    ASSERT_EQ(std::ssize(rows), std::max(0, frame - 1));
  }
  scorer.finish();
  EXPECT_EQ(rows, score_clip(clip, mixed_settings()).rows);
}

TEST_P(Engines, RangesAndSubsamplingKeepTheWholeRunsScores) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 20; ++trial) {
    Settings settings = mixed_settings(3);
    settings.range.first = static_cast<i64>(trial < 6 ? trial : random() % 45);
    settings.range.end = settings.range.first + 1 + static_cast<i64>(random() % 20);
    settings.subsample = 1 + trial % 3;
    std::vector<i64> frames;
    Rows rows;
    for (i64 frame = settings.range.first; frame < std::min<i64>(settings.range.end, 45); ++frame) {
      if (frame % settings.subsample != 0) continue;
      frames.push_back(frame);
      rows.push_back(whole.rows[frame]);
    }
    const ClipScores scores = score_clip(long_clip(), settings, GetParam());
    EXPECT_EQ(scores.frames, frames);
    EXPECT_EQ(scores.rows, rows);
  }
}

TEST_P(Engines, SubsamplingWithNoWorkOnSkippedFrames) {
  const Settings settings{.features = {{"psnr"}}, .threads = 4, .subsample = 7};
  const ClipScores scores = score_clip(long_clip(), settings, GetParam());
  ASSERT_EQ(scores.rows.size(), 7U);
  EXPECT_EQ(scores.at(6, "psnr_cr"), whole.at(42, "psnr_cr"));
}

TEST_P(Engines, EachEncodeScoresAsItWouldAlone) {
  Clip other = long_clip();
  other.distorted = make_clip(other.format, Pattern::sharpened, 45).distorted;
  Settings settings = mixed_settings(4);
  settings.encodes = 2;
  std::array<Rows, 2> rows;
  Engine engine(
      other.format, settings, [&](const FrameScores& scores) { keep_in(rows.at(scores.encode))(scores); },
      device());
  for (int frame = 0; frame < 45; ++frame) {
    engine.push([&](const FrameBuffers& buffers) {
      copy_picture(other.reference[frame].view(), buffers.reference, other.format);
      copy_picture(long_clip().distorted[frame].view(), buffers.distorted[0], other.format);
      copy_picture(other.distorted[frame].view(), buffers.distorted[1], other.format);
    });
  }
  engine.finish();
  const ClipScores alone = score_clip(other, mixed_settings());
  EXPECT_EQ(rows[0], whole.rows);
  EXPECT_EQ(rows[1], alone.rows);
  EXPECT_EQ(engine.aggregates(1).at(0).value, alone.aggregates.at("apsnr_y"));
}

TEST_P(Engines, FramesOnTheDeviceScoreAsFramesOnTheHost) {
  if (!device()) GTEST_SKIP() << "for GPUs";
  const Clip& clip = long_clip();
  Rows rows;
  std::vector<std::unique_ptr<gpu::Buffer>> frames;
  Engine engine(clip.format, mixed_settings(), keep_in(rows), device());
  for (int frame = 0; frame < 45; ++frame) {
    std::vector<std::byte> block(engine.layout().bytes());
    copy_picture(clip.reference[frame].view(), engine.layout().writable(block.data(), 0), clip.format);
    copy_picture(clip.distorted[frame].view(), engine.layout().writable(block.data(), 1), clip.format);
    const Address start = frames.emplace_back(gpu::upload(*device(), block))->address();
    std::array<ImportedPicture, 2> pair;
    for (int picture = 0; picture < 2; ++picture) {
      for (int plane = 0; plane < kMaxPlanes; ++plane) {
        const gpu::DevicePlane placed = engine.layout().on_device(start, picture, plane);
        pair[picture][plane] = {placed.address, placed.stride * clip.format.sample_bytes()};
      }
    }
    engine.push_imported(pair);
  }
  engine.finish();
  EXPECT_EQ(rows, whole.rows);
}

TEST_P(Engines, AFailedLoadEndsTheClipAndKeepsItsScores) {
  Clip shorter = long_clip();
  shorter.reference.erase(shorter.reference.begin() + 30, shorter.reference.end());
  const Rows expected = score_clip(shorter, mixed_settings()).rows;
  for (const bool deferred : {false, true}) {
    Rows rows;
    Engine engine(shorter.format, mixed_settings(4), keep_in(rows), device());
    const auto push_all = [&] {
      for (int frame = 0; frame < 45; ++frame) {
        const FrameLoader load = [&shorter, frame](const FrameBuffers& buffers) {
          copy_picture(shorter.reference.at(frame).view(), buffers.reference, shorter.format);
          copy_picture(shorter.distorted[frame].view(), buffers.distorted[0], shorter.format);
        };
        deferred ? engine.push_deferred(load) : engine.push(load);
      }
      engine.finish();
    };
    EXPECT_THROW(push_all(), std::out_of_range);
    engine.finish();
    EXPECT_EQ(rows, expected);
  }
}

TEST(Scorer, ScoresAreFinalAfterAFixedLag) {
  const Clip& clip = long_clip();
  Rows rows;
  Scorer scorer(clip.format, {.features = {{"motion"}}, .backend = Backend::cpu, .threads = 1},
                keep_in(rows));
  for (int frame = 0; frame < 10; ++frame) {
    scorer.push(clip.reference[frame].view(), clip.distorted[frame].view());
    EXPECT_EQ(rows.size(), std::max(0, frame - 1));
  }
  scorer.finish();
  EXPECT_EQ(rows.size(), 10U);
  EXPECT_THROW(scorer.push(clip.reference[0].view(), clip.distorted[0].view()), Error);
}

TEST(Scorer, OnlyPlanesThatAreReadHaveRoom) {
  Scorer scorer({24, 20}, {.features = {{"motion"}}, .backend = Backend::cpu}, nullptr);
  scorer.push([](const FrameBuffers& buffers) {
    EXPECT_NE(buffers.reference[0].data, nullptr);
    EXPECT_EQ(buffers.reference[1].data, nullptr);
    EXPECT_EQ(buffers.distorted[0][0].data, nullptr);
  });
}

TEST(Scorer, APictureOfAnotherSizeIsRefused) {
  Scorer scorer({32, 20}, mixed_settings(), nullptr);
  EXPECT_THROW(scorer.push(long_clip().reference[0].view(), long_clip().distorted[0].view()), Error);
}

TEST(Scorer, ASinkThatThrowsIsNotCalledAgain) {
  int calls = 0;
  Scorer scorer(long_clip().format, mixed_settings(4), [&calls](const FrameScores&) {
    if (++calls == 3) throw std::runtime_error("full");
  });
  const auto push_all = [&] {
    for (int i = 0; i < 45; ++i)
      scorer.push(long_clip().reference[i].view(), long_clip().distorted[i].view());
    scorer.finish();
  };
  EXPECT_THROW(push_all(), std::runtime_error);
  scorer.finish();
  EXPECT_EQ(calls, 3);
}

TEST(BackendChoice, AutomaticNeverTakesASoftwareDevice) {
  EXPECT_FALSE(Scorer({24, 20}, {.features = {{"psnr"}}}, nullptr).device().software);
}

TEST(BackendChoice, AutomaticKeepsAShortClipOnTheCpu) {
  EXPECT_EQ(Scorer({576, 324}, {.features = {{"psnr"}}, .expected_frames = 48}, nullptr).device().backend,
            Backend::cpu);
}

TEST(BackendChoice, ANamedDeviceThatIsMissingIsAnError) {
  for (const Backend backend : {Backend::automatic, Backend::cpu, Backend::cuda, Backend::vulkan}) {
    EXPECT_THROW(Scorer({24, 20}, {.features = {{"psnr"}}, .backend = backend, .device = 99}, nullptr),
                 Error);
  }
}

TEST(BackendChoice, TheMaskChoosesEachLevel) {
  for (const SimdLevel level : supported_simd_levels()) {
    const Scorer scorer({24, 20}, {.backend = Backend::cpu, .cpu_mask = cpu_mask_for(level)}, nullptr);
    EXPECT_THAT(scorer.device().name, testing::EndsWith(std::string(to_string(level))));
  }
}

}  // namespace
}  // namespace acuity::test
