#include "report/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "acuity/version.h"
#include "core/numbers.h"
#include "core/sha256.h"
#include "report/flip.h"
#include "report/marks.h"
#include "report/outcome.h"
#include "report/page_source.h"
#include "report/pictures.h"
#include "report/rate_data.h"
#include "report/remarks.h"
#include "report/series.h"
#include "results/run_statistics.h"
#include "results/subjects.h"

namespace acuity {
namespace report {
namespace {

// Beyond this many scores a metric is left out, unless it is a headline one or checked. Each takes 5.3 bytes.
constexpr std::int64_t kMostScores = 1'000'000;
constexpr std::size_t kPictureBytes = 24 << 20;  // what all worst frames together may take as PNG
constexpr int kUsualPictures = 3;
// A page on more encodes is held to these, so that it can still be mailed: its scores are thinned out, and it
// has no worst frames unless they are asked for.
constexpr std::size_t kFewEncodes = 4;
constexpr std::int64_t kMostScoresOfMany = 400'000;
constexpr std::size_t kPageBytes = 9'500'000;
constexpr std::size_t kFewestFlipBytes = 1'000'000;
constexpr std::size_t kMostFlipBytes = 6'000'000;

struct PageMetric {
  std::string name;
  Better better = Better::neither;
  bool headline = false;
  double largest = 0;  // magnitude
};

std::optional<std::size_t> column_named(const ScoreTable& table, const std::string& name) {
  const auto metric = std::ranges::find(table.metrics(), name, &ScoreTable::Metric::name);
  if (metric == table.metrics().end() || metric->pool.count() == 0) return std::nullopt;
  return static_cast<std::size_t>(metric - table.metrics().begin());
}

std::vector<PageMetric> choose_metrics(std::span<const ReportEntry* const> entries,
                                       std::int64_t most_metrics) {
  std::vector<PageMetric> metrics;
  for (const bool headlines : {true, false}) {
    for (const ReportEntry* entry : entries) {
      const ScoreTable& table = entry->result->scores;
      const std::vector<std::string> models = model_names(*entry->result);
      std::vector<std::size_t> columns = headline_columns(table, models);
      for (const Check& check : entry->result->checks) {
        if (const auto column = checked_column(*entry->result, check)) columns.push_back(*column);
      }
      if (!headlines) columns = requested_columns(*entry->result);
      for (const std::size_t column : columns) {
        const ScoreTable::Metric& metric = table.metrics()[column];
        if (metric.pool.count() == 0) continue;
        auto known = std::ranges::find(metrics, metric.name, &PageMetric::name);
        if (known == metrics.end())
          known = metrics.insert(known, {metric.name, better_way(metric.name, models), headlines});
        const Pooled pooled = metric.pool.result();
        known->largest = std::max({known->largest, std::abs(pooled.min), std::abs(pooled.max)});
      }
    }
  }
  while (metrics.size() > 1 && !metrics.back().headline && std::ssize(metrics) > most_metrics)
    metrics.pop_back();
  return metrics;
}

// How much of each encode the page holds.
struct Detail {
  std::int64_t stride = 1;
  int pictures = 0;
  std::size_t picture_bytes = 0;
};

Json encode_data(const ReportEntry& entry, const std::string& name, std::span<const PageMetric> metrics,
                 const ReportOptions& options, const Detail& detail) {
  const RunResult& result = *entry.result;
  const ScoreTable& table = result.scores;
  const RunDescription run =
      result.description.value_or(RunDescription{.distorted = entry.encode.value_or(SourceInfo())});
  const double frame_rate = entry.encode && entry.encode->rate ? entry.encode->rate->value()
                                                               : frame_rate_of(result, options.statistics);
  std::vector<Json> series;
  Pictures pictures{.why_none = detail.pictures > 0 ? "no score says which frames are worst"
                                : options.pictures  ? "they were left out"
                                                    : "with this many encodes, only --pictures N adds them"};
  std::string picture_metric;
  for (const PageMetric& metric : metrics) {
    const std::optional<std::size_t> column = column_named(table, metric.name);
    if (!column) continue;
    series.push_back(
        series_data(table, *column, metric.better, frame_rate, options.statistics, detail.stride));
    series.back()["clipValue"] = clip_value(result, metric.name);
    series.back()["limits"] = limits_of(result, *column);
    if (!picture_metric.empty() || metric.better == Better::neither || detail.pictures == 0) continue;
    pictures = take_pictures(
        entry, distinct_worst_frames(table, *column, metric.better, detail.pictures, frame_rate),
        detail.picture_bytes);
    picture_metric = metric.name;
  }
  return Json::object({{"name", text(name)},
                       {"width", run.distorted.format.width},
                       {"height", run.distorted.format.height},
                       {"bitrate", run.distorted.is_decoded() ? run.distorted.bitrate.value_or(0) : 0},
                       {"frameRate", frame_rate},
                       {"frameRuns", frame_runs(table, detail.stride)},
                       {"rows", table.rows()},
                       {"lastFrame", table.frame(table.rows() - 1)},
                       {"complete", !result.failure},
                       {"gaps", list(gaps_of(result),
                                     [](const FrameRange& gap) {
                                       return Json::object({{"first", gap.first}, {"end", gap.end}});
                                     })},
                       {"facts", facts_of(result)},
                       {"series", series},
                       {"pictureMetric", text(picture_metric)},
                       {"whyNoPictures", text(pictures.why_none)},
                       {"pictures", pictures.frames}});
}

// Without the folders that all have in common.
std::vector<std::string> short_names(std::span<const ReportEntry* const> entries) {
  std::string_view common = entries.front()->name;
  for (const ReportEntry* entry : entries) {
    common = common.substr(
        0, static_cast<std::size_t>(std::ranges::mismatch(common, entry->name).in1 - common.begin()));
  }
  constexpr std::array<char, 3> kSeparators{'/', std::filesystem::path::preferred_separator};
  const std::size_t start = common.find_last_of(kSeparators.data()) + 1;
  std::vector<std::string> names;
  for (const ReportEntry* entry : entries) names.push_back(entry->name.substr(start));
  return names;
}

// Empty unless all entries tell the same one.
std::string reference_name(std::span<const ReportEntry* const> entries) {
  const auto path_of = [](const ReportEntry* entry) {
    const std::optional<RunDescription>& run = entry->result->description;
    return run ? redacted(run->reference.path.value_or("")) : "";
  };
  const std::string path = path_of(entries.front());
  return std::ranges::count(entries, path, path_of) == std::ssize(entries)
             ? std::filesystem::path(path).filename().string()
             : "";
}

Json page_data(std::span<const ReportEntry> all, const ReportOptions& options) {
  std::vector<const ReportEntry*> entries;
  for (const ReportEntry& entry : all) {
    const auto has_scores = [](const ScoreTable::Metric& metric) { return metric.pool.count() > 0; };
    if (std::ranges::any_of(entry.result->scores.metrics(), has_scores)) entries.push_back(&entry);
  }
  if (entries.empty()) throw Error(ErrorKind::input, "there are no scores to report");
  const bool many = entries.size() > kFewEncodes;
  std::int64_t rows = 0;
  for (const ReportEntry* entry : entries) rows += entry->result->scores.rows();
  const std::vector<PageMetric> metrics =
      choose_metrics(entries, (many ? kMostScoresOfMany : kMostScores) / rows);
  if (metrics.empty()) throw Error(ErrorKind::input, "there are no scores to report");
  Detail detail{.stride = many ? divide_up<std::int64_t>(std::ssize(metrics) * rows, kMostScoresOfMany) : 1,
                .pictures = options.pictures.value_or(many ? 0 : kUsualPictures)};
  detail.picture_bytes = kPictureBytes / (2 * entries.size() * std::max(1, detail.pictures));

  const std::vector<std::string> names = short_names(entries);
  const std::vector<std::string> sets = set_names(entries);
  std::vector<Json> encodes;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    encodes.push_back(encode_data(*entries[i], names[i], metrics, options, detail));
    encodes.back()["set"] = text(sets[i]);
  }

