#include "support/command_line.h"

#include <fmt/core.h>

#include "cli/subcommands.h"
#include "core/refusal.h"
#include "run/flags.h"
#include "run/request_strings.h"
#include "support/scratch_folder.h"

namespace acuity::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Request parse_bare(const std::string& line, bool as_libvmaf = false) {
  std::vector<std::string> words;
  std::istringstream stream(line);
  for (std::string word; stream >> word;) words.push_back(word);
  return parse_command_line(words, as_libvmaf);
}

Request parse(const std::string& line, bool as_libvmaf = false) {
  return parse_bare("-r ref -d dis " + line, as_libvmaf);
}

// The models and features, with options in alphabetical order.
std::string wanted(const Request& request) {
  std::string text;
  for (const ModelRequest& model : request.comparison.models)
    text += model.version + '>' + model.settings.name + ' ';
  for (const FeatureRequest& feature : request.comparison.settings.features) {
    text += feature.name;
    for (const auto& [name, value] : feature.options) text += fmt::format(":{}={}", name, value);
    text += ' ';
  }
  return text;
}

TEST(CommandLine, Defaults) {
  const Request request = parse("");
  EXPECT_EQ(wanted(request), "vmaf_v0.6.1>vmaf ");
  EXPECT_EQ(request.comparison.settings.threads, 0);
  EXPECT_EQ(request.comparison.settings.backend, Backend::automatic);
  EXPECT_FALSE(request.log || request.precision || request.comparison.open.raw_format ||
               request.comparison.frame_limit);
  EXPECT_FALSE(request.comparison.settings.lenient_options);
  EXPECT_TRUE(parse("", true).comparison.settings.lenient_options);
  EXPECT_EQ(wanted(parse("-n")), "");
  EXPECT_THAT(parse("-n --json").comparison.warnings,
              ElementsAre(HasSubstr("nothing is measured"), HasSubstr("no log")));
}

TEST(CommandLine, FollowsGetopt) {
  const Request request =
      parse_bare("-qnrone --dist=two -w8 -h 6 --pixel-format 422 --bitd 10 --js -c x -o log");
  EXPECT_TRUE(request.quiet);
  EXPECT_FALSE(request.comparison.settings.predict);
  EXPECT_EQ(request.comparison.reference.path, "one");
  EXPECT_EQ(request.comparison.encodes[0].path, "two");
  EXPECT_EQ(request.comparison.open.raw_format, (Format{8, 6, 10, Chroma::yuv422}));
  EXPECT_EQ(request.log.value().format, LogFormat::json);
  EXPECT_EQ(parse("--json --sub -o log").log.value().format, LogFormat::sub);
  EXPECT_EQ(parse("--frame-c 3 -r last").comparison.reference.path, "last");
}

TEST(CommandLine, LibvmafsAbbreviationsOutliveNewFlags) {
  const Request request = parse_bare("--r one --d two --w 8 --he 6 --p 444 --b 12 --no");
  EXPECT_EQ(request.comparison.encodes[0].path, "two");
  EXPECT_EQ(request.comparison.open.raw_format, (Format{8, 6, 12, Chroma::yuv444}));
  EXPECT_FALSE(request.comparison.settings.predict);
  EXPECT_EQ(parse_bare("--v --whatever").action, Action::version);
}

TEST(CommandLine, NumbersAreCLiterals) {
  EXPECT_EQ(parse("--cpumask -1").comparison.settings.cpu_mask, 0xFFFFFFFF);
  EXPECT_EQ(parse("--cpumask 0x18").comparison.settings.cpu_mask, 24);
  EXPECT_EQ(parse("--frame_cnt 010").comparison.frame_limit, 8);
  EXPECT_EQ(parse("--frame_cnt 5 --frame_cnt 0").comparison.frame_limit, std::nullopt);
  EXPECT_EQ(parse("--threads 0").comparison.settings.threads, 1);
  EXPECT_EQ(parse("--threads 7").comparison.settings.threads, 7);
  EXPECT_EQ(parse("--subsample 0").comparison.settings.subsample, 1);
  EXPECT_EQ(parse("--precision max").precision, 17);
  EXPECT_EQ(parse("--precision 4 --precision legacy").precision, std::nullopt);
}

TEST(CommandLine, TheProgramsNameDecidesOnDashAndExtension) {
  EXPECT_EQ(parse("-o a.JSON").log.value().format, LogFormat::json);
  EXPECT_EQ(parse("-o a.csv").log.value().format, LogFormat::csv);
  EXPECT_EQ(parse("-o a.txt").log.value().format, LogFormat::xml);
  EXPECT_EQ(parse("-o a.json --xml").log.value().format, LogFormat::xml);
  EXPECT_EQ(parse("-o a.json", true).log.value().format, LogFormat::xml);
  EXPECT_EQ(parse("-o -").log.value().path, std::nullopt);
  EXPECT_EQ(parse("-o -", true).log.value().path, "-");
  EXPECT_EQ(parse("-d -").comparison.encodes[0].path, std::nullopt);
  EXPECT_EQ(parse("-d -", true).comparison.encodes[0].path, "-");
}

