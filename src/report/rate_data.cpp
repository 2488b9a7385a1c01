#include "report/rate_data.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "results/subjects.h"

namespace acuity::report {

std::vector<std::string> set_names(std::span<const ReportEntry* const> entries) {
  std::vector<std::string> sets;
  std::vector<std::string> folders;
  std::vector<std::string> codecs;
  std::vector<std::pair<int, int>> sizes;
  for (const ReportEntry* entry : entries) {
    const std::optional<RunDescription>& run = entry->result->description;
    const SourceInfo encode = run ? run->distorted : entry->encode.value_or(SourceInfo());
    sets.push_back(entry->set);
    folders.push_back(std::filesystem::path(entry->name).parent_path().filename().string());
    codecs.push_back(encode.codec);
    sizes.emplace_back(encode.format.width, encode.format.height);
  }
  if (!sets.front().empty()) return sets;
  for (const std::vector<std::string>* names : {&folders, &codecs}) {
    // With a folder for each encode, as in HLS, the folders are no sets.
    if (std::ranges::count(*names, names->front()) < 2 || std::ranges::count(*names, "") > 0) continue;
    std::map<std::pair<int, int>, std::string> first_of_size;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (first_of_size.emplace(sizes[i], (*names)[i]).first->second != (*names)[i]) return *names;
    }
  }
  return sets;
}

Json hull_data(std::span<const ReportEntry* const> entries, const RateScore& metric) {
  RateComparison rates{.scores = {metric}};
  for (const ReportEntry* entry : entries) {
    RatedEncode encode = compare_rates(rate_inputs({entry, 1})).encodes.front();
    encode.scores.assign(1, entry->result->failure ? NAN : clip_value(*entry->result, metric.name));
    if (std::ranges::count(rates.sets, encode.set) == 0) rates.sets.push_back(encode.set);
    rates.encodes.push_back(std::move(encode));
  }
  if (metric.better != Better::neither) add_hulls(rates);
  const auto size_data = [](const PictureSize& size) {
    return Json::object({{"width", size.width}, {"height", size.height}});
  };
  return Json::object(
      {{"hulls", list(rates.hulls,
                      [](const Hull& hull) {
                        return Json::object({{"set", text(hull.set)}, {"encodes", hull.encodes}});
                      })},
       {"crossovers", list(rates.crossovers, [&](const Crossover& crossover) {
          return Json::object({{"set", text(crossover.set)},
                               {"below", size_data(crossover.below)},
                               {"above", size_data(crossover.above)},
                               {"bitrate", crossover.bitrate},
                               {"score", crossover.quality}});
        })}});
}

Json bd_rate_data(const RateComparison& rates) {
  return list(rates.bd_rates, [&rates](const BdRate& bd) {
    return Json::object({{"anchor", text(bd.anchor)},
                         {"test", text(bd.test)},
                         {"score", text(rates.scores[bd.score].name)},
                         {"percent", bd.percent},
                         {"from", bd.from},
                         {"to", bd.to},
                         {"bdScore", bd.bd_score ? Json(*bd.bd_score) : Json()}});
  });
}

}  // namespace acuity::report
