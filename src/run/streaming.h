// A run that writes JSON Lines as it goes, and that can go on from them.
#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "run/comparison.h"

namespace acuity {

struct StreamRequest {
  std::optional<std::string> path;  // none for standard output
  bool resume = false;              // go on from the file, if there is one
  bool overwrite = false;           // start afresh, though the file holds an unfinished run
};

struct StreamedComparison {
  Comparison comparison;         // with the frames of earlier runs too
  std::optional<Error> failure;  // of writing, which cancels the run
};

// Like compare(), with `cancel` in place of the observer's. A resumed run keeps its rows, and tells the
// observer only of new scores. Throws ErrorKind::input if the file belongs to other inputs or settings, and
// ErrorKind::output if it cannot be written at all, or holds a run that would be lost.
[[nodiscard]] StreamedComparison compare_streaming(const ComparisonRequest& request,
                                                   const StreamRequest& stream,
                                                   const ComparisonObserver& observer,
                                                   std::atomic<bool>& cancel);

// The files that a run reads, which nothing may overwrite.
[[nodiscard]] std::vector<std::string> input_paths(const ComparisonRequest& request);

}  // namespace acuity
