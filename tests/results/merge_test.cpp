#include "results/merge.h"

#include <random>

#include "results/runs.h"

namespace acuity::test {
namespace {

RunResult merged(const std::vector<RunResult>& results, std::optional<FrameRange> range = std::nullopt) {
  std::vector<Piece> pieces;
  pieces.reserve(results.size());
  for (const RunResult& result : results) pieces.push_back({fmt::format("part {}", pieces.size()), &result});
  return merge_results(pieces, range);
}

// All but the speed.
std::string whole_log(RunResult result) {
  result.fps = 0;
  add_statistics(result, {});
  return log_text(result, LogFormat::json, kFullPrecision);
}

class Merging : public Runs {
 protected:
  static constexpr int kFrames = 40;
  Merging() : Runs(kFrames) {}

  void expect_refusal(const std::vector<RunResult>& pieces, const std::string& words,
                      std::optional<FrameRange> range = {}) {
    EXPECT_THAT([&] { merged(pieces, range); }, is_refused(ErrorKind::input, words));
  }
};

TEST_F(Merging, RandomCutsGiveTheWholeRunsLog) {
  std::mt19937 random(8);
  const auto below = [&random](int end) { return static_cast<int>(random() % end); };
  const std::array<std::optional<LogFormat>, 3> formats{LogFormat::json, LogFormat::xml, std::nullopt};
  for (int trial = 0; trial < 40; ++trial) {
    request.settings.subsample = trial % 2 == 0 ? 1 : 2 + below(4);
    std::set<int> cuts{0, kFrames};
    for (int count = 1 + below(6); count > 0; --count) cuts.insert(below(kFrames));
    std::vector<RunResult> pieces;
    std::string story;
    for (auto cut = cuts.begin(); *cut < kFrames; ++cut) {
      const FrameRange range{std::max(0, *cut - (below(3) == 0 ? below(5) : 0)), *std::next(cut)};
      story += fmt::format(" {}:{}", range.first, range.end);
      const Precision precision = below(2) == 0 ? std::nullopt : Precision(1 + below(kFullPrecision));
      pieces.push_back(parsed(log_text(run(range), formats.at(below(3)), precision)));
    }
    std::ranges::shuffle(pieces, random);
    const RunResult whole = run();
    ASSERT_EQ(whole.aggregates.size(), 3U);
    ASSERT_EQ(whole_log(merged(pieces)), whole_log(whole))
        << "subsample " << request.settings.subsample << story;
  }
}

TEST_F(Merging, MergedPiecesMergeAgain) {
  const RunResult middle = merged({run({10, 15}), run({15, 30})}, FrameRange{10, 30});
  EXPECT_EQ(whole_log(merged({run({0, 10}), parsed(log_text(middle, LogFormat::json)), run({30})})),
            whole_log(run()));
}

TEST_F(Merging, RefusesGaps) {
  expect_refusal({run({0, 10}), run({11})}, "no part has the frames 10:11, between part 0 and part 1");
  expect_refusal({run({10, 20}), run({20})}, "no part has the frames 0:10");
  expect_refusal({run({0, 10})}, "no part has the frames 10:12", FrameRange{0, 12});
  expect_refusal({run({0, 10})}, "more than was asked for", FrameRange{0, 8});
  EXPECT_THAT(merged({run({0, 10}), run({10, 20})}).warnings, ElementsAre(HasSubstr("the clip may go on")));
  request.settings.subsample = 10;
  expect_refusal({run({0, 12}), run({14})}, "12:14");
}

TEST_F(Merging, RefusesOtherInputsAndSettings) {
  const RunResult head = run({0, 10});
  const ComparisonRequest usual = request;
  const auto expect_difference = [&](const std::string& words) {
    expect_refusal({parsed(log_text(head, LogFormat::xml)), parsed(log_text(run({10}), LogFormat::json))},
                   words);
    request = usual;
  };
  request.settings.subsample = 2;
  expect_difference("subsample is '1' in one and '2' in the other");
  request.settings.features[0].options["min_sse"] = "1";
  expect_difference("min_sse=1");
  request.models[0].settings.disable_clip = true;
  expect_difference("model_options");
  request.models[0].path = folder.write("other", folder.read("model") + '\n');
  expect_difference("SHA-256 of model 'vmaf'");
  request.matching.scaler = "lanczos";
  expect_difference("scaler");
  request.encodes[0].skipped_frames = 1;
  expect_difference("frame_skip_dist");
  request.encodes[0].path = folder.write("worse", TestClip{{48, 40}, kFrames, 10}.y4m());
  expect_difference("are not the same file");

  request.encodes[0].path = folder.write("copy", distorted.y4m());
  request.settings.threads = 1;
  EXPECT_EQ(numbers_of(merged({head, run({10})})), numbers_of(run()));
}

TEST_F(Merging, RefusesOverlapsThatDisagree) {
  std::string edited = log_text(run({8}), LogFormat::json);
  edited.insert(edited.find("\"psnr_y\": ") + 10, "1");
  expect_refusal({run({0, 10}), parsed(edited)}, "at frame 8, psnr_y is ");
}

TEST_F(Merging, TrustsNoFrameThatAFailureCutShort) {
  const RunResult whole = run();
  RunResult rest = run({18});
  const RunResult late = run({20});
  const std::string bytes = reference.y4m();
  folder.write("ref", bytes.substr(0, bytes.size() / 2 + 100));
  RunResult broken = run();
  ASSERT_EQ(broken.scores.rows(), 20);
  broken.description->reference_fingerprint.clear();  // as for a pipe
  expect_refusal({broken, late}, "18:20");
  EXPECT_EQ(numbers_of(merged({broken, rest})), numbers_of(whole));
  EXPECT_EQ(merged({run({0, 5}), run({5})}).failure, broken.failure);
}

TEST_F(Merging, SaysWhatCsvPiecesCannotTell) {
  const RunResult result =
      merged({parsed(log_text(run({0, 10}), LogFormat::csv)), parsed(log_text(run({8}), LogFormat::json))});
  EXPECT_EQ(log_text(result, LogFormat::csv), log_text(run(), LogFormat::csv));
  EXPECT_THAT(result.warnings, ElementsAre(HasSubstr("aggregates are left out"), HasSubstr("not compared"),
                                           HasSubstr("rounded")));
}

TEST_F(Merging, TheCommandJoinsEachEncodeOfALadder) {
  ASSERT_EQ(shell("score ref dis ref --frames :17 --jsonl a && score ref dis ref --frames 17: --jsonl b && "
                  "acuity merge b a -o '{name}.json' --precision max"),
            0)
      << err;
  EXPECT_EQ(numbers_of(saved("dis.json")), numbers_of(run()));
  EXPECT_EQ(saved("ref.json").scores.rows(), kFrames);
  EXPECT_EQ(shell("acuity merge b -o log.json"), 255);
  EXPECT_THAT(err, HasSubstr("no part has the frames 0:17"));
  EXPECT_EQ(shell("acuity merge dis.json -o dis.json"), 255);
}

TEST_F(Merging, APieceMayHaveNoScoredFrame) {
  request.settings.subsample = 10;
  ASSERT_EQ(shell("for part in :3 3:7 7:; do score ref dis --subsample 10 --frames $part -o "
                  "from${part%:*}.xml || exit; done\n"
                  "acuity merge *.xml -o whole.jsonl"),
            0)
      << err;
  EXPECT_EQ(numbers_of(saved("whole.jsonl")), numbers_of(run()));
}

}  // namespace
}  // namespace acuity::test
