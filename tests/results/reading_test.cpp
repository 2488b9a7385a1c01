#include <cmath>

#include "logs/log_description.h"
#include "results/merge.h"
#include "results/runs.h"
#include "run/identity.h"
#include "support/folders.h"

namespace acuity::test {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

std::string as_utf16(const std::string& ascii, bool big_endian) {
  std::string wide = big_endian ? "\xFE\xFF" : "\xFF\xFE";
  for (const char letter : ascii) wide += big_endian ? std::string{'\0', letter} : std::string{letter, '\0'};
  return wide;
}

std::string as_csv(const std::string& text) { return log_text(parsed(text), LogFormat::csv, kFullPrecision); }

class Reading : public Runs {
 protected:
  Reading() : Runs(6) {}
};

TEST_F(Reading, ALogIsWrittenAgainAsItWas) {
  request.models[0].settings.name = "=4k \"<tv>\", é";
  request.warnings = {"a <warning> & \"more\""};
  request.encodes[0].path = folder.write("ü <b>'.y4m", TestClip{{48, 40, 10}, 6, 9}.y4m());
  for (const FrameRange range : {FrameRange{}, FrameRange{2, 5}}) {
    const RunResult result = run(range);
    ASSERT_EQ(result.description->conversions.size(), 1U);
    for (const std::optional<LogFormat> format :
         {std::optional<LogFormat>(), {LogFormat::json}, {LogFormat::xml}, {LogFormat::csv}}) {
      const std::string text = log_text(result, format, kFullPrecision);
      EXPECT_EQ(log_text(parsed(text), format, kFullPrecision), text);
    }
  }
}

TEST_F(Reading, TakesLogsAsWindowsSavesThem) {
  const RunResult result = run({1, 5});
  for (const std::optional<LogFormat> format :
       {std::optional<LogFormat>(), {LogFormat::json}, {LogFormat::xml}, {LogFormat::csv}}) {
    const std::string text = log_text(result, format);
    const std::string crlf = replaced(text, "\n", "\r\n");
    for (const std::string& variant :
         {"\xEF\xBB\xBF" + crlf, as_utf16(crlf, false), as_utf16(text, true), replaced(text, "\n", "\r"),
          "\n\n" + text + "\n \n", text.substr(0, text.size() - 1)}) {
      EXPECT_EQ(log_text(parsed(variant), format), log_text(parsed(text), format));
    }
  }
  for (const std::string& text :
       {std::string("Frame,caf\xE9\n0,1\n"), as_utf16("Frame,a\n0,1\n", false).substr(2)})
    EXPECT_THAT([&] { parsed(text); }, is_refused(ErrorKind::input, "line 1 is neither UTF-8 nor UTF-16"));
}

TEST_F(Reading, TakesKeysInAnyOrder) {
  folder.write("sort.py",
               "import json, sys\n"
               "def turn(pairs): return dict(reversed(pairs))\n"
               "for text in ([sys.stdin.read()] if sys.argv[1] == 'json' else sys.stdin):\n"
               "  print(json.dumps(json.loads(text, object_pairs_hook=turn), indent=1 if sys.argv[1] == "
               "'json' else None))\n");
  ASSERT_EQ(shell("score ref dis --frames 0:3 -q -o - --json | python3 sort.py json >a && "
                  "score ref dis --frames 3: -q --jsonl - | python3 sort.py jsonl >b && "
                  "acuity merge a b -o whole.xml --precision max"),
            0)
      << err;
  EXPECT_EQ(numbers_of(saved("whole.xml")), numbers_of(run()));
}

TEST_F(Reading, RefusesALogThatLostFrames) {
  for (const int subsample : {1, 2}) {
    request.settings.subsample = subsample;
    const RunResult result = run();
    const std::string lines = log_text(result, std::nullopt);
    const std::string killed = lines.substr(0, lines.find(R"({"type": "end")"));
    EXPECT_EQ(parsed(killed).scores.rows(), 6 / subsample);
    for (const int frame : {0, 2, 6 - subsample}) {
      const auto refused_without = [frame](std::string text, const std::string& from, const char* to) {
        const std::size_t at = text.find(from);
        text.erase(at, text.find(to, at + 1) - at);
        EXPECT_THAT([&] { parsed(text); },
                    is_refused(ErrorKind::input, fmt::format("its first gap is at frame {}", frame)));
      };
      const std::string line = fmt::format(R"({{"type": "frame", "encode": 0, "frameNum": {})", frame);
      refused_without(lines, line, "\n");
      refused_without(log_text(result, LogFormat::xml), fmt::format("<frame frameNum=\"{}", frame), "\n");
      if (frame + subsample == 6) continue;
      refused_without(killed, line, "\n");
      refused_without(log_text(result, LogFormat::json),
                      fmt::format("\n    {{\n      \"frameNum\": {}", frame), "\n    {");
    }
    EXPECT_THAT([&] { parsed(lines.substr(lines.find('\n'))); },
                is_refused(ErrorKind::input, "out of place"));
  }
}

TEST_F(Reading, TakesTheGapsThatPairingLeft) {
  RunResult result = run();
  RunDescription description = result.description.value_or(RunDescription());
  description.pairing = {.by_time = true, .unpaired_frames = 3};
  result = result_with("a", {1, 2, 3}, 2);
  result.format = reference.format;
  result.description = description;
  const std::string lines = log_text(result, std::nullopt);
  EXPECT_EQ(parsed(lines).scores.rows(), 3);
  const std::string uncounted = replaced(lines, "\"unpaired_frames\": 3", "\"unpaired_frames\": 0");
  EXPECT_THAT([&] { parsed(uncounted); }, is_refused(ErrorKind::input, "it lacks 3 of the frames 0:6"));
  EXPECT_EQ(parsed(uncounted.substr(0, uncounted.find(R"({"type": "end")"))).scores.rows(), 3);
}

TEST(ForeignLogs, ACsvCutInsideItsLastLineIsRefused) {
  for (const std::string_view text :
       {"Frame,a,b,\n0,1.25,2.25,\n1,3.25,4.25,", "Frame;a;b\n0;1,25;2,25\n1;3,25;4,25",
        "Frame,a,\n0,1,\n1,1,\n# incomplete: ?"}) {
    EXPECT_EQ(parsed(std::string(text)).scores.rows(), 2);
    for (std::size_t size = text.rfind('\n') + 2; size < text.size() - (text.ends_with('?') ? 1 : 0); ++size)
      EXPECT_THROW(parsed(std::string(text.substr(0, size))), Error) << text.substr(0, size);
  }
}

TEST(ForeignLogs, AreRefusedPastTheLimits) {
  const auto repeated = [](std::string_view part, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(part), i);
    return text;
  };
  const std::string zeros = '[' + repeated("0,", 1'100'000) + "0]";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {zeros, "4096 columns"},
           {R"({"frames": [], "a": )" + zeros + '}', "a million values"},
           {"{\"type\": \"start\", \"encode\": 0, \"format_version\": 1}\n" + zeros, "a million values"},
           {"<VMAF><frames/><a " + repeated("a{}='' ", 400'000) + "/></VMAF>", "more than 1 MiB"},
           {R"({"frames": [{"frameNum": 0, "metrics": {)" + repeated("\"{}\": 0,", 4096) + R"("a": 0}}]})",
            "4096 columns"},
           {"Frame,a\n" + repeated("0,0\n", 1000), "line 3: it has frame 0 twice"}}) {
    const std::string& bytes = text;
    EXPECT_THAT([&] { parsed(bytes); }, is_refused(ErrorKind::input, cause));
  }
  const ScratchFolder folder;
  std::filesystem::resize_file(folder.write("log", "{"), (std::uintmax_t{1} << 31) + 1);
  EXPECT_THAT([&] { (void)read_log(folder.path("log")); }, is_refused(ErrorKind::input, "larger than 2 GiB"));
}

