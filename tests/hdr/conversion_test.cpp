// The conversion to ICtCp on every processor, against zimg's recorded results and the scalar reference.
#include <gmock/gmock.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

#include "core/sha256.h"
#include "hdr/pictures.h"
#include "hdr/tone_map.h"
#include "support/folders.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

std::vector<u16> convert_on(const Processor& processor, const ConversionTrial& trial) {
  return processor.backend == Backend::cpu ? trial.on_cpu(processor.level)
                                           : trial.on_device(*shared_device(processor.backend));
}

template <class Property>
Property colour_part(const nlohmann::json& name) {
  return parse_colour<Property>(name.get<std::string>()).value_or(Property::unspecified);
}

void expect_results_of_zimg(const Processor& processor) {
  std::ifstream file(checkout_folder() + "/tests/hdr/zimg_results.jsonl");
  int cases = 0;
  for (std::string line; std::getline(file, line); ++cases) {
    const nlohmann::json known = nlohmann::json::parse(line);
    const nlohmann::json& colour = known["colour"];
    const Chroma chroma = known["chroma"] == 420   ? Chroma::yuv420
                          : known["chroma"] == 422 ? Chroma::yuv422
                                                   : Chroma::yuv444;
    ConversionTrial trial({{known["from"][0], known["from"][1], known["bits"], chroma},
                           {colour_part<Range>(colour[0]), colour_part<Matrix>(colour[3]),
                            colour_part<Primaries>(colour[1]), colour_part<Transfer>(colour[2])}},
                          {known["to"][0], known["to"][1], 16});
    paint_noise(trial.source(), known["bits"]);
    const std::vector<u16> samples = convert_on(processor, trial);
    EXPECT_EQ(sha256({reinterpret_cast<const char*>(samples.data()), 2 * samples.size()}).substr(0, 16),
              known["sha256"])
        << line;
  }
  EXPECT_GE(cases, 50);
}

TEST(HdrReference, GivesTheSamplesOfZimg) { expect_results_of_zimg({}); }

TEST(HdrReference, ConvertsFlatColours) {
  using Codes = std::array<int, kMaxPlanes>;
  for (const auto& [from, to] : {std::pair<Codes, Codes>{{64, 512, 512}, {4096, 32768, 32768}},
                                 {{502, 512, 512}, {32127, 32768, 32768}},
                                 {{940, 512, 512}, {60160, 32768, 32768}},
                                 {{400, 300, 700}, {35295, 23187, 56232}},
                                 {{1023, 1023, 1023}, {65535, 44783, 41994}}}) {
    ConversionTrial trial({{2, 2, 10}, kHdr10}, {2, 2, 16});
    paint_codes(trial.source(), 10, [codes = from](int plane, int, int) { return codes[plane]; });
    EXPECT_THAT(trial.on_cpu(SimdLevel::reference),
                testing::ElementsAre(to[0], to[0], to[0], to[0], to[1], to[2]));
  }
}

class HdrConversion : public ProcessorTest {
 protected:
  static void expect_reference_samples(const hdr::Signal& from, const Format& to, int painted_bits) {
    ConversionTrial trial(from, to);
    paint_noise(trial.source(), painted_bits);
    EXPECT_TRUE(convert_on(GetParam(), trial) == trial.on_cpu(SimdLevel::reference))
        << to_string(from.format) << ' ' << to_string(from.colour.transfer) << " to " << to_string(to);
  }
};

TEST_P(HdrConversion, GivesTheSamplesOfZimg) { expect_results_of_zimg(GetParam()); }

// Around the ends of vectors, and of a GPU's strips and of a CPU's tiles.
TEST_P(HdrConversion, EqualsTheReferenceWhereTheSizeStays) {
  for (const auto& [width, height] : {std::pair{2, 2},
                                      {6, 8},
                                      {8, 8},
                                      {30, 10},
                                      {66, 32},
                                      {126, 34},
                                      {128, 66},
                                      {258, 10},
                                      {34, 26},
                                      {34, 28},
                                      {1920, 8},
                                      {1922, 8},
                                      {1970, 30}})
    expect_reference_samples({{width, height, 10}, width % 4 == 0 ? kHlg10 : kHdr10}, {width, height, 16},
                             10);
}

TEST_P(HdrConversion, EqualsTheReferenceForSamplesBeyondTheirDepth) {
  for (const Format to : {Format{40, 24, 16}, Format{18, 12, 16}, Format{90, 54, 16}})
    expect_reference_samples({{40, 24, 10}, kHdr10}, to, 16);
}

TEST_P(HdrConversion, EqualsTheReferenceForRandomShapes) {
  std::mt19937 random(7);
  const auto side = [&random](int most) { return 2 + 2 * static_cast<int>(random() % (most / 2)); };
  constexpr std::array kColours{kHdr10, kHlg10, hdr::kIctcp,
                                Colour{Range::full, Matrix::bt601, Primaries::bt709, Transfer::hlg}};
  for (int i = 0; i < 36; ++i) {
    const Format from{side(100), side(40), std::array{8, 10, 16}[i % 3],
                      std::array{Chroma::yuv420, Chroma::yuv422, Chroma::yuv444}[i / 3 % 3]};
    expect_reference_samples({from, kColours[i % 4]}, {side(100), side(40), 16}, from.bits);
  }
}

ACUITY_ON_FAST_PROCESSORS(HdrConversion);

std::array<int, kMaxPlanes> shown(const Colour& colour, std::array<u16, kMaxPlanes> codes, int bits = 10) {
  std::array<u8, kMaxPlanes> result{};
  Picture from;
  WritablePicture to;
  for (int plane = 0; plane < kMaxPlanes; ++plane) {
    from[plane] = {reinterpret_cast<const std::byte*>(&codes[plane]), 2, 1, 1};
    to[plane] = {reinterpret_cast<std::byte*>(&result[plane]), 1, 1, 1};
  }
  hdr::tone_map({{1, 1, bits, Chroma::yuv444}, colour}, from, to);
  return {result[0], result[1], result[2]};
}

TEST(HdrToneMap, ShowsEqualLightAlikeAndKeepsHighlightsApart) {
  using testing::ElementsAre;
  EXPECT_THAT(shown(kHdr10, {64, 512, 512}), ElementsAre(0, 128, 128));
  // 203 cd/m^2 becomes three quarters of white.
  EXPECT_THAT(shown(kHdr10, {573, 512, 512}), ElementsAre(224, 128, 128));
  EXPECT_THAT(shown(kHlg10, {721, 512, 512}), ElementsAre(224, 128, 128));
  EXPECT_THAT(shown({.transfer = Transfer::pq}, {573, 512, 512}), ElementsAre(224, 128, 128));
  EXPECT_LT(shown(kHdr10, {723, 512, 512})[0], shown(kHdr10, {855, 512, 512})[0]);
  EXPECT_EQ(shown(hdr::kIctcp, {35295, 23187, 56232}, 16), shown(kHdr10, {400, 300, 700}));
}

}  // namespace
}  // namespace acuity::test
