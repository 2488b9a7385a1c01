#include "run/streaming.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "logs/escape.h"
#include "logs/jsonl_writer.h"
#include "logs/log_readers.h"
#include "logs/log_text.h"
#include "logs/saved_log.h"
#include "logs/stream_file.h"
#include "results/difference.h"
#include "results/merge.h"
#include "results/run_statistics.h"

namespace acuity {
namespace {

// An encode that is further behind than this had failed, and must not make the others start again.
constexpr std::int64_t kStragglerFrames = 32;

bool is_file_on_disk(const std::optional<std::string>& path) {
  std::error_code ignored;
  return path && std::filesystem::is_regular_file(*path, ignored);
}

// Empty if there is no file, or if the run was killed within its first line.
std::vector<RunResult> read_earlier_run(const std::optional<std::string>& path) {
  if (std::error_code ignored; path && !std::filesystem::exists(*path, ignored)) return {};
  if (!path || !is_file_on_disk(path))
    throw Error(ErrorKind::usage, "only a regular file can be resumed from");
  std::string text = to_plain_utf8(read_whole_file(path));
  const std::string_view content = trimmed(text);
  if (is_jsonl(content)) return parse_log(std::move(text), fmt::format("'{}'", *path));
  constexpr std::string_view kOpening = R"({"type": "start")";
  if (content.find('\n') == std::string_view::npos &&
      kOpening.starts_with(content.substr(0, kOpening.size())))
    return {};
  throw Error(ErrorKind::input,
              fmt::format("cannot resume from '{}': it is not a log that --jsonl wrote", *path));
}

class StreamedRun {
 public:
  StreamedRun(const ComparisonRequest& request, const StreamRequest& stream,
              const ComparisonObserver& observer, std::atomic<bool>& cancel)
      : request_(request),
        stream_(stream),
        observer_(observer),
        cancel_(cancel),
        file_(stream.path, input_paths(request)),
        encodes_(request.encodes.size()) {
    for (Encode& encode : encodes_) encode.restart = encode.kept_end = request.settings.range.first;
    if (!stream.resume) return;
    const std::vector<RunResult> earlier = read_earlier_run(stream.path);
    if (earlier.size() > encodes_.size()) {
      throw refusal(fmt::format("it has {} encodes, and this run has {}", earlier.size(), encodes_.size()));
    }
    for (std::size_t i = 0; i < earlier.size(); ++i) keep(earlier[i], static_cast<int>(i));
    if (!earlier.empty()) warn_of_newer_inputs();
  }

  StreamedComparison run() {
    outcome_.comparison.results.resize(encodes_.size());
    const std::int64_t front = std::ranges::max_element(encodes_, {}, &Encode::restart)->restart;
    std::vector<int> leaders;
    std::vector<int> stragglers;
    for (int index = 0; index < std::ssize(encodes_); ++index) {
      const bool behind =
          encodes_[index].restart + kStragglerFrames < front && is_file_on_disk(request_.reference.path);
      (behind ? stragglers : leaders).push_back(index);
    }
    score(leaders);
    if (!stragglers.empty()) score(stragglers);
    for (std::size_t i = 0; i < encodes_.size(); ++i) {
      RunResult& result = outcome_.comparison.results[i];
      add_statistics(result, stream_.statistics);
      if (std::optional<JsonlLines>& lines = encodes_[i].lines;
          lines && (file_.has_begun() || !result.failure)) {
        write(lines->end(result));
      }
    }
    return std::move(outcome_);
  }

 private:
  struct Encode {
    std::optional<RunResult> kept;  // of the earlier run
    std::int64_t kept_end = 0;
    std::int64_t restart = 0;  // the last kept frame, which is scored again as a check
    std::optional<JsonlLines> lines;
  };

  [[nodiscard]] Error refusal(const std::string& reason) const {
    return {ErrorKind::input, fmt::format("cannot resume from '{}': {}", stream_.path.value_or(""), reason)};
  }

  void keep(const RunResult& earlier, int index) {
    if (!earlier.description) return;
    const FrameRange wanted = request_.settings.range;
    const FrameRange had = earlier.description->range;
    if (had.first != wanted.first || had.end > wanted.end) {
      throw refusal(
          fmt::format("it has the frames {}:{}, which are not the start of this run's", had.first, had.end));
    }
    Encode& encode = encodes_[index];
    if (const std::int64_t rows = earlier.scores.row_at(final_end(earlier)); rows > 0) {
      encode.restart = earlier.scores.frame(rows - 1);
      encode.kept_end = encode.restart + 1;
    }
    encode.kept = cut_short(earlier, encode.kept_end);
    encode.lines.emplace(index, *encode.kept);
  }

  // A fingerprint reads only samples of a file.
  void warn_of_newer_inputs() {
    std::error_code ignored;
    const auto written = std::filesystem::last_write_time(stream_.path.value_or(""), ignored);
    for (const std::string& path : input_paths(request_)) {
      if (!is_file_on_disk(path) || std::filesystem::last_write_time(path, ignored) <= written) continue;
      warnings_.push_back(fmt::format(
          "'{}' is newer than the log that is resumed, and only samples of it are compared", path));
    }
  }

