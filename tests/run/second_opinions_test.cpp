// SSIMULACRA 2, Butteraugli and XPSNR from files. The expected scores are those that libjxl 0.11.2's
// `ssimulacra2` and `butteraugli_main`, and FFmpeg 9.0.2's filter `xpsnr`, print for the same pictures.
#include "input/test_clip.h"
#include "logs/saved_log.h"
#include "rates/rates.h"
#include "results/subjects.h"
#include "support/footage.h"

namespace acuity::test {
namespace {

class SecondOpinions : public Footage {
 protected:
  SecondOpinions() {
    format = {64, 48};
    request.models = {};
    request.settings.features = {{"ssimulacra2"}, {"butteraugli"}};
  }

  // The planes of a test clip as R, G and B. Its next frame gives the opacity.
  std::string write_image(const std::string& name, int noise, bool alpha = false, int bits = 8) const {
    const TestClip clip{{75, 53, bits, Chroma::yuv444}, 2, noise << (bits - 8)};
    std::string bytes = fmt::format("P7\n#\nWIDTH 75\nHEIGHT 53\nDEPTH {}\nMAXVAL {}\nTUPLTYPE {}\nENDHDR\n",
                                    alpha ? 4 : 3, (1 << bits) - 1, alpha ? "RGB_ALPHA" : "RGB");
    for (int i = 0; i < 75 * 53; ++i) {
      for (int channel = 0; channel < (alpha ? 4 : 3); ++channel) {
        const int code = clip.sample(channel / 3, channel % 3, i % 75, i / 75);
        if (bits > 8) bytes += static_cast<char>(code >> 8);
        bytes += static_cast<char>(code);
      }
    }
    folder.write(name, bytes);
    return name;
  }

  std::vector<double> first_scores(const std::string& encode, const std::string& reference) {
    const RunResult result = score(encode, reference);
    EXPECT_EQ(result.failure, std::nullopt) << reference << " against " << encode;
    return result.scores.rows() > 0 ? rows_of(result).at(0) : std::vector<double>();
  }

