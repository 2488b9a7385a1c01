#include "results/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/text.h"
#include "metrics/registry.h"
#include "results/difference.h"
#include "results/number.h"

namespace acuity {
namespace {

// How far any metric looks ahead.
constexpr std::int64_t kLongestLag = 2;

Error merge_error(const std::string& reason) { return {ErrorKind::input, "cannot merge: " + reason}; }

template <class Item, class Key = std::identity>
void add_new(std::vector<Item>& items, const std::vector<Item>& more, Key key = {}) {
  for (const Item& item : more) {
    if (std::ranges::find(items, key(item), key) == items.end()) items.push_back(item);
  }
}

// A piece, and the frames of it that count.
struct Part {
  const std::string* name;
  const RunResult* result;
  FrameRange frames;
};

class Merger {
 public:
  Merger(std::span<const Piece> pieces, std::optional<FrameRange> wanted) : wanted_(wanted) {
    for (const Piece& piece : pieces) {
      if (const auto difference = find_difference(*pieces.front().result, *piece.result)) {
        throw merge_error(fmt::format("{} and {} are not parts of one run: {}", pieces.front().name,
                                      piece.name, *difference));
      }
      parts_.push_back({&piece.name, piece.result, range_of(*piece.result)});
    }
    const auto last = std::ranges::max_element(parts_, {}, [](const Part& part) {
      const RunResult& result = *part.result;
      return std::tuple(part.frames.end, !result.failure,
                        result.description && result.description->reaches_end);
    });
    for (Part& part : parts_) {
      if (&part != &*last) part.frames.end = final_end(*part.result);
    }
    last_ = *last;
    std::ranges::stable_sort(parts_, {},
                             [](const Part& part) { return std::pair(part.frames.first, -part.frames.end); });
  }

  RunResult merge() {
    const RunResult& first = *parts_.front().result;
    merged_ = {.format = first.format,
               .scores = ScoreTable(first.scores.names(), true),
               .device = first.device,
               .metrics_on_cpu = first.metrics_on_cpu,
               .failure = last_.result->failure,
               .failure_kind = last_.result->failure_kind,
               .cancelled = last_.result->cancelled};
    for (const Part& part : parts_) add_new(merged_.warnings, part.result->warnings);
    check_coverage();
    std::int64_t end = parts_.front().frames.first;
    for (const Part& part : parts_) {
      join_scores(part, end);
      end = std::max(end, part.frames.end);
    }
    join_aggregates();
    join_descriptions();
    return std::move(merged_);
  }

 private:
  void check_coverage() {
    const auto gap = [](std::int64_t first, std::int64_t end, const std::string& where) {
      return merge_error(fmt::format("no piece has the frames {}:{}, {}", first, end, where));
    };
    const Part* furthest = &parts_.front();
    if (const std::int64_t first = wanted_ ? wanted_->first : 0; furthest->frames.first > first) {
      throw gap(first, furthest->frames.first,
                "before " + *furthest->name +
                    (wanted_ ? "" : "; to merge a part of a clip, name it with --frames"));
    }
    for (const Part& part : parts_) {
      if (part.frames.first > furthest->frames.end) {
        throw gap(furthest->frames.end, part.frames.first,
                  fmt::format("between {} and {}", *furthest->name, *part.name));
      }
      if (part.frames.end > furthest->frames.end) furthest = &part;
      if (ends_clip(part) && part.frames.end < last_.frames.end) {
        throw merge_error(fmt::format("the clip ends at frame {} in {}, but goes on in {}", part.frames.end,
                                      *part.name, *last_.name));
      }
    }
    if (wanted_ && (parts_.front().frames.first < wanted_->first ||
                    (last_.result->description && last_.frames.end > wanted_->end))) {
      throw merge_error(fmt::format("the pieces cover {}:{}, more than was asked for",
                                    parts_.front().frames.first, last_.frames.end));
    }
    if (ends_clip(last_) || merged_.failure || (wanted_ && last_.frames.end >= wanted_->end)) return;
    if (wanted_ && wanted_->end != FrameRange().end)
      throw gap(last_.frames.end, wanted_->end, "after " + *last_.name);
    if (last_.result->description) {
      merged_.warnings.push_back(fmt::format("the pieces cover {}:{}, and the clip may go on",
                                             parts_.front().frames.first, last_.frames.end));
    }
  }

  static bool ends_clip(const Part& part) {
    const RunResult& result = *part.result;
    return result.description && result.description->reaches_end && !result.failure;
  }

