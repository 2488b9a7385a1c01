#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include "core/refusal.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

const std::vector<FeatureRequest> kCiede{{"ciede"}};

class Ciede : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(Ciede);

TEST_P(Ciede, EqualsTheReference) {
  for (const Format& format :
       {Format{1, 1, 8, Chroma::yuv444}, Format{3, 3, 8}, Format{67, 35, 8}, Format{257, 5, 10},
        Format{131, 7, 12, Chroma::yuv422}, Format{514, 2, 9}, Format{270, 3, 16, Chroma::yuv444}}) {
    for (const Pattern pattern : kAllPatterns) expect_reference_result(make_clip(format, pattern, 2), kCiede);
  }
}

TEST_P(Ciede, SamplesAboveTheDepthCountAsThePeak) {
  const Clip valid = make_clip({20, 6, 10}, Pattern::binary_noise, 1);
  Clip excessive = make_clip({20, 6, 16}, Pattern::binary_noise, 1);
  excessive.format.bits = 10;
  EXPECT_EQ(score_features(excessive, kCiede, GetParam()).rows, score_features(valid, kCiede).rows);
}

double score(const Clip& clip) { return score_features(clip, kCiede).at(0, "ciede2000"); }

using Codes = std::array<int, kMaxPlanes>;
using ColourPair = std::array<Codes, 2>;

// The difference of each pair of 10-bit colours, from a clip of one pixel.
std::vector<double> differences(const std::vector<ColourPair>& pairs) {
  Clip clip = make_clip({1, 1, 10, Chroma::yuv444}, Pattern::identical, static_cast<int>(pairs.size()));
  for (std::size_t frame = 0; frame < pairs.size(); ++frame) {
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      clip.reference[frame].set(plane, 0, 0, pairs[frame][0][plane]);
      clip.distorted[frame].set(plane, 0, 0, pairs[frame][1][plane]);
    }
  }
  std::vector<double> values;
  for (const auto& row : score_features(clip, kCiede).rows)
    values.push_back(std::pow(10, (45 - row[0]) / 20));
  return values;
}

struct Colour {
  double lightness;
  std::complex<double> ab;
};

Colour textbook_colour(const Codes& codes) {
  const auto linear = [](double t) {
    return t > 10.0 / 255 ? std::pow((t + 0.055) / 1.055, 2.4) : t / 12.92;
  };
  const auto f = [](double t) { return t > 216.0 / 24389 ? std::cbrt(t) : (24389.0 / 27 * t + 16) / 116; };
  const double y = (codes[0] - 64) / 876.0;
  const double u = (codes[1] - 512) / 896.0;
  const double v = (codes[2] - 512) / 896.0;
  const double r = linear(y + 1.28033 * v);
  const double g = linear(y - 0.21482 * u - 0.38059 * v);
  const double b = linear(y + 2.12798 * u);
  const double fx = f((0.4124564391 * r + 0.3575760776 * g + 0.1804374833 * b) / 0.95047);
  const double fy = f(0.2126728514 * r + 0.7151521553 * g + 0.0721749933 * b);
  const double fz = f((0.0193338956 * r + 0.1191920259 * g + 0.9503040785 * b) / 1.08883);
  return {116 * fy - 16, {500 * (fx - fy), 200 * (fy - fz)}};
}

// The CIE's formula as it is usually written, with angles and in binary64.
double textbook_difference(Colour one, Colour two) {
  constexpr double kDegree = std::numbers::pi / 180;
  const auto vivid = [](double c) { return std::sqrt(std::pow(c, 7) / (std::pow(c, 7) + std::pow(25, 7))); };
  const double stretch = 1.5 - vivid((std::abs(one.ab) + std::abs(two.ab)) / 2) / 2;
  for (Colour* colour : {&one, &two}) colour->ab.real(colour->ab.real() * stretch);
  const double c1 = std::abs(one.ab);
  const double c2 = std::abs(two.ab);
  const double c = (c1 + c2) / 2;
  const double turn = std::remainder(std::arg(two.ab) - std::arg(one.ab), 360 * kDegree);
  const double h = std::fmod(std::arg(one.ab) + turn / 2 + 360 * kDegree, 360 * kDegree);
  const double t = 1 - 0.17 * std::cos(h - 30 * kDegree) + 0.24 * std::cos(2 * h) +
                   0.32 * std::cos(3 * h + 6 * kDegree) - 0.2 * std::cos(4 * h - 63 * kDegree);
  const double q = std::pow((one.lightness + two.lightness) / 2 - 50, 2);
  const double lightness = (two.lightness - one.lightness) / (0.65 * (1 + 0.015 * q / std::sqrt(20 + q)));
  const double chroma = (c2 - c1) / (1 + 0.045 * c);
  const double hue = 2 * std::sqrt(c1 * c2) * std::sin(turn / 2) / (4 * (1 + 0.015 * c * t));
  const double rotation =
      -2 * vivid(c) * std::sin(60 * kDegree * std::exp(-std::pow((h / kDegree - 275) / 25, 2)));
  return std::sqrt(lightness * lightness + chroma * chroma + hue * hue + rotation * chroma * hue);
}

