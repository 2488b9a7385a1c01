// From a frame's features to its scores: the regression, the transform, and a collection's bootstrap.
// The order of operations is libvmaf's throughout, since the scores must have its bits.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace acuity::model {

inline constexpr std::size_t kMaxInputs = 64;

// A support vector regression.
struct Svr {
  enum class Kernel { linear, polynomial, rbf, sigmoid };

  // Vectors stay sparse, as in the file, so that memory is bounded by the file's size.
  struct SupportVector {
    double coefficient = 0;
    std::uint64_t present = 0;  // bit i: `components` holds component i; otherwise it is 0
  };

  Kernel kernel = Kernel::rbf;
  int degree = 0;
  double gamma = 0;
  double coef0 = 0;
  double rho = 0;
  std::vector<SupportVector> vectors;
  std::vector<double> components;  // of all vectors, in order

  [[nodiscard]] double evaluate(std::span<const double> x) const;
};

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

// One model of a file.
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

inline constexpr std::array<std::string_view, 4> kBootstrapSuffixes = {"_bagging", "_stddev", "_ci_p95_lo",
                                                                       "_ci_p95_hi"};

// The scores of a collection's members, and the confidence interval that their spread gives.
// `scores` takes a value for each member (at least one), then one for each of kBootstrapSuffixes.
// Allocates only for more than 128 members.
void predict_bootstrap(std::span<const Predictor> members, std::span<const double> features,
                       std::span<double> scores);

}  // namespace acuity::model
