#include "support/processors.h"

namespace acuity::test {
namespace {

class Ladder : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(Ladder);

TEST_P(Ladder, EachRungScoresAsItDoesAlone) {
  if (GetParam().backend != Backend::cpu) GTEST_SKIP() << "only meters share the reference";
  Settings settings{.features = {{"vif", {{"debug", "true"}}},
                                 {"vif", {{"vif_enhn_gain_limit", "1"}}},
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
    Scorer scorer(format, together, [&](const FrameScores& scores) {
      rows.at(scores.encode).emplace_back(scores.values.begin(), scores.values.end());
    });
    for (int frame = 0; frame < 2; ++frame) {
      const auto encode = [&](int rung) { return rungs[rung].distorted[frame].view(); };
      scorer.push(rungs[0].reference[frame].view(), std::array{encode(0), encode(1), encode(2)});
    }
    scorer.finish();
    for (int rung = 0; rung < 3; ++rung)
      EXPECT_EQ(rows[rung], score_clip(rungs[rung], settings).rows) << rungs[rung].description;
  }
}

}  // namespace
}  // namespace acuity::test
