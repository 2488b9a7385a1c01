#include "rates/rates.h"

#include <algorithm>
#include <cmath>

#include "results/run_statistics.h"
#include "results/subjects.h"

namespace acuity {
namespace {

bool is_whole(const RunResult& result) { return !result.failure && result.scores.rows() > 0; }

std::vector<RateScore> common_headlines(std::span<const RateInput> inputs) {
  std::optional<std::vector<RateScore>> scores;
  for (const RateInput& input : inputs) {
    if (!is_whole(*input.result)) continue;
    const std::vector<std::string> names = input.result->scores.names();
    const std::vector<std::string> models = model_names(*input.result);
    if (!scores) {
      scores.emplace();
      for (const std::size_t column : headline_columns(input.result->scores, models))
        scores->push_back({names[column], better_way(names[column], models)});
    }
    std::erase_if(*scores,
                  [&](const RateScore& score) { return std::ranges::count(names, score.name) == 0; });
  }
  return scores.value_or(std::vector<RateScore>());
}

std::vector<RateScore> named_scores(std::span<const RateInput> inputs,
                                    std::span<const std::string> subjects) {
  std::vector<RateScore> scores;
  const auto whole = std::ranges::find_if(inputs, [](const RateInput& one) { return is_whole(*one.result); });
  if (whole == inputs.end()) return scores;
  for (const std::string& text : subjects) {
    const Subject subject = find_subject(text, *whole->result);
    if (std::ranges::count(scores, subject.name, &RateScore::name) == 0)
      scores.push_back({subject.name, subject.better});
  }
  return scores;
}

// A mean needs no rows.
double score_of(const RunResult& result, const std::string& name) {
  if (!is_whole(result)) return NAN;
  if (std::ranges::count(result.scores.metrics(), name, &ScoreTable::Metric::name) > 0)
    return clip_value(result, name);
  return value_of(find_subject(name, result), result, frame_rate_of(result, {}));
}

}  // namespace

bool RateComparison::is_on_hull(std::size_t encode, std::size_t score) const {
  return std::ranges::any_of(hulls, [&](const Hull& hull) {
    return hull.score == score && std::ranges::count(hull.encodes, encode) > 0;
  });
}

std::vector<std::size_t> RateComparison::points_of(const std::string& set, std::size_t score) const {
  std::vector<std::size_t> points;
  for (std::size_t i = 0; i < encodes.size(); ++i) {
    if (encodes[i].set == set && encodes[i].bitrate > 0 && std::isfinite(encodes[i].scores[score]))
      points.push_back(i);
  }
  std::ranges::sort(points, {},
                    [&](std::size_t i) { return std::tuple(encodes[i].bitrate, -quality_of(i, score), i); });
  return points;
}

double RateComparison::quality_of(std::size_t encode, std::size_t score) const {
  return encodes[encode].scores[score] * (scores[score].better == Better::lower ? -1 : 1);
}

RateComparison compare_rates(std::span<const RateInput> inputs, std::span<const std::string> subjects) {
  RateComparison rates{.scores =
                           subjects.empty() ? common_headlines(inputs) : named_scores(inputs, subjects)};
  for (const RateInput& input : inputs) {
    if (std::ranges::count(rates.sets, input.set) == 0) rates.sets.push_back(input.set);
    const RunResult& result = *input.result;
    RatedEncode encode{.set = input.set, .name = input.name, .frames = result.scores.rows()};
    if (const SourceInfo* const info = result.description ? &result.description->distorted : input.encode) {
      encode.size = {info->format.width, info->format.height};
      encode.bitrate = info->is_decoded() ? info->bitrate.value_or(0) : 0;
    }
    for (const RateScore& score : rates.scores) encode.scores.push_back(score_of(result, score.name));
    rates.encodes.push_back(std::move(encode));
  }
  add_hulls(rates);
  return rates;
}

}  // namespace acuity