  std::vector<Json> outcomes;
  for (const ReportEntry& entry : all) {
    const auto place = std::ranges::find(entries, &entry);
    outcomes.push_back(outcome_of(*entry.result));
    outcomes.back()["name"] = text(entry.name);
    outcomes.back()["encode"] = place != entries.end() ? Json(place - entries.begin()) : Json();
  }

  const std::string reference = reference_name(entries);
  const std::string count = fmt::format("{} encodes", entries.size());
  const bool single = entries.size() == 1;
  Json data = Json::object(
      {{"version", text(version())},
       {"title", text(single              ? names.front()
                      : reference.empty() ? count
                                          : reference)},
       {"subtitle", text(reference.empty() ? ""
                         : single          ? "against " + reference
                                           : count)},
       {"percentiles", options.statistics.percentiles},
       {"outcomes", outcomes},
       {"notices", notices_of(all)},
       {"stride", detail.stride},
       {"bdRates", options.rates != nullptr ? bd_rate_data(*options.rates) : Json::array()},
       {"bdErrors", options.rates != nullptr ? list(options.rates->errors, text) : Json::array()},
       {"metrics", list(metrics,
                        [&entries](const PageMetric& metric) {
                          return Json::object({{"name", text(metric.name)},
                                               {"lowerIsBetter", metric.better == Better::lower},
                                               {"decimals", metric.largest < 2 ? 4 : 2},
                                               {"rates", hull_data(entries, {metric.name, metric.better})}});
                        })},
       {"encodes", encodes}});
  if (!single && options.pictures != 0 && metrics.front().better != Better::neither) {
    // Base64 makes four bytes of three.
    const std::size_t room = (kPageBytes - std::min(kPageBytes, data.dump().size())) / 4 * 3;
    const bool is_bounded = many && !options.pictures;
    data["flip"] =
        flip_data(entries, {metrics.front().name, metrics.front().better},
                  is_bounded ? std::clamp(room, kFewestFlipBytes, kMostFlipBytes) : kMostFlipBytes);
  }
  return data;
}

// Without '<', it cannot end the script element that it stands in.
std::string script_text(const Json& data) {
  std::string text;
  for (const char letter : data.dump()) letter == '<' ? text += "\\u003c" : text += letter;
  return text;
}

}  // namespace
}  // namespace report

std::string make_report(std::span<const ReportEntry> entries, const ReportOptions& options) {
  const report::PageSource source = report::page_source();
  // The page's policy lets this one script run, and nothing be loaded.
  static const std::string script_sum = base64(sha256_bytes(source.script));
  const std::string data = report::script_text(report::page_data(entries, options));
  std::string page;
  std::string_view rest = source.html;
  using Filling = std::pair<std::string_view, std::string_view>;
  for (const auto& [mark, content] : {Filling("@SCRIPT_SUM@", script_sum), Filling("@STYLE@", source.style),
                                      Filling("@DATA@", data), Filling("@SCRIPT@", source.script)}) {
    const std::size_t at = rest.find(mark);
    page.append(rest.substr(0, at)).append(content);
    rest.remove_prefix(at + mark.size());
  }
  return page.append(rest);
}

}  // namespace acuity
