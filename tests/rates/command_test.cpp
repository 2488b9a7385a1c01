// `acuity bdrate`, and the hull of a plain ladder, on real encodes.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "support/footage.h"

namespace acuity::test {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::StartsWith;

class Sets : public Footage {
 protected:
  void SetUp() override {
    Footage::SetUp();
    if (IsSkipped()) return;
    std::string outputs;
    for (const auto& [set, options] :
         {std::pair("old", "-preset ultrafast"), std::pair("new", "-preset fast")}) {
      std::filesystem::create_directory(folder.path(set));
      for (const int crf : {22, 28, 34})
        outputs += fmt::format(" {} -crf {} {}/{}.mp4", options, crf, set, crf);
    }
    ffmpeg("-t 0.3 -i ref -f yuv4mpegpipe source" + outputs);
  }

  Outcome run(const std::string& script) const {
    return shell("P='--backend cpu -n --feature psnr'\n" + script);
  }
};

TEST_F(Sets, GiveTheSameFromVideosAndFromLogs) {
  const Outcome scored =
      run("acuity bdrate source $P --set old='old/*.mp4' --set 'new/*.mp4' -o bd.json --summary bd.csv");
  ASSERT_EQ(scored.code, 0) << scored.err;
  const json found = json::parse(folder.read("bd.json"));
  ASSERT_EQ(found["encodes"].size(), 6);
  const json& bd = found["bd_rates"].at(0);
  EXPECT_EQ(bd["anchor"], "old");
  EXPECT_EQ(bd["test"], "new");
  EXPECT_EQ(bd["score"], "psnr_y");
  EXPECT_LT(bd["percent"].get<double>(), -5);
  EXPECT_THAT(scored.out,
              ContainsRegex(fmt::format("new +psnr_y +{:.2f}% +{:.2f} +{:.2f}", bd["percent"].get<double>(),
                                        bd["from"].get<double>(), bd["to"].get<double>())));
  EXPECT_THAT(folder.read("bd.csv"),
              StartsWith(fmt::format(
                  "set,file,width,height,bitrate,frames,psnr_y,psnr_y_on_hull\nold,old/22.mp4,{},{},{},9,",
                  format.width, format.height, found["encodes"][0]["bitrate"].get<int>())));

  const Outcome ladder = run(
      "acuity $P source old/*.mp4 new/*.mp4 --precision max -o 'logs/{dir}/{name}.json' --summary all.csv");
  ASSERT_EQ(ladder.code, 0) << ladder.err;
  EXPECT_THAT(ladder.out, ContainsRegex("hull\nold/22.mp4 .*\nnew/34.mp4 [^\n]*\\*\n"));
  EXPECT_THAT(folder.read("all.csv"),
              ContainsRegex("\n,old/34.mp4,[^\n]*,false\n.*\n,new/34.mp4,[^\n]*,true\n"));
  const Outcome saved =
      run("acuity bdrate --set old='logs/old/*' --set new=logs/new/22.json --set "
          "new=logs/new/28.json,logs/new/34.json -qo -");
  EXPECT_EQ(json::parse(saved.out), found) << saved.err;
}

TEST_F(Sets, MistakesLoseNothing) {
  const auto expect = [this](const std::string& arguments, int code, const std::string& message) {
    const Outcome outcome = run("acuity bdrate $P " + arguments);
    EXPECT_EQ(outcome.code, code) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << arguments;
  };
  expect("source --set a='none/*'", 255, "no file matches 'none/*'");
  expect("source --set old/*.mp4", 1, "in quotes");
  expect("--set a='old/*'", 1, "the source is needed");
  expect("source --set a='old/*' --score psnr_z", 1, "no score 'psnr_z'");
  expect("source --set a='old/*' -o new/22.mp4", 255, "something other than a summary");
  ASSERT_EQ(run("acuity $P source old/22.mp4 -o log.json").code, 0);
  expect("source --set a='old/*' -o log.json", 255, "something other than a summary");
  for (int again = 0; again < 2; ++again)
    expect("source --set a='old/*' --set b=new/22.mp4 -o bd.json --summary bd.csv", 255,
           "only one point, 'new/22.mp4'");
  EXPECT_EQ(json::parse(folder.read("bd.json"))["encodes"].size(), 4);
  EXPECT_EQ(run("acuity $P source old/22.mp4 -o bd.json").code, 255);
}

}  // namespace
}  // namespace acuity::test
