// The built program, as a shell runs it.
#include <gmock/gmock.h>

#include <cmath>

#include "core/os/module.h"
#include "input/test_clip.h"
#include "support/shell.h"

namespace acuity::test {
namespace {

using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

// A model that needs no outside file: the score is twice psnr_y.
constexpr const char* kModel = R"({"model_dict": {"model_type": "LIBSVMNUSVR", "norm_type": "none",
  "feature_names": ["psnr_y"],
  "model": "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:2 \n"}})";

constexpr const char* kOlderLog = "Frame,psnr_y,\n0,1,\n";

class Command : public testing::Test {
 protected:
  Command() {
    folder.write("ref", reference.y4m());
    folder.write("dis", distorted.y4m());
  }

  // Runs `script` in the folder. In it, `psnr` is the program asked for a CSV log of PSNR on standard output.
  // The noise of `dis` only ever adds, which lifts its levels.
  Outcome run(const std::string& script) const {
    return run_shell(folder,
                     "psnr() { acuity --backend cpu -nq --feature psnr --allow levels --precision 9 --csv -o "
                     "- \"$@\"; }\n" +
                         script);
  }

  static double psnr(const TestClip& a, int frame_a, const TestClip& b, int frame_b, int plane) {
    const int width = a.format.plane_width(plane);
    const int count = width * a.format.plane_height(plane);
    double squares = 0;
    for (int i = 0; i < count; ++i) {
      const int shifted = b.sample(frame_b, plane, i % width, i / width) << (a.format.bits - b.format.bits);
      squares += std::pow(a.sample(frame_a, plane, i % width, i / width) - shifted, 2);
    }
    const double cap = 6 * a.format.bits + 12;
    return std::min(10 * std::log10(std::pow((1 << a.format.bits) - 1, 2) * count / squares), cap);
  }

  // What `psnr` prints for these frames of the two clips.
  std::string expected_log(std::initializer_list<int> frames, int skip_ref = 0, int skip_dis = 0) const {
    std::string log = "Frame,psnr_y,psnr_cb,psnr_cr,\n";
    for (const int frame : frames) {
      log += fmt::format("{},", frame);
      for (int plane = 0; plane < kMaxPlanes; ++plane) {
        log += fmt::format("{:.9g},", psnr(reference, frame + skip_ref, distorted, frame + skip_dis, plane));
      }
      log += '\n';
    }
    return log;
  }

  void expect_failure(const std::string& script, int code, const std::string& message) const {
    const Outcome outcome = run(script);
    EXPECT_EQ(outcome.code, code) << script;
    EXPECT_THAT(outcome.err, HasSubstr(message)) << script;
    EXPECT_EQ(outcome.out, "") << script;
  }

  ScratchFolder folder;
  TestClip reference{{67, 49}, 4};
  TestClip distorted{{67, 49}, 4, 9};
};

TEST_F(Command, ScoresAlikeFromFilesPipesAndStandardInput) {
  folder.write("raw", distorted.raw());
  for (const char* script :
       {"psnr -r ref -d dis", "psnr -r ref -d dis --threads 1", "psnr -r ref -d dis --threads 5",
        "cat dis | psnr -r ref -d -", "psnr -r - -d dis <ref", "psnr -r ref -d raw -w 67 -h 49 -p 420 -b 8",
        "mkfifo a b; cat ref >a & cat raw >b & psnr -r a -d b -w 67 -h 49 -p 420 -b 8"}) {
    EXPECT_THAT(run(script), testing::FieldsAre(0, expected_log({0, 1, 2, 3}), "")) << script;
  }
}

TEST_F(Command, OneProgramMayFeedBothPipesInTurn) {
  // A frame is larger than a pipe holds.
  const Outcome outcome = run(R"(mkfifo a b
    { for i in 1 2; do head -c 3000000 /dev/zero >&3; head -c 3000000 /dev/zero >&4; done; } 3>a 4>b &
    psnr -r a -d b -w 1000 -h 1000 -p 444 -b 8)");
  EXPECT_THAT(outcome, testing::FieldsAre(0, EndsWith("\n0,60,60,60,\n1,60,60,60,\n"), ""));
}

