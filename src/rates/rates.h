// Encodes as points of rate and quality: their convex hulls, the rates at which sizes cross over, and
// BD-rates.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/run_result.h"

namespace acuity {

struct RateInput {
  std::string set;
  std::string name;  // of an address, redacted
  const RunResult* result = nullptr;
  const SourceInfo* encode = nullptr;  // for a result that does not describe it
};

struct RateScore {
  std::string name;
  Better better = Better::higher;
};

struct RatedEncode {
  std::string set;
  std::string name;
  PictureSize size;
  std::int64_t bitrate = 0;  // bits per second; 0 if it is not known, or the video is not compressed
  std::int64_t frames = 0;
  std::vector<double> scores;  // one for each of the comparison's; NaN if the run is incomplete
};

// From here on, a score or an encode is its index in the comparison.
struct Hull {
  std::string set;
  std::size_t score = 0;
  std::vector<std::size_t> encodes;  // by rising bitrate
};

struct Crossover {
  std::string set;
  std::size_t score = 0;
  PictureSize below;  // the best size below this bitrate
  PictureSize above;
  double bitrate = 0;
  double quality = 0;
};

struct BdRate {
  std::string anchor;
  std::string test;
  std::size_t score = 0;
  double percent = 0;  // negative if the test needs fewer bits
  double from = 0;     // the range of the score that both cover
  double to = 0;
  std::optional<double> bd_score;  // the test's less the anchor's; none if they have no bitrates in common
};

struct RateComparison {
  std::vector<RateScore> scores;
  std::vector<std::string> sets;
  std::vector<RatedEncode> encodes;
  std::vector<Hull> hulls;  // for each set and score
  std::vector<Crossover> crossovers;
  std::vector<BdRate> bd_rates;
  std::vector<std::string> errors;  // why a BD-rate is missing

  [[nodiscard]] bool is_on_hull(std::size_t encode, std::size_t score) const;
  // Those of the set that have a bitrate and a finite score, by rising bitrate, and the better one first.
  [[nodiscard]] std::vector<std::size_t> points_of(const std::string& set, std::size_t score) const;
  // The score, negated where lower is better.
  [[nodiscard]] double quality_of(std::size_t encode, std::size_t score) const;
};

// All but the BD-rates. Without `subjects`, which need the rows, the scores are the means of the headline
// scores that all results have. Throws ErrorKind::usage for an unknown subject.
[[nodiscard]] RateComparison compare_rates(std::span<const RateInput> inputs,
                                           std::span<const std::string> subjects = {});

// Of scores that the encodes already have.
void add_hulls(RateComparison& rates);

// Of each set against the first, or else an error. `allowed` has the codes of defects that may take part.
void add_bd_rates(RateComparison& rates, std::span<const RateInput> inputs,
                  std::span<const std::string> allowed);

}  // namespace acuity
