// JSON Lines: for each encode a start line, a line for each frame, and an end line.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "logs/log.h"

namespace acuity {

inline constexpr int kJsonlFormatVersion = 1;

// The error of an encode that has no end line.
inline constexpr std::string_view kUnfinished = "the run has not finished";

// The lines of one encode, each with its newline. Scores keep every bit.
class JsonlLines {
 public:
  // `result` has its description and its score names.
  JsonlLines(int encode, const RunResult& result);

  [[nodiscard]] const std::string& start() const { return start_; }
  // They go into the next line.
  void add_sums(std::int64_t frame, std::span<const std::uint64_t> sums);
  void add_digest(std::uint64_t digest) { digest_ = digest; }
  // It goes into the first line from its frame on, so that a run that is killed keeps it.
  void add_fault(const PairingFault& fault) { faults_.push_back(fault); }
  [[nodiscard]] std::string frame(std::int64_t frame, std::span<const double> scores);
  [[nodiscard]] std::string end(const RunResult& result);

  // The lines of the frames that `result` has kept.
  void write_frames(const RunResult& result, const TextSink& sink);

 private:
  [[nodiscard]] std::string ending();

  int encode_;
  std::string start_;
  std::vector<std::string> keys_;
  std::vector<std::string> sums_;
  std::optional<std::uint64_t> digest_;
  std::deque<PairingFault> faults_;
};

// Whole results, which must have kept their rows.
void write_jsonl(std::span<const RunResult> results, const TextSink& sink);

}  // namespace acuity
