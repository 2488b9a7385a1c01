// The conversion to ICtCp as a stage of the engine.
#include <gmock/gmock.h>

#include <deque>

#include "engine/engine.h"
#include "hdr/pictures.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// With a feature that looks back at the frame before.
Model small_hdr_model(const std::string& more = "", const std::string& name = "vmaf") {
  return Model::from_json(hdr_model_json(more, R"("psnr_y", "VMAF_integer_feature_motion2_score")"), name,
                          {.name = name});
}

Clip in_ictcp(const Clip& clip) {
  Clip converted{{clip.format.width, clip.format.height, 16}};
  for (const auto side : {&Clip::reference, &Clip::distorted}) {
    for (const OwnedPicture& picture : clip.*side) {
      ConversionTrial trial({clip.format, kHdr10}, converted.format);
      copy_picture(picture.view(), trial.source(), clip.format);
      const std::vector<u16> samples = trial.on_cpu(SimdLevel::reference);
      OwnedPicture& result = (converted.*side).emplace_back(converted.format);
      auto next = samples.begin();
      for (int plane = 0; plane < kMaxPlanes; ++plane) {
        for (int y = 0; y < converted.format.plane_height(plane); ++y) {
          for (int x = 0; x < converted.format.plane_width(plane); ++x) result.set(plane, x, y, *next++);
        }
      }
    }
  }
  return converted;
}

void expect_column(const ClipScores& actual, const std::string& name, const ClipScores& expected,
                   const std::string& expected_name) {
  ASSERT_EQ(actual.frames, expected.frames);
  for (std::size_t row = 0; row < expected.rows.size(); ++row)
    EXPECT_EQ(actual.at(row, name), expected.at(row, expected_name)) << name << " of row " << row;
}

class ConversionStage : public ProcessorTest {};

// The clip is longer than the ring, and one of the features has no kernels.
TEST_P(ConversionStage, ServesTheModelAndOnRequestEveryMetric) {
  const Clip clip = make_clip({48, 32, 10}, Pattern::natural, 13);
  Settings settings{.features = {{"psnr"}, {"motion"}, {"float_moment"}}, .threads = 2, .subsample = 2};
  const ClipScores as_given = score_clip(clip, settings);
  const ClipScores converted = score_clip(in_ictcp(clip), settings);
  settings.models = {small_hdr_model()};
  settings.reference_colour = kHdr10;

  const ClipScores apart = score_clip(clip, settings, GetParam());
  for (const std::string& name : as_given.names) expect_column(apart, name, as_given, name);
  expect_column(apart, "vmaf", converted, "psnr_y");
  expect_column(apart, "psnr_cr_ictcp", converted, "psnr_cr");
  expect_column(apart, "integer_motion2_ictcp", converted, "integer_motion2");

  settings.convert_all = true;
  const ClipScores together = score_clip(clip, settings, GetParam());
  for (const std::string& name : converted.names) expect_column(together, name, converted, name);
}

TEST_P(ConversionStage, ServesImportedFramesOfTwoFormats) {
  if (GetParam().backend == Backend::cpu) GTEST_SKIP() << "only a device imports";
  const std::vector<hdr::Signal> originals{{{32, 16, 10}, kHdr10}, {{20, 10, 8}, kHdr10}};
  const std::array clips{make_clip(originals[0].format, Pattern::natural, 2),
                         make_clip(originals[1].format, Pattern::natural, 2)};
  const std::shared_ptr<gpu::Device> device = shared_device(GetParam().backend);
  std::deque<std::unique_ptr<gpu::Buffer>> buffers;
  const auto scores_of = [&](bool imported) {
    std::vector<double> values;
    Engine engine(
        originals[0].format,
        {.models = {Model::from_json(hdr_model_json(), "small")}, .backend = Backend::cpu},
        [&](const FrameScores& scores) {
          values.insert(values.end(), scores.values.begin(), scores.values.end());
        },
        imported ? device : nullptr, {}, Trust::blindly, originals);
    for (int frame = 0; frame < 2; ++frame) {
      const std::array pair{clips[0].reference[frame].view(), clips[1].distorted[frame].view()};
      std::array<ImportedPicture, 2> on_device;
      for (int i = 0; imported && i < 2 * kMaxPlanes; ++i) {
        const Plane& plane = pair[i % 2][i / 2];
        buffers.push_back(
            gpu::upload(*device, {plane.data, static_cast<std::size_t>(plane.stride * plane.height)}));
        on_device[i % 2][i / 2] = {buffers.back()->address(), static_cast<int>(plane.stride)};
      }
      imported ? engine.push_imported(on_device) : engine.push([&](const FrameBuffers& to) {
        copy_picture(pair[0], to.reference, originals[0].format);
        copy_picture(pair[1], to.distorted[0], originals[1].format);
      });
    }
    engine.finish();
    return values;
  };
  EXPECT_EQ(scores_of(false).size(), 8U);
  EXPECT_EQ(scores_of(true), scores_of(false));
}