TEST(CommandLine, AStreamIsOverwrittenOnlyOnRequest) {
  EXPECT_FALSE(parse("--jsonl a").results.overwrite);
  EXPECT_TRUE(parse("--o a.jsonl --overwrite").results.overwrite);
}

TEST(CommandLine, ChoosesTheBackEnd) {
  EXPECT_EQ(parse("--gpumask 1").comparison.settings.backend, Backend::cpu);
  EXPECT_EQ(parse("--gpumask 0").comparison.settings.backend, Backend::automatic);
  EXPECT_EQ(parse("--gpumask 1 --backend cuda").comparison.settings.backend, Backend::cuda);
  EXPECT_EQ(parse("--no_cuda").comparison.settings.backend, Backend::cpu);
  EXPECT_EQ(parse("--backend cuda --device 1").comparison.settings.device, 1);
  const Settings vulkan = parse("--no_cuda --vulkan_device 2").comparison.settings;
  EXPECT_EQ(vulkan.backend, Backend::vulkan);
  EXPECT_EQ(vulkan.device, 2);
  EXPECT_EQ(parse("--sycl_device 1").comparison.settings.backend, Backend::sycl);
  EXPECT_EQ(parse("--backend hip --hip_device 3").comparison.settings.device, 3);
}

TEST(CommandLine, MistakesAreUsageErrorsThatNameTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--treads 2", "unknown flag '--treads'; did you mean 'threads'?"},
      {"--frame_skip=2", "ambiguous: --frame_skip_ref, --frame_skip_dist"},
      {"-qz", "unknown flag '-z'"},
      {"stray -q", "'stray' belongs to no flag"},
      {"--json=yes", "--json takes no value"},
      {"--output", "--output needs a value"},
      {"-h", "--help"},
      {"--threads 2x", "bad --threads '2x'"},
      {"--subsample=", "whole number"},
      {"-w 64 -b 8", "needs --height --pixel_format;"},
      {"-w 16385", "1 to 16384"},
      {"-p 411", "420, 422, 444"},
      {"-b 17", "8 to 16"},
      {"--precision 18", "1 to 17"},
      {"--backend metal", "auto, cpu, cuda"},
      {"--backend cuda --no_cuda", "--no_cuda forbids"},
      {"--backend cpu --vulkan_device 0", "contradicts"},
      {"--hip_device 0 --sycl_device 0", "contradicts"},
      {"--jsonl a --resume --overwrite", "--overwrite contradicts --resume"},
      {"-o a.json --overwrite", "--overwrite needs --jsonl"},
      {"-r - -d -", "standard input"},
      {"--aom_ctc proposed", "v1.0 to v7.0"},
      {"--nflx_ctc v2.0", "only version"},
      {"--aom_ctc v1.0 -m version=x", "two models are named 'vmaf'"},
      {"-m name=x", "version=NAME or path=FILE"},
      {"--target 95", "unknown flag"},
      {"-m version=x:", "empty"},
      {"-m version=x:name=", "'name' needs a value"},
      {"-m version=x:disable_clp", "did you mean 'disable_clip'"},
      {"--feature psnr=enable_mse", "'enable_mse' needs a value"},
      {"--feature psnr=a=1::b=2", "missing"},
      {"--feature name=psnr", "write METRIC"},
  };
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { parse(bad.first); }, is_refused(ErrorKind::usage, bad.second)) << bad.first;
  }
  EXPECT_THAT([] { parse_bare("-r x"); }, is_refused(ErrorKind::usage, "-d FILE"));
}

TEST(CommandLine, HelpFitsATerminalAndNamesEveryFlag) {
  std::vector<Subcommand> commands(subcommands().begin(), subcommands().end());
  commands.push_back(scoring_command());
  for (const Subcommand& command : commands) {
    const std::string help = help_text("acuity", command);
    std::istringstream lines(help);
    for (std::string line; std::getline(lines, line);) EXPECT_LE(line.size(), 80) << line;
    const std::vector<const Flag*> flags = flags_for(command.use);
    for (const Flag* flag : flags)
      EXPECT_THAT(help, HasSubstr(fmt::format("{} {}", flag->name, flag->type.argument)));
    for (const auto& own : command.own_help)
      EXPECT_EQ(std::ranges::count(flags, own.first, &Flag::name), 1) << own.first;
  }
}

