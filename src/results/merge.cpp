#include "results/merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "core/text.h"
#include "metrics/registry.h"
#include "results/difference.h"
#include "results/findings.h"
#include "results/number.h"

namespace acuity {
namespace {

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
      return std::tuple(part.frames.end, !breaks_off(result),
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
    merged_.lead_in = first.lead_in;
    check_coverage();
    std::int64_t end = parts_.front().frames.first;
    for (const Part& part : parts_) {
      check_lead_in(part);
      join_scores(part, end);
      join_digests(part);
      end = std::max(end, part.frames.end);
    }
    join_aggregates();
    join_descriptions();
    settle_warnings(merged_);
    merged_.warnings.insert(merged_.warnings.end(), remarks_.begin(), remarks_.end());
    return std::move(merged_);
  }

 private:
  void check_coverage() {
    const auto gap = [](std::int64_t first, std::int64_t end, const std::string& where) {
      return merge_error(fmt::format("no part has the frames {}:{}, {}", first, end, where));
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
      throw merge_error(fmt::format("the parts cover {}:{}, more than was asked for",
                                    parts_.front().frames.first, last_.frames.end));
    }
    if (ends_clip(last_) || breaks_off(merged_) || (wanted_ && last_.frames.end >= wanted_->end)) return;
    if (wanted_ && wanted_->end != FrameRange().end)
      throw gap(last_.frames.end, wanted_->end, "after " + *last_.name);
    if (last_.result->description) {
      remarks_.push_back(fmt::format("the parts cover {}:{}, and the clip may go on",
                                     parts_.front().frames.first, last_.frames.end));
    }
  }

  static bool ends_clip(const Part& part) {
    const RunResult& result = *part.result;
    return result.description && result.description->reaches_end && !breaks_off(result);
  }

  // A fingerprint takes only samples of a file, and none of a pipe or of a playlist's segments.
  void check_lead_in(const Part& part) const {
    const std::optional<LeadIn>& lead_in = part.result->lead_in;
    const std::int64_t first = parts_.front().frames.first;
    if (!lead_in || part.frames.first == first) return;
    std::uint64_t digest = 0;
    if (lead_in->first < first) {
      if (!merged_.lead_in || merged_.lead_in->first != lead_in->first) return;
      digest = merged_.lead_in->digest;
    }
    const ScoreTable& scores = merged_.scores;
    for (std::int64_t row = scores.row_at(lead_in->first); row < scores.row_at(part.frames.first); ++row) {
      const auto known = merged_.digests.find(scores.frame(row));
      if (known == merged_.digests.end()) return;
      digest += known->second;
    }
    if (digest != lead_in->digest)
      throw other_pictures(part, fmt::format("the frames {}:{}", lead_in->first, part.frames.first));
  }

  void join_digests(const Part& part) {
    for (const auto& [frame, digest] : part.result->digests) {
      if (frame >= part.frames.end) break;
      if (merged_.digests.emplace(frame, digest).first->second != digest)
        throw other_pictures(part, fmt::format("frame {}", frame));
    }
  }

  static Error other_pictures(const Part& part, const std::string& where) {
    return merge_error(
        fmt::format("{} and those before it are not parts of one run: they saw other pictures in {}, so "
                    "an input is not the same",
                    *part.name, where));
  }

  // The frames before `joined_end` are there already, and must be the same.
  void join_scores(const Part& part, std::int64_t joined_end) {
    const ScoreTable& from = part.result->scores;
    ScoreTable& to = merged_.scores;
    std::map<std::string, std::size_t> places;
    for (std::size_t column = 0; column < from.metrics().size(); ++column)
      places.emplace(printable(from.metrics()[column].name), column);
    std::vector<std::size_t> columns;
    for (const ScoreTable::Metric& metric : to.metrics())
      columns.push_back(places.at(printable(metric.name)));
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
    return merge_error(fmt::format("{} has other frames than the part that it overlaps", *part.name));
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
          part.result->description ? "" : "; parts keep their frame numbers only with acuity --frames"));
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
      if (to.rows() == 0 && !from.metric.name.empty()) to = from.without_rows();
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
      remarks_.push_back(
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
      remarks_.push_back(
          fmt::format("{} does not tell its inputs and settings, so they were not compared", *bare->name));
    }
    if (parts_.size() > 1 && merged_.rounded && parts_.front().frames.end < last_.frames.end) {
      remarks_.emplace_back("some parts hold rounded scores, so the last digit of a pooled value may be off");
    }
    if (bare != parts_.end() || !last_.result->description) return;
    RunDescription run = *last_.result->description;
    run.range.first = parts_.front().frames.first;
    run.conversions.clear();
    run.pairing.faults = joined_faults();
    run.pairing.unpaired_frames = 0;
    for (const Part& part : parts_) {
      if (!part.result->description) continue;
      const RunDescription& piece = *part.result->description;
      add_new(run.conversions, piece.conversions,
              [](const Conversion& c) { return std::tie(c.of_reference, c.kind, c.from, c.to); });
      run.strict = run.strict || piece.strict;
      run.pairing.unpaired_frames += piece.pairing.unpaired_frames;
    }
    if (run.subsample == 1 && !merged_.scores.metrics().empty()) {
      run.pairing.unpaired_frames = run.range.end - run.range.first - merged_.scores.rows();
    }
    run.reference.bitrate = mean_bitrate(&RunDescription::reference);
    run.distorted.bitrate = mean_bitrate(&RunDescription::distorted);
    merged_.description = std::move(run);
  }

  [[nodiscard]] std::vector<PairingFault> joined_faults() const {
    std::vector<PairingFault> faults;
    std::int64_t end = 0;
    for (const Part& part : parts_) {
      const RunDescription& piece = *part.result->description;
      // Before there were findings, a piece listed all the faults that it had passed, in its range or not.
      if (!piece.inspected) add_new(faults, piece.pairing.faults);
      for (const PairingFault& fault : piece.pairing.faults) {
        if (piece.inspected) add_fault(faults, fault, end, part.frames.end);
      }
      end = std::max(end, part.frames.end);
    }
    return faults;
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
  std::vector<std::string> remarks_;  // warnings about the merge, which fail no strict run
};

}  // namespace

