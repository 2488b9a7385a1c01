#include "search/probe_cache.h"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "core/sha256.h"
#include "core/text.h"
#include "logs/log_file.h"

namespace acuity::search {

ProbeCache::ProbeCache(const std::filesystem::path& folder, const std::string& identity)
    : path_(folder / (sha256(identity).substr(0, 32) + ".jsonl")) {}

std::optional<Probe> ProbeCache::find(double crf, std::span<const std::string> names) const {
  std::ifstream file(path_);
  for (std::string line; std::getline(file, line);) {
    try {
      const nlohmann::json entry = nlohmann::json::parse(line);
      if (entry.at("crf").get<double>() != crf) continue;
      Probe probe{.crf = crf,
                  .bitrate = entry.at("bitrate").get<double>(),
                  .frames = entry.at("frames").get<std::int64_t>(),
                  .cached = true,
                  .warnings = entry.value("warnings", std::vector<std::string>())};
      for (const std::string& name : names)
        probe.scores.push_back({name, entry.at("scores").at(printable(name)).get<double>()});
      return probe;
    } catch (const nlohmann::json::exception&) {
      continue;  // a line that a kill has cut, or a probe for other targets
    }
  }
  return std::nullopt;
}

void ProbeCache::add(const Probe& probe) const {
  nlohmann::json entry{{"crf", probe.crf}, {"bitrate", probe.bitrate}, {"frames", probe.frames}};
  for (const auto& [name, value] : probe.scores) entry["scores"][printable(name)] = value;
  for (const std::string& warning : probe.warnings) entry["warnings"].push_back(printable(warning));
  writing(fmt::format("the cache '{}'", path_.string()), [&] {
    std::filesystem::create_directories(path_.parent_path());
    // One write, so that two searches can share the file. The line break ends any line that was cut.
    os::File(path_, os::File::Access::append).write('\n' + entry.dump());
  });
}

}  // namespace acuity::search
