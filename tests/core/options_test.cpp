#include "core/options.h"

#include "core/refusal.h"

namespace acuity::test {
namespace {

const std::vector<OptionSpec> kSpecs{
    {.name = "window", .alias = "ws", .default_value = 0, .min = 15, .max = 1000},
    {.name = "gain_limit", .alias = "gl", .default_value = 100.0, .min = 0, .max = 100, .help = "a cap"},
    {.name = "skip", .alias = "sk", .default_value = false},
    {.name = "curve", .alias = "cv", .default_value = std::string("flat"), .choices = {"flat", "steep"}},
    {.name = "floor", .default_value = 0.0, .min = 0, .max = 1},
    {.name = "lazy", .default_value = false, .merge = Merge::false_wins},
    debug_option(),
};

Options parse(const OptionValues& values) { return {"toy", kSpecs, values}; }

TEST(Options, DefaultsMayLieOutsideTheRange) {
  const Options options = parse({});
  EXPECT_EQ(options.integer("window"), 0);
  EXPECT_EQ(options.number("gain_limit"), 100);
  EXPECT_FALSE(options.flag("skip"));
  EXPECT_EQ(options.text("curve"), "flat");
  EXPECT_EQ(options.suffix(), "");
}

TEST(Options, NumbersKeepSixDigits) {
  EXPECT_EQ(parse({{"gain_limit", "0.7"}}).number("gain_limit"), 0.7);
  EXPECT_EQ(parse({{"gain_limit", "1.23456789"}}).number("gain_limit"), 1.23457);
  EXPECT_EQ(parse({{"gain_limit", "+1e1"}}).number("gain_limit"), 10);
  EXPECT_EQ(parse({{"window", "720.9"}}).integer("window"), 720);
}

TEST(Options, BadValuesAreNamed) {
  for (const char* text : {"1.5abc", "nan", "inf", "", "100.5", "-1", "1e99", "1,5"}) {
    EXPECT_THAT(([text] {
                  parse({{"gain_limit", text}});
                }),
                is_refused(ErrorKind::option, "from 0 to 100"))
        << text;
  }
  EXPECT_THAT(([] { parse({{"skip", "1"}}); }), is_refused(ErrorKind::option, "true or false"));
  EXPECT_THAT(([] { parse({{"curve", "odd"}}); }), is_refused(ErrorKind::option, "flat, steep"));
}

TEST(Options, UnknownNamesGetAHint) {
  EXPECT_THAT(([] { parse({{"gain_limt", "1"}}); }), is_refused(ErrorKind::option, "mean 'gain_limit'"));
  EXPECT_THAT(([] { parse({{"gl", "1"}}); }), is_refused(ErrorKind::option, "mean 'gain_limit'"));
  EXPECT_THAT(([] { parse({{"zzzzzzzz", "1"}}); }), is_refused(ErrorKind::option, "are window, gain_limit"));
  EXPECT_THAT(([] { Options("bare", {}, {{"x", "1"}}); }), is_refused(ErrorKind::option, "there are none"));
}

TEST(Options, SuffixIsSortedByFullNameAndOmitsDefaults) {
  const OptionValues all{{"window", "65"},   {"gain_limit", "1.0"}, {"skip", "true"},
                         {"curve", "steep"}, {"floor", "0.5"},      {"debug", "true"}};
  EXPECT_EQ(parse(all).suffix(), "_cv_steep_gl_1_sk_ws_65");
  EXPECT_EQ(parse({{"gain_limit", "1e2"}, {"skip", "false"}}).suffix(), "");
  EXPECT_EQ(parse({{"gain_limit", "-0"}}).suffix(), "_gl_0");
}

TEST(Options, MergeFollowsEachOptionsRule) {
  Options first = parse({{"floor", "0.25"}, {"lazy", "true"}});
  EXPECT_THAT(first.merge(parse({{"floor", "0.5"}, {"debug", "true"}})), testing::ElementsAre("floor"));
  EXPECT_EQ(first.number("floor"), 0.25);
  EXPECT_TRUE(first.flag("debug"));
  EXPECT_FALSE(first.flag("lazy"));
}

TEST(Options, AreDescribedFromTheirSpecs) {
  EXPECT_THAT(describe(kSpecs[1]), testing::FieldsAre("gain_limit", "double", "100", "0..100", "a cap"));
  EXPECT_THAT(describe(kSpecs[3]), testing::FieldsAre("curve", "string", "flat", "flat, steep", ""));
}

}  // namespace
}  // namespace acuity::test