ACUITY_ON_FAST_PROCESSORS(ConversionStage);

TEST(ConversionPlan, ConvertsTheReferenceOnceAndCopiesOnlyWhatDiffers) {
  constexpr Format kLarge{96, 54, 10};
  const std::vector<hdr::Signal> originals{{kLarge, kHdr10}, {kLarge, kHdr10}, {{64, 36, 8}, kHdr10}};
  Settings settings{.models = {small_hdr_model()}, .encodes = 2, .reference_colour = kHdr10};
  const WorkPlan alone = make_work_plan(kLarge, settings, {}, all_metrics(), originals);
  EXPECT_EQ(FrameLayout(alone).pictures(), 3);
  EXPECT_EQ(alone.scored_format(), (Format{96, 54, 16}));

  settings.features = {{"vif"}};
  const WorkPlan mixed = make_work_plan(kLarge, settings, {}, all_metrics(), originals);
  const FrameLayout layout(mixed);
  const PlannedMetric& vif = mixed.metrics.back();
  EXPECT_EQ(layout.seen_by(vif, 0), 0);
  EXPECT_EQ(layout.seen_by(vif, 1), 1);
  EXPECT_EQ(layout.format(layout.seen_by(vif, 2)), kLarge);
  EXPECT_EQ(layout.format(2), originals[2].format);
  EXPECT_EQ(mixed.scored_format(), kLarge);
}

TEST(ConversionPlan, RefusesWhatItCannotConvert) {
  const auto planning = [](Format format, Colour colour) {
    return [=] { (void)make_work_plan(format, {.models = {small_hdr_model()}, .reference_colour = colour}); };
  };
  EXPECT_THAT(planning({64, 36}, {.transfer = Transfer::pq}),
              ThrowsMessage<Error>(HasSubstr("primaries and matrix")));
  EXPECT_THAT(planning({64, 35}, kHdr10), ThrowsMessage<Error>(HasSubstr("even size")));
  EXPECT_THAT(planning({64, 36, 8, Chroma::grey}, kHdr10), ThrowsMessage<Error>(HasSubstr("needs chroma")));
  EXPECT_THAT(planning({64, 36}, {Range::limited, Matrix::ictcp, Primaries::bt709, Transfer::pq}),
              ThrowsMessage<Error>(HasSubstr("cannot convert")));
  EXPECT_THAT(planning({64, 36}, {Range::limited, Matrix::bt2020, Primaries::bt2020, Transfer::linear}),
              ThrowsMessage<Error>(HasSubstr("the trc linear")));
}

TEST(ConversionPlan, ARunHasOneTarget) {
  const Model on_display = small_hdr_model(R"("resolution": {"display": 1080},)", "large");
  EXPECT_THAT(
      [&] {
        check_requests({.models = {small_hdr_model(), on_display}});
      },
      ThrowsMessage<Error>(HasSubstr("displays")));
  const Model sdr = Model::from_json(R"({"model_dict": {"norm_type": "none", "feature_names": ["psnr_y"],
    "model": "svm_type nu_svr\nkernel_type linear\ntotal_sv 1\nrho 0\nSV\n1 1:1 \n"}})",
                                     "sdr");
  EXPECT_NO_THROW(check_requests({.models = {sdr, on_display}}));
  EXPECT_THROW(check_requests({.models = {sdr, on_display}, .convert_all = true}), Error);
}

TEST(ConversionPlan, AModelMayAssumeTheColourOfAPairWithoutOne) {
  Settings settings{.models = {small_hdr_model(R"("assumed_color_if_untagged":
    {"range": "limited", "primaries": "bt2020", "trc": "smpte2084", "matrix": "bt2020nc"},)")}};
  EXPECT_THAT(make_work_plan({64, 36}, settings).warnings, testing::ElementsAre(HasSubstr("model assumes")));
  settings.encode_colours = {kHdr10};
  EXPECT_THROW((void)make_work_plan({64, 36}, settings), Error);
}

}  // namespace
}  // namespace acuity::test
