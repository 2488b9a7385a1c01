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
  for (const char* outputs : {"-o '{name}.json' --report b.json", "-o log.json --jsonl ./log.a.json",
                              "-o '{name}/../log.json'", "-o '{name}.xml'"}) {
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

}  // namespace
}  // namespace acuity::test
