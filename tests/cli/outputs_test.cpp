// Where the command's outputs go, and what they may replace.
#include <gmock/gmock.h>

#include "input/test_clip.h"
#include "support/shell.h"

namespace acuity::test {
namespace {

using testing::HasSubstr;

class Outputs : public testing::Test {
 protected:
  Outputs() {
    folder.write("ref.y4m", TestClip{{32, 32}, 4}.y4m());
    folder.write("a.y4m", TestClip{{32, 32}, 4, 3}.y4m());
    folder.write("b.y4m", TestClip{{32, 32}, 4, 9}.y4m());
  }

  Outcome run(const std::string& script) const {
    return run_shell(folder,
                     "set -e; score() { acuity --backend cpu -nq --feature psnr \"$@\"; }\n" + script);
  }

  void expect_refusal(const std::string& script, int code, const std::string& message) const {
    EXPECT_THAT(run(script), testing::FieldsAre(code, "", HasSubstr(message))) << script;
  }

  ScratchFolder folder;
};

TEST_F(Outputs, ALoopOverEncodesKeepsEachOnesOutputs) {
  const Outcome outcome = run(R"(mkdir a b
    for e in a b; do
      score ref.y4m $e.y4m -o '{name}/{name}.json' --jsonl '{name}/lines' --report '{name}/run.html'
      acuity merge -q $e/lines -o '{name}/merged-{name}.xml' --jsonl '{name}/merged'
      acuity report $e/lines -o '{name}/saved.html'
    done)");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  for (const char* name : {"a", "b"}) {
    for (const char* file : {"{0}/{0}.json", "{0}/lines", "{0}/run.html", "{0}/merged-{0}.xml", "{0}/merged",
                             "{0}/saved.html"}) {
      EXPECT_THAT(folder.read(fmt::format(fmt::runtime(file), name)), HasSubstr(fmt::format("{}.y4m", name)))
          << file;
    }
  }
}

TEST_F(Outputs, ANameIsNotExpandedAgain) {
  EXPECT_EQ(run("cp a.y4m 'x{name}.y4m'; score ref.y4m 'x{name}.y4m' -o '{name}-{name}.csv'; echo *.csv").out,
            "x{name}-x{name}.csv\n");
}

TEST_F(Outputs, OneFileForSeveralEncodesHasNoName) {
  for (const char* output : {"--report '{name}.html'", "--jsonl '{name}'", "-o '{name}.jsonl'"})
    expect_refusal(fmt::format("score ref.y4m a.y4m b.y4m {}", output), 1, "takes all 2 encodes");
  ASSERT_EQ(run("score ref.y4m a.y4m b.y4m --jsonl both").code, 0);
  expect_refusal("acuity merge both --jsonl '{name}'", 1, "cannot hold {name}");
  expect_refusal("acuity report both -o '{name}.html'", 1, "cannot hold {name}");
}

TEST_F(Outputs, TwoNeverShareAFile) {
  ASSERT_EQ(run("mkdir a b; ln -s same a.xml; ln -s same b.xml; score ref.y4m a.y4m b.y4m --jsonl both").code,
            0);
  std::vector<std::string> clashes{"-o '{name}.json' --report b.json", "-o log.json --jsonl ./log.a.json",
                                   "-o '{name}/../log.json'"};
#ifndef _WIN32  // Wine hides links that lead nowhere
  clashes.emplace_back("-o '{name}.xml'");
#endif
  for (const std::string& outputs : clashes) {
    expect_refusal(fmt::format("score ref.y4m a.y4m b.y4m {}", outputs), 1, "two outputs would go to");
    expect_refusal(fmt::format("acuity merge both {}", outputs), 1, "two outputs would go to");
  }
  expect_refusal("score ref.y4m a.y4m -o /dev/stdout --jsonl -", 1, "two outputs would go to");
}

TEST_F(Outputs, TheSecretsOfAnAddressShowNowhere) {
  // No protocol is allowed, so nothing is opened.
  const Outcome outcome = run(R"(secret='none://me:hunter2@host/c.mp4?key=hunter2/hunter2.x'
    score ref.y4m a.y4m "$secret" --report run.html || true
    score ref.y4m a.y4m "$secret" -o '{name}.json' --report c.json || true
    score -r ref.y4m -d a.y4m "$secret" || true
    acuity check "$secret" || true
    score ref.y4m a.y4m -o a.json
    acuity report a.json -d "$secret" -o '{name}.html')");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("two outputs would go to 'c.json'"));
  for (const std::string& text : {outcome.out, outcome.err, folder.read("run.html"), folder.read("c.html")})
    EXPECT_THAT(text, testing::AllOf(HasSubstr("c.mp4"), testing::Not(HasSubstr("hunter2"))));
}

TEST_F(Outputs, NoneReplacesAVideo) {
  const std::string master = folder.read("ref.y4m");
  ASSERT_EQ(run("score ref.y4m a.y4m --jsonl lines; cp ref.y4m master.y4m").code, 0);
  // The output's name was forgotten, so that of the master takes its place.
  for (const char* start : {"score --report", "score -o", "score --jsonl", "score --overwrite --jsonl"})
    expect_refusal(fmt::format("{} master.y4m a.y4m b.y4m", start), 255, "'master.y4m'");
  for (const char* start : {"merge -o", "merge --jsonl", "merge --report", "report -o"})
    expect_refusal(fmt::format("acuity {} master.y4m lines", start), 255, "'master.y4m'");
  expect_refusal("vmaf -n --feature psnr -r a.y4m -d b.y4m -o master.y4m", 255, "'master.y4m'");
  expect_refusal("cp b.y4m b.old; score ref.y4m a.y4m b.y4m -o '{name}.old'", 255, "'b.old'");
  EXPECT_EQ(folder.read("master.y4m"), master);
  EXPECT_EQ(folder.read("b.old"), folder.read("b.y4m"));
}

TEST_F(Outputs, ARefusalComesBeforeAnyInputIsOpened) {
  ASSERT_EQ(run("mkfifo silent").code, 0);  // opening it would never end
  for (const char* flag : {"--report", "-o", "--jsonl"})
    expect_refusal(fmt::format("score {} ref.y4m silent b.y4m", flag), 255, "'ref.y4m'");
}

TEST_F(Outputs, APageNeverReplacesALog) {
  ASSERT_EQ(run("for e in a b; do score ref.y4m $e.y4m -o $e.json; done").code, 0);
  const std::string log = folder.read("a.json");
  for (const char* script : {"acuity report -o a.json b.json", "acuity merge --report a.json b.json",
                             "score --report a.json ref.y4m b.y4m"}) {
    expect_refusal(script, 255, "'a.json'");
  }
  EXPECT_EQ(folder.read("a.json"), log);
}

TEST_F(Outputs, ACommandMayRunAgainOverItsOwn) {
  const Outcome outcome = run(R"(for e in a b; do
      for format in json xml csv sub; do score ref.y4m $e.y4m -o log.$format; done
      score ref.y4m $e.y4m --jsonl lines --report run.html
      score ref.y4m a.y4m b.y4m -o 'ladder.json' --jsonl ladder --report ladder.html
      acuity merge -q lines -o merged.json --jsonl merged --report merged.html
      acuity merge -q ladder --jsonl merged_ladder
      acuity report lines -o saved.html
      vmaf -nq --feature psnr -r ref.y4m -d $e.y4m -o vmaf.xml
    done)");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  for (const char* file :
       {"log.json", "log.xml", "lines", "run.html", "merged.json", "merged", "saved.html", "vmaf.xml"})
    EXPECT_THAT(folder.read(file), HasSubstr("b.y4m")) << file;
}

}  // namespace
}  // namespace acuity::test
