// One model of a file: the arithmetic from a frame's features to its score.
// The order of operations is libvmaf's throughout, since the scores must have its bits.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "model/svr.h"

namespace acuity::model {

// Maps a feature or a score to the range in which the regression was trained.
struct Rescale {
  double slope = 1;
  double intercept = 0;

  [[nodiscard]] double apply(double value) const { return slope * value + intercept; }
  [[nodiscard]] double undo(double value) const { return (value - intercept) / slope; }
};

struct Knot {
  double x, y;
};

struct Transform {
  std::array<std::optional<double>, 3> polynomial;  // p0, p1, p2; skipped if all are absent
  std::vector<Knot> knots;                          // none, or at least two with ascending x
  bool at_most_input = false;
  bool at_least_input = false;

  [[nodiscard]] double apply(double score) const;
};

struct Clip {
  double low, high;
};

// SpEED is exactly 0 on flat chroma, which would pass for perfect. A value derived from ADM stands in.
struct ChromaCorrection {
  double strength;
  std::size_t speed_input;  // positions in Predictor::inputs
  std::size_t adm_input;
};

struct Predictor {
  struct Input {
    std::size_t feature;  // position in Model::inputs()
    Rescale rescale;
  };

  std::vector<Input> inputs;  // at most kMaxInputs
  std::optional<ChromaCorrection> chroma_correction;
  Svr svr;
  Rescale score_rescale;
  std::optional<Transform> transform;  // set only if active
  std::optional<Clip> clip;            // likewise

  // The score before the transform and the clip.
  [[nodiscard]] double raw_score(std::span<const double> features) const;
  [[nodiscard]] double finish(double raw) const;
};

}  // namespace acuity::model
