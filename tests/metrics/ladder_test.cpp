#include "engine/engine.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

class Ladder : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(Ladder);

TEST_P(Ladder, EachRungScoresAsItDoesAlone) {
  Settings settings{.features = {{"vif", {{"debug", "true"}}},
                                 {"vif", {{"vif_enhn_gain_limit", "1"}}},
                                 {"vif", {{"vif_enhn_gain_limit", "1.5"}}},
                                 {"adm", {{"debug", "true"}}},
                                 {"adm", {{"adm_enhn_gain_limit", "1"}}},
                                 {"ssimulacra2"},
                                 {"butteraugli"},
                                 {"xpsnr"}},
                    .backend = Backend::cpu,
                    .threads = 1};
  // The first two span several of VIF's strips.
  for (const Format& format : {Format{997, 35, 8}, Format{485, 34, 10}, Format{67, 61, 16}}) {
    std::vector<Clip> rungs;
    for (const Pattern pattern : {Pattern::natural, Pattern::sharpened, Pattern::noise}) {
      rungs.push_back(make_clip(format, pattern, 2));
      rungs.back().reference = rungs.front().reference;
    }
    Settings together = settings;
    together.encodes = 3;
    together.cpu_mask = cpu_mask_for(GetParam().level);
    std::array<std::vector<std::vector<double>>, 3> rows;
    const auto keep = [&](const FrameScores& scores) {
      rows.at(scores.encode).emplace_back(scores.values.begin(), scores.values.end());
    };
    Engine engine(format, together, keep,
                  GetParam().backend == Backend::cpu ? nullptr : shared_device(GetParam().backend), {},
                  Trust::blindly);
    for (int frame = 0; frame < 2; ++frame) {
      engine.push([&](const FrameBuffers& buffers) {
        copy_picture(rungs[0].reference[frame].view(), buffers.reference, format);
        for (int rung = 0; rung < 3; ++rung)
          copy_picture(rungs[rung].distorted[frame].view(), buffers.distorted[rung], format);
      });
    }
    engine.finish();
    for (int rung = 0; rung < 3; ++rung)
      EXPECT_EQ(rows[rung], score_clip(rungs[rung], settings).rows) << rungs[rung].description;
  }
}

}  // namespace
}  // namespace acuity::test
