#include "logs/saved_log.h"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>

#include "logs/jsonl_writer.h"
#include "logs/log_file.h"
#include "logs/log_formats.h"
#include "logs/log_text.h"

namespace acuity {
namespace {

constexpr std::int64_t kMostLogBytes = std::int64_t{1} << 31;

Error unreadable(const std::string& name, std::string_view reason) {
  return {ErrorKind::input, fmt::format("cannot read {} as a log: {}", name, reason)};
}

std::vector<RunResult> parse_text(std::string_view text) {
  const std::string_view start = trimmed(text);
  if (start.empty()) throw malformed_log("it is empty");
  if (start.size() > 1 && start[0] == '{' && std::isdigit(static_cast<unsigned char>(start[1])) != 0) {
    throw malformed_log("subtitles cannot be read back; use a JSON, XML or CSV log");
  }
  if (is_jsonl(start)) return read_jsonl_log(text);
  std::vector<RunResult> results;
  results.push_back(start[0] == '{'   ? read_json_log(text)
                    : start[0] == '<' ? read_xml_log(start)
                                      : read_csv_log(text));
  return results;
}

std::string lower_extension(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

}  // namespace

std::vector<RunResult> parse_log(std::string bytes, const std::string& name) {
  try {
    to_plain_utf8(bytes).swap(bytes);
    return parse_text(bytes);
  } catch (const Error& error) {
    throw unreadable(name, error.what());
  }
}

std::vector<RunResult> read_log(const std::optional<std::string>& path) {
  return parse_log(read_whole_file(path), path ? fmt::format("'{}'", *path) : "standard input");
}

std::string read_whole_file(const std::optional<std::string>& path) {
  const std::string name = path ? fmt::format("'{}'", *path) : "standard input";
  const char* action = "open";
  try {
    const os::File file = path ? os::File(*path, os::File::Access::read) : os::File::standard_input();
    action = "read";
    const std::int64_t size = file.status().size;
    std::string bytes;
    std::string piece(1 << 16, '\0');
    const auto part = std::as_writable_bytes(std::span(piece));
    for (std::optional<std::size_t> count; (count = file.read({&part, 1}, std::nullopt)) != 0;) {
      const bool was_short = bytes.size() < piece.size();
      bytes.append(piece, 0, count.value_or(0));
      if (std::max<std::int64_t>(std::ssize(bytes), size) > kMostLogBytes)
        throw unreadable(name, "it is larger than 2 GiB");
      if (!was_short) continue;
      // A video given by mistake must not fill the memory.
      const bool is_long = bytes.size() >= piece.size();
      if (bytes.starts_with("YUV4MPEG") || (is_long && !looks_like_text(bytes) && !is_marked_utf16(bytes)))
        throw unreadable(name, "it is not text");
      if (is_long) bytes.reserve(static_cast<std::size_t>(size));
    }
    return bytes;
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::input, fmt::format("cannot {} {}: {}", action, name, error.code().message()));
  }
}

LogFormat format_by_extension(const std::string& path) {
  const std::string extension = lower_extension(path);
  if (extension == ".json") return LogFormat::json;
  if (extension == ".csv") return LogFormat::csv;
  return extension == ".sub" ? LogFormat::sub : LogFormat::xml;
}

bool has_jsonl_extension(const std::string& path) { return lower_extension(path) == ".jsonl"; }

bool has_html_extension(const std::string& path) {
  return lower_extension(path) == ".html" || lower_extension(path) == ".htm";
}

void save_log(const RunResult& result, const std::string& path, std::optional<LogFormat> format,
              Precision precision) {
  LogFile(path, {}, OutputKind::log).write([&](const TextSink& sink) {
    if (!format && has_jsonl_extension(path)) return write_jsonl(std::span(&result, 1), sink);
    write_log(result, format.value_or(format_by_extension(path)), precision, sink);
  });
}

}  // namespace acuity
