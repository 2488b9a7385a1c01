// Which files an output may replace. It goes by what they hold, since a slip can put any name after a flag.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace acuity {

// The first keys of JSON files, and the first headings of a CSV file, by which their kinds are told.
inline constexpr const char* kRatesKey = "acuity_rates";
inline constexpr const char* kSearchKey = "acuity_search";
inline constexpr const char* kRatesHeadings = "set,file,width,height,bitrate,frames";

// Each may replace an empty file, and:
enum class OutputKind {
  log,         // a log of any format, except JSON Lines whose run is unfinished
  json_lines,  // a log of any format; the run that streams into it asks holds_unfinished_run()
  page,        // a report's page
  rates,       // a comparison of rates, as JSON or CSV
  search,      // the JSON of a search
  libvmaf_log  // any text but Y4M, since libvmaf's users count on that
};

// Why the file must stay as it is, and what to do. None for all but regular files. Throws std::system_error.
[[nodiscard]] std::optional<std::string> reason_to_keep(const std::filesystem::path& path, OutputKind kind);

// Whether it is JSON Lines of a run that was killed, was interrupted, failed or still goes on. It reads only
// the file's first and last lines. False for a file that cannot be read.
[[nodiscard]] bool holds_unfinished_run(const std::filesystem::path& path);

}  // namespace acuity
