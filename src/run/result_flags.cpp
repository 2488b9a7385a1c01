#include "run/result_flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <sstream>

#include "logs/log_text.h"
#include "logs/saved_log.h"

namespace acuity {
namespace {

constexpr int kMostWorst = 1000;
constexpr int kMostPictures = 20;
constexpr double kFastestRate = 10'000;

int parse_count(const std::string& text, int most) {
  const double count = parse_number(text).value_or(-1);
  if (!(count >= 0 && count <= most) || count != std::trunc(count)) {
    throw Error(ErrorKind::usage, fmt::format("it must be 0 to {}", most));
  }
  return static_cast<int>(count);
}

void add_percentiles(Draft& draft, const std::string& text) {
  ResultRequest& results = draft.request.results;
  std::vector<double>& percentiles = results.statistics.percentiles;
  if (!std::exchange(draft.has_percentiles, true)) percentiles.clear();
  std::istringstream list(text + ',');
  for (std::string item; std::getline(list, item, ',');) {
    const double percent = parse_number(item).value_or(-1);
    if (!(percent >= 0 && percent <= 100))
      throw Error(ErrorKind::usage, "it must be numbers from 0 to 100, such as 1,5");
    if (std::ranges::count(percentiles, percent) == 0) percentiles.push_back(std::abs(percent));
  }
  results.statistics_asked = true;
}

void set_worst(Draft& draft, const std::string& text) {
  ResultRequest& results = draft.request.results;
  results.worst_in_summary = results.statistics.worst = parse_count(text, kMostWorst);
  results.statistics_asked = true;
}

void set_frame_rate(Draft& draft, const std::string& text) {
  const std::size_t slash = text.find('/');
  const double rate = parse_number(text.substr(0, slash)).value_or(0) /
                      (slash == std::string::npos ? 1 : parse_number(text.substr(slash + 1)).value_or(0));
  if (!(rate >= 1 / kFastestRate && rate <= kFastestRate)) {
    throw Error(ErrorKind::usage, "it must be frames per second, such as 25 or 24000/1001");
  }
  draft.request.results.statistics.frame_rate = rate;
}

// "--jsonl -o log.jsonl" must not write a file named "-o".
OutputPath parse_output(const std::string& text) {
  if (text.empty() || (text.size() > 1 && text[0] == '-')) {
    throw Error(ErrorKind::usage, "it must be a file's name, or - for standard output");
  }
  return {text == "-" ? std::nullopt : std::optional(text)};
}

void settle_log(Draft& draft) {
  Request& request = draft.request;
  const bool as_libvmaf = request.comparison.as_libvmaf;
  if (!draft.output) {
    if (!draft.log_format || as_libvmaf) return;
    request.comparison.warnings.emplace_back("no log is written without --output; '-o -' prints it");
  } else if (as_libvmaf) {
    request.log = {draft.output, draft.log_format.value_or(LogFormat::xml)};
  } else if (!draft.log_format && has_jsonl_extension(*draft.output)) {
    if (request.results.jsonl) throw Error(ErrorKind::usage, "--jsonl and --output both ask for JSON Lines");
    request.results.jsonl = {draft.output};
  } else {
    request.log = {*draft.output == "-" ? std::nullopt : draft.output,
                   draft.log_format.value_or(format_by_extension(*draft.output))};
  }
}

void require_own_places(const Request& request) {
  std::set<std::filesystem::path> places;
  const auto add = [&places](const std::optional<std::string>& path) {
    std::error_code ignored;
    const auto place = std::filesystem::weakly_canonical(
        std::filesystem::absolute(path.value_or("/dev/stdout"), ignored), ignored);
    if (place == "/dev/null" && path) return;
    if (places.insert(place).second) return;
    throw Error(ErrorKind::usage, fmt::format("two outputs would go to {}",
                                              path ? fmt::format("'{}'", *path) : "standard output"));
  };
  if (request.log) add(request.log->path);
  if (request.results.jsonl) add(request.results.jsonl->path);
  if (request.results.report) add(request.results.report->path);
}

}  // namespace

constinit const std::array<Flag, 8> kResultFlags{
    Flag{"percentile", 0, "LIST", "these percentiles, in place of 1,5", add_percentiles, false},
    Flag{"worst", 0, "N", "list the N worst frames and stretches", set_worst, false},
    Flag{"frame_rate", 0, "FPS", "for time codes, where the input tells none", set_frame_rate, false},
    Flag{"fail_below", 0, "CHECK", "exit with 3 unless, say, vmaf.p1=80 is reached;\nmay be repeated",
         [](Draft& d, const std::string& v) { d.request.results.thresholds.push_back(parse_threshold(v)); },
         false},
    Flag{"report", 0, "FILE", "write an HTML page of charts and worst frames",
         [](Draft& d, const std::string& v) { d.request.results.report = parse_output(v); }, false},
    Flag{"pictures", 0, "N", "worst frames in the page, for each encode (3)",
         [](Draft& d, const std::string& v) { d.request.results.pictures = parse_count(v, kMostPictures); },
         false},
    Flag{"jsonl", 0, "FILE", "write each frame's line as soon as it is final",
         [](Draft& d, const std::string& v) { d.request.results.jsonl = parse_output(v); }, false},
    Flag{"resume", 0, "", "go on from the --jsonl file, if there is one",
         [](Draft& d, const std::string&) { d.request.results.resume = true; }, false},
};

void settle_outputs(Draft& draft) {
  settle_log(draft);
  Request& request = draft.request;
  const ResultRequest& results = request.results;
  require_own_places(request);
  if (results.resume && !(results.jsonl && results.jsonl->path)) {
    throw Error(ErrorKind::usage, "--resume needs --jsonl with a file's name");
  }
  ComparisonRequest& comparison = request.comparison;
  comparison.keep_rows = request.log || results.report || !results.thresholds.empty();
  // A stream alone runs in constant memory, however long it lasts.
  comparison.keep_headlines =
      results.statistics_asked || !(results.jsonl || request.quiet || comparison.as_libvmaf);
}

}  // namespace acuity
