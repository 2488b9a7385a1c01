#include "results/run_statistics.h"

#include <algorithm>

namespace acuity {

std::vector<std::string> model_names(const RunResult& result) {
  std::vector<std::string> names;
  if (!result.description) return names;
  for (const ModelRecord& model : result.description->models) names.push_back(model.name);
  return names;
}

double frame_rate_of(const RunResult& result, const StatisticsRequest& request) {
  if (!result.description || !result.description->reference.rate) return request.frame_rate;
  return result.description->reference.rate->value();
}

void add_statistics(RunResult& result, const StatisticsRequest& request) {
  const ScoreTable& table = result.scores;
  Statistics& statistics = result.statistics = {frame_rate_of(result, request)};
  const std::vector<std::string> models = model_names(result);
  const std::vector<std::size_t> headlines = headline_columns(table, models);
  const auto add = [&](std::size_t column, Better better) {
    if (table.rows() == 0 || !table.keeps(column)) return;
    statistics.metrics.push_back(statistics_of(table, column, better, statistics.frame_rate, request));
  };
  for (const std::size_t column : headlines) add(column, better_way(table.metrics()[column].name, models));
  for (std::size_t column = 0; column < table.metrics().size(); ++column) {
    if (std::ranges::count(headlines, column) == 0) add(column, Better::neither);
  }
}

}  // namespace acuity
