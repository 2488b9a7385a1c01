// One way of measuring the pairs of planes of a frame, on the CPU or on a device, with all its weightings.
#pragma once

#include <optional>

#include "metrics/speed/speed.h"

namespace acuity::speed {

enum class Subject {
  chroma,                 // two pairs: U and V
  frame_differences,      // one pair: the change in luma since the last frame
  against_the_reference,  // the same, but both last frames are compared with this frame of the reference
};

// What a thread needs to measure on the CPU.
struct Bench {
  Stages stages;
  Workspace workspace;
  std::array<Band, 2> bands;
  std::array<Factors, 2> factors;
  std::vector<f32> energies;
  std::array<std::vector<exact::Block>, 2> blocks;
};

// Its sums are: whether each pair is regular; the exchange area of each plane, which ends as zeros; and for
// each weighting and pair, the scores of the blocks as floats.
class Measurement {
 public:
  Measurement(Subject subject, Geometry geometry, int bits);

  // Ignores the weightings.
  bool operator==(const Measurement& other) const {
    return subject_ == other.subject_ && geometry_ == other.geometry_;
  }

  // Returns its number. This changes sum_count().
  int add_weighting(const Weighting& weighting) { return index_among(weightings_, weighting); }
  [[nodiscard]] int sum_count() const { return scores_word(static_cast<int>(weightings_.size()), 0); }

  void measure(const FramePictures& frame, Bench& bench, std::span<u64> sums) const;

  // The same for a device, in order. A barrier follows the first step, and the host takes the third and last.
  [[nodiscard]] BandImages plan_low_pass(gpu::Plan& plan) const;
  void plan_moments(gpu::Plan& plan, const BandImages& band, Address sums) const;
  void replace_moments_by_factors(MultiplyRows multiply, std::span<u64> sums) const;
  void plan_blocks(gpu::Plan& plan, const BandImages& band, Address sums) const;
  void clear_exchange(std::span<u64> sums) const;

  // Nothing for a singular pair, and NaN if a block is undefined.
  [[nodiscard]] std::optional<f32> score(std::span<const u64> sums, int weighting, int pair) const;

 private:
  [[nodiscard]] int pairs() const { return subject_ == Subject::chroma ? 2 : 1; }
  [[nodiscard]] int exchange_word(int plane) const { return pairs() + plane * kPlaneWords; }
  [[nodiscard]] int score_words() const { return divide_up(geometry_.blocks(), 2); }
  [[nodiscard]] int scores_word(int weighting, int pair) const {
    return exchange_word(2 * pairs()) + (weighting * pairs() + pair) * score_words();
  }
  // Kernels have a variant for a local mean of three taps.
  [[nodiscard]] int band_variant() const { return geometry_.mean_tap_count() == 3 ? 0 : 1; }

  [[nodiscard]] Source source(const FramePictures& frame, int pair, int side) const;
  [[nodiscard]] bool analyse(const Source& source, int side, Bench& bench) const;

  Subject subject_;
  Geometry geometry_;
  int bits_;
  std::vector<Weighting> weightings_;
};

}  // namespace acuity::speed
