// Finds the highest CRF at which the user's encoder meets some targets. The command and Python both call
// this.
#pragma once

#include <atomic>
#include <functional>

#include "run/request.h"

namespace acuity {

struct SearchRequest {
  ComparisonRequest comparison;  // its reference is the source, and it has no encodes
  SearchOptions options;
};

// One CRF, tried.
struct Probe {
  double crf = 0;
  std::vector<Aggregate> scores;  // those of the targets, and then the other headline scores
  double bitrate = 0;             // of the video, in bits per second
  std::int64_t frames = 0;        // that were encoded
  bool whole = false;             // otherwise it is of the sample
  bool verifies = false;          // it was written to a file, as the command does
  bool met = false;               // every target
  bool cached = false;
  std::vector<std::string> warnings;  // of the search, up to here
};

struct SearchResult {
  std::string source;              // of an address, redacted
  std::string encoder;             // FFmpeg's name
  std::vector<Threshold> targets;  // under their full names
  std::int64_t frames = 0;         // of the source
  double seconds = 0;
  std::size_t stretches = 0;  // of the sample; 0 if the clip is encoded whole
  std::vector<Probe> probes;
  Probe best;                        // the answer, or the nearest miss
  std::vector<std::string> command;  // which encodes the source so; addresses are redacted
  std::optional<std::string> file;   // the verified encode
  std::vector<std::string> warnings;

  // Of the video alone.
  [[nodiscard]] double bytes() const { return best.bitrate * seconds / 8; }
};

// Each may be empty. All are called on the caller's thread.
struct SearchObserver {
  // The result has all up to its probes.
  std::function<void(const SearchResult& result)> on_start;
  std::function<void(const std::string& message)> on_warning;
  // Within one probe. `step` is such as "crf 23", and each starts again from frame 0.
  std::function<void(const std::string& step, std::int64_t frames, std::int64_t total)> on_progress;
  std::function<void(const Probe& probe)> on_probe;
  // Any thread or a signal handler may set this. The search then throws.
  const std::atomic<bool>* cancel = nullptr;
};

// Of flags that serve kSearch, and one file. It leaves `output` alone. Throws ErrorKind::usage.
[[nodiscard]] SearchRequest settle_search(Draft draft);

// A target that is out of reach is no error: see `best.met`.
[[nodiscard]] SearchResult search_crf(const SearchRequest& request, const SearchObserver& observer = {});

[[nodiscard]] std::string search_as_json(const SearchResult& result);

// For a POSIX shell.
[[nodiscard]] std::string shell_line(std::span<const std::string> command);

}  // namespace acuity
