// Results to files and back.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "logs/log.h"

namespace acuity {

// Takes Acuity's and libvmaf's JSON, XML and CSV, and JSON Lines, which give a result for each encode. The
// format is told by content. Statistics are not read: add_statistics() makes them anew. Throws
// ErrorKind::input, with `name` and the cause.
[[nodiscard]] std::vector<RunResult> parse_log(std::string bytes, const std::string& name);
// No path means standard input.
[[nodiscard]] std::vector<RunResult> read_log(const std::optional<std::string>& path);

// The bytes of a file or a pipe. Throws ErrorKind::input.
[[nodiscard]] std::string read_whole_file(const std::optional<std::string>& path);

// JSON, CSV or SUB by the extension, and otherwise XML.
[[nodiscard]] LogFormat format_by_extension(const std::string& path);
[[nodiscard]] bool has_jsonl_extension(const std::string& path);
[[nodiscard]] bool has_html_extension(const std::string& path);

// Replaces the file whole or not at all. Without a format, the extension decides, and may also ask for JSON
// Lines. The result must have kept its rows. Throws ErrorKind::output.
void save_log(const RunResult& result, const std::string& path,
              std::optional<LogFormat> format = std::nullopt, Precision precision = std::nullopt);

}  // namespace acuity
