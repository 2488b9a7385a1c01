// What a pipeline can rely on: exit codes and logs, of whole, resumed and merged runs.
#include <nlohmann/json.hpp>

#include "run/corrections.h"

namespace acuity::test {
namespace {

using testing::AllOf;
using testing::FieldsAre;
using testing::HasSubstr;

class Verdicts : public Corrections {
 protected:
  void SetUp() override {
    Corrections::SetUp();
    if (!IsSkipped()) encode("clean.mp4");
  }

  // In the script, `score` is a quick run.
  Outcome run(const std::string& script) const {
    return shell("score() { acuity --backend cpu -qn --feature psnr --feature motion \"$@\"; }\n" + script);
  }
  nlohmann::json log(const std::string& name) const { return nlohmann::json::parse(folder.read(name)); }

  // All that must not depend on how a run was broken up.
  nlohmann::json outcome_in(const std::string& name) const {
    const nlohmann::json whole = log(name);
    nlohmann::json outcome{whole["frames"], whole["pooled_metrics"]};
    for (const char* key : {"pairing", "findings", "coverage", "warnings", "error", "range"})
      outcome.push_back(whole["acuity"][key]);
    return outcome;
  }

  std::string faulty() const { return edited("select=n-20,loop=1:1:40"); }
};

TEST_F(Verdicts, ADefectFailsACheckUnlessItIsAllowed) {
  edited("trim=end_frame=24");
  EXPECT_THAT(run("score ref edited.mp4"),
              FieldsAre(0, HasSubstr("defect (short): the encode ends after 24 of the reference's 60 frames"),
                        testing::_));
  EXPECT_THAT(run("score ref edited.mp4 --fail_below psnr_y=20 -o log.json"),
              FieldsAre(3, "", HasSubstr("--allow short")));
  const nlohmann::json section = log("log.json")["acuity"];
  EXPECT_EQ(section["verdict"], "fail");
  EXPECT_EQ(section["coverage"], nlohmann::json({{"expected", 60}, {"scored", 24}}));
  EXPECT_EQ(section["findings"][0]["code"], "short");
  EXPECT_EQ(section["checks"][0]["passed"], true);
  EXPECT_EQ(section["checks"][1]["subject"], "short");
  EXPECT_EQ(run("acuity merge log.json --fail_below psnr_y=20").code, 3);
  EXPECT_EQ(run("score ref edited.mp4 --fail_below psnr_y=20 --as_is").code, 3);
  EXPECT_THAT(run("score ref edited.mp4 --fail_below psnr_y=20 --allow late,short -o log.json"),
              FieldsAre(0, "", ""));
  EXPECT_EQ(log("log.json")["acuity"]["verdict"], "pass");
  EXPECT_THAT(run("score ref edited.mp4 --allow shrot"), FieldsAre(1, "", HasSubstr("short")));
}

TEST_F(Verdicts, ACorrectionPasses) {
  edited("tpad=start=40,pad=256:200:0:20");
  EXPECT_THAT(
      shell("acuity ref edited.mp4 --fail_below vmaf=50 --strict"),
      FieldsAre(0, AllOf(HasSubstr("corrected (bars): "), HasSubstr("corrected (leader): frames 0 to 39")),
                ""));
}

TEST_F(Verdicts, CeilingsAreForScoresThatShouldBeLow) {
  const std::string cambi = "acuity -qn --backend cpu --feature cambi --frame_cnt 2 ref clean.mp4 ";
  EXPECT_THAT(shell(cambi + "--fail_below cambi=5"), FieldsAre(1, "", HasSubstr("--fail_above cambi=5")));
  EXPECT_EQ(shell(cambi + "--fail_above cambi.max=24").code, 0);
  EXPECT_THAT(shell(cambi + "--fail_above cambi=-1"), FieldsAre(3, testing::_, HasSubstr("above -1")));
}

TEST_F(Verdicts, AsVmafAndUnderPresetsFramesAreScoredAsGiven) {
  ffmpeg("-i " + edited("trim=start_frame=3") + " -f yuv4mpegpipe late");
  const std::string given = shell("acuity --as_is ref late --frame_cnt 9 --csv -o -").out;
  EXPECT_THAT(shell("vmaf -r ref -d late --frame_cnt 9 --csv -o /dev/stdout"),
              FieldsAre(0, given, HasSubstr("out of step")));
  EXPECT_NE(shell("acuity ref late --frame_cnt 9 --csv -o -").out, given);
  EXPECT_THAT(shell("acuity ref late --frame_cnt 2 --nflx_ctc v1.0 --csv -o -").out, HasSubstr("\n0,"));
}

TEST_F(Verdicts, ClipsThatWereLinedUpByHandStartAsTheyWereTold) {
  const auto scores = [this](const std::string& flags) {
    return shell("acuity ref edited.mp4 -n --feature psnr --csv -o - " + flags);
  };
  edited("select=gte(n\\,3)*not(eq(n\\,30))");
  EXPECT_THAT(scores("--frame_skip_ref 2"),
              FieldsAre(0, scores("--frame_skip_ref 2 --as_is").out, HasSubstr("Wrong frames are compared")));
  EXPECT_THAT(scores("--frame_skip_ref 3").err, HasSubstr("reference frame 27 is missing. The right frames"));
}

TEST_F(Verdicts, AResumedRunEndsAsAnUnbrokenOne) {
  faulty();
  for (const std::string align : {"auto", "warn"}) {
    const std::string command =
        "score ref edited.mp4 --strict --align " + align + " --jsonl r.jsonl --resume -o ";
    ASSERT_EQ(
        run("rm -f r.jsonl; " + command + "whole.json; code=$?; cp r.jsonl whole.jsonl; exit $code").code,
        255);
    EXPECT_EQ(log("whole.json")["acuity"]["pairing"]["faults"].size(), 2);
    // What a kill leaves, and then the finished file.
    for (const int lines : {10, 24, 42, 55, 100}) {
      EXPECT_EQ(run(fmt::format("head -n {} whole.jsonl > r.jsonl; {}log.json", lines, command)).code, 255)
          << lines;
      EXPECT_EQ(outcome_in("log.json"), outcome_in("whole.json")) << align << lines;
      EXPECT_EQ(run("acuity merge r.jsonl -o log.json").code, 255);
      EXPECT_EQ(outcome_in("log.json"), outcome_in("whole.json")) << align << lines;
    }
  }
}

TEST_F(Verdicts, MergedRangesEndAsAnUnbrokenRun) {
  faulty();
  for (const std::string align : {"auto", "warn"}) {
    const std::string command = "score ref edited.mp4 --strict --align " + align;
    ASSERT_EQ(run(command + " -o whole.json").code, 255);
    for (const int seam : {20, 21, 30, 41}) {
      EXPECT_EQ(run(fmt::format("{0} --frames :{1} -o a.xml; {0} --frames {1}: --jsonl b.jsonl --overwrite; "
                                "acuity merge a.xml b.jsonl -o log.json",
                                command, seam))
                    .code,
                255);
      EXPECT_EQ(outcome_in("log.json"), outcome_in("whole.json")) << align << seam;
    }
    // A killed run has its faults in the lines of its frames.
    EXPECT_EQ(run(fmt::format("{0} --jsonl r.jsonl --overwrite; head -n 36 r.jsonl > a.jsonl; {0} --frames "
                              "30: -o b.json; acuity merge a.jsonl b.json -o log.json",
                              command))
                  .code,
              255);
    EXPECT_EQ(outcome_in("log.json"), outcome_in("whole.json")) << align;
  }
}

TEST_F(Verdicts, AnUnfinishedStreamIsNotReplaced) {
  ASSERT_EQ(run("score ref clean.mp4 --jsonl r.jsonl && score ref clean.mp4 --jsonl r.jsonl && head -n 20 "
                "r.jsonl > cut.jsonl")
                .code,
            0);
  const std::string cut = folder.read("cut.jsonl");
  EXPECT_THAT(run("score ref clean.mp4 --jsonl cut.jsonl"),
              FieldsAre(255, "", AllOf(HasSubstr("--resume"), HasSubstr("--overwrite"))));
  EXPECT_EQ(folder.read("cut.jsonl"), cut);
  EXPECT_EQ(run("score ref clean.mp4 --jsonl cut.jsonl --overwrite").code, 0);
}

class OtherInputs : public Verdicts {
 protected:
  // Of one size and fingerprint, and equal but for a few samples of one early frame.
  void SetUp() override {
    Verdicts::SetUp();
    if (IsSkipped()) return;
    ffmpeg("-i clean.mp4 -f yuv4mpegpipe one");
    std::string bytes = folder.read("one");
    folder.write("other", bytes.replace(bytes.size() / kFrames * 6 + 5000, 8, 8, 'x'));
  }
};

TEST_F(OtherInputs, AreNotResumedFromButCopiesAre) {
  ASSERT_EQ(
      run("cp one encode; touch -d 2001-01-01 other; score ref encode --frames :30 --jsonl r.jsonl").code, 0);
  const std::string kept = folder.read("r.jsonl");
  for (const char* script : {"cat other | score ref -", "mv other encode; score ref encode"}) {
    EXPECT_THAT(run(script + std::string(" --jsonl r.jsonl --resume")),
                FieldsAre(255, "", HasSubstr("frame 6 has other pictures")))
        << script;
    EXPECT_EQ(folder.read("r.jsonl"), kept);
  }
  EXPECT_THAT(run("score ref one --jsonl r.jsonl --resume --strict"), FieldsAre(0, "", ""));
}

TEST_F(OtherInputs, DoNotMergeFromFilesPipesOrPlaylists) {
  // The playlists are the same file, and so are their last segments.
  for (const std::string name : {"one", "other"}) {
    ASSERT_EQ(shell("mkdir " + name + ".hls").code, 0);
    altered(name + ".hls/a.m3u8", "-g 10 -hls_time 0.3 -hls_list_size 0", name);
  }
  for (const std::string form : {"score ref $1", "cat $1 | score ref -", "score ref $1.hls/a.m3u8"}) {
    const std::string script = "piece() { " + form +
                               " --frames $2 -o $3; }; piece one :30 a.json; piece one 30: b.json; piece "
                               "other 30: c.json; acuity merge -q a.json ";
    EXPECT_THAT(run(script + "b.json"), FieldsAre(0, testing::_, "")) << form;
    EXPECT_THAT(run(script + "c.json"), FieldsAre(255, "", HasSubstr("not parts of one run"))) << form;
  }
}

TEST_F(Verdicts, RangesThatOtherLibrariesConvertedOtherwiseDoNotMerge) {
  altered("full.mp4", "-pix_fmt yuvj420p");
  for (const auto& [encode, library, code] : {std::tuple("clean.mp4", "libswscale", 0),
                                              {"full.mp4", "libswscale", 255},
                                              {"clean.mp4 --deinterlace yadif", "libavfilter", 0},
                                              {"clean.mp4 --deinterlace bwdif", "libavfilter", 255}}) {
    ASSERT_EQ(
        run(fmt::format("score ref {0} --frames :30 -o a.json; score ref {0} --frames 30: -o b.json", encode))
            .code,
        0);
    nlohmann::ordered_json piece = nlohmann::ordered_json::parse(folder.read("b.json"));
    piece["acuity"]["libraries"].at(library) = "99.1.100";
    folder.write("b.json", piece.dump());
    EXPECT_THAT(
        run("acuity merge -q a.json b.json"),
        FieldsAre(code, testing::_, code == 0 ? testing::Matcher<std::string>("") : HasSubstr(library)))
        << encode;
  }
}

// Such lines are those of --as_is --align warn, less what came with findings.
TEST_F(Verdicts, ARunFromBeforeThereWereFindingsResumes) {
  const auto leave_unfinished = [this](const std::string& name) {
    std::istringstream lines(run("score ref " + name + " --as_is --align warn --jsonl - | head -n 36").out);
    std::string text;
    for (std::string line; std::getline(lines, line);) {
      nlohmann::ordered_json object = nlohmann::ordered_json::parse(line);
      for (const char* key : {"digest", "faults"}) object.erase(key);
      for (const char* key : {"inspection", "libraries", "findings", "coverage"}) {
        if (object.contains("acuity")) object["acuity"].erase(key);
      }
      // A score that only the file has shows whether the lines were kept.
      if (object.value("frameNum", -1) == 2) object["metrics"]["psnr_y"] = 1.0;
      text += object.dump() + '\n';
    }
    folder.write("r.jsonl", text);
  };
  faulty();
  for (const auto& [arguments, kept] : std::map<std::string, bool>{
           {"clean.mp4", true}, {"edited.mp4", false}, {"edited.mp4 --align warn", true}}) {
    leave_unfinished(arguments);
    const Outcome outcome = run(fmt::format(
        "score ref {0} -o whole.json 2>/dev/null; score ref {0} --jsonl r.jsonl --resume -o log.json",
        arguments));
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(outcome.err.find("scored again") == std::string::npos, kept) << arguments;
    nlohmann::json resumed = outcome_in("log.json");
    const nlohmann::json whole = outcome_in("whole.json");
    EXPECT_EQ(resumed[0][2]["metrics"]["psnr_y"] == 1.0, kept) << arguments;
    resumed[0][2] = whole[0][2];
    resumed[1] = whole[1];
    EXPECT_EQ(resumed, whole) << arguments;
  }
}

}  // namespace
}  // namespace acuity::test