TEST_F(Command, ReadsFormatsThatCrashLibvmaf) {
  for (const Format& format :
       {Format{321, 241}, Format{34, 20, 8, Chroma::yuv422}, Format{33, 21, 16, Chroma::yuv444}}) {
    reference.format = distorted.format = format;
    folder.write("ref", reference.y4m());
    folder.write("dis", distorted.y4m());
    EXPECT_EQ(run("psnr -r ref -d dis").out, expected_log({0, 1, 2, 3})) << to_string(format);
  }
  reference.format.chroma = Chroma::grey;
  folder.write("ref", reference.y4m());
  EXPECT_THAT(run("psnr -r ref -d ref").out, EndsWith("\n3,108,108,108,\n"));
}

TEST_F(Command, SkipsCountsAndSubsamples) {
  EXPECT_EQ(run("psnr -r ref -d dis --subsample 3").out, expected_log({0, 3}));
  EXPECT_EQ(run("psnr -r ref -d dis --frame_cnt 9").out, expected_log({0, 1, 2, 3}));
  EXPECT_THAT(run("cat ref | psnr -r - -d dis --frame_skip_ref 2 --frame_skip_dist 1 --frame_cnt 2 --as_is"),
              testing::FieldsAre(0, expected_log({0, 1}, 2, 1), ""));
}

TEST_F(Command, UnequalLengthsScoreTheCommonFramesWithAWarning) {
  folder.write("short_ref", TestClip{reference.format, 2}.y4m());
  folder.write("short_dis", TestClip{distorted.format, 2, distorted.noise}.y4m());
  for (const char* script : {"psnr -r ref -d short_dis", "psnr -r short_ref -d dis",
                             "cat short_dis | psnr -r ref -d -", "cat dis | psnr -r short_ref -d -"}) {
    EXPECT_THAT(run(script), testing::FieldsAre(0, expected_log({0, 1}), HasSubstr("ends before"))) << script;
  }
}

TEST_F(Command, AnInputThatBreaksOffLeavesAnIncompleteLog) {
  const std::string bytes = distorted.y4m();
  folder.write("cut", bytes.substr(0, bytes.size() - 1));
  folder.write("short_ref", TestClip{reference.format, 3}.y4m());
  for (const char* script :
       {"psnr -r ref -d cut", "cat cut | psnr -r ref -d -", "psnr -r short_ref -d cut"}) {
    EXPECT_THAT(run(script), testing::FieldsAre(234, StartsWith(expected_log({0, 1, 2}) + "# incomplete: "),
                                                HasSubstr("is truncated: frame 3")))
        << script;
  }
  const Outcome outcome = run("acuity -r ref -d cut -n --feature motion -o log.json");
  EXPECT_THAT(outcome.out, EndsWith("incomplete: the scores end at frame 2\n"));
  EXPECT_THAT(folder.read("log.json"),
              HasSubstr("\"complete\": false,\n    \"error\": \"'cut' is truncated"));
}