  static auto are_libjxls(double ssimulacra2, double butteraugli, double butteraugli_max) {
    const auto near = [](double value) { return testing::DoubleNear(value, 1e-4 + 1e-4 * value); };
    return testing::ElementsAre(testing::DoubleNear(ssimulacra2, 0.1), near(butteraugli),
                                near(butteraugli_max), testing::_);
  }
};

TEST_F(SecondOpinions, StillsHaveLibjxlsScores) {
  EXPECT_THAT(first_scores(write_image("b.pam", 30), write_image("a.pam", 0)),
              are_libjxls(-5.3883, 9.453634, 10.225925));
  EXPECT_THAT(first_scores(write_image("deep.pam", 30, false, 16), "a.pam"),
              are_libjxls(-58.6566, 9.606336, 11.732611));
  EXPECT_THAT(first_scores(write_image("d.pam", 30, true), write_image("c.pam", 0, true)),
              are_libjxls(32.0740, 7.247362, 9.433124));
}

TEST_F(SecondOpinions, RgbKeepsItsCodesInAnyFormatAndBesideOtherMetrics) {
  const std::vector<double> expected = first_scores(write_image("b.pam", 30), write_image("a.pam", 0));
  ffmpeg("-i b.pam b.png -pix_fmt bgr24 b.bmp -pix_fmt rgba opaque.png -c:v ffv1 -pix_fmt bgr0 b.mkv");
  for (const char* name : {"b.png", "b.bmp", "opaque.png", "b.mkv"})
    EXPECT_EQ(first_scores(name, "a.pam"), expected) << name;

  ffmpeg("-i b.pam -pix_fmt pal8 palette.png -pix_fmt gray grey.png");
  for (const std::string name : {"palette", "grey"}) {
    ffmpeg(fmt::format("-i {0}.png -pix_fmt rgb24 {0}.ppm", name));
    EXPECT_EQ(first_scores(name + ".png", "a.pam"), first_scores(name + ".ppm", "a.pam")) << name;
  }

  const std::vector<FeatureRequest> rgb_metrics = std::exchange(request.settings.features, {{"psnr"}});
  std::vector<double> together = first_scores("b.png", "a.pam");
  together.insert(together.end(), expected.begin(), expected.end());
  request.settings.features.insert(request.settings.features.end(), rgb_metrics.begin(), rgb_metrics.end());
  EXPECT_EQ(first_scores("b.png", "a.pam"), together);
}

TEST_F(SecondOpinions, AStillInYcbcrScoresAsItsDecodedPicture) {
  ffmpeg("-i ref -frames:v 1 a.png -frames:v 1 -q:v 8 -pix_fmt yuvj444p b.jpg");
  ffmpeg("-i b.jpg -sws_flags accurate_rnd+full_chroma_int b.png");
  const std::vector<double> decoded = first_scores("b.png", "a.png");
  EXPECT_NEAR(first_scores("b.jpg", "a.png").at(0), decoded.at(0), 0.1);
  EXPECT_THAT(score("b.jpg", "b.jpg").description->settings,
              testing::IsSupersetOf({testing::Pair("butteraugli_intensity_target", "80"),
                                     testing::Pair("ssimulacra2_transfer", "srgb")}));
}

// A grey profile with sRGB's curve in its parametric form, or with another exponent.
std::string grey_profile(double exponent) {
  std::string bytes(128, '\0');
  const auto add = [&bytes](double number) {
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(std::lround(number) >> shift);
  };
  bytes.replace(16, 4, "GRAY");
  add(1);
  bytes += "kTRC";
  add(144);
  add(32);
  bytes += "para";
  for (const double number : {0.0, 3.0, exponent, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045})
    add(number * 65536);
  return bytes;
}

TEST_F(SecondOpinions, AProfileOtherThanSrgbIsRefusedUnlessOverruled) {
  ffmpeg("-i ref -frames:v 1 -pix_fmt gray a.png -frames:v 1 b.jpg");
  const auto write_with = [this](double exponent) {
    const std::string segment = std::string("ICC_PROFILE\0\1\1", 14) + grey_profile(exponent);
    folder.write("tagged.jpg",
                 folder.read("b.jpg").insert(
                     2, std::string("\xff\xe2\0", 3) + static_cast<char>(segment.size() + 2) + segment));
  };
  const std::vector<double> plain = first_scores("b.jpg", "a.png");
  write_with(2.4);
  EXPECT_EQ(first_scores("tagged.jpg", "a.png"), plain);
  write_with(1.8);
  EXPECT_THAT(score("tagged.jpg", "a.png").failure,
              testing::Optional(testing::HasSubstr("profile other than sRGB")));
  request.pairing.encode.colour.primaries = Primaries::bt709;
  EXPECT_EQ(first_scores("tagged.jpg", "a.png"), plain);
}

TEST_F(SecondOpinions, XpsnrOfAClipIsItsAggregateEverywhere) {
  // The first frames are equal, which makes the mean of all infinite.
  const std::string clean = TestClip{{64, 48}, 4, 0}.y4m("F25:1 C420");
  const std::string noisy = TestClip{{64, 48}, 4, 9}.y4m("F25:1 C420");
  const std::size_t second_frame = clean.find("FRAME") + 6 + 64 * 48 * 3 / 2;
  folder.write("a.y4m", clean);
  folder.write("b.y4m", clean.substr(0, second_frame) + noisy.substr(second_frame));
  const auto run = [this](const std::string& flags) {
    return shell("acuity a.y4m b.y4m -n --as_is --feature xpsnr --precision 17 " + flags);
  };
  const double printed = std::stod(run("--print xpsnr -o log.json").out);
  const RunResult result = read_log(folder.path("log.json")).at(0);
  ASSERT_EQ(result.aggregates.at(0).name, "xpsnr_y");
  ASSERT_LT(result.aggregates[0].value, 90);
  EXPECT_EQ(printed, result.aggregates[0].value);
  EXPECT_EQ(run(fmt::format("--fail_below xpsnr_y={}", printed + 0.01)).code, 3);
  EXPECT_EQ(run(fmt::format("--fail_below xpsnr_y={}", printed - 0.01)).code, 0);
  EXPECT_EQ(compare_rates(std::array{RateInput{.result = &result}}).encodes.at(0).scores.at(0), printed);
  EXPECT_EQ(shell("acuity merge log.json | grep -c ^xpsnr_y:").out, "1\n");
  ASSERT_EQ(run("--csv -o log.csv").code, 0);
  EXPECT_NEAR(clip_value(read_log(folder.path("log.csv")).at(0), "xpsnr_y"), printed, 1e-6);
}

TEST_F(SecondOpinions, XpsnrHasFfmpegsScoresAtAnOddSize) {
  request.settings.features = {{"xpsnr"}};
  request.pairing = {.inspect = false, .align = Align::off};
  for (const auto& [rate, last_luma, clip_u] :
       {std::tuple(25, 31.3714, 32.2996), std::tuple(60, 31.8944, 33.4461)}) {
    for (const int noise : {0, 9})
      folder.write(fmt::format("{}.y4m", noise),
                   TestClip{{133, 75}, 3, noise}.y4m(fmt::format("F{}:1 C420", rate)));
    const RunResult result = score("9.y4m", "0.y4m");
    EXPECT_NEAR(rows_of(result).at(2).at(0), last_luma, 1e-4);
    EXPECT_NEAR(result.aggregates.at(1).value, clip_u, 1e-4);
    EXPECT_EQ(result.description->settings.at("xpsnr_fps"), std::to_string(rate));
  }
  folder.write("grey.y4m", TestClip{{64, 48, 8, Chroma::grey}}.y4m());
  const RunResult grey = score("grey.y4m", "grey.y4m");
  EXPECT_THAT(grey.scores.names(), testing::ElementsAre("xpsnr_y"));
  EXPECT_THAT(grey.aggregates, testing::SizeIs(1));
}

TEST_F(SecondOpinions, RangesMergeAndResumeToTheBitsOfAWholeRun) {
  for (const int noise : {0, 9})
    folder.write(fmt::format("{}.y4m", noise), TestClip{{65, 49}, 7, noise}.y4m("F50:1 C420"));
  const Outcome outcome = shell(R"(set -e
    score() { acuity 0.y4m 9.y4m -n --as_is --backend cpu --subsample 2 --precision 17 --feature psnr=enable_apsnr=true \
      --feature xpsnr --feature ssimulacra2 --feature butteraugli "$@"; }
    score -o whole.json
    score --frames 0:3 -o head.xml --jsonl resumed.jsonl
    score --frames 3: -o tail.json
    acuity merge head.xml tail.json --precision 17 -o merged.json
    score --jsonl resumed.jsonl --resume -o resumed.json --precision 17 --report page.html)");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(shell("acuity 0.y4m 9.y4m -n --feature xpsnr | grep -c ^xpsnr_y:").out, "1\n");
  const auto numbers = [this](const char* name) {
    const RunResult result = read_log(folder.path(name)).at(0);
    Rows rows = rows_of(result);
    for (const Aggregate& aggregate : result.aggregates) rows[-1].push_back(aggregate.value);
    return rows;
  };
  EXPECT_THAT(numbers("whole.json").at(-1), testing::SizeIs(6));
  EXPECT_EQ(numbers("merged.json"), numbers("whole.json"));
  EXPECT_EQ(numbers("resumed.json"), numbers("whole.json"));
  EXPECT_THAT(folder.read("page.html"), testing::HasSubstr("The map of butteraugli"));
}

}  // namespace
}  // namespace acuity::test