TEST(ForeignLogs, ComeInManyForms) {
  const std::string expected = "Frame,a,b,\n0,1.5,nan,\n2,-3,inf,\n";
  for (
      const char* text :
      {R"({"frames": [, {"frameNum": 0, "metrics": {"a": 1.5, "b": nan}}, {"metrics": {"b": inf, "a": -3}, "frameNum": 2}]})",
       R"({"frames": [{"frameNum": 2, "metrics": {"a": -3, "b": Infinity}}, {"frameNum": 0, "metrics": {"a": 1.5, "b": null}}]})",
       R"(<?xml version="1.0" encoding="UTF-16"?><!-- mine --><VMAF><frames><frame a='1.5' b="nan" frameNum="0"></frame>
              <frame frameNum="2" b="inf" a="-3e0"/></frames></VMAF>)",
       "sep=;\nMy scores;;\n;;\nFRAME;a;b\n2;-3;inf\n;;\n0;1,5;nan\n",
       "a\tFrame\tb\tnotes\n1.5\t0\tNaN\tfine\n-3\t2\tinf\t\n",
       ",\"Frame\",\"a\",\"b\"\n7, 0,\"1,5\",nan\n8,2.0,-3,+inf\n"}) {
    EXPECT_EQ(as_csv(text), expected) << text;
  }
  EXPECT_EQ(as_csv("Frame,a,b,\n0,,2,\n"), "Frame,a,b,\n0,,2,\n");
  EXPECT_EQ(parsed("Frame,a,\n0,1,\n# incomplete: why\n").failure, "why");
}

