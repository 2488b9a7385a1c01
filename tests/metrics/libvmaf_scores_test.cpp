// libvmaf's own scores for generated pictures. The other tests compare our code with our reference, and so
// cannot see a mistake that the two share.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "support/folders.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

// As in record_libvmaf_scores.py: a dark gradient and its banded copy, above shapes whose grain the copy
// weakens, keeps or strengthens. Levels have 16 bits.
int recorded_sample(bool distorted, int frame, int plane, int x, int y, int bits) {
  const int u = x + 3 * frame + 17 * plane;
  const u32 mixed = (u * 73856093U ^ y * 19349663U) * 2654435761U;
  const int grain = static_cast<int>(mixed >> 20) - 2048;
  int level = 0;
  if (plane == 0 && y < 96) {
    level = 6000 + 9 * u + 5 * y;
    level = distorted ? level / 256 * 256 : level + (grain >> 4);
  } else {
    const int shapes =
        14000 + 400 * std::abs(u % 64 - 32) + 350 * std::abs(y % 46 - 23) + (u / 21 + y / 35) % 2 * 7000;
    const int blocks = (u / 8 * 5 + y / 8 * 3 + frame) % 7 * 300;
    level = distorted ? shapes + blocks + grain * (1 + u / 40 % 3) : shapes + 2 * grain + 900;
  }
  return level >> (16 - bits);
}

Clip recorded_clip(const Format& format, int frames) {
  Clip clip{.format = format};
  for (const bool distorted : {false, true}) {
    for (int frame = 0; frame < frames; ++frame) {
      OwnedPicture& picture = (distorted ? clip.distorted : clip.reference).emplace_back(format);
      for (int plane = 0; plane < kMaxPlanes; ++plane) {
        for (int y = 0, height = format.plane_height(plane); y < height; ++y) {
          for (int x = 0, width = format.plane_width(plane); x < width; ++x)
            picture.set(plane, x, y, recorded_sample(distorted, frame, plane, x, y, format.bits));
        }
      }
    }
  }
  return clip;
}

// docs/differences.md promises libvmaf's bits for some scores, and 5e-5 for the others. The former get room
// only for another C library's log10() and exp().
double tolerance_of(std::string_view request, std::string_view score) {
  const bool exact =
      score.find("integer_") != std::string_view::npos || request == "psnr" ||
      (request.find("_v0.6") != std::string_view::npos && request.find("float") == std::string_view::npos);
  return exact ? 1e-12 : 5e-5;
}

void expect_libvmafs_scores(const std::string& request, const Settings& settings) {
  std::ifstream file(checkout_folder() + "/tests/metrics/libvmaf_scores.json");
  const nlohmann::json recorded = nlohmann::json::parse(file);
  int compared = 0;
  for (const nlohmann::json& known : recorded.at("cases")) {
    if (known.at("name") != request) continue;
    const auto [width, height, bits, frames] = known.at("clip").get<std::array<int, 4>>();
    const ClipScores ours = score_clip(recorded_clip({width, height, bits}, frames), settings,
                                       {Backend::cpu, choose_simd_level(0)});
    for (const auto& [name, values] : known.at("scores").get<std::map<std::string, std::vector<double>>>()) {
      ASSERT_EQ(std::ranges::count(ours.names, name), 1) << name;
      for (int frame = 0; frame < frames; ++frame, ++compared) {
        EXPECT_NEAR(ours.at(frame, name), values.at(frame), tolerance_of(request, name))
            << name << " of frame " << frame << " at " << bits << " bits";
      }
    }
  }
  EXPECT_GT(compared, 0) << "add it to record_libvmaf_scores.py";
}

using LibvmafsFeature = testing::TestWithParam<std::string>;
using LibvmafsModel = testing::TestWithParam<std::string>;

TEST_P(LibvmafsFeature, HasItsScores) { expect_libvmafs_scores(GetParam(), {.features = {{GetParam()}}}); }

TEST_P(LibvmafsModel, HasItsScores) {
  const std::vector<BuiltinModelInfo> models = list_models();
  if (!std::ranges::find(models, GetParam(), &BuiltinModelInfo::version)->available)
    GTEST_SKIP() << "the model is missing";
  expect_libvmafs_scores(GetParam(), {.models = {Model::builtin(GetParam())}});
}

std::vector<std::string> features_with_scores() {
  // The last three are not libvmaf's, and tests/run holds them to their own tools.
  constexpr std::array<std::string_view, 4> kWithout{"null", "butteraugli", "ssimulacra2", "xpsnr"};
  std::vector<std::string> names;
  for (const FeatureInfo& feature : list_features()) {
    if (std::ranges::count(kWithout, feature.name) == 0) names.push_back(feature.name);
  }
  return names;
}

// The recorded libvmaf has no HDR models. Their conversion has tests of its own, in tests/hdr.
std::vector<std::string> model_versions() {
  std::vector<std::string> versions;
  for (const BuiltinModelInfo& model : list_models()) {
    if (!model.version.starts_with("hdr_")) versions.push_back(model.version);
  }
  return versions;
}

std::string name_of_request(const testing::TestParamInfo<std::string>& test) {
  std::string name = test.param;
  std::ranges::replace(name, '.', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(Of, LibvmafsFeature, testing::ValuesIn(features_with_scores()), name_of_request);
INSTANTIATE_TEST_SUITE_P(Of, LibvmafsModel, testing::ValuesIn(model_versions()), name_of_request);

}  // namespace
}  // namespace acuity::test
