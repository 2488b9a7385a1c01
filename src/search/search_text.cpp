// A search's result as JSON, and its command as a line for a shell.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.h"
#include "logs/replaceable.h"
#include "search/search.h"

namespace acuity {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSearchFormatVersion = 1;

// 23, not 23.0, which some encoders' options refuse.
Json crf_as_json(double crf) { return crf == std::trunc(crf) ? Json(std::llround(crf)) : Json(crf); }

void describe_probe(Json& json, const Probe& probe) {
  json["crf"] = crf_as_json(probe.crf);
  json["met"] = probe.met;
  for (const auto& [name, value] : probe.scores) json["scores"][printable(name)] = value;
  json["bitrate"] = std::llround(probe.bitrate);
}

Json texts_as_json(std::span<const std::string> texts) {
  Json list = Json::array();
  for (const std::string& text : texts) list.push_back(printable(text));
  return list;
}

std::string shell_word(const std::string& argument) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("%+,-./:=@_").find(static_cast<char>(letter)) != std::string::npos;
  };
  if (!argument.empty() && std::ranges::all_of(argument, is_plain)) return argument;
  // Only $'...' can spell what must not reach a terminal.
  const bool spelt = printable(argument) != argument;
  const std::string inner = map_characters(argument, [spelt](const Character& character) -> std::string {
    if (character.bytes == "'") return spelt ? "\\'" : "'\\''";
    return spelt && character.bytes == "\\" ? "\\\\" : visible(character);
  });
  return fmt::format("{}'{}'", spelt ? "$" : "", inner);
}

}  // namespace

std::string search_as_json(const SearchResult& result) {
  Json json{{kSearchKey, kSearchFormatVersion}};
  describe_probe(json, result.best);
  json["size"] = std::llround(result.bytes());
  json["whole"] = result.best.whole;
  json["file"] = result.file ? Json(printable(*result.file)) : Json();
  json["command"] = texts_as_json(result.command);
  json["source"] = printable(result.source);
  json["frames"] = result.frames;
  json["seconds"] = result.seconds;
  json["encoder"] = printable(result.encoder);
  for (const Threshold& target : result.targets) {
    json["targets"].push_back(Json{{"score", printable(target.subject)},
                                   {"kind", target.kind == Check::Kind::floor ? "floor" : "ceiling"},
                                   {"limit", target.limit}});
  }
  for (const Probe& probe : result.probes) {
    Json entry;
    describe_probe(entry, probe);
    entry["frames"] = probe.frames;
    entry["whole"] = probe.whole;
    entry["cached"] = probe.cached;
    json["probes"].push_back(std::move(entry));
  }
  json["warnings"] = texts_as_json(result.warnings);
  return json.dump(2) + '\n';
}

std::string shell_line(std::span<const std::string> command) {
  std::vector<std::string> words;
  std::ranges::transform(command, std::back_inserter(words), shell_word);
  return fmt::format("{}", fmt::join(words, " "));
}

}  // namespace acuity
