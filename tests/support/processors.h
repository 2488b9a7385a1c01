// Runs metrics on each SIMD level and GPU back end, and holds them to the scalar reference.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <ostream>

#include "acuity/scorer.h"
#include "gpu/device.h"
#include "metrics/simd/level.h"
#include "support/clips.h"

namespace acuity::test {

struct Processor {
  Backend backend = Backend::cpu;
  SimdLevel level = SimdLevel::reference;
};

std::ostream& operator<<(std::ostream& stream, const Processor& processor);

// Whether the comma list in ACUITY_REQUIRE_BACKENDS has this back end.
[[nodiscard]] bool is_required(Backend backend);

// Every SIMD level of this machine, CUDA and Vulkan whether or not they can run here, and the other back ends
// that ACUITY_REQUIRE_BACKENDS lists.
[[nodiscard]] std::vector<Processor> fast_processors();

// The first device of a back end, opened once; null if there is none. With
// ACUITY_REQUIRE_BACKENDS=cuda,vulkan in the environment, a back end that is listed and missing throws.
[[nodiscard]] std::shared_ptr<gpu::Device> shared_device(Backend backend);

struct ClipScores {
  std::vector<std::string> names;
  std::vector<i64> frames;
  std::vector<std::vector<double>> rows;  // for each of `frames`
  std::vector<std::vector<u64>> sums;     // for each frame that has all its history
  std::map<std::string, double> aggregates;

  [[nodiscard]] double at(std::size_t row, std::string_view name) const;
};

// Pushes the frames that the settings need. The processor replaces their choice of back end.
[[nodiscard]] ClipScores score_clip(const Clip& clip, Settings settings, const Processor& processor = {});
[[nodiscard]] ClipScores score_features(const Clip& clip, const std::vector<FeatureRequest>& features,
                                        const Processor& processor = {});

// Of the sums and of the scores.
void expect_same_bits(const ClipScores& actual, const ClipScores& expected);

// A fixture whose tests run on each of fast_processors(), and skip a GPU back end that is missing.
class ProcessorTest : public testing::TestWithParam<Processor> {
 protected:
  void SetUp() override;
  // Compares bits with the scalar reference's.
  static void expect_reference_result(const Clip& clip, const std::vector<FeatureRequest>& features);
};

#define ACUITY_ON_FAST_PROCESSORS(Fixture)                                                    \
  INSTANTIATE_TEST_SUITE_P(On, Fixture, testing::ValuesIn(::acuity::test::fast_processors()), \
                           testing::PrintToStringParamName())

}  // namespace acuity::test
