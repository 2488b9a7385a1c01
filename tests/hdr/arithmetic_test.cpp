// The tables, taps and roundings of the conversion, against values from elsewhere.
#include <gmock/gmock.h>

#include <random>

#include "core/sha256.h"
#include "hdr/signal.h"
#include "hdr/taps.h"
// Last, for its macros.
#include "hdr/scalar_formula.h"

namespace acuity::hdr {
namespace {

using testing::ElementsAre;

std::string sum_of(std::span<const f32> table) {
  return sha256({reinterpret_cast<const char*>(table.data()), table.size_bytes()});
}

// A C library whose powf() rounds otherwise would change the last digits of every score.
TEST(HdrTables, HaveTheSumsOfZimgs) {
  EXPECT_EQ(sum_of(colour_tables(Transfer::pq).first(kLightEntries)),
            "7c50532e011ce401913b33003052777237344408312f088aa6b37c4cc58a736e");
  EXPECT_EQ(sum_of(colour_tables(Transfer::bt709).first(kLightEntries)),
            "179fbc37b46b0d49b56f38b1b98cf03e95d4210813b61a548344c713fb51d033");
  EXPECT_EQ(sum_of(colour_tables(Transfer::pq).subspan(kPqTable, kHalfEntries)),
            "ba0888d9bc2ef871e96080840588e144b5d1ed341a97107a83e2208f24664ae8");
}

// BT.2408 gives 203 cd/m^2 for the signal of 75%.
TEST(HdrTables, ShowHlgOnTheReferenceDisplay) {
  const ColourMap map =
      colour_map_of({Range::limited, Matrix::bt2020, Primaries::bt2020, Transfer::hlg}).value_or(ColourMap{});
  const auto light = [&map](f32 luma, f32 cb, f32 cr) {
    return scalar::display_light({luma, cb, cr}, map,
                                 reinterpret_cast<Address>(colour_tables(Transfer::hlg).data()));
  };
  EXPECT_EQ(light(0, 0, 0).y, 0);
  EXPECT_NEAR(light(0.75F, 0, 0).y, 2.0315, 0.001);
  EXPECT_NEAR(light(1, 0, 0).y, 10, 0.002);
  // The gamma works on luminance, so pure red is dimmer than the red of white.
  EXPECT_NEAR(light(0.2627F, -0.2627F / 1.8814F, 0.5F).x, 10 * std::pow(0.2627, 0.2), 0.002);
}

TEST(HdrRounding, EmulatedMultiplyAddRoundsOnce) {
  std::mt19937 random(1);
  // Short significands make ties, on which two roundings go wrong.
  const auto draw = [&random](int most_shift) {
    const int bits = 1 + static_cast<int>(random() % 24);
    const auto significand = static_cast<f32>(random() >> (32 - bits) | 1U << (bits - 1) | 1U);
    return std::ldexp(random() % 2 == 0 ? significand : -significand,
                      static_cast<int>(random() % (2 * most_shift + 1)) - most_shift - bits);
  };
  int unlike_two_roundings = 0;
  for (int i = 0; i < 200'000; ++i) {
    const f32 a = draw(2);
    const f32 b = draw(2);
    const f32 c = draw(i % 2 == 0 ? 2 : 60);
    ASSERT_EQ(scalar::emulated_multiply_add(a, b, c), std::fma(a, b, c))
        << std::hexfloat << a << ' ' << b << ' ' << c;
    unlike_two_roundings += a * b + c != std::fma(a, b, c) ? 1 : 0;
  }
  EXPECT_GT(unlike_two_roundings, 5'000);
}

TEST(HdrRounding, EmulatedHalfIsTheNearestWithTiesToEven) {
  const auto value_of = [](int bits) {
    return bits < 1024 ? std::ldexp(static_cast<f32>(bits), -24)
                       : std::ldexp(static_cast<f32>(1024 + bits % 1024), bits / 1024 - 25);
  };
  for (int bits = 0; bits + 1 < kHalfEntries; ++bits) {
    const f32 tie = (value_of(bits) + value_of(bits + 1)) / 2;
    ASSERT_EQ(scalar::emulated_half_bits(value_of(bits)), bits);
    ASSERT_EQ(scalar::emulated_half_bits(std::nextafter(tie, 0.0F)), bits);
    ASSERT_EQ(scalar::emulated_half_bits(tie), bits + bits % 2);
    ASSERT_EQ(scalar::emulated_half_bits(std::nextafter(tie, 1e9F)), bits + 1);
  }
}

std::vector<f32> weights_at(const Taps& taps, int position) {
  std::vector<f32> weights(taps.count);
  for (int tap = 0; tap < taps.count; ++tap) weights[tap] = taps.weight(tap, position);
  return weights;
}

TEST(HdrTaps, HalveAsZimgDoes) {
  const Taps lanczos = make_taps(Filter::lanczos, {64}, {32}, true);
  EXPECT_EQ(lanczos.starts[10], 15);
  EXPECT_THAT(weights_at(lanczos, 10),
              ElementsAre(60, 247, -557, -1092, 2220, 7314, 7314, 2220, -1092, -557, 247, 60));
  const Taps chroma = make_taps(Filter::bilinear, {64}, {32, 0.25}, false);
  EXPECT_THAT(weights_at(chroma, 0), ElementsAre(0.75, 0.25, 0));
  EXPECT_THAT(weights_at(chroma, 10), ElementsAre(0.25, 0.5, 0.25));
}

TEST(HdrDisplay, GivesTheShorterSideAndKeepsTheShape) {
  EXPECT_EQ(converted_format({576, 324}, 1080), (Format{1920, 1080, 16}));
  EXPECT_EQ(converted_format({854, 480}, 2160), (Format{3844, 2160, 16}));
  EXPECT_EQ(converted_format({3840, 1600, 10, Chroma::yuv444}, 1080), (Format{2592, 1080, 16}));
  EXPECT_EQ(converted_format({720, 1280}, 1080), (Format{1080, 1920, 16}));
  EXPECT_EQ(converted_format({400, 100}, 1080).width, 4320);
  EXPECT_THROW((void)converted_format({402, 100}, 1080), std::runtime_error);
  EXPECT_EQ(shape_mismatch({1920, 1080}, {854, 480}, 1080), "");
  EXPECT_NE(shape_mismatch({1920, 1080}, {854, 480}, 2160), "");
  EXPECT_NE(shape_mismatch({1082, 1080}, {1080, 1082}, 1080), "");
}

}  // namespace
}  // namespace acuity::hdr
