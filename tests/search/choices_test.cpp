// Which CRFs and frames a search tries, and with which arguments.
#include <cmath>
#include <random>
#include <set>

#include "core/refusal.h"
#include "search/next_crf.h"
#include "search/sample.h"
#include "search/survey.h"

namespace acuity::search {
namespace {

using testing::ElementsAre;

struct Found {
  int best = -1;  // the highest that met the target
  std::size_t probes = 0;
};

Found search_on(const CrfScale& scale, const Target& target, const std::function<double(double)>& score_at) {
  Found found;
  std::vector<Attempt> attempts;
  for (std::optional steps = first_steps(scale, {&target, 1}); steps; steps = next_steps(scale, attempts)) {
    attempts.push_back({*steps, {target.margin(score_at(scale.crf_at(*steps)))}});
    if (attempts.back().least_margin() >= 0) found.best = std::max(found.best, *steps);
    if (++found.probes > 99) break;
  }
  return found;
}

TEST(NextCrf, FindsTheLastThatMeetsASmoothScoreInFiveProbes) {
  const CrfScale scale = Encoder({}).scale();
  std::mt19937 random(1);
  const auto between = [&random](double low, double high) {
    return low + (high - low) * (random() % 1000) / 1000;
  };
  for (int trial = 0; trial < 300; ++trial) {
    const double middle = between(32, 46);
    const double width = between(4, 8);
    const double top = between(98.5, 100.5);
    const auto vmaf = [=](double crf) {
      return std::min(100.0, top / (1 + std::exp((crf - middle) / width)));
    };
    const Target target{{.better = Better::higher}, between(60, 96), true};
    const Found found = search_on(scale, target, vmaf);
    EXPECT_TRUE(vmaf(found.best) >= target.limit && vmaf(found.best + 1) < target.limit) << trial;
    EXPECT_LE(found.probes, 5) << trial;
  }
}

TEST(NextCrf, DoesNotCreepOverFlatOrUndefinedScores) {
  const CrfScale scale = Encoder({.crf_step = 0.1}).scale();
  for (const double beyond : {4.0001, 900.0, std::nan("")}) {
    for (int edge = scale.lowest - 1; edge <= scale.highest; ++edge) {
      const Found found = search_on(scale, {{.better = Better::lower}, 4},
                                    [&](double crf) { return crf <= scale.crf_at(edge) ? 4 : beyond; });
      EXPECT_EQ(found.best, edge < scale.lowest ? -1 : edge);
      EXPECT_LE(found.probes, 27) << edge;
    }
  }
}

TEST(Stretches, CoverAFifthOfALongClipEvenly) {
  EXPECT_THAT(choose_stretches(900, 30000 / 1001.0, {}), testing::IsEmpty());
  EXPECT_THAT(choose_stretches(9000, 30, 300), testing::IsEmpty());
  for (const std::int64_t frames : {2250, 7201, 9000, 200'000}) {
    const std::vector<FrameRange> stretches = choose_stretches(frames, 30, {});
    const std::int64_t count = std::ssize(stretches);
    std::int64_t sampled = 0;
    for (std::int64_t i = 0; i < count; ++i) {
      EXPECT_GE(stretches[i].first, i * frames / count);
      EXPECT_LE(stretches[i].end, (i + 1) * frames / count);
      sampled += stretches[i].end - stretches[i].first;
    }
    EXPECT_LE(sampled, frames / 5);
    EXPECT_GE(sampled, std::min<std::int64_t>(frames / 5, 180 * 30) - count);
  }
}

TEST(Stretches, HaveTheClipsMixOfScenes) {
  // Every fifth part is busy, and so is one stretch in five, which even steps would meet always or never.
  std::vector<Activity> parts(50);
  for (int i = 0; i < 50; ++i) parts[i] = {i % 2 * 0.1, i % 5 == 0 ? 3.0 : 0.0};
  const std::vector<std::size_t> chosen = typical_parts(parts, 10);
  EXPECT_EQ(std::set(chosen.begin(), chosen.end()).size(), 10);
  EXPECT_EQ(std::ranges::count_if(chosen, [](std::size_t part) { return part % 5 == 0; }), 2);
  EXPECT_EQ(typical_parts(parts, 50).back(), 49);
}

TEST(Encoder, KnowsTheQualityOptions) {
  EXPECT_THAT(Encoder({.crf_step = 0.1}).arguments(0.3), ElementsAre("-c:v", "libx264", "-crf", "0.3"));
  EXPECT_THAT(
      Encoder({.encoder = {"-vcodec", "libvpx-vp9", "-an", "-b:a", "9k", "-c:a", "aac"}}).arguments(30),
      ElementsAre("-vcodec", "libvpx-vp9", "-an", "-b:a", "9k", "-c:a", "aac", "-b:v", "0", "-crf", "30"));
  EXPECT_THAT(Encoder({.encoder = {"-c:v:0", "hevc_nvenc", "-b:v", "5M", "-gpu", "-1"}}).arguments(9),
              ElementsAre("-c:v:0", "hevc_nvenc", "-b:v", "5M", "-gpu", "-1", "-cq", "9"));
  const Encoder other(
      {.encoder = {"-c:v", "mpeg4"}, .crf_option = "q:v", .crf_min = 1, .crf_max = 31, .crf_step = 2});
  EXPECT_THAT(other.arguments(4), ElementsAre("-c:v", "mpeg4", "-q:v", "4"));
  EXPECT_EQ(other.scale().crf_at(other.scale().lowest), 2);
  EXPECT_EQ(other.scale().crf_at(other.scale().highest), 30);
}

TEST(Encoder, RefusesWhatWouldSpoilTheSearch) {
  const std::vector<std::pair<SearchOptions, std::string>> cases{
      {{.encoder = {"-preset", "fast", "out.mp4"}}, "'out.mp4' is no option"},
      {{.encoder = {"-y", "source.mov"}}, "'source.mov' is no option"},
      {{.encoder = {"-i", "other.mov"}}, "neither input nor output"},
      {{.encoder = {"-c:v libx265 -preset fast"}}, "quotes"},
      {{.encoder = {"-crf:v", "20"}}, "the search sets -crf"},
      {{.encoder = {"-x264-params", "ref=2:crf=20"}}, "the search sets -crf"},
      {{.encoder = {"-c:v", "mpeg4"}}, "give --crf_option"},
      {{.encoder = {"-c:v", "libsvtav1"}, .crf_step = 0.5}, "only whole CRFs"},
      {{.crf_min = 30, .crf_max = 20}, "from 30 to 20"},
  };
  for (const auto& bad : cases)
    EXPECT_THAT([&] { (void)Encoder(bad.first); }, test::is_refused(ErrorKind::usage, bad.second));
}

TEST(ShellLine, KeepsWordsAsText) {
  EXPECT_EQ(shell_line(std::vector<std::string>{"-c:v", "", "it's $(x)", "a\n'\\"}),
            R"(-c:v '' 'it'\''s $(x)' $'a\x0a\'\\')");
}

}  // namespace
}  // namespace acuity::search
