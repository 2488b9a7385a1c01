#include <fmt/core.h>

#include <cmath>

#include "cli/console.h"
#include "cli/summary.h"
#include "core/text.h"

namespace acuity {
namespace {

std::string size_text(const PictureSize& size) {
  return size.width > 0 ? fmt::format("{}x{}", size.width, size.height) : "-";
}

std::string encode_table(const RateComparison& rates, const std::string& set, Precision precision) {
  std::vector<std::vector<std::string>> rows{{printable(set), "size", "kbit/s"}};
  for (const RateScore& score : rates.scores) rows.front().push_back(printable(score.name) + "  ");
  std::multimap<std::int64_t, std::size_t> by_bitrate;
  for (std::size_t i = 0; i < rates.encodes.size(); ++i) {
    if (rates.encodes[i].set == set) by_bitrate.emplace(rates.encodes[i].bitrate, i);
  }
  for (const auto& [bitrate, i] : by_bitrate) {
    const RatedEncode& encode = rates.encodes[i];
    rows.push_back({printable(encode.name), size_text(encode.size),
                    bitrate > 0 ? fmt::format("{:.1f}", static_cast<double>(bitrate) / 1000) : "-"});
    for (std::size_t score = 0; score < rates.scores.size(); ++score) {
      const double value = encode.scores[score];
      rows.back().push_back((std::isnan(value) ? "-" : summary_score(value, precision)) +
                            (rates.is_on_hull(i, score) ? " *" : "  "));
    }
  }
  return text_table(rows);
}

std::string bd_table(const RateComparison& rates) {
  std::vector<std::vector<std::string>> rows{
      {"against " + printable(rates.sets.front()), "score", "BD-rate", "from", "to", "BD-score"}};
  for (const BdRate& bd : rates.bd_rates) {
    const int decimals = std::max(std::abs(bd.from), std::abs(bd.to)) < 2 ? 4 : 2;
    rows.push_back({printable(bd.test), printable(rates.scores[bd.score].name),
                    fmt::format("{:+.2f}%", bd.percent), fmt::format("{:.{}f}", bd.from, decimals),
                    fmt::format("{:.{}f}", bd.to, decimals),
                    bd.bd_score ? fmt::format("{:+.{}f}", *bd.bd_score, decimals + 1) : "-"});
  }
  return text_table(rows);
}

}  // namespace

std::string crossover_lines(const RateComparison& rates, const std::string& set, std::size_t score) {
  std::string text;
  for (const Crossover& crossover : rates.crossovers) {
    if (crossover.set != set || crossover.score != score) continue;
    text += fmt::format("by {}, {} overtakes {} at {:.0f} kbit/s ({:.4g})\n",
                        printable(rates.scores[score].name), size_text(crossover.above),
                        size_text(crossover.below), crossover.bitrate / 1000, crossover.quality);
  }
  return text;
}

std::string summarise_rates(const RateComparison& rates, Precision precision) {
  std::string text;
  for (const std::string& set : rates.sets) {
    text += encode_table(rates, set, precision);
    for (std::size_t score = 0; score < rates.scores.size(); ++score)
      text += crossover_lines(rates, set, score);
    text += '\n';
  }
  text += "* on the set's convex hull\n";
  return rates.bd_rates.empty() ? text : text + '\n' + bd_table(rates);
}

}  // namespace acuity