TEST_F(Command, RefusalsHaveLibvmafsExitCodesAndSpareAnOlderLog) {
  folder.write("log", kOlderLog);
  folder.write("empty", "");
  folder.write("header", TestClip{reference.format, 0}.y4m());
  folder.write("tiny", TestClip{{2, 2}}.y4m());
  folder.write("model", "{");
  const std::string start = "acuity --backend cpu -n -o log -r ref -d dis ";
  expect_failure(start + "--bogus", 1, "\n\nUsage: acuity [options]");
  expect_failure("cat ref | " + start + "-r - -d /dev/stdin", 1, "one pipe");
  expect_failure(start + "-d absent", 255, "cannot open 'absent'");
  expect_failure(start + "-d empty", 255, "'empty' is empty");
  expect_failure("vmaf -o log -r ref -d tiny", 255, "do not match");
  expect_failure(start + "-r tiny -d tiny --feature vif", 234, "vif needs");
  expect_failure(start + "--feature cambi --threads 3", 234, "cambi needs");
  expect_failure(start + "-m path=model", 255, "model");
  expect_failure(start + "--feature psrn", 255, "psrn");
  expect_failure(start + "--feature psnr=enable_mes=true", 255, "enable_mes");
  expect_failure(start + "--feature psnr --backend vulkan --device 99", 255, "error: ");
  expect_failure(start + "--feature psnr -d header", 234, "'header' has no frames");
  expect_failure(start + "--feature psnr --frame_skip_ref 5", 234, "'ref' has 4 frames");
  EXPECT_EQ(folder.read("log"), kOlderLog);
}

TEST_F(Command, ALogThatCannotBeWrittenIsFoundBeforeReading) {
  // Opening this pipe would never end.
  expect_failure("mkfifo silent; psnr -r silent -d dis -o absent/log", 255,
                 "cannot write the log 'absent/log'");
  expect_failure("psnr -r ref -d dis -o dis", 255, "is the input 'dis'");
#ifndef _WIN32  // Wine tells nothing of a file that the shell has opened
  expect_failure("psnr -r ref -d - -o dis <dis", 255, "is the input");
#endif
  EXPECT_EQ(folder.read("dis"), distorted.y4m());
}

TEST_F(Command, AFailedWriteIsReportedWithTheScores) {
#ifndef _WIN32
  folder.write("log", kOlderLog);
  expect_failure("ulimit -f 1; psnr -r ref -d dis --json -o log", 255, "'log': File too large");
  EXPECT_EQ(folder.read("log"), kOlderLog);
  EXPECT_THAT(folder.read("err"), HasSubstr("psnr_y: "));
#endif
  expect_failure("psnr -r ref -d dis >/dev/full", 255, "No space left");
  expect_failure("acuity -n --feature psnr -r ref -d dis >/dev/full", 255, "No space left");
  expect_failure("mkfifo p; exec 3<>p 4>p 3<&-; psnr -r ref -d dis >&4", 255, "the pipe was closed");
}

TEST_F(Command, PrintsTheScoreAndTheDeviceWhenRedirected) {
  folder.write("a:b.json", kModel);
  const std::string start = "acuity --as_is --backend cpu -r ref -d dis --frame_cnt 1 -m path=a:b.json ";
  const std::string score = fmt::format("{:.6f}\n", 2 * psnr(reference, 0, distorted, 0, 0));
  const Outcome outcome = run(start);
  EXPECT_THAT(outcome, testing::FieldsAre(0, StartsWith("a:b.json: " + score + "1 frame of 67x49"), ""));
  EXPECT_THAT(outcome.out, HasSubstr(" fps on cpu ("));
  EXPECT_EQ(run(start + "-q").out, "a:b.json: " + score);
  EXPECT_EQ(run(start + "-q -m path=a:b.json:name=two").out,
            "a:b.json (vmaf): " + score + "a:b.json (two): " + score);
  EXPECT_THAT(run(start + "-q -o log"), testing::FieldsAre(0, "", ""));
  for (const char* output : {"-o -", "-o /dev/stdout"}) {
    EXPECT_THAT(run(start + output), testing::FieldsAre(0, testing::MatchesRegex("<VMAF.*</VMAF>\n"),
                                                        StartsWith("a:b.json: " + score)));
  }
}

TEST_F(Command, ACollectionAlsoPrintsItsConfidenceInterval) {
  // The inputs are alike, so psnr_y is 60 and the members give 60 and 180.
  const auto member = [](const char* weight) {
    std::string model = kModel;
    model.replace(model.find("1:2"), 3, weight);
    return model.insert(model.find("LIBSVM"), "BOOTSTRAP_");
  };
  folder.write("many",
               fmt::format(R"({{"0": {}, "1": {}, "2": {}}})", member("1:5"), member("1:1"), member("1:3")));
  EXPECT_EQ(run("acuity -q -r ref -d ref -m path=many --precision 6").out,
            "many: 300\nmany: 120, ci.p95: [63, 177], stddev: 60\n");
}

