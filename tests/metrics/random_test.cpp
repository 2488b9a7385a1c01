// Metrics on random sizes, depths, pictures and options. With --gtest_repeat, each round draws new ones.
#include <fmt/format.h>

#include <cmath>
#include <random>

#include "metrics/registry.h"
#include "support/processors.h"

namespace acuity::test {
namespace {

// The engine's raw numbers are the same in every standard library, unlike its distributions'.
class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  int below(std::size_t count) { return static_cast<int>(random_() % count); }
  // Mostly near `low`, where the sizes are cheap and the options are usual.
  double between(double low, double high) { return low + (high - low) * std::pow(random_() / 0x1p32, 3); }

 private:
  std::mt19937 random_;
};

Format draw_format(Dice& dice) {
  constexpr int kMostPixels = 70'000;
  const int long_side = static_cast<int>(dice.between(1, 2200));
  const int short_side = 1 + dice.below(std::min(kMostPixels / long_side, 330));
  const bool wide = dice.below(4) > 0;
  return {wide ? long_side : short_side, wide ? short_side : long_side,
          dice.below(3) == 0 ? 8 : 8 + dice.below(9), static_cast<Chroma>(dice.below(4))};
}

FeatureRequest draw_request(const MetricDefinition& metric, Dice& dice) {
  FeatureRequest request{std::string(metric.name)};
  for (const OptionSpec& spec : metric.options) {
    if (dice.below(4) > 0) continue;
    const std::string name(spec.name);
    if (const bool* const usual = std::get_if<bool>(&spec.default_value)) {
      request.options[name] = *usual ? "false" : "true";
    } else if (std::holds_alternative<int>(spec.default_value)) {
      request.options[name] = fmt::format("{:.0f}", dice.between(spec.min, spec.max));
    } else if (std::holds_alternative<double>(spec.default_value)) {
      request.options[name] = fmt::format("{:.2g}", dice.between(spec.min, spec.max));
    } else if (!spec.choices.empty()) {
      request.options[name] = spec.choices[dice.below(spec.choices.size())];
    }
  }
  return request;
}

bool is_accepted(const Format& format, const FeatureRequest& request) {
  try {
    (void)Scorer(format, {.features = {request}, .backend = Backend::cpu, .threads = 1}, {});
    return true;
  } catch (const Error&) {
    return false;
  }
}

class RandomCases : public ProcessorTest {};
ACUITY_ON_FAST_PROCESSORS(RandomCases);

TEST_P(RandomCases, GiveTheReferencesBits) {
  static unsigned next_seed = 1;
  const unsigned seed = next_seed++;
  Dice dice(seed);
  for (const MetricDefinition& metric : all_metrics()) {
    if (GetParam().backend != Backend::cpu && !metric.runs_on_gpu) continue;
    Format format;
    FeatureRequest request;
    int draws = 0;
    do {
      ASSERT_LT(draws++, 10'000) << metric.name << " refuses everything";
      format = draw_format(dice);
      request = draw_request(metric, dice);
    } while (!is_accepted(format, request));
    SCOPED_TRACE(testing::Message() << metric.name << testing::PrintToString(request.options));
    expect_reference_result(make_clip(format, kAllPatterns[dice.below(kAllPatterns.size())], 3, seed),
                            {request});
  }
}

// ThreadSanitizer runs this too.
TEST(EveryMetric, GivesTheSameBitsOnSeveralThreads) {
  const Processor cpu{Backend::cpu, choose_simd_level(0)};
  const Clip clip = make_clip({224, 176, 10}, Pattern::natural, 5);
  for (const MetricDefinition& metric : all_metrics()) {
    SCOPED_TRACE(metric.name);
    const std::vector<FeatureRequest> features{{std::string(metric.name)}};
    expect_same_bits(score_clip(clip, {.features = features, .threads = 3}, cpu),
                     score_features(clip, features, cpu));
  }
}

}  // namespace
}  // namespace acuity::test