TEST(CiedeScores, FollowTheTextbookFormula) {
  std::vector<ColourPair> pairs(64);
  const auto corner = [](int bits) {
    return Codes{(bits & 1) * 1023, (bits >> 1 & 1) * 1023, (bits >> 2) * 1023};
  };
  for (int i = 0; i < 64; ++i) pairs[i] = {corner(i % 8), corner(i / 8)};
  std::mt19937 random(1);
  const auto draw = [&](int reach) { return static_cast<int>(random() % (2 * reach + 1)) - reach; };
  for (const int saturation : {0, 3, 60, 450}) {
    for (const int change : {2, 60}) {
      for (int i = 0; i < 250; ++i) {
        const Codes first{512 + draw(450), 512 + draw(saturation), 512 + draw(saturation)};
        pairs.push_back(
            {first, Codes{first[0] + draw(change), first[1] + draw(change), first[2] + draw(change)}});
      }
    }
  }
  const std::vector<double> actual = differences(pairs);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const double expected = textbook_difference(textbook_colour(pairs[i][0]), textbook_colour(pairs[i][1]));
    // One rounding of binary32 before the factor of 500 in a* is worth 3e-5, and a* is stretched by up
    // to 1.5.
    EXPECT_NEAR(actual.at(i), expected, 2e-4 + 1e-5 * expected) << testing::PrintToString(pairs[i]);
  }
}

TEST(CiedeScores, AreThoseOfLibvmaf) {
  EXPECT_NEAR(score(make_clip({96, 64, 8}, Pattern::natural, 1)), 35.494282, 5e-6);
  EXPECT_NEAR(score(make_clip({96, 64, 10}, Pattern::binary_noise, 1)), 9.599612, 5e-6);
  EXPECT_NEAR(score(make_clip({65, 47, 12, Chroma::yuv444}, Pattern::noise, 1)), 21.247980, 5e-6);
  EXPECT_NEAR(score(make_clip({96, 64, 16}, Pattern::sharpened, 1)), 31.500835, 5e-6);
}

TEST(CiedeScores, IdenticalPicturesScoreInfinity) {
  EXPECT_EQ(score(make_clip({65, 33, 8}, Pattern::identical, 1)), HUGE_VAL);
}

TEST(CiedeScores, ChromaIsRepeatedToTheEdges) {
  for (const Chroma chroma : {Chroma::yuv420, Chroma::yuv422}) {
    const Clip clip = make_clip({9, 7, 8, chroma}, Pattern::noise, 1);
    Clip full = make_clip({9, 7, 8, Chroma::yuv444}, Pattern::noise, 1);
    for (int i = 0; i < 9 * 7; ++i) {
      const int x = std::min(i % 9 / 2, 3);
      const int y = chroma == Chroma::yuv422 ? i / 9 : std::min(i / 9 / 2, 2);
      for (const int plane : {1, 2}) {
        full.reference[0].set(plane, i % 9, i / 9, clip.reference[0].get(plane, x, y));
        full.distorted[0].set(plane, i % 9, i / 9, clip.distorted[0].get(plane, x, y));
      }
    }
    EXPECT_EQ(score(clip), score(full));
  }
}

TEST(CiedeScores, PicturesWithoutChromaAreRefused) {
  for (const Format& format : {Format{16, 16, 8, Chroma::grey}, Format{1, 8, 8}, Format{8, 1, 8}}) {
    EXPECT_THAT([&] { return score(make_clip(format, Pattern::noise, 1)); },
                is_refused(ErrorKind::unsupported, "ciede needs chroma planes"));
  }
}

}  // namespace
}  // namespace acuity::test
