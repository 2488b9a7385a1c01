#include "report/report.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <filesystem>

#include "acuity/version.h"
#include "core/sha256.h"
#include "report/marks.h"
#include "report/outcome.h"
#include "report/page_source.h"
#include "report/pictures.h"
#include "report/remarks.h"
#include "results/run_statistics.h"

namespace acuity {
namespace report {
namespace {

// Beyond this many scores a metric is left out, unless it is a headline one or checked. Each takes 5.3 bytes.
constexpr std::int64_t kMostScores = 1'000'000;
constexpr std::size_t kPictureBytes = 24 << 20;  // what all pictures together may take as PNG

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

std::vector<PageMetric> choose_metrics(std::span<const ReportEntry* const> entries) {
  std::vector<PageMetric> metrics;
  std::int64_t rows = 0;
  for (const bool headlines : {true, false}) {
    for (const ReportEntry* entry : entries) {
      const ScoreTable& table = entry->result->scores;
      const std::vector<std::string> models = model_names(*entry->result);
      std::vector<std::size_t> columns = headline_columns(table, models);
      for (const Check& check : entry->result->checks) {
        if (const auto column = checked_column(*entry->result, check)) columns.push_back(*column);
      }
      for (std::size_t column = 0; !headlines && column < table.metrics().size(); ++column)
        columns.push_back(column);
      for (const std::size_t column : columns) {
        const ScoreTable::Metric& metric = table.metrics()[column];
        if (metric.pool.count() == 0) continue;
        auto known = std::ranges::find(metrics, metric.name, &PageMetric::name);
        if (known == metrics.end())
          known = metrics.insert(known, {metric.name, better_way(metric.name, models), headlines});
        const Pooled pooled = metric.pool.result();
        known->largest = std::max({known->largest, std::abs(pooled.min), std::abs(pooled.max)});
      }
      if (headlines) rows += table.rows();
    }
  }
  while (metrics.size() > 1 && !metrics.back().headline && std::ssize(metrics) * rows > kMostScores)
    metrics.pop_back();
  return metrics;
}

Json frame_runs(const ScoreTable& table) {
  std::vector<Json> runs;
  for (std::int64_t row = 0, count = 0; row < table.rows(); row += count) {
    const std::int64_t first = table.frame(row);
    const std::int64_t step = row + 1 < table.rows() ? table.frame(row + 1) - first : 1;
    for (count = 1; row + count < table.rows() && table.frame(row + count) == first + count * step;) ++count;
    runs.push_back(Json::object({{"first", first}, {"step", step}, {"count", count}}));
  }
  return runs;
}

// Neighbours of the worst frame would only show it again.
std::vector<Stretch> distinct_worst_frames(const ScoreTable& table, std::size_t column, Better better,
                                           int count, double frame_rate) {
  const auto length = static_cast<double>(table.frame(table.rows() - 1) - table.frame(0));
  const double apart = std::clamp(2 * stretch_frames(frame_rate), length / 100, length / 10);
  return find_worst(table, column, {better, count, 1, apart});
}

// The charts get single precision, little-endian. The figures come from the full scores.
Json series_data(const ScoreTable& table, std::size_t column, Better better, double frame_rate,
                 StatisticsRequest request) {
  request.percentiles.insert(request.percentiles.end(), {1, 5, 95, 99});
  const MetricStatistics statistics = statistics_of(table, column, better, frame_rate, request);
  std::string bytes;
  for (const double score : table.column(column)) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(score));
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(bits >> shift);
  }
  const Pooled pooled = table.metrics()[column].pool.result();
  return Json::object(
      {{"name", text(statistics.name)},
       {"mean", pooled.mean},
       {"harmonicMean", pooled.harmonic_mean},
       {"min", pooled.min},
       {"max", pooled.max},
       {"median", statistics.median},
       {"stddev", statistics.stddev},
       {"percentiles", list(statistics.percentiles,
                            [](const auto& p) {
                              return Json::array({p.first, p.second});
                            })},
       {"worstFrames", list(distinct_worst_frames(table, column, better, request.worst, frame_rate),
                            [](const Stretch& worst) {
                              return Json::object({{"frame", worst.first}, {"score", worst.score}});
                            })},
       {"worstStretches",
        list(statistics.worst_stretches,
             [](const Stretch& worst) {
               return Json::object({{"first", worst.first}, {"end", worst.end}, {"mean", worst.score}});
             })},
       {"base64", base64(bytes)}});
}

Json encode_data(const ReportEntry& entry, const std::string& name, std::span<const PageMetric> metrics,
                 const ReportOptions& options, std::size_t picture_bytes) {
  const RunResult& result = *entry.result;
  const ScoreTable& table = result.scores;
  const RunDescription run =
      result.description.value_or(RunDescription{.distorted = entry.encode.value_or(SourceInfo())});
  const double frame_rate = entry.encode && entry.encode->rate ? entry.encode->rate->value()
                                                               : frame_rate_of(result, options.statistics);
  std::vector<Json> series;
  Pictures pictures{.why_none =
                        options.pictures > 0 ? "no score says which frames are worst" : "they were left out"};
  std::string picture_metric;
  for (const PageMetric& metric : metrics) {
    const std::optional<std::size_t> column = column_named(table, metric.name);
    if (!column) continue;
    series.push_back(series_data(table, *column, metric.better, frame_rate, options.statistics));
    series.back()["limits"] = limits_of(result, *column);
    if (!picture_metric.empty() || metric.better == Better::neither || options.pictures == 0) continue;
    pictures = take_pictures(
        entry, distinct_worst_frames(table, *column, metric.better, options.pictures, frame_rate),
        picture_bytes);
    picture_metric = metric.name;
  }
  return Json::object({{"name", text(name)},
                       {"width", run.distorted.format.width},
                       {"height", run.distorted.format.height},
                       {"bitrate", run.distorted.is_decoded() ? run.distorted.bitrate.value_or(0) : 0},
                       {"frameRate", frame_rate},
                       {"frameRuns", frame_runs(table)},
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
  std::vector<std::string> names;
  for (const ReportEntry* entry : entries) names.push_back(entry->name.substr(common.rfind('/') + 1));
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
  const std::vector<PageMetric> metrics = choose_metrics(entries);
  const std::vector<std::string> names = short_names(entries);
  std::vector<Json> encodes;
  const std::size_t picture_bytes = kPictureBytes / (2 * entries.size() * std::max(1, options.pictures));
  for (std::size_t i = 0; i < entries.size(); ++i)
    encodes.push_back(encode_data(*entries[i], names[i], metrics, options, picture_bytes));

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
  return Json::object({{"version", text(version())},
                       {"title", text(single              ? names.front()
                                      : reference.empty() ? count
                                                          : reference)},
                       {"subtitle", text(reference.empty() ? ""
                                         : single          ? "against " + reference
                                                           : count)},
                       {"percentiles", options.statistics.percentiles},
                       {"outcomes", outcomes},
                       {"notices", notices_of(all)},
                       {"metrics", list(metrics,
                                        [](const PageMetric& metric) {
                                          return Json::object(
                                              {{"name", text(metric.name)},
                                               {"lowerIsBetter", metric.better == Better::lower},
                                               {"decimals", metric.largest < 2 ? 4 : 2}});
                                        })},
                       {"encodes", encodes}});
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
