// What only callers of compare() and its companions see.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <thread>

#include "cli/summary.h"
#include "core/sha256.h"
#include "run/inspection.h"
#include "support/footage.h"

namespace acuity::test {
namespace {

using Api = Footage;

TEST_F(Api, CancellingKeepsOnlyScoresThatAreFinal) {
  request.settings.features = {{"psnr", {{"enable_apsnr", "true"}}}};
  const Rows whole = rows_of(score(encode("a.mp4")));
  std::atomic<bool> cancel = false;
  std::vector<std::int64_t> seen;
  const RunResult result =
      compare(request, {.on_start =
                            [&](int, const RunResult& started) {
                              seen.push_back(-started.description->distorted.format.width);
                            },
                        .on_scores = [&](const FrameScores& scores) { seen.push_back(scores.frame); },
                        .on_progress =
                            [&](std::int64_t frames, std::optional<std::int64_t> total) {
                              cancel = frames == 4 && total == kFrames;
                            },
                        .cancel = &cancel})
          .results.front();
  EXPECT_TRUE(result.cancelled);
  EXPECT_THAT(seen, testing::ElementsAre(-format.width, 0, 1, 2));
  EXPECT_EQ(rows_of(result), Rows(whole.begin(), whole.find(3)));
  EXPECT_EQ(result.description->range.end, 3);
  request.frame_limit = 3;
  EXPECT_EQ(result.aggregates.at(0).value, score("a.mp4").aggregates.at(0).value);
}

#ifndef _WIN32
TEST_F(Api, CancellingEndsTheWaitForASilentPipe) {
  ASSERT_EQ(mkfifo(folder.path("pipe").c_str(), 0600), 0);
  const int writer = open(folder.path("pipe").c_str(), O_RDWR);
  const std::string start = "YUV4MPEG2 W32 H32\nFRAME\n";
  ASSERT_EQ(write(writer, start.data(), start.size()), std::ssize(start));
  choose({"pipe"});
  std::atomic<bool> cancel = false;
  const std::jthread canceller([&cancel] {
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
    cancel = true;
  });
  EXPECT_TRUE(compare(request, {.cancel = &cancel}).results.front().cancelled);
  close(writer);
}
#endif

// The share of the time is set here, since a measured one depends on the machine.
TEST_F(Api, TheSummarySaysWhenDecodingIsTheLimit) {
  EXPECT_EQ(score("ref").decoder_wait, 0);
  RunResult result = score(encode("a.mp4"));
  EXPECT_THAT(result.decoder_wait, testing::AllOf(testing::Gt(0), testing::Lt(1)));
  result.decoder_wait = 0.8;
  EXPECT_THAT(summarise(result, {}, {.details = true}),
              testing::HasSubstr("decoding is the limit: the run waited for it 80% of the time"));
  result.decoder_wait = 0.4;
  EXPECT_THAT(summarise(result, {}, {.details = true}), testing::Not(testing::HasSubstr("decoding")));
}

TEST_F(Api, WhatAnObserverThrowsPassesThrough) {
  choose({"ref"});
  const auto refuse = [](const FrameScores&) { throw Error(ErrorKind::output, "full"); };
  EXPECT_THROW((void)compare(request, {.on_scores = refuse}), Error);
}

TEST_F(Api, HandsOutMatchedPictures) {
  choose({"ref", encode("cut.mp4",
                        "-crf -1 -qp 0 -vf 'select=not(eq(n\\,7)),setpts=N/30/TB' -pix_fmt yuv420p10le")});
  std::vector<std::pair<std::int64_t, std::int64_t>> pairs;
  read_matched_frames(request, 1, std::array<std::int64_t, 4>{40, 7, 2, 999}, [&](MatchedFrame&& pair) {
    pairs.emplace_back(pair.frame, pair.encode_frame);
    ASSERT_EQ(pair.reference.format(), (Format{format.width, format.height, 10}));
    const auto row = [&](const PictureBuffer& picture) {
      const std::uint16_t* const samples = picture.view()[0].row<std::uint16_t>(50);
      return std::vector(samples, samples + format.width);
    };
    EXPECT_EQ(row(pair.reference), row(pair.distorted));
  });
  EXPECT_THAT(pairs, testing::ElementsAre(std::pair(2, 2), std::pair(40, 39)));
  EXPECT_EQ(probe_input(request.encodes[1], {}, false).rate.value().value(), 30);
}

TEST(Sha256, AgreesWithTheStandardsExamples) {
  EXPECT_EQ(sha256("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(sha256("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
            "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
}

}  // namespace
}  // namespace acuity::test
