// `acuity search` with the real ffmpeg.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/footage.h"

namespace acuity::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

class Searches : public Footage {
 protected:
  // In the folder "work", which has only the source. `x264` notes its arguments, and then is ffmpeg.
  Outcome run(const std::string& script) const {
    folder.write("x264",
                 "#!/bin/sh\necho \"$@\" >>../calls\n[ ! -e ../hook ] || . ../hook\nexec ffmpeg \"$@\"\n");
    return shell(
        R"(chmod +x x264; mkdir -p work; export XDG_CACHE_HOME=$PWD/cache; cd work; export TMPDIR=$PWD
      S='a b:$(c).y4m'; [ -e "$S" ] || ffmpeg -v error -i ../ref -s 96x64 "./$S"
      search() { acuity search "$S" --backend cpu --ffmpeg ../x264 -o ../found.json "$@" -preset ultrafast -threads 1; }
      )" +
        script);
  }

  json found() const { return json::parse(folder.read("found.json")); }

  std::vector<std::string> left() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path("work")))
      names.push_back(entry.path().filename().string());
    std::ranges::sort(names);
    return names;
  }

  static constexpr const char* kSource = "a b:$(c).y4m";
};

TEST_F(Searches, FindTheLastCrfThatMeetsEveryTarget) {
  const Outcome outcome = run("search --target psnr=30 --target psnr_y.min=34 --");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const json first = found();
  const int crf = first["crf"];
  EXPECT_THAT(outcome.out, testing::StartsWith(fmt::format("crf: {}\n", crf)));
  EXPECT_THAT(left(), ElementsAre(kSource));

  // The command that it prints gives those very scores, and the next CRF misses.
  const std::string command = outcome.out.substr(outcome.out.find("command: ") + 9);
  const Outcome check =
      run(command + fmt::format(R"(ffmpeg -v error -i "./$S" -preset ultrafast -threads 1 -crf {} next.mkv
    acuity -n --backend cpu "$S" *.mkv --print psnr_y.min --precision max; rm *.mkv)",
                                crf + 1));
  double own = 0;
  double next = 0;
  ASSERT_TRUE(std::istringstream(check.out) >> own >> next) << check.err;
  EXPECT_EQ(own, first["scores"]["psnr_y.min"].get<double>());
  EXPECT_GE(own, 34);
  EXPECT_LT(next, 34);

  ASSERT_EQ(run("rm ../calls; search --target psnr=30 --target psnr_y.min=34 --").code, 0);
  EXPECT_THAT(folder.read("calls"), testing::Not(HasSubstr("-crf")));
  EXPECT_EQ(found()["scores"], first["scores"]);
  ASSERT_EQ(run(R"(touch "$S"; search --target psnr_y.min=34 --crf_min 20 --crf_max 20 --)").code, 0);
  EXPECT_EQ(found()["probes"].at(0)["cached"], false);
}

TEST_F(Searches, SampleAndVerify) {
  const Outcome outcome = run("search --target psnr=38 --sample 0.5s --crf_step 4 --verify --");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const json answer = found();
  EXPECT_EQ(answer["probes"].front()["frames"], 15);
  EXPECT_EQ(answer["probes"].front()["whole"], false);
  EXPECT_EQ(answer["probes"].back()["frames"], kFrames);
  const std::string file = fmt::format("a b:$(c).crf{}.mkv", answer["crf"].get<int>());
  EXPECT_EQ(answer["file"], file);
  EXPECT_THAT(left(), ElementsAre(file, kSource));
  const double whole =
      std::stod(run(R"(acuity -n --backend cpu "$S" *.mkv --print psnr --precision max)").out);
  EXPECT_EQ(answer["scores"]["psnr_y"], whole);
  EXPECT_GE(whole, 38);

  // An encode never replaces a video.
  ASSERT_EQ(run("search --target psnr=38 --sample 0.5s --crf_step 4 --verify --").code, 0);
  EXPECT_EQ(left().size(), 3);
  const Outcome refused = run("search --target psnr=38 --keep *-2.mkv --");
  EXPECT_EQ(refused.code, 255);
  EXPECT_THAT(refused.err, HasSubstr("it exists"));
}

