#include "rates/rate_files.h"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "logs/escape.h"
#include "logs/replaceable.h"

namespace acuity {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kRatesFormatVersion = 1;

Json size_as_json(const PictureSize& size) { return {{"width", size.width}, {"height", size.height}}; }

Json encode_as_json(const RateComparison& rates, std::size_t index) {
  const RatedEncode& encode = rates.encodes[index];
  Json scores = Json::object();
  Json on_hull = Json::object();
  for (std::size_t score = 0; score < rates.scores.size(); ++score) {
    scores[printable(rates.scores[score].name)] = encode.scores[score];
    on_hull[printable(rates.scores[score].name)] = rates.is_on_hull(index, score);
  }
  return {{"set", printable(encode.set)},
          {"file", printable(encode.name)},
          {"width", encode.size.width},
          {"height", encode.size.height},
          {"bitrate", encode.bitrate > 0 ? Json(encode.bitrate) : Json()},
          {"frames", encode.frames},
          {"scores", scores},
          {"on_hull", on_hull}};
}

}  // namespace

std::string rates_as_json(const RateComparison& rates) {
  const auto name_of = [&rates](std::size_t score) { return printable(rates.scores[score].name); };
  Json json{{kRatesKey, kRatesFormatVersion}};
  for (const char* key : {"encodes", "hulls", "crossovers", "bd_rates", "errors"}) json[key] = Json::array();
  for (std::size_t i = 0; i < rates.encodes.size(); ++i) json["encodes"].push_back(encode_as_json(rates, i));
  for (const Hull& hull : rates.hulls) {
    json["hulls"].push_back(
        Json{{"set", printable(hull.set)}, {"score", name_of(hull.score)}, {"encodes", hull.encodes}});
  }
  for (const Crossover& crossover : rates.crossovers) {
    json["crossovers"].push_back(Json{{"set", printable(crossover.set)},
                                      {"score", name_of(crossover.score)},
                                      {"below", size_as_json(crossover.below)},
                                      {"above", size_as_json(crossover.above)},
                                      {"bitrate", std::llround(crossover.bitrate)},
                                      {"quality", crossover.quality}});
  }
  for (const BdRate& bd : rates.bd_rates) {
    json["bd_rates"].push_back(Json{{"anchor", printable(bd.anchor)},
                                    {"test", printable(bd.test)},
                                    {"score", name_of(bd.score)},
                                    {"percent", bd.percent},
                                    {"from", bd.from},
                                    {"to", bd.to},
                                    {"bd_score", bd.bd_score ? Json(*bd.bd_score) : Json()}});
  }
  for (const std::string& error : rates.errors) json["errors"].push_back(printable(error));
  return json.dump(2) + '\n';
}

std::string rates_as_csv(const RateComparison& rates) {
  std::string text(kRatesHeadings);
  for (const RateScore& score : rates.scores)
    text += fmt::format(",{},{}", csv_field(score.name), csv_field(score.name + "_on_hull"));
  text += '\n';
  for (std::size_t i = 0; i < rates.encodes.size(); ++i) {
    const RatedEncode& encode = rates.encodes[i];
    text += fmt::format("{},{},{},{},{},{}", csv_field(encode.set), csv_field(encode.name), encode.size.width,
                        encode.size.height, encode.bitrate > 0 ? std::to_string(encode.bitrate) : "",
                        encode.frames);
    for (std::size_t score = 0; score < rates.scores.size(); ++score) {
      const double value = encode.scores[score];
      text += fmt::format(",{},{}", std::isnan(value) ? "" : fmt::format("{}", value),
                          rates.is_on_hull(i, score));
    }
    text += '\n';
  }
  return text;
}

}  // namespace acuity