TEST(ForeignLogs, AreRefusedWithTheCause) {
  const std::string start = R"({"type": "start", "encode": 0, "format_version": 1})"
                            "\n";
  for (const auto& [text, cause] : std::map<std::string, std::string>{
           {"", "it is empty"},
           {"hello", "it is not JSON"},
           {"{0}{1}frame: 0|a: 1|", "subtitles"},
           {"{}", "'frames' is missing"},
           {"{\"frames\": [\n{", "line 2"},
           {R"({"frames": [{"frameNum": -1, "metrics": {}}]})", "'frameNum' must be a whole number"},
           {R"({"frames": [{"frameNum": 0, "metrics": {"a": "x"}}]})", "'a' must be a number, not 'x'"},
           {R"({"frames": [], "acuity": {"format_version": 2}})", "format version 2"},
           {"{\"a\": " + std::string(100, '['), "nested too deeply"},
           {replaced(start, ": 1", ": 2"), "format version 2"},
           {start + "{\"ty\n{}\n", "line 2 is not JSON"},
           {start + start, "out of place"},
           {"<html/>", "its root is 'html'"},
           {"<!DOCTYPE VMAF [<!ENTITY a 'b'>]><VMAF/>", "DOCTYPE"},
           {"<VMAF><frames>\n<frame", "line 2"},
           {"Frame,a,b,c,\n0,1,2,\n1,1,2,3,\n", "line 2: it has 3 fields under 4 headings"},
           {"Frame,a\n0,n/a\n1,2\n", "'n/a' is not a number"},
           {start + R"({"type": "Frame", "metrics": {}})", "'type' must be frame"},
           {"Frame,a\n0,1\n0,2\n", "frame 0 twice"},
           {"Frame;a\n1.000;1\n", "ambiguous"}}) {
    const std::string& bytes = text;
    EXPECT_THAT([&] { parsed(bytes); }, is_refused(ErrorKind::input, cause)) << text;
  }
}

// These files were written by the first release, and must never change: see CONTRIBUTING.md.
TEST(StoredLogs, OfVersion1OpenWhole) {
  const auto stored = [](const std::string& name) {
    return read_log(checkout_folder() + "/tests/results/stored/1-" + name).at(0);
  };
  const RunResult whole = stored("whole.json");
  EXPECT_EQ(whole.scores.rows(), 6);
  EXPECT_THAT(whole.aggregates, ElementsAre(testing::FieldsAre("apsnr_y", 22.502326274026842)));

  const std::array parts{stored("head.json"), stored("middle.xml"), stored("tail.jsonl")};
  const RunResult merged = merge_results(
      std::array{Piece{"head", &parts[0]}, Piece{"middle", &parts[1]}, Piece{"tail", &parts[2]}});
  EXPECT_EQ(numbers_of(merged), numbers_of(whole));
  EXPECT_EQ(description_as_json(merged), description_as_json(whole));
  const RunDescription run = merged.description.value_or(RunDescription());
  EXPECT_EQ(run.reference_fingerprint, "9742668b747853018bf17ab04c56fc35");
  EXPECT_EQ(run.settings.at("features"), "psnr=enable_apsnr=true:enable_chroma=false motion");
  EXPECT_EQ(run.conversions.at(0).to, "64x48 (bicubic)");
}

// A later release that told files or settings apart in another way could not resume a stored run.
TEST(StoredLogs, OfVersion1KeepTheirIdentities) {
  const ScratchFolder folder;
  EXPECT_EQ(fingerprint_of(folder.write("file", std::string(5000, 'a') + std::string(5000, 'b'))),
            "0f95d9e55d3487551c8ab5239632eea0");
  const ComparisonRequest request{
      .settings = {
          .features = {{"psnr", {{"enable_chroma", "false"}, {"enable_apsnr", "true"}}}, {"motion_cuda"}},
          .predict = false}};
  EXPECT_EQ(record_settings(request), read_log(checkout_folder() + "/tests/results/stored/1-tail.jsonl")
                                          .at(0)
                                          .description.value_or(RunDescription())
                                          .settings);
}

TEST(JsonLines, KeepEveryKindOfNumber) {
  const RunResult result = result_with(std::string("a\0b", 3),
                                       {-0.0, 5e-324, INFINITY, -INFINITY, NAN, -NAN, 0.1, 1e300, kNoScore});
  EXPECT_EQ(numbers_of(parsed(log_text(result, std::nullopt))), numbers_of(result));
}

}  // namespace
}  // namespace acuity::test