TEST(CommandLine, EachFlagHasItsOwnNameAndLetterAndTakesItsWords) {
  std::vector<const Flag*> flags = flags_for(kRun);
  std::ranges::copy(flags_for(kOwn), std::back_inserter(flags));
  for (const Flag* flag : flags) {
    EXPECT_EQ(std::ranges::count(flags, flag->name, &Flag::name), 1) << flag->name;
    EXPECT_TRUE(flag->letter == 0 || std::ranges::count(flags, flag->letter, &Flag::letter) == 1)
        << flag->name;
    for (const std::string_view word : flag->type.words) {
      Draft draft;
      EXPECT_NO_THROW(apply_flag(*flag, std::string(word), draft)) << flag->name;
    }
  }
  for (const char* name : {"auto", "cpu", "cuda", "vulkan", "hip", "sycl"})
    EXPECT_EQ(to_string(parse(fmt::format("--backend {}", name)).comparison.settings.backend), name);
}

TEST(CommandLine, AValueIsTheNextArgumentAndFilesFollowTwoDashes) {
  const Request request = parse_bare("one -o -q - -- --json --");
  EXPECT_EQ(request.log.value().path, "-q");
  EXPECT_FALSE(request.quiet);
  EXPECT_THAT(request.comparison.encodes, ElementsAre(testing::Field(&InputRequest::path, std::nullopt),
                                                      testing::Field(&InputRequest::path, "--json"),
                                                      testing::Field(&InputRequest::path, "--")));
  EXPECT_EQ(parse_bare("-vz").action, Action::version);
  EXPECT_THAT(parse("--percentile 2.5,10 --percentile 010").comparison.statistics.percentiles,
              ElementsAre(2.5, 10));
}

TEST(Presets, Expand) {
  const std::string v1 =
      "vmaf_v0.6.1>vmaf vmaf_v0.6.1neg>vmaf_neg psnr:enable_apsnr=true:min_sse=0.5:reduced_hbd_peak=true "
      "ciede "
      "float_ssim:clip_db=true:enable_db=true float_ms_ssim:clip_db=true:enable_db=true psnr_hvs ";
  for (int version = 1; version <= 6; ++version) {
    const Request request = parse(fmt::format("--aom_ctc v{}.0", version));
    EXPECT_EQ(wanted(request), version < 3 ? v1 : v1 + "cambi ");
    EXPECT_EQ(request.comparison.matching.match_depths, version == 6);
  }
  EXPECT_THAT(wanted(parse("--aom_ctc v7.0")),
              HasSubstr("ciede float_ssim:clip_db=true:enable_db=true:scale=1 "));
  EXPECT_THAT(wanted(parse("--feature float_ssim --aom_ctc v7.0")),
              HasSubstr("vmaf_neg float_ssim:clip_db=true:enable_db=true:scale=1 psnr"));
  EXPECT_EQ(wanted(parse("--nflx_ctc v1.0")),
            "vmaf_4k_v0.6.1>vmaf vmaf_4k_v0.6.1neg>vmaf_neg psnr:enable_apsnr=true:enable_chroma=true "
            "float_ssim:clip_db=true:enable_db=true cambi ");
}

TEST(ModelString, HoldsFlagsAndOverloads) {
  std::vector<std::string> warnings;
  const ModelRequest model = parse_model_string(
      "version=v:name=neg:disable_clip:enable_transform=yes:vif.a=1:vif.b=0.5:adm.c=true", warnings);
  EXPECT_EQ(model.version, "v");
  EXPECT_EQ(model.settings.name, "neg");
  EXPECT_TRUE(model.settings.disable_clip);
  EXPECT_FALSE(model.settings.enable_transform);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("enable_transform=yes")));
  EXPECT_EQ(model.settings.overloads.at("vif"), (OptionValues{{"a", "1"}, {"b", "0.5"}}));
  EXPECT_EQ(model.settings.overloads.at("adm"), (OptionValues{{"c", "true"}}));
}

TEST(ModelString, APathMayHoldColons) {
  const ScratchFolder folder;
  std::vector<std::string> warnings;
  for (const std::string& path : {folder.write("12:30.json", ""), folder.write("a:name=b::c.d=e", ""),
                                  std::string("C:\\absent\\model.json")}) {
    const ModelRequest model = parse_model_string("path=" + path + ":name=x:disable_clip", warnings);
    EXPECT_EQ(model.path, path);
    EXPECT_EQ(model.settings.name, "x");
    EXPECT_TRUE(model.settings.disable_clip);
  }
  EXPECT_THAT([&] { (void)parse_model_string("path=" + folder.path("12:30.json:disable_clp"), warnings); },
              is_refused(ErrorKind::usage, "did you mean"));
}

}  // namespace
}  // namespace acuity::test