  void score(const std::vector<int>& indices) {
    ComparisonRequest request = request_;
    request.encodes.clear();
    request.settings.range.first = FrameRange().end;
    for (const int index : indices) {
      request.encodes.push_back(request_.encodes[index]);
      request.settings.range.first = std::min(request.settings.range.first, encodes_[index].restart);
      request.keep_rows |= encodes_[index].kept.has_value();
    }
    request.warnings.insert(request.warnings.end(), warnings_.begin(), warnings_.end());
    ComparisonObserver observer = observer_;
    observer.cancel = &cancel_;
    observer.on_start = [&](int encode, const RunResult& result) { start(indices[encode], result); };
    observer.on_sums = [&](int encode, std::int64_t frame, std::span<const std::uint64_t> sums) {
      Encode& own = encodes_[indices[encode]];
      if (frame >= own.kept_end && own.lines) own.lines->add_sums(frame, sums);
    };
    observer.on_scores = [&](const FrameScores& scores) {
      take({scores.frame, indices[scores.encode], scores.values});
    };
    Comparison comparison = compare(request, observer);
    outcome_.comparison.models = std::move(comparison.models);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      outcome_.comparison.results[indices[i]] =
          joined(encodes_[indices[i]], std::move(comparison.results[i]));
    }
  }

  void start(int index, const RunResult& result) {
    Encode& encode = encodes_[index];
    if (encode.kept) {
      if (const auto difference = find_difference(*encode.kept, result)) throw refusal(*difference);
      if (printed_columns(*encode.kept) != printed_columns(result))
        throw refusal("its scores are in another order");
    }
    if (observer_.on_start) observer_.on_start(index, result);
    if (encode.kept) return;
    const JsonlLines& lines = encode.lines.emplace(index, result);
    if (file_.has_begun()) write(lines.start());
  }

  static std::vector<std::string> printed_columns(const RunResult& result) {
    std::vector<std::string> names = result.scores.names();
    std::ranges::transform(names, names.begin(), printable);
    return names;
  }

  void take(const FrameScores& scores) {
    Encode& encode = encodes_[scores.encode];
    if (encode.kept && scores.frame < encode.kept_end) {
      const ScoreTable& kept = encode.kept->scores;
      const std::int64_t row = kept.row_at(scores.frame);
      if (kept.frame(row) == scores.frame && std::ranges::equal(kept.values(row), scores.values, same_score))
        return;
      throw refusal(fmt::format("frame {} has other scores now, so an input is not the same", scores.frame));
    }
    if (encode.lines) write(encode.lines->frame(scores.frame, scores.values));
    if (observer_.on_scores) observer_.on_scores(scores);
  }

  // The file is not touched before there is something new to put into it.
  void write(const std::string& line) {
    if (outcome_.failure) return;
    try {
      if (!file_.has_begun()) file_.begin([this](const TextSink& sink) { write_kept(sink); });
      file_.append(line);
    } catch (const Error& error) {
      outcome_.failure = error;
      cancel_ = true;
    }
  }

  void write_kept(const TextSink& sink) const {
    for (const Encode& encode : encodes_) {
      if (encode.lines) sink(encode.lines->start());
    }
    for (int index = 0; index < std::ssize(encodes_); ++index) {
      if (const auto& kept = encodes_[index].kept) JsonlLines(index, *kept).write_frames(*kept, sink);
    }
  }

  static RunResult joined(Encode& encode, RunResult&& later) {
    if (!encode.kept) return std::move(later);
    const RunResult& kept = *encode.kept;
    if (later.failure && (!later.description || later.description->range.end < encode.kept_end)) {
      RunResult result = kept;
      result.aggregates = aggregates_from(kept.aggregate_sums, kept.format);
      result.failure = later.failure;
      result.failure_kind = later.failure_kind;
      return result;
    }
    const std::array pieces{Piece{"the earlier run", &kept}, Piece{"this run", &later}};
    RunResult result = merge_results(pieces, FrameRange{range_of(kept).first, range_of(later).end});
    result.device = later.device;
    result.decoder_wait = later.decoder_wait;
    return result;
  }

  const ComparisonRequest& request_;
  const StreamRequest& stream_;
  const ComparisonObserver& observer_;
  std::atomic<bool>& cancel_;
  StreamFile file_;
  std::vector<Encode> encodes_;
  std::vector<std::string> warnings_;
  StreamedComparison outcome_;
};

}  // namespace

StreamedComparison compare_streaming(const ComparisonRequest& request, const StreamRequest& stream,
                                     const ComparisonObserver& observer, std::atomic<bool>& cancel) {
  if (request.encodes.empty()) throw Error(ErrorKind::usage, "there must be at least one encode");
  return StreamedRun(request, stream, observer, cancel).run();
}

std::vector<std::string> input_paths(const ComparisonRequest& request) {
  std::vector<std::string> paths{request.reference.path.value_or("/dev/stdin")};
  for (const InputRequest& encode : request.encodes) paths.push_back(encode.path.value_or("/dev/stdin"));
  for (const ModelRequest& model : request.models) paths.push_back(model.path);
  return paths;
}

}  // namespace acuity
