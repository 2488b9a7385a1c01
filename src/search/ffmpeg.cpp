#include "search/ffmpeg.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "core/text.h"
#include "input/address.h"

namespace acuity::search {
namespace {

using namespace std::chrono_literals;

std::string raw_pixel_format(const Format& format) {
  const char* const layout = format.chroma == Chroma::grey     ? "gray"
                             : format.chroma == Chroma::yuv420 ? "yuv420p"
                             : format.chroma == Chroma::yuv422 ? "yuv422p"
                                                               : "yuv444p";
  return format.bits == 8 ? layout : fmt::format("{}{}le", layout, format.bits);
}

// x265 and SVT-AV1 print their settings whatever FFmpeg's level is.
std::string message_in(const std::string& errors) {
  constexpr std::size_t kMostLines = 8;
  std::vector<std::string> lines;
  std::istringstream text(errors);
  for (std::string line; std::getline(text, line);) {
    if (!trimmed(line).empty() && line.find("[info]") == std::string::npos) lines.emplace_back(trimmed(line));
  }
  if (lines.size() > kMostLines) lines.erase(lines.begin() + kMostLines / 2, lines.end() - kMostLines / 2);
  return redacted(fmt::format("{}", fmt::join(lines, " | ")));
}

}  // namespace

Arguments joined(std::initializer_list<Arguments> parts) {
  Arguments all;
  for (const Arguments& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

std::string local_path(const std::string& path) {
  const bool misread = path.starts_with('-') || path.find(':') != std::string::npos;
  return misread && std::filesystem::path(path).is_relative() ? "./" + path : path;
}

Arguments input_arguments(const ComparisonRequest& request, const SourceInfo& source, double frame_rate) {
  const std::string path = request.reference.path.value_or("");
  std::error_code ignored;
  const bool is_file = std::filesystem::exists(path, ignored);
  if (!is_file && !scheme_of(path).empty())
    return {"-protocol_whitelist", fmt::format("{}", fmt::join(request.open.protocols, ",")), "-i", path};
  Arguments arguments;
  if (source.container == "raw") {
    arguments = {"-f",          "rawvideo",
                 "-video_size", fmt::format("{}x{}", source.format.width, source.format.height),
                 "-pix_fmt",    raw_pixel_format(source.format)};
  } else if (!is_file && !source.parts.empty()) {
    // FFmpeg looks for the first image of a sequence only among the numbers 0 to 4.
    const std::string pattern = std::filesystem::path(path).filename().string();
    const std::string first = std::filesystem::path(source.parts.front()).filename().string();
    const std::size_t start = std::min(pattern.find('%'), first.size());
    const std::size_t after = pattern.size() - pattern.find('d', start) - 1;
    arguments = {"-start_number", first.substr(start, first.size() - start - after)};
  }
  if (!arguments.empty()) arguments.insert(arguments.end(), {"-framerate", fmt::format("{}", frame_rate)});
  return joined({arguments, {"-i", local_path(path)}});
}

std::string muxer_for(const std::string& path) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kMuxers{{{"mkv", "matroska"},
                                                                                  {"mp4", "mp4"},
                                                                                  {"mov", "mov"},
                                                                                  {"webm", "webm"},
                                                                                  {"ts", "mpegts"},
                                                                                  {"ivf", "ivf"}}};
  for (const auto& [extension, muxer] : kMuxers) {
    if (extension == extension_of(path)) return std::string(muxer);
  }
  throw Error(ErrorKind::usage,
              fmt::format("the encode '{}' must end in .mkv, .mp4, .mov, .webm, .ts or .ivf", path));
}

FfmpegRun::FfmpegRun(const std::string& program, const Arguments& arguments, const std::atomic<bool>* cancel)
    : program_(program), cancel_(cancel) {
  try {
    child_ = std::make_unique<os::Child>(joined({{program, "-nostdin", "-v", "error"}, arguments}));
  } catch (const std::system_error& error) {
    throw Error(ErrorKind::input, fmt::format("cannot run '{}': {}; install FFmpeg, or give --ffmpeg PROGRAM",
                                              program, error.code().message()));
  }
}

void FfmpegRun::finish(const std::function<void(std::string_view)>& sink) {
  std::string buffer(std::size_t{1} << 16, '\0');
  const auto part = std::as_writable_bytes(std::span(buffer));
  for (std::optional<std::size_t> count; count != 0U;) {
    throw_if_cancelled(cancel_);
    count = child_->output().read({&part, 1}, std::nullopt);
    if (sink) sink(std::string_view(buffer).substr(0, count.value_or(0)));
  }
  while (!child_->wait(50ms)) throw_if_cancelled(cancel_);
  throw_if_failed();
}

void FfmpegRun::throw_if_failed() {
  throw_if_cancelled(cancel_);
  const int code = child_->wait(500ms).value_or(0);
  throw_if_cancelled(cancel_);  // a terminal interrupts the child too
  if (code == 0) return;
  const std::string message = message_in(child_->last_errors());
  throw Error(ErrorKind::input, fmt::format("{} failed with exit code {}{}{}", program_, code,
                                            message.empty() ? "" : ": ", message));
}

void throw_if_cancelled(const std::atomic<bool>* cancel) {
  if (cancel != nullptr && *cancel) throw Error(ErrorKind::broken_input, "the search was interrupted");
}

}  // namespace acuity::search
