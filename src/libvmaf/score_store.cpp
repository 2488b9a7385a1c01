#include "libvmaf/score_store.h"

#include <algorithm>
#include <set>

#include "engine/work_plan.h"

namespace acuity::libvmaf {

std::optional<double> ScoreStore::Series::at(unsigned index) const {
  const auto page = pages.find(index / kPageSize);
  if (page == pages.end() || !page->second.present[index % kPageSize]) return std::nullopt;
  return page->second.scores[index % kPageSize];
}

int ScoreStore::series(std::string_view name) {
  name = log_name(name);
  if (const auto known = numbers_.find(name); known != numbers_.end()) return known->second;
  series_.push_back({std::string(name)});
  return numbers_[series_.back().name] = static_cast<int>(series_.size()) - 1;
}

bool ScoreStore::add(int series, unsigned index, double score) {
  Page& page = series_[series].pages[index / kPageSize];
  if (page.present[index % kPageSize]) return false;
  page.present.set(index % kPageSize);
  page.scores[index % kPageSize] = score;
  return true;
}

std::optional<double> ScoreStore::find(std::string_view name, unsigned index) const {
  const auto known = numbers_.find(log_name(name));
  return known == numbers_.end() ? std::nullopt : series_[known->second].at(index);
}

ScoreTable ScoreStore::to_table(unsigned step) const {
  std::vector<const Series*> logged;
  std::vector<std::string> names;
  std::set<unsigned> pages;
  for (const Series& series : series_) {
    if (series.pages.empty()) continue;
    logged.push_back(&series);
    names.push_back(series.name);
    for (const auto& [number, page] : series.pages) pages.insert(number);
  }

  ScoreTable table(names, true);
  std::vector<double> row(logged.size());
  for (const unsigned page : pages) {
    for (unsigned offset = 0; offset < kPageSize; ++offset) {
      const unsigned index = page * kPageSize + offset;
      if (index % step != 0) continue;
      std::ranges::transform(logged, row.begin(),
                             [&](const Series* series) { return series->at(index).value_or(kNoScore); });
      if (!std::ranges::all_of(row, is_no_score)) table.add(index, row);
    }
  }
  return table;
}

}  // namespace acuity::libvmaf
