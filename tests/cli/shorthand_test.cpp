// Flags as people type them.
#include <fmt/core.h>

#include "cli/subcommands.h"
#include "core/refusal.h"
#include "input/test_clip.h"
#include "run/request_strings.h"
#include "support/command_line.h"
#include "support/shell.h"

namespace acuity::test {
namespace {

Request typed(const std::string& line, bool as_libvmaf = false) {
  std::istringstream stream(line);
  return parse_command_line(std::vector<std::string>(std::istream_iterator<std::string>(stream), {}),
                            as_libvmaf);
}

std::string models_typed(const std::string& flags) {
  std::string text;
  for (const ModelRequest& model : typed("ref dis " + flags).comparison.models)
    text += fmt::format("{}{}>{} ", model.version, model.path, model.settings.name);
  return text;
}

TEST(Shorthand, NamesModels) {
  EXPECT_EQ(models_typed("-m vmaf_v0.6.1neg"), "vmaf_v0.6.1neg>vmaf ");
  EXPECT_EQ(models_typed("-m neg -m v1"), "vmaf_v0.6.1neg>vmaf vmaf_v1.0.16_3d0h>v1 ");
  EXPECT_EQ(models_typed("-m 4K -m version=v0.6.1"), "vmaf_4k_v0.6.1>4K vmaf_v0.6.1>vmaf ");
  EXPECT_EQ(models_typed("-m neg:name=n -m models/own.json:disable_clip"),
            "vmaf_v0.6.1neg>n models/own.json>own ");
}

TEST(Shorthand, NamesMetricsAndSizes) {
  const ComparisonRequest request =
      typed("ref dis --feature ssim=enable_db=true --feature MS-SSIM,ciede2000,vif --display 1080P")
          .comparison;
  std::vector<std::string> names;
  for (const FeatureRequest& feature : request.settings.features) names.push_back(feature.name);
  EXPECT_THAT(names, testing::ElementsAre("float_ssim", "float_ms_ssim", "ciede", "vif"));
  EXPECT_THAT(request.matching.display, testing::Optional(testing::FieldsAre(1920, 1080)));
}

TEST(Shorthand, IsNotForLibvmafsCommand) {
  EXPECT_THAT([] { typed("-r a -d b -m vmaf_v0.6.1", true); },
              is_refused(ErrorKind::usage, "write version=vmaf_v0.6.1"));
  const Request request = typed("-r a -d b -m version=neg --feature ssim -o r.html", true);
  EXPECT_EQ(request.comparison.models.at(0).version, "neg");
  EXPECT_EQ(request.comparison.settings.features.at(0).name, "ssim");
  EXPECT_EQ(request.log.value().format, LogFormat::xml);
}

TEST(Shorthand, ReadsTimes) {
  for (const auto& [text, seconds] : {std::pair("3s", 3.0),
                                      {"-500ms", -0.5},
                                      {"2min", 120},
                                      {"1.5m", 90},
                                      {"-1:30", -90},
                                      {"1:00:02.5", 3602.5}})
    EXPECT_THAT(parse_offset(text), testing::FieldsAre(seconds, true)) << text;
  EXPECT_THAT(parse_offset("-3"), testing::FieldsAre(-3, false));
  for (const char* text : {"s", "1:60", "1:-2", "1:2:3:4", "nans", "1e99h", "3 frames"})
    EXPECT_EQ(parse_time(text), std::nullopt) << text;
}

TEST(Shorthand, PutsFoldersIntoTheNamesOfLogs) {
  const auto paths = [](const std::string& pattern) {
    return typed("ref /e/a/x.mp4 /e/b/x.mp4 -o " + pattern).log.value().paths;
  };
  EXPECT_THAT(paths("logs/{dir}-{name}.json"), testing::ElementsAre("logs/a-x.json", "logs/b-x.json"));
  EXPECT_THAT(paths("{dir}/{name}.json"), testing::ElementsAre("/e/a/x.json", "/e/b/x.json"));
  EXPECT_THAT(paths("{dir}.json"), testing::ElementsAre("a.json", "b.json"));
  EXPECT_THAT(paths("{name}.json"), testing::ElementsAre("1-x.json", "2-x.json"));
  EXPECT_THAT([&] { paths("{dir}.html"); }, is_refused(ErrorKind::usage, "cannot hold {dir}"));
}

TEST(Shorthand, TheExamplesInTheHelpAreRead) {
  std::vector<Subcommand> commands(subcommands().begin(), subcommands().end());
  commands.push_back(scoring_command());
  for (const Subcommand& command : commands) {
    const std::string help = help_text("acuity", command);
    EXPECT_THAT(help, testing::ContainsRegex("Examples:\n  acuity.*Exit codes:\n  0 "));
    for (const std::string_view example : command.examples) {
      std::istringstream words{std::string(example)};
      EXPECT_NO_THROW((void)read_arguments(
          std::vector<std::string>(std::istream_iterator<std::string>(words), {}), command.use, false))
          << example;
    }
  }
}

TEST(Shorthand, PrintsWhatWasAskedFor) {
  const ScratchFolder folder;
  folder.write("ref", TestClip{{48, 40}, 6}.y4m());
  folder.write("dis", TestClip{{48, 40}, 6, 9}.y4m());
  folder.write("m.json", R"({"model_dict": {"model_type": "LIBSVMNUSVR", "norm_type": "none",
    "feature_names": ["VMAF_integer_feature_vif_scale0_score"],
    "model": "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n1 1:90 \n"}})");
  const auto run = [&folder](const std::string& flags) {
    return run_shell(folder, "acuity --backend cpu --as_is -m m.json ref dis " + flags);
  };
  const Outcome all = run("-q --feature psnr");
  EXPECT_THAT(all.out, testing::MatchesRegex(
                           "m.json: [0-9.]+\npsnr_y: [0-9.]+\npsnr_cb: [0-9.]+\npsnr_cr: [0-9.]+\n"));
  std::string label;
  std::string vmaf;
  std::string psnr;
  std::istringstream(all.out) >> label >> vmaf >> label >> psnr;
  EXPECT_EQ(run("--print vmaf -o log.json").out, vmaf + '\n');
  EXPECT_EQ(run("missing dis --print vmaf,psnr").out, fmt::format("{0} {1}\nnan nan\n{0} {1}\n", vmaf, psnr));
  EXPECT_THAT(run("--print vmfa"), testing::FieldsAre(1, "", testing::HasSubstr("did you mean 'vmaf'")));
  EXPECT_EQ(run("--print vmaf -o -").code, 1);
  EXPECT_THAT(run_shell(folder, "vmaf -q -r ref -d dis -m path=m.json --feature psnr").out,
              testing::HasSubstr("integer_vif_scale0: "));

  EXPECT_EQ(run("--fail_below 1").code, 0);
  EXPECT_THAT(run("--fail_below 93"),
              testing::FieldsAre(3, testing::_, testing::HasSubstr("vmaf is " + vmaf + ", below 93")));
  EXPECT_EQ(run("--frames 0.08s:160ms --print vmaf").out, run("--frames 2:4 --print vmaf").out);
  EXPECT_EQ(run("--feature psnr -o r.html").code, 0);
  EXPECT_THAT(folder.read("r.html"),
              testing::AllOf(testing::StartsWith("<!DOCTYPE html>"), testing::HasSubstr("psnr_cb"),
                             testing::Not(testing::HasSubstr("integer_vif"))));
}

}  // namespace
}  // namespace acuity::test