RunResult merge_results(std::span<const Piece> pieces, std::optional<FrameRange> range) {
  if (pieces.empty()) throw Error(ErrorKind::usage, "there is nothing to merge");
  return Merger(pieces, range).merge();
}

bool breaks_off(const RunResult& result) { return result.failure && !has_only_failed_strictly(result); }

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
  return breaks_off(result) && !result.cancelled ? std::max(range.first, range.end - kMaxLag) : range.end;
}

void end_early(RunDescription& run, std::int64_t end) {
  run.range.end = end;
  run.reaches_end = run.ends_early = false;
  run.reference_frames.reset();
  for (const PairingFault& fault : std::exchange(run.pairing.faults, {}))
    add_fault(run.pairing.faults, fault, 0, end);
}

RunResult cut_short(const RunResult& result, std::int64_t end) {
  const AggregateSums& sums = result.aggregate_sums;
  RunResult cut{.format = result.format,
                .scores = ScoreTable(result.scores.names(), true),
                .fps = result.fps,
                .device = result.device,
                .metrics_on_cpu = result.metrics_on_cpu,
                .warnings = result.warnings,
                .failure = breaks_off(result) ? result.failure : "the run was cancelled",
                .cancelled = true,
                .description = result.description,
                .aggregate_sums = sums.without_rows(),
                .rounded = result.rounded,
                .digests = {result.digests.begin(), result.digests.lower_bound(end)},
                .lead_in = result.lead_in};
  for (std::int64_t row = 0, rows = result.scores.row_at(end); row < rows; ++row) {
    cut.scores.add(result.scores.frame(row), result.scores.values(row));
  }
  for (std::size_t row = 0; row < sums.rows() && sums.frame(row) < end; ++row) {
    cut.aggregate_sums.add(sums.frame(row), sums.sums(row));
  }
  if (cut.description) end_early(*cut.description, end);
  return cut;
}

std::vector<Aggregate> aggregates_from(const AggregateSums& sums, const Format& format) {
  if (sums.metric.name.empty()) return {};
  validate(format);
  std::vector<FeatureRequest> requests{sums.metric};
  requests.insert(requests.end(), sums.further_metrics.begin(), sums.further_metrics.end());
  std::vector<Aggregate> all;
  std::size_t first = 0;
  for (const FeatureRequest& request : requests) {
    const MetricDefinition& definition = find_metric(request.name);
    const Options options(definition.name, definition.options, request.options);
    const std::unique_ptr<Metric> metric = definition.create(format, std::span(&options, 1));
    ClipTotals totals{.frames = static_cast<i64>(sums.rows()),
                      .sums = std::vector<__uint128_t>(metric->term_count())};
    const std::size_t end = first + totals.sums.size();
    const bool fits = &request == &requests.back() ? end == sums.width : end < sums.width;
    if (!metric->has_aggregates() || (sums.rows() > 0 && !fits)) {
      throw Error(ErrorKind::input,
                  fmt::format("the sums for the aggregates do not suit {}", definition.name));
    }
    for (std::size_t row = 0; row < sums.rows(); ++row) {
      for (std::size_t i = first; i < end; ++i) totals.sums[i - first] += sums.sums(row)[i];
    }
    std::ranges::move(metric->aggregates(totals), std::back_inserter(all));
    first = end;
  }
  return all;
}

}  // namespace acuity
