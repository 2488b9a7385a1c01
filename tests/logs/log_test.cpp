#include "logs/log.h"

#include <gmock/gmock.h>

#include <cmath>

#include "acuity/version.h"
#include "cli/summary.h"

namespace acuity::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

RunResult two_frames(const std::vector<std::string>& names = {"a", "b"}, double last = 2) {
  RunResult result{.format = {576, 324},
                   .scores = ScoreTable(names, true),
                   .aggregates = {{"g", 3}},
                   .fps = 123.449,
                   .device = {.name = "Chip"}};
  result.scores.add(0, std::array{0.0, 2.0});
  result.scores.add(5, std::array{3.0, last});
  return result;
}

RunResult troubled_run() {
  RunResult result = two_frames({"a \"<", "b,|"}, INFINITY);
  result.device = {Backend::vulkan, 1, "R&D"};
  result.metrics_on_cpu = {"float_vif", "float_adm"};
  result.warnings = {"'x\n' is <odd>"};
  result.failure = "'a,\"b' broke|off";
  return result;
}

std::string log_of(const RunResult& result, LogFormat format) {
  std::string text;
  write_log(result, format, {}, [&text](std::string_view piece) { text += piece; });
  return text;
}

TEST(Log, Xml) {
  EXPECT_EQ(log_of(two_frames(), LogFormat::xml), R"(<VMAF version="3.2.0">
  <params qualityWidth="576" qualityHeight="324" />
  <fyi fps="123.45" />
  <frames>
    <frame frameNum="0" a="0.000000" b="2.000000" />
    <frame frameNum="5" a="3.000000" b="2.000000" />
  </frames>
  <pooled_metrics>
    <metric name="a" min="0.000000" max="3.000000" mean="1.500000" harmonic_mean="0.600000" />
    <metric name="b" min="2.000000" max="2.000000" mean="2.000000" harmonic_mean="2.000000" />
  </pooled_metrics>
  <aggregate_metrics g="3.000000" />
  <acuity format_version="1" version=")" + std::string(version()) +
                                                      R"(" complete="true">
    <device backend="cpu" index="0" name="Chip" />
  </acuity>
</VMAF>
)");
}

TEST(Log, Json) {
  EXPECT_EQ(log_of(two_frames(), LogFormat::json), R"({
  "version": "3.2.0",
  "fps": 123.45,
  "frames": [
    {
      "frameNum": 0,
      "metrics": {
        "a": 0.000000,
        "b": 2.000000
      }
    },
    {
      "frameNum": 5,
      "metrics": {
        "a": 3.000000,
        "b": 2.000000
      }
    }
  ],
  "pooled_metrics": {
    "a": {
      "min": 0.000000,
      "max": 3.000000,
      "mean": 1.500000,
      "harmonic_mean": 0.600000
    },
    "b": {
      "min": 2.000000,
      "max": 2.000000,
      "mean": 2.000000,
      "harmonic_mean": 2.000000
    }
  },
  "aggregate_metrics": {
    "g": 3.000000
  },
  "acuity": {
    "format_version": 1,
    "version": ")" + std::string(version()) + R"(",
    "device": {"backend": "cpu", "index": 0, "name": "Chip"},
    "metrics_on_cpu": [],
    "warnings": [],
    "complete": true,
    "error": null
  }
}
)");
}

TEST(Log, CsvAndSub) {
  EXPECT_EQ(log_of(two_frames(), LogFormat::csv), "Frame,a,b,\n0,0.000000,2.000000,\n5,3.000000,2.000000,\n");
  EXPECT_EQ(log_of(two_frames(), LogFormat::sub),
            "{0}{1}frame: 0|a: 0.000000|b: 2.000000|\n{5}{6}frame: 5|a: 3.000000|b: 2.000000|\n");
}

TEST(Log, WithoutMetricsHasNoFrames) {
  RunResult result{.scores = ScoreTable({}, true)};
  result.scores.add(0, {});
  EXPECT_THAT(
      log_of(result, LogFormat::json),
      HasSubstr("\"frames\": [\n  ],\n  \"pooled_metrics\": {\n  },\n  \"aggregate_metrics\": {\n  },"));
  EXPECT_THAT(
      log_of(result, LogFormat::xml),
      HasSubstr("<frames>\n  </frames>\n  <pooled_metrics>\n  </pooled_metrics>\n  <aggregate_metrics />"));
}

TEST(Log, EveryFormatTellsOfTroubleInItsOwnSyntax) {
  const std::string json = log_of(troubled_run(), LogFormat::json);
  EXPECT_THAT(json, HasSubstr("\"a \\\"<\": 3.000000,\n        \"b,|\": null\n"));
  EXPECT_THAT(json, HasSubstr("\"max\": null,"));
  EXPECT_THAT(json, EndsWith(R"("device": {"backend": "vulkan", "index": 1, "name": "R&D"},
    "metrics_on_cpu": ["float_vif", "float_adm"],
    "warnings": ["'x\u000a' is <odd>"],
    "complete": false,
    "error": "'a,\"b' broke|off"
  }
}
)"));
  const std::string xml = log_of(troubled_run(), LogFormat::xml);
  EXPECT_THAT(xml, HasSubstr(R"( a_x0020__x0022__x003C_="3.000000" b_x002C__x007C_="inf" />)"));
  EXPECT_THAT(xml, HasSubstr(R"(<metric name="a &quot;&lt;" )"));
  EXPECT_THAT(xml, EndsWith(R"(complete="false">
    <device backend="vulkan" index="1" name="R&amp;D" />
    <metric_on_cpu>float_vif</metric_on_cpu>
    <metric_on_cpu>float_adm</metric_on_cpu>
    <warning>'x\x0a' is &lt;odd&gt;</warning>
    <error>'a,&quot;b' broke|off</error>
  </acuity>
</VMAF>
)"));
  EXPECT_EQ(log_of(troubled_run(), LogFormat::csv), R"(Frame,"a ""<","b,|",
0,0.000000,2.000000,
5,3.000000,inf,
# incomplete: 'a;'b' broke|off
)");
  EXPECT_THAT(log_of(troubled_run(), LogFormat::sub),
              EndsWith("|b,\\x7c: inf|\n{6}{7}incomplete: 'a,\"b' broke\\x7coff|\n"));
}

TEST(Log, ALongOneComesInSmallPiecesWithEveryRow) {
  RunResult result{.scores = ScoreTable({"a"}, true)};
  std::string expected = "Frame,a,\n";
  for (int frame = 30; frame < 90000; frame += 3) {
    result.scores.add(frame, std::array{frame + 0.5});
    expected += std::to_string(frame) + ',' + std::to_string(frame) + ".5,\n";
  }
  std::string text;
  write_log(result, LogFormat::csv, kFullPrecision, [&text](std::string_view piece) {
    EXPECT_LT(piece.size(), 70000);
    text += piece;
  });
  EXPECT_TRUE(text == expected);
}

TEST(Summary, CountsUndefinedValuesAndSaysWhatRanWhere) {
  RunResult result = troubled_run();
  result.aggregates[0].value = NAN;
  EXPECT_EQ(summarise(result, {}, {.precision = 3, .features = true}), R"(a "<: 1.5
b,|: inf
g: nan
2 frames of 576x324 4:2:0 8-bit at 123.4 fps on vulkan (R&D)
ran on the CPU: float_vif, float_adm
2 undefined values (1 in b,|, 1 in g)
incomplete: the scores end at frame 5
)");
}

}  // namespace
}  // namespace acuity::test