TEST_F(Command, CalledAsVmafItKeepsLibvmafsHabits) {
  const Outcome outcome = run("cp dis ./-; vmaf -n -r ref -d - --feature psnr=bogus=1 -o log.json");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.err, ContainsRegex("^vmaf: warning: .*bogus"));
  EXPECT_THAT(folder.read("log.json"), StartsWith("<VMAF version=\"3.2.0\">"));
  EXPECT_THAT(folder.read("log.json"), ContainsRegex("<warning>.*bogus"));
  EXPECT_THAT(run("vmaf -v"), testing::FieldsAre(0, "", "3.2.0\n"));
}

TEST_F(Command, WhatNeedsChromaIsRefusedOnGreyVideoExceptAsVmaf) {
  std::string model = kModel;
  folder.write("model", model.replace(model.find("psnr_y"), 6, "psnr_cb"));
  folder.write("grey", TestClip{{20, 20, 8, Chroma::grey}}.y4m());
  expect_failure("acuity -q -r grey -d grey -m path=model", 234, "grey");
  EXPECT_EQ(run("vmaf -q -r grey -d grey -m path=model").out, "model: 120.000000\n");
}

TEST_F(Command, FileNamesCannotControlTheTerminal) {
  const Outcome outcome = run("acuity -n -r 'a\033[2J' -d dis");
  EXPECT_THAT(outcome.err, HasSubstr("'a\\x1b[2J'"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("\033")));
}

TEST_F(Command, SaysWhyAModuleCannotRun) {
  const std::string with_modules = "ACUITY_MODULE_DIR=. acuity -n -r ref -d dis --feature ";
  expect_failure(with_modules + "psnr_hip", 255, "the hip back end cannot run: this build");
  folder.write(std::string("libacuity_sycl") + os::kModuleExtension, "text");
  expect_failure(with_modules + "psnr_sycl", 255, "the sycl back end cannot run: its module does not load");
}

TEST_F(Command, CheckFailsWithoutADevice) {
  EXPECT_THAT(run("acuity check --device 99"), testing::FieldsAre(2, HasSubstr("no device to check"), ""));
  EXPECT_THAT(run("acuity check --json --hip_device 99").out, HasSubstr("\"passed\": false"));
  expect_failure("acuity check --feature psnr", 1, "unknown flag '--feature'");
  expect_failure("acuity check -r ref", 1, "the distorted video is missing");
}

TEST_F(Command, CheckTakesTheUsersPair) {
  if (run("acuity -nq -r ref -d dis --feature psnr_vulkan").code != 0) GTEST_SKIP() << "no Vulkan device";
  // Too small for the metrics whose kernels take long to compile.
  const Outcome outcome =
      run("head -c 108 /dev/zero >zero; acuity check --backend vulkan -r zero -d - "
          "-w 6 -h 4 -p 420 -b 8 --frame_cnt 2 <zero");
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, ContainsRegex("2 frames of 6x4 4:2:0 8-bit\n.*vif needs.*\npsnr +0"));
}

TEST_F(Command, ListsWhatExists) {
  EXPECT_THAT(run("acuity --help"), testing::FieldsAre(0, HasSubstr("--frame_skip_ref N"), ""));
  EXPECT_THAT(run("acuity --list_devices").out, ContainsRegex("^cpu +0 .*\ncuda .*\nvulkan "));
  EXPECT_THAT(run("acuity --list-features").out, HasSubstr("motion_blend_factor (double: 0..1; default 1)"));
  EXPECT_THAT(run("acuity --list_models").out, StartsWith("vmaf_v0.6.1 "));
}

}  // namespace
}  // namespace acuity::test
