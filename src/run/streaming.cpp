#include "run/streaming.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "core/os/file.h"
#include "input/open_source.h"
#include "logs/jsonl_writer.h"
#include "logs/log_formats.h"
#include "logs/log_text.h"
#include "logs/replaceable.h"
#include "logs/saved_log.h"
#include "logs/stream_file.h"
#include "results/difference.h"
#include "results/merge.h"
#include "run/identity.h"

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

// Thrown where the kept scores of an encode are those of a release that paired or read it wrongly.
struct Outdated : std::exception {
  explicit Outdated(int index) : encode(index) {}
  int encode;
};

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
    if (!stream.resume && !stream.overwrite && stream.path && holds_unfinished_run(*stream.path)) {
      throw Error(ErrorKind::output, fmt::format("'{}' holds a run that has not finished; give --resume to "
                                                 "go on with it, or --overwrite to start afresh",
                                                 *stream.path));
    }
    if (!stream.resume) return;
    const std::vector<RunResult> earlier = read_earlier_run(stream.path);
    if (earlier.size() > encodes_.size()) {
      throw refusal(fmt::format("it has {} encodes, and this run has {}", earlier.size(), encodes_.size()));
    }
    for (std::size_t i = 0; i < earlier.size(); ++i) keep(earlier[i], static_cast<int>(i));
  }

  StreamedComparison run() {
    outcome_.comparison.results.resize(encodes_.size());
    while (true) {
      try {
        score_all();
        break;
      } catch (const Outdated& outdated) {
        start_afresh(outdated.encode);
      }
    }
    for (std::size_t i = 0; i < encodes_.size(); ++i) {
      RunResult& result = outcome_.comparison.results[i];
      conclude(result, request_, observer_);
      if (std::optional<JsonlLines>& lines = encodes_[i].lines;
          lines && (file_.has_begun() || !result.failure)) {
        write(lines->end(result));
      }
    }
    if (file_.has_begun()) guarded([this] { file_.sync(); });
    return std::move(outcome_);
  }

 private:
  struct Encode {
    std::optional<RunResult> kept;  // of the earlier run
    std::int64_t kept_end = 0;
    std::int64_t restart = 0;  // the last kept frame, which is scored again as a check
    bool is_verified = true;   // no input has been touched since, so the kept frames need not be read again
    // It was kept by a release without findings, whose lines have no faults and no digests.
    bool is_inherited = false;
    std::optional<JsonlLines> lines;
    RunResult opening;              // what its start line tells, unless that is `kept`
    std::optional<LeadIn> lead_in;  // as far as this run has read it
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
    const RunDescription& run = *earlier.description;
    const std::array paths{request_.reference.path, request_.encodes[index].path};
    encode.is_inherited = !run.inspected;
    encode.is_verified = !encode.is_inherited && !run.reference_stamp.empty() &&
                         !run.distorted_stamp.empty() && run.reference_stamp == stamp_of(paths[0]) &&
                         run.distorted_stamp == stamp_of(paths[1]);
    // Without digests, only its scores can show that a frame is still the same.
    const auto is_older = [this](const std::optional<std::string>& path) {
      return is_untouched_since(path, stream_.path.value_or(""));
    };
    if (encode.is_inherited && !std::ranges::all_of(paths, is_older)) encode.restart = wanted.first;
  }

  void start_afresh(int index) {
    const std::string reason = fmt::format("the release that began it did not correct what is amiss with {}",
                                           encodes_[index].kept->description->distorted.name);
    const auto can_reread = [](const InputRequest& input) { return !stamp_of(input.path).empty(); };
    if (file_.has_begun() || !can_reread(request_.reference) ||
        !std::ranges::all_of(request_.encodes, can_reread)) {
      throw refusal(
          reason +
          "; give --overwrite in place of --resume for the right scores, or --as_is to go on as it began");
    }
    if (observer_.on_warning)
      observer_.on_warning(
          fmt::format("'{}' is scored again from its start: {}", stream_.path.value_or(""), reason));
    const std::int64_t first = request_.settings.range.first;
    encodes_[index] = {.kept_end = first, .restart = first};
    for (int other = 0; other < std::ssize(encodes_); ++other) {
      Encode& encode = encodes_[other];
      encode.kept ? void(encode.lines.emplace(other, *encode.kept)) : encode.lines.reset();
    }
  }

  void score_all() {
    const std::int64_t front = std::ranges::max_element(encodes_, {}, &Encode::restart)->restart;
    // No line may be written before all inherited scores are known to stay.
    const bool may_part =
        is_file_on_disk(request_.reference.path) && std::ranges::none_of(encodes_, &Encode::is_inherited);
    std::vector<int> leaders;
    std::vector<int> stragglers;
    for (int index = 0; index < std::ssize(encodes_); ++index) {
      (may_part && encodes_[index].restart + kStragglerFrames < front ? stragglers : leaders)
          .push_back(index);
    }
    score(leaders);
    if (!stragglers.empty()) score(stragglers);
  }

  void score(const std::vector<int>& indices) {
    ComparisonRequest request = request_;
    request.encodes.clear();
    request.settings.range.first = FrameRange().end;
    for (const int index : indices) {
      request.encodes.push_back(request_.encodes[index]);
      request.settings.range.first = std::min(request.settings.range.first, encodes_[index].restart);
      request.keep_rows |= encodes_[index].kept.has_value();
      if (!encodes_[index].is_verified) request.verify_from = request_.settings.range.first;
    }
    ComparisonObserver observer = observer_;
    observer.cancel = &cancel_;
    observer.on_start = [&](int encode, const RunResult& result) { start(indices[encode], result); };
    observer.on_sums = [&](int encode, std::int64_t frame, std::span<const std::uint64_t> sums) {
      Encode& own = encodes_[indices[encode]];
      if (frame >= own.kept_end && own.lines) own.lines->add_sums(frame, sums);
    };
    observer.on_fault = [&](int encode, const PairingFault& fault) { take_fault(indices[encode], fault); };
    observer.on_digest = [&](int encode, std::int64_t frame, std::uint64_t digest) {
      take_digest(indices[encode], frame, digest);
    };
    observer.on_scores = [&](const FrameScores& scores) {
      take({scores.frame, indices[scores.encode], scores.values});
    };
    Comparison comparison = score_frames(request, observer);
    outcome_.comparison.models = std::move(comparison.models);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      outcome_.comparison.results[indices[i]] =
          joined(encodes_[indices[i]], std::move(comparison.results[i]));
    }
  }

  void start(int index, RunResult result) {
    Encode& encode = encodes_[index];
    RunDescription& run = *result.description;
    run.reference_stamp = stamp_of(request_.reference.path);
    run.distorted_stamp = stamp_of(request_.encodes[index].path);
    if (encode.kept) {
      if (encode.is_inherited) take_over(index, run);
      if (const auto difference = find_difference(*encode.kept, result)) throw refusal(*difference);
      if (printed_columns(*encode.kept) != printed_columns(result))
        throw refusal("its scores are in another order");
      RunDescription& kept = *encode.kept->description;
      kept.reference_stamp = run.reference_stamp;
      kept.distorted_stamp = run.distorted_stamp;
      kept.strict = run.strict;
    }
    if (observer_.on_start) observer_.on_start(index, result);
    result.lead_in = encode.lead_in = std::nullopt;
    encode.opening = std::move(result);
    const JsonlLines& lines = encode.lines.emplace(index, encode.kept ? *encode.kept : encode.opening);
    if (!encode.kept && file_.has_begun()) write(lines.start());
  }

  // Such scores stay if this run reads and pairs the inputs alike, which the frames before its range will
  // show.
  void take_over(int index, const RunDescription& run) {
    RunDescription& kept = *encodes_[index].kept->description;
    const auto text_of = [](const RunDescription& one) {
      std::string text;
      for (const Conversion& conversion : one.conversions)
        text += conversion.kind != "change" ? conversion.to : "";
      return text;
    };
    const bool same_files = kept.reference_fingerprint == run.reference_fingerprint &&
                            kept.distorted_fingerprint == run.distorted_fingerprint;
    const bool by_other_time = kept.pairing.by_time != run.pairing.by_time ||
                               (run.pairing.by_time && run.pairing.align == Align::follow);
    if (same_files && kept.settings == run.settings && (text_of(kept) != text_of(run) || by_other_time))
      throw Outdated(index);
    kept.pairing.align = run.pairing.align;
    kept.pairing.faults.clear();
    kept.inspected = run.inspected;
    kept.observations = run.observations;
    kept.libraries = run.libraries;
  }

  void take_fault(int index, const PairingFault& fault) {
    Encode& encode = encodes_[index];
    if (fault.first() >= encode.kept_end) return encode.lines->add_fault(fault);
    if (!encode.is_inherited) return;
    RunDescription& kept = *encode.kept->description;
    const bool keeps_pairs =
        fault.kind == PairingFault::Kind::frozen || fault.kind == PairingFault::Kind::unrelated;
    if (kept.pairing.align == Align::follow && !keeps_pairs) throw Outdated(index);
    add_fault(kept.pairing.faults, fault, kept.range.first, encode.kept_end);
  }

  void take_digest(int index, std::int64_t frame, std::uint64_t digest) {
    Encode& encode = encodes_[index];
    if (frame >= encode.kept_end) return encode.lines->add_digest(digest);
    if (frame < request_.settings.range.first) {
      // The start line is written with the first scores, so a piece that is killed has its lead-in too.
      if (!encode.lead_in) encode.lead_in = {frame};
      encode.lead_in->digest += digest;
      RunResult& opening = encode.kept ? *encode.kept : encode.opening;
      opening.lead_in = encode.lead_in;
      encode.lines.emplace(index, opening);
    } else if (encode.kept && encode.kept->digests.emplace(frame, digest).first->second != digest) {
      throw refusal(fmt::format("frame {} has other pictures now, so an input is not the same", frame));
    }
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
    guarded([&] {
      if (!file_.has_begun()) file_.begin([this](const TextSink& sink) { write_kept(sink); });
      file_.append(line);
    });
  }

  void guarded(const std::function<void()>& writing) {
    try {
      if (!outcome_.failure) writing();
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
    later.lead_in.reset();  // take_digest() has held it to the kept frames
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
  StreamedComparison outcome_;
};

}  // namespace

StreamedComparison compare_streaming(const ComparisonRequest& request, const StreamRequest& stream,
                                     const ComparisonObserver& observer, std::atomic<bool>& cancel) {
  if (request.encodes.empty()) throw Error(ErrorKind::usage, "there must be at least one encode");
  return StreamedRun(request, stream, observer, cancel).run();
}

std::vector<std::string> input_paths(const ComparisonRequest& request) {
  std::vector<std::string> paths;
  const auto add = [&paths](const InputRequest& input) {
    paths.push_back(input.path.value_or(os::kStandardInputPath));
    if (input.path) std::ranges::copy(local_files_of(*input.path), std::back_inserter(paths));
  };
  add(request.reference);
  std::ranges::for_each(request.encodes, add);
  for (const ModelRequest& model : request.models) paths.push_back(model.path);
  return paths;
}

}  // namespace acuity