  // The frames before `joined_end` are there already, and must be the same.
  void join_scores(const Part& part, std::int64_t joined_end) {
    const ScoreTable& from = part.result->scores;
    ScoreTable& to = merged_.scores;
    std::vector<std::size_t> columns;
    for (const ScoreTable::Metric& metric : to.metrics()) {
      const auto same = std::ranges::find(from.metrics(), printable(metric.name),
                                          [](const auto& other) { return printable(other.name); });
      columns.push_back(static_cast<std::size_t>(same - from.metrics().begin()));
    }
    std::int64_t known = to.row_at(part.frames.first);
    const std::int64_t known_end = to.row_at(std::min(joined_end, part.frames.end));
    if (known_end - known != from.row_at(std::min(joined_end, part.frames.end))) throw other_frames(part);
    std::vector<double> values(columns.size());
    for (std::int64_t row = 0, end = from.row_at(part.frames.end); row < end; ++row) {
      std::ranges::transform(columns, values.begin(),
                             [&](std::size_t column) { return from.values(row)[column]; });
      if (known == known_end) {
        to.add(from.frame(row), values);
        merged_.rounded |= part.result->rounded;
      } else if (to.frame(known) != from.frame(row)) {
        throw other_frames(part);
      } else {
        check_overlap(part, known++, values);
      }
    }
  }

  static Error other_frames(const Part& part) {
    return merge_error(fmt::format("{} has other frames than the piece that it overlaps", *part.name));
  }

  void check_overlap(const Part& part, std::int64_t row, std::span<const double> values) const {
    const std::int64_t frame = merged_.scores.frame(row);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double known = merged_.scores.values(row)[i];
      if (same_score(known, values[i]) || (merged_.rounded && is_rounding_of(known, values[i])) ||
          (part.result->rounded && is_rounding_of(values[i], known))) {
        continue;
      }
      const Part& other =
          *std::ranges::find_if(parts_, [frame](const Part& each) { return frame < each.frames.end; });
      throw merge_error(fmt::format(
          "at frame {}, {} is {} in {} and {} in {}{}", frame, merged_.scores.metrics()[i].name, known,
          *other.name, values[i], *part.name,
          part.result->description ? "" : "; pieces keep their frame numbers only with acuity --frames"));
    }
  }

  void join_aggregates() {
    const Part& first = parts_.front();
    if (first.frames.end == last_.frames.end && !first.result->aggregates.empty()) {
      merged_.aggregates = first.result->aggregates;
      merged_.aggregate_sums = first.result->aggregate_sums;
      return;
    }
    AggregateSums& to = merged_.aggregate_sums;
    for (const Part& part : parts_) {
      const AggregateSums& from = part.result->aggregate_sums;
      if (to.rows() == 0 && !from.metric.name.empty()) to = {from.metric, from.width};
      for (std::size_t row = 0; row < from.rows() && from.frame(row) < part.frames.end; ++row) {
        if (from.width != to.width) throw merge_error(fmt::format("{} has other aggregates", *part.name));
        if (to.rows() == 0 || from.frame(row) > to.frame(to.rows() - 1))
          to.add(from.frame(row), from.sums(row));
      }
    }
    const auto lacking = std::ranges::find_if(
        parts_, [](const Part& part) { return part.result->aggregate_sums.metric.name.empty(); });
    if (lacking == parts_.end()) {
      if (to.rows() > 0) merged_.aggregates = aggregates_from(to, merged_.format);
    } else if (to.rows() > 0 || std::ranges::any_of(parts_, [](const Part& part) {
                 return !part.result->aggregates.empty();
               })) {
      to = {};
      merged_.warnings.push_back(
          fmt::format("the aggregates are left out, since {} lacks their sums", *lacking->name));
    }
  }

  void join_descriptions() {
    double seconds = 0;
    double frames = 0;
    for (const Part& part : parts_) {
      if (!(part.result->fps > 0)) continue;
      frames += length_of(part);
      seconds += length_of(part) / part.result->fps;
    }
    merged_.fps = frames / seconds;

    const auto bare =
        std::ranges::find_if(parts_, [](const Part& part) { return !part.result->description; });
    if (parts_.size() > 1 && bare != parts_.end()) {
      merged_.warnings.push_back(
          fmt::format("{} does not tell its inputs and settings, so they were not compared", *bare->name));
    }
    if (parts_.size() > 1 && merged_.rounded && parts_.front().frames.end < last_.frames.end) {
      merged_.warnings.emplace_back(
          "some pieces hold rounded scores, so the last digit of a pooled value may be off");
    }
    if (bare != parts_.end() || !last_.result->description) return;
    RunDescription run = *last_.result->description;
    run.range.first = parts_.front().frames.first;
    run.conversions.clear();
    // A run that follows faults has walked the clip from its start, so the last piece knows them all.
    const bool knows_all = run.pairing.align == Align::follow;
    if (!knows_all) run.pairing.faults.clear();
    run.pairing.unpaired_frames = 0;
    for (const Part& part : parts_) {
      if (!part.result->description) continue;
      const RunDescription& piece = *part.result->description;
      add_new(run.conversions, piece.conversions,
              [](const Conversion& c) { return std::tie(c.of_reference, c.kind, c.from, c.to); });
      if (!knows_all) add_new(run.pairing.faults, piece.pairing.faults);
      run.pairing.unpaired_frames += piece.pairing.unpaired_frames;
    }
    if (run.subsample == 1 && !merged_.scores.metrics().empty()) {
      run.pairing.unpaired_frames = run.range.end - run.range.first - merged_.scores.rows();
    }
    run.reference.bitrate = mean_bitrate(&RunDescription::reference);
    run.distorted.bitrate = mean_bitrate(&RunDescription::distorted);
    merged_.description = std::move(run);
  }