TEST_F(Searches, GoDownWhereTheWholeClipMissesWhatItsSampleMet) {
  const Outcome outcome =
      run("search --target psnr_y.min=36 --sample 0.5s --crf_step 4 --keep out.mp4 -- -qcomp 0.6 "
          "-x264-params zones=40,59,b=0.3");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  std::vector<bool> verdicts;
  const json answer = found();
  for (const json& probe : answer["probes"]) {
    if (probe["whole"] == true) verdicts.push_back(probe["met"] == true);
  }
  ASSERT_GE(verdicts.size(), 2);
  EXPECT_TRUE(!verdicts.front() && verdicts.back());
  EXPECT_THAT(left(), ElementsAre(kSource, "out.mp4"));
}

TEST_F(Searches, AStretchHasTheSameFramesOnBothSides) {
  // The sound starts first and the rate varies, so times do not lead to frame numbers. CRF 0 is lossless.
  const Outcome outcome = run(R"(
    ffmpeg -v error -itsoffset 0.21 -i "./$S" -f lavfi -i sine=d=2 -vf 'select=mod(n\,7)' -pix_fmt yuvj420p -g 9 gaps.mkv
    S=gaps.mkv; search --target psnr_y.min=60 --as_is --sample 1s --crf_min 0 --crf_max 0 --)");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_EQ(found()["whole"], false);
}

TEST_F(Searches, SampleEachKindOfScene) {
  // A third is grey, where three even stretches would all miss it. Grey frames score 60.
  const Outcome outcome = run(R"(
    ffmpeg -v error -stream_loop 5 -i "./$S" -frames:v 324 -vf 'drawbox=c=gray:t=fill:enable=lt(mod(n\,108)\,36)' mix.y4m
    S=mix.y4m; search --target psnr_y.p75=60 --target psnr_y.p60=1 --as_is --sample 3.6 --crf_min 25 --crf_max 25 --)");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_LT(found()["scores"]["psnr_y.p60"], 50);
  EXPECT_EQ(found()["probes"].at(0)["frames"], 108);
}

TEST_F(Searches, EachSoftwareEncoderStreams) {
  const std::string available = shell("ffmpeg -encoders").out;
  for (const std::string encoder :
       {"libx265 -preset ultrafast", "libsvtav1 -preset 12", "libvpx-vp9 -deadline realtime -cpu-used 8",
        "libaom-av1 -usage realtime -cpu-used 8"}) {
    if (available.find(encoder.substr(0, encoder.find(' '))) == std::string::npos) continue;
    const Outcome outcome =
        run(R"(acuity search "$S" --backend cpu -o ../found.json --target psnr=20 --sample 0.3 \
      --crf_min 30 --crf_max 30 -- -c:v )" +
            encoder);
    EXPECT_EQ(outcome.code, 0) << encoder << outcome.err;
    EXPECT_GT(found()["bitrate"], 1000) << encoder;
  }
}

TEST_F(Searches, TellWhyTheyFail) {
  const auto expect = [this](const std::string& script, int code, const std::string& message) {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.code, code) << script;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << script;
    EXPECT_THAT(left(), ElementsAre(kSource));
  };
  expect("search --target psnr=59 --crf_min 20 --verify --", 3,
         "no CRF reaches psnr_y at least 59; the nearest is 20");
  EXPECT_EQ(found()["met"], false);
  EXPECT_EQ(found()["crf"], 20);
  expect("search --target psnr=30 -- -tune nonsense", 255, "invalid tune 'nonsense'");
  expect("search --target psnr=30 --ffmpeg nowhere --", 255, "cannot run 'nowhere'");
  expect("search --target vmfa=30 --", 1, "did you mean 'vmaf'");
  expect("search --target psnr=30 -o ../ref --", 255, "something other than the result of a search");
  expect("cat \"$S\" | acuity search /dev/stdin --target 9", 1, "cannot be a pipe");
}

TEST_F(Searches, GoOnAfterASignalAndLeaveNothing) {
  folder.write("hook", R"(case "$*" in *-progress*) kill -TERM $PPID; exec sleep 100; esac)");
  EXPECT_EQ(run("search --target psnr=38 --crf_step 8 --verify --").code, 143);
  EXPECT_THAT(left(), ElementsAre(kSource));
  ASSERT_EQ(run("search --target psnr=38 --crf_step 8 --").code, 0);
  const json answer = found();
  for (const json& probe : answer["probes"]) EXPECT_EQ(probe["cached"], true);
}

}  // namespace
}  // namespace acuity::test
