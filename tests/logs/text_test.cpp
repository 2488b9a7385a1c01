// Numbers and names as text.
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <cstdio>
#include <nlohmann/json.hpp>
#include <random>

#include "logs/escape.h"
#include "results/number.h"

namespace acuity::test {
namespace {

std::string logged(double score, Precision precision = {}) {
  std::string text;
  append_score(text, score, precision);
  return text;
}

TEST(Number, FollowsLibvmafsRules) {
  EXPECT_EQ(logged(79.54997762374575), "79.549978");
  EXPECT_EQ(logged(100), "100.000000");
  EXPECT_EQ(logged(100.0000001), "100.0000000999999941");
  EXPECT_EQ(logged(1e-30), "0.0000000000000000");
  EXPECT_EQ(logged(-0.0), "-0.000000");
  EXPECT_EQ(logged(0x1p31 + 0x1p-21), "2147483648.000000");
  EXPECT_EQ(logged(-INFINITY), "-inf");
  EXPECT_EQ(logged(NAN), "nan");
  EXPECT_EQ(logged(-DBL_MAX).size(), 317);
  EXPECT_EQ(summary_score(100.0000001, {}), "100.000000");
}

TEST(Number, PrecisionIsPrintfsG) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const auto mantissa = static_cast<double>(static_cast<std::int64_t>(random()));
    const double score = std::ldexp(mantissa, -40 - static_cast<int>(random() % 50));
    const int digits = 1 + trial % 17;
    std::array<char, 64> expected{};
    std::snprintf(expected.data(), expected.size(), "%.*g", digits, score);
    ASSERT_EQ(logged(score, digits), expected.data());
  }
}

TEST(Escape, LeavesOrdinaryNamesAlone) {
  for (const std::string name : {"cambi_hrs_1080_vlt_0.06", "qualité-2", "画質"}) {
    EXPECT_EQ(printable(name), name);
    EXPECT_EQ(json_string(name), '"' + name + '"');
    EXPECT_EQ(xml_text(name), name);
    EXPECT_EQ(xml_name(name), name);
    EXPECT_EQ(csv_field(name), name);
    EXPECT_EQ(subtitle_text(name), name);
  }
}

TEST(Escape, ShowsControlsAndInvalidUtf8AsHex) {
  EXPECT_EQ(printable("a\033[2J\n\xC2\x9B"), R"(a\x1b[2J\x0a\xc2\x9b)");
  EXPECT_EQ(printable("\xC0\xAF \xED\xA0\x80 \xF4\x90\x80\x80 \xE2\x82"),
            R"(\xc0\xaf \xed\xa0\x80 \xf4\x90\x80\x80 \xe2\x82)");
  EXPECT_EQ(xml_text("\xEF\xBF\xBF"), R"(\xef\xbf\xbf)");
}

TEST(Escape, DisarmsEachFormatsMarkup) {
  EXPECT_EQ(json_string("\"\\\n\xFF"), R"("\"\\\u000a\\xff")");
  EXPECT_EQ(xml_text("<a b=\"&\">"), "&lt;a b=&quot;&amp;&quot;&gt;");
  EXPECT_EQ(xml_name("4k a:b\xFF"), "_x0034_k_x0020_a_x003A_b_xDCFF_");
  EXPECT_EQ(xml_name("frameNum"), "_x0066_rameNum");
  EXPECT_EQ(xml_name("a_x0020_b"), "a_x005F_x0020_b");
  EXPECT_EQ(csv_field("a,\"b\""), R"("a,""b""")");
  EXPECT_EQ(csv_field("=1+1"), "'=1+1");
  EXPECT_EQ(subtitle_text("{y:i}|"), R"(\x7by:i\x7d\x7c)");
}

TEST(Escape, AnyBytesMakeValidJson) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string bytes(random() % 8, ' ');
    // Continuation bytes are favoured, so that long sequences occur.
    for (char& byte : bytes) byte = static_cast<char>(random() % 2 == 0 ? random() : 0x80 + random() % 0x40);
    ASSERT_TRUE(nlohmann::json::accept(json_string(bytes))) << printable(bytes);
  }
}

}  // namespace
}  // namespace acuity::test