  static double length_of(const Part& part) {
    return static_cast<double>(part.frames.end - part.frames.first);
  }

  // Without an index, each piece knows only the bitrate of the frames that it read.
  [[nodiscard]] std::optional<std::int64_t> mean_bitrate(SourceInfo RunDescription::*input) const {
    double bits = 0;
    double frames = 0;
    for (const Part& part : parts_) {
      const auto bitrate =
          part.result->description ? (*part.result->description.*input).bitrate : std::nullopt;
      if (!bitrate) continue;
      bits += static_cast<double>(*bitrate) * length_of(part);
      frames += length_of(part);
    }
    return frames > 0 ? std::optional<std::int64_t>(std::llround(bits / frames)) : std::nullopt;
  }

  std::optional<FrameRange> wanted_;
  std::vector<Part> parts_;  // by their first frames, and the longer first
  Part last_{};              // the one that reaches furthest
  RunResult merged_;
};

}  // namespace

RunResult merge_results(std::span<const Piece> pieces, std::optional<FrameRange> range) {
  if (pieces.empty()) throw Error(ErrorKind::usage, "there is nothing to merge");
  return Merger(pieces, range).merge();
}

FrameRange range_of(const RunResult& result) {
  if (result.description) return result.description->range;
  const ScoreTable& table = result.scores;
  if (table.rows() == 0) return {0, 0};
  std::int64_t step = table.rows() > 1 ? FrameRange().end : 1;
  for (std::int64_t row = 1; row < table.rows(); ++row)
    step = std::min(step, table.frame(row) - table.frame(row - 1));
  return {table.frame(0), table.frame(table.rows() - 1) + step};
}

std::int64_t final_end(const RunResult& result) {
  const FrameRange range = range_of(result);
  return result.failure && !result.cancelled ? std::max(range.first, range.end - kLongestLag) : range.end;
}

RunResult cut_short(const RunResult& result, std::int64_t end) {
  const AggregateSums& sums = result.aggregate_sums;
  RunResult cut{.format = result.format,
                .scores = ScoreTable(result.scores.names(), true),
                .fps = result.fps,
                .device = result.device,
                .metrics_on_cpu = result.metrics_on_cpu,
                .warnings = result.warnings,
                .failure = result.failure.value_or("the run was cancelled"),
                .cancelled = true,
                .description = result.description,
                .aggregate_sums = {sums.metric, sums.width},
                .rounded = result.rounded};
  for (std::int64_t row = 0, rows = result.scores.row_at(end); row < rows; ++row) {
    cut.scores.add(result.scores.frame(row), result.scores.values(row));
  }
  for (std::size_t row = 0; row < sums.rows() && sums.frame(row) < end; ++row) {
    cut.aggregate_sums.add(sums.frame(row), sums.sums(row));
  }
  if (cut.description) {
    cut.description->range.end = end;
    cut.description->reaches_end = false;
  }
  return cut;
}

std::vector<Aggregate> aggregates_from(const AggregateSums& sums, const Format& format) {
  if (sums.metric.name.empty()) return {};
  validate(format);
  const MetricDefinition& definition = find_metric(sums.metric.name);
  const Options options(definition.name, definition.options, sums.metric.options);
  const std::unique_ptr<Metric> metric = definition.create(format, std::span(&options, 1));
  ClipTotals totals{.frames = static_cast<i64>(sums.rows()),
                    .sums = std::vector<__uint128_t>(metric->needs().sums)};
  if (!metric->has_aggregates() || (sums.rows() > 0 && sums.width != totals.sums.size())) {
    throw Error(ErrorKind::input, fmt::format("the sums for the aggregates do not suit {}", definition.name));
  }
  for (std::size_t row = 0; row < sums.rows(); ++row) {
    for (std::size_t i = 0; i < sums.width; ++i) totals.sums[i] += sums.sums(row)[i];
  }
  return metric->aggregates(totals);
}

}  // namespace acuity
