#include "metrics/cambi/visibility.h"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace acuity::cambi {
namespace {

constexpr int kBlack = 64;
constexpr int kWhite = 940;

// In cd/m^2. The BT.1886 display spans 0.01 to 300.
double luminance(Eotf eotf, int level) {
  const double signal = static_cast<double>(std::clamp(level, kBlack, kWhite) - kBlack) / (kWhite - kBlack);
  if (eotf == Eotf::pq) {
    const double root = std::pow(signal, 1 / 78.84375);
    return 10000 *
           std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
  }
  constexpr double kGamma = 2.4;
  const double black = std::pow(0.01, 1 / kGamma);
  const double range = std::pow(300.0, 1 / kGamma) - black;
  return std::pow(range, kGamma) * std::pow(signal + black / range, kGamma);
}

int highest_visible_level(Eotf eotf, int step, double contrast) {
  const auto visible = [&](int level) {
    const double base = luminance(eotf, level);
    return luminance(eotf, level + step) - base > contrast * base;
  };
  if (!visible(kBlack)) return 0;
  if (visible(kWhite - 1 - step) && visible(kWhite - step)) return kTopLevel - 1;
  int level = kBlack;
  while (visible(level + 1)) ++level;
  return level;
}

// 0 if even black is bright enough.
int first_bright_level(Eotf eotf, double darkest) {
  int level = kBlack;
  while (level < kWhite && luminance(eotf, level) < darkest) ++level;
  return level == kBlack ? 0 : level;
}

int step_weight(int step) {
  constexpr std::array kFirstStepOfWeight{1, 2, 3, 4, 6, 8, 12, 16, 23};
  return static_cast<int>(std::ranges::upper_bound(kFirstStepOfWeight, step) - kFirstStepOfWeight.begin());
}

// libvmaf's reciprocals pass through nine decimal digits, which moves 42 of them by one ulp.
f32 nine_digit_reciprocal(int count) {
  std::array<char, 32> text{};
  const auto end =
      std::to_chars(text.data(), text.data() + text.size(), 1.0 / count, std::chars_format::scientific, 8);
  f32 value = 0;
  std::from_chars(text.data(), end.ptr, value);
  return value;
}

}  // namespace

std::vector<Step> visible_steps(Eotf eotf, int count, double contrast, double darkest) {
  const int bright = first_bright_level(eotf, darkest);
  std::vector<Step> steps;
  for (int step = 1; step <= count; ++step) {
    steps.push_back({.lowest = std::max(0, bright + 1 - step - count),
                     .highest = highest_visible_level(eotf, step, contrast),
                     .weight = step_weight(step)});
  }
  return steps;
}

std::span<const f32> reciprocals() {
  static const auto table = [] {
    std::array<f32, (2 * kMaxRadius + 1) * (2 * kMaxRadius + 1) + 1> values{};
    for (int count = 1; count < std::ssize(values); ++count) values[count] = nine_digit_reciprocal(count);
    return values;
  }();
  return table;
}

}  // namespace acuity::cambi
