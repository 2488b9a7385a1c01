#include "logs/replaceable.h"

#include <algorithm>

#include "core/os/file.h"
#include "logs/log_formats.h"
#include "logs/log_text.h"
#include "results/findings.h"

namespace acuity {
namespace {

constexpr std::int64_t kSampleBytes = 1 << 16;

// At most `count` bytes from `offset`, which is negative to count from the end.
std::string sample_of(const os::File& file, std::int64_t offset, std::int64_t count) {
  if (offset < 0) offset = std::max<std::int64_t>(file.status().size + offset, 0);
  std::string bytes(count, '\0');
  const auto part = std::as_writable_bytes(std::span(bytes));
  bytes.resize(file.read({&part, 1}, offset).value_or(0));
  return bytes;
}

// Empty if it is no text.
std::string opening_of(const os::File& file) {
  try {
    return to_plain_utf8(sample_of(file, 0, kSampleBytes));
  } catch (const Error&) {
    return {};
  }
}

std::string without_blanks(std::string text) {
  std::erase_if(text, [](char letter) { return trimmed({&letter, 1}).empty(); });
  return text;
}

// A kill may have cut even the first line.
bool opens_jsonl(const std::string& opening) {
  constexpr std::string_view kStart = R"({"type":"start","encode":)";
  const std::string text = without_blanks(opening);
  return !text.empty() && (kStart.starts_with(text.substr(0, kStart.size())) || is_jsonl(trimmed(opening)));
}

// As Acuity or any release of libvmaf writes it. What a spreadsheet has saved may hold somebody's work.
bool opens_log(const std::string& opening) {
  const std::string text = without_blanks(opening);
  const auto has = [&text](std::string_view part) { return text.find(part) != std::string::npos; };
  if (text.starts_with(R"({"version":")") || text.starts_with(R"({"acuity":{)")) {
    return has(R"("frames":[{"frameNum":)") || has(R"("frames":[,{"frameNum":)") ||
           has(R"("frames":[],"pooled_metrics":)");
  }
  if (text.starts_with('<')) return text.find("<VMAF") == (text.starts_with("<?xml") ? text.find('<', 1) : 0);
  std::string_view rest = opening;
  const std::string_view line = take_line(rest);
  const std::string_view subtitle =
      line.substr(std::min(line.size(), line.find_first_not_of("{}0123456789")));
  return (line.starts_with("Frame,") && line.ends_with(',')) || opens_jsonl(opening) ||
         (line.starts_with('{') && (subtitle.starts_with("frame: ") || subtitle.starts_with("incomplete: ")));
}

bool opens_with_key(const std::string& opening, const std::string& key) {
  return without_blanks(opening).starts_with("{\"" + key + "\":");
}

// With a further column it holds somebody's work.
bool opens_rates(const std::string& opening) {
  std::string_view rest = opening;
  const std::string_view line = take_line(rest);
  return opens_with_key(opening, kRatesKey) ||
         (line.starts_with(kRatesHeadings) && (line == kRatesHeadings || line.ends_with("_on_hull")));
}

// The luma of raw video may look like text, but then its chroma, at the end, hardly does.
bool is_text_file(const os::File& file, const std::string& opening) {
  const std::string head = sample_of(file, 0, kSampleBytes);
  if (is_marked_utf16(head)) return !opening.empty() && looks_like_text(opening);
  return !head.starts_with("YUV4MPEG") && looks_like_text(head) &&
         looks_like_text(sample_of(file, -4096, 4096));
}

// The encode of a line of that type, if it is whole; for an end line, also if its run is complete.
std::optional<std::int64_t> encode_of_line(std::string_view line, std::string_view type) {
  TreeBuilder tree;
  if (parse_json(line, tree) || tree.root()["type"].text() != type) return std::nullopt;
  // A run that only --strict has failed has all its scores.
  const LogNode section = tree.root()["acuity"];
  if (type == "end" && section["complete"].text() != "true" &&
      !has_only_failed_strictly({.failure = section["error"].text()}))
    return std::nullopt;
  return tree.root()["encode"].integer();
}

// A finished file ends with an end line for each start line at its top, in their order. Where the encodes
// follow each other instead, it has one of each there.
bool ends_finished(const os::File& file, std::string_view opening) {
  std::int64_t last_started = 0;
  while (const auto encode = encode_of_line(take_line(opening), "start"))
    last_started = std::max(last_started, *encode);
  // An end line that lists a film's faults is megabytes long.
  for (std::int64_t count = kSampleBytes; count <= kSampleBytes << 12; count *= 8) {
    const std::string tail = sample_of(file, -count, count);
    std::optional<std::int64_t> last_ended;
    for (std::string_view rest = trimmed(tail); !rest.empty();) {
      const std::size_t at = rest.find_last_of("\r\n");
      if (at == std::string_view::npos) break;
      const std::string_view line = rest.substr(at + 1);
      const std::optional<std::int64_t> ended = encode_of_line(line, "end");
      if (!ended) {
        std::optional<std::int64_t> other = encode_of_line(line, "frame");
        if (!other) other = encode_of_line(line, "start");
        return other && last_ended && *last_ended >= std::max(last_started, *other);
      }
      last_ended = std::max(last_ended, ended);
      rest = trimmed(rest.substr(0, at));
    }
    if (std::ssize(tail) < count) break;
  }
  return false;
}

}  // namespace

std::optional<std::string> reason_to_keep(const std::filesystem::path& path, OutputKind kind) {
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (!status || status->type != os::FileStatus::Type::regular) return std::nullopt;
  const os::File file(path, os::File::Access::read);
  const std::string opening = opening_of(file);
  const bool empty = status->size == 0 || (status->size <= 2 && !opening.empty() && trimmed(opening).empty());
  const std::string advice = "; delete it or choose another name";
  if (kind == OutputKind::libvmaf_log) {
    if (!empty && !is_text_file(file, opening)) return "the file is a video or other data, not text" + advice;
  } else if (kind == OutputKind::page) {
    const bool page = opening.starts_with("<!DOCTYPE html>") &&
                      opening.find("<title>Acuity report</title>") != std::string::npos;
    if (!empty && !page) return "the file holds something other than a report" + advice;
  } else if (kind == OutputKind::rates) {
    if (!empty && !opens_rates(opening))
      return "the file holds something other than a summary of encodes" + advice;
  } else if (kind == OutputKind::search) {
    if (!empty && !opens_with_key(opening, kSearchKey))
      return "the file holds something other than the result of a search" + advice;
  } else if (!empty && !opens_log(opening)) {
    return (kind == OutputKind::log ? "the file holds something other than a log"
                                    : "the file is not a log that --jsonl wrote, nor any other log") +
           advice;
  } else if (kind == OutputKind::log && holds_unfinished_run(path)) {
    return "the file holds an unfinished run, which --jsonl with --resume can finish" + advice;
  }
  // Only a run that streams keeps its lock. An empty file may be one that it has just created.
  const bool may_be_streamed = kind != OutputKind::json_lines && (empty || opens_jsonl(opening));
  if (may_be_streamed && kind != OutputKind::libvmaf_log && !file.try_lock())
    return "another run is writing it";
  return std::nullopt;
}

bool holds_unfinished_run(const std::filesystem::path& path) {
  bool is_run = false;
  try {
    if (!std::filesystem::is_regular_file(path)) return false;
    const os::File file(path, os::File::Access::read);
    const std::string opening = opening_of(file);
    is_run = opens_jsonl(opening);
    return is_run && !ends_finished(file, trimmed(opening));
  } catch (const std::exception&) {
    return is_run;
  }
}

}  // namespace acuity
