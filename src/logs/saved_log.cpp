#include "logs/saved_log.h"

#include <fmt/core.h>

#include <cctype>
#include <filesystem>

#include "input/input_file.h"
#include "logs/jsonl_writer.h"
#include "logs/log_file.h"
#include "logs/log_readers.h"
#include "logs/log_text.h"

namespace acuity {
namespace {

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
  std::string extension = std::filesystem::path(path).extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

}  // namespace

std::vector<RunResult> parse_log(std::string bytes, const std::string& name) {
  try {
    return parse_text(to_plain_utf8(std::move(bytes)));
  } catch (const Error& error) {
    throw Error(ErrorKind::input, fmt::format("cannot read {} as a log: {}", name, error.what()));
  }
}

std::vector<RunResult> read_log(const std::optional<std::string>& path) {
  return parse_log(read_whole_file(path), path ? fmt::format("'{}'", *path) : "standard input");
}

std::string read_whole_file(const std::optional<std::string>& path) {
  constexpr std::size_t kPiece = 1 << 20;
  const std::unique_ptr<InputFile> file = path ? InputFile::open(*path) : InputFile::standard_input();
  std::string bytes;
  for (std::string_view piece; !(piece = file->peek(std::ssize(bytes), kPiece)).empty();) {
    // A video given by mistake must not fill the memory.
    if (bytes.empty() &&
        (piece.starts_with("YUV4MPEG") || (piece.size() == kPiece && !looks_like_text(piece)))) {
      throw Error(ErrorKind::input, fmt::format("cannot read {} as a log: it is not text", file->name()));
    }
    if (bytes.empty()) bytes.reserve(static_cast<std::size_t>(file->size().value_or(0)));
    bytes += piece;
  }
  return bytes;
}

LogFormat format_by_extension(const std::string& path) {
  const std::string extension = lower_extension(path);
  if (extension == ".json") return LogFormat::json;
  if (extension == ".csv") return LogFormat::csv;
  return extension == ".sub" ? LogFormat::sub : LogFormat::xml;
}

bool has_jsonl_extension(const std::string& path) { return lower_extension(path) == ".jsonl"; }

void save_log(const RunResult& result, const std::string& path, std::optional<LogFormat> format,
              Precision precision) {
  LogFile(path, {}).write([&](const TextSink& sink) {
    if (!format && has_jsonl_extension(path)) return write_jsonl(std::span(&result, 1), sink);
    write_log(result, format.value_or(format_by_extension(path)), precision, sink);
  });
}

}  // namespace acuity
