// A whole run, from files to results. The command and the Python package both call this.
#pragma once

#include <atomic>
#include <functional>

#include "input/pairing/rules.h"
#include "results/checks.h"

namespace acuity {

struct InputRequest {
  std::optional<std::string> path;  // none for standard input
  std::int64_t skipped_frames = 0;
  std::optional<int> stream;         // as in OpenOptions
  std::optional<Format> raw_format;  // in place of that of OpenOptions
};

struct ModelRequest {
  std::string version;  // wins over the path
  std::string path;
  ModelSettings settings;
  bool is_default = false;  // nobody named it, so HDR-VMAF takes its place for HDR video
};

namespace gpu {
class Device;
}

enum class Decode { automatic, hardware, software };

struct ComparisonRequest {
  InputRequest reference;
  std::vector<InputRequest> encodes;
  OpenOptions open;
  Decode decode = Decode::automatic;
  int decoders = 0;  // for each input; 0 for as many as pay
  MatchRules matching;
  PairingRules pairing;
  // The user has lined the clips up by skipping frames. If the pictures disagree, pairs stay as given.
  bool lined_up = false;
  std::optional<std::int64_t> frame_limit;  // the reference ends after so many frames

  std::vector<ModelRequest> models;
  // Its `range` and `subsample` count the reference's frames. Its `models`, `encodes` and `expected_frames`
  // are not read.
  Settings settings;

  StatisticsRequest statistics;
  CheckRequest checks;

  // Wherever libvmaf gives numbers, give those: warn instead of refusing.
  bool as_libvmaf = false;
  bool strict = false;                // a warning fails the encodes that it concerns
  bool keep_rows = true;              // otherwise the results only pool their scores
  bool keep_headlines = false;        // without rows, keep the columns that statistics are wanted for
  std::vector<std::string> warnings;  // the caller's own, which count like any other
  // For a run that goes on from another: tell the observer the faults and digests from this frame on, and not
  // only those of the range.
  std::optional<std::int64_t> verify_from;
  // For many runs on one device. It replaces the settings' choice.
  std::shared_ptr<gpu::Device> gpu;
  // For a process that ends after this run. It takes the hardware decoders, if any were used, and all else
  // that the run holds. The system frees them 0.3 s sooner than their destructors do.
  std::shared_ptr<void>* remains = nullptr;
};

// Each may be empty. All are called on the caller's thread, and what they throw ends the run and passes
// through. An encode is its index in the request.
struct ComparisonObserver {
  std::function<void(const std::string& message)> on_warning;
  // Before an encode's first score. The result has its description, device and score names.
  std::function<void(int encode, const RunResult& result)> on_start;
  // With scores that are final, frame by frame.
  std::function<void(const FrameScores& scores)> on_scores;
  // What a frame adds to the aggregates, before its scores. It must not throw.
  std::function<void(int encode, std::int64_t frame, std::span<const std::uint64_t> sums)> on_sums;
  // These come before the frame's scores too. A fault comes a frame at a time.
  std::function<void(int encode, const PairingFault& fault)> on_fault;
  std::function<void(int encode, std::int64_t frame, std::uint64_t digest)> on_digest;
  // The frames of the range that were read, and an estimate of them all.
  std::function<void(std::int64_t frames, std::optional<std::int64_t> total)> on_progress;

  // Any thread or a signal handler may set this. The run then ends soon, even while it waits for a pipe,
  // and keeps the scores that are final: those that the whole run would have given.
  const std::atomic<bool>* cancel = nullptr;
};

struct Comparison {
  std::vector<Model> models;
  std::vector<RunResult> results;  // one for each encode; a failed one keeps the frames before its failure
};

// Throws Error only for what stops every encode before any is opened: a bad request, model or reference.
[[nodiscard]] Comparison compare(const ComparisonRequest& request, const ComparisonObserver& observer = {});

// The two halves of compare(), for a caller that joins results in between. The second adds what follows from
// all of a run's frames: the warning of its faults, its statistics and its checks.
[[nodiscard]] Comparison score_frames(const ComparisonRequest& request, const ComparisonObserver& observer);
void conclude(RunResult& result, const ComparisonRequest& request, const ComparisonObserver& observer);

}  // namespace acuity
