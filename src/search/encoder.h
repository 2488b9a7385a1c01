// The user's encoder: its quality option and that option's range. Everything throws ErrorKind::usage.
#pragma once

#include "run/request.h"

namespace acuity::search {

// The values that a search may try: whole multiples of `step`. The search counts in those steps.
struct CrfScale {
  double step = 1;
  int lowest = 0;
  int highest = 0;
  // Guesses for the first two probes: where VMAF is near 95, and in how many steps the distortion doubles.
  double usual = 0;
  double doubling = 1;

  // Rounded to thousandths, so that 3 steps of 0.1 are 0.3.
  [[nodiscard]] double crf_at(int steps) const;
};

class Encoder {
 public:
  explicit Encoder(const SearchOptions& options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const CrfScale& scale() const { return scale_; }
  [[nodiscard]] const std::string& quality_option() const { return option_; }
  // Whether the user gave this option of FFmpeg's, with or without a stream after its colon.
  [[nodiscard]] bool has_option(std::string_view name) const;
  // FFmpeg's output options.
  [[nodiscard]] std::vector<std::string> arguments(double crf) const;

 private:
  std::vector<std::string> arguments_;
  std::vector<std::pair<std::string, std::string>> given_;  // each option, and its value
  std::string name_;
  std::string option_;
  CrfScale scale_;
};

}  // namespace acuity::search
