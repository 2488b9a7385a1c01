#include "scaling/taps.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

namespace acuity::scaling {
namespace {

constexpr i64 kOne = i64{1} << 30;  // of a distance

// The weights of one output, from the sample `first` on.
struct Window {
  int first = 0;
  std::vector<i64> weights;
};

// In units of 2^(54 - octaves). Bicubic is Keys' cubic with -0.6, and has 6 of them in all.
i64 weight_at(Filter filter, i64 distance, int octaves) {
  if (filter == Filter::bilinear) return std::max<i64>(kOne - distance, 0) << (24 - octaves);
  if (filter == Filter::lanczos) {
    constexpr double kPi = std::numbers::pi;
    const double t = static_cast<double>(distance) / kOne;
    const double sinc =
        distance == 0 ? 1 : std::sin(t * kPi) * std::sin(t * kPi / 3) / (t * t * kPi * kPi / 3);
    return t > 3 ? 0 : static_cast<i64>(std::ldexp(sinc, 54 - octaves));
  }
  if (distance >= 2 * kOne) return 0;
  constexpr i64 kUnit = i64{1} << 24;
  constexpr i64 kSharpness = 10066329;
  const i64 square = distance * distance >> 30;
  const i64 cube = square * distance >> 30;
  const i64 cubic = distance < kOne
                        ? (2 * kUnit - kSharpness) * cube + (kSharpness - 3 * kUnit) * square + kUnit * kOne
                        : kSharpness * (5 * square - cube - 8 * distance + 4 * kOne);
  return 6 * cubic / (i64{1} << octaves);
}

// Cuts the ends whose weights are at most 1/500 of the unit, as far as all windows keep one length and order.
void trim(std::vector<Window>& windows, int octaves) {
  const auto negligible_run = [most = (i64{1} << (54 - octaves)) / 500](auto weight, auto end) {
    int count = 0;
    for (i64 sum = 0; weight != end && (sum += std::abs(*weight)) <= most; ++weight) ++count;
    return count;
  };
  int length = 1;
  for (auto window = windows.rbegin(); window != windows.rend(); ++window) {
    std::vector<i64>& weights = window->weights;
    int lead = negligible_run(weights.begin(), weights.end());
    if (window != windows.rbegin()) lead = std::clamp(std::prev(window)->first - window->first, 0, lead);
    window->first += lead;
    weights.erase(weights.begin(), weights.begin() + lead);
    length =
        std::max(length, static_cast<int>(weights.size()) - negligible_run(weights.rbegin(), weights.rend()));
  }
  for (Window& window : windows) window.weights.resize(length);
}

std::vector<Window> windows_of(Filter filter, int from, int to) {
  // 16 fraction bits. Its rounding error adds up along the row, as in libswscale.
  const i64 step = ((i64{from} << 16) + to / 2) / to;
  std::vector<Window> windows(to);
  if (std::abs(step - 65536) < 10) {
    for (int i = 0; i < to; ++i) windows[i] = {i, {kOne}};
    return windows;
  }
  const bool shrinks = step > 65536;
  const int support = filter == Filter::bicubic ? 4 : filter == Filter::lanczos ? 6 : 2;
  const int length = std::min(1 + (shrinks ? divide_up(support * from, to) : support), from - 2);
  const int octaves = static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(from / to, 1)))) - 1;
  for (int i = 0; i < to; ++i) {
    const i64 centre = (2 * i + 1) * step - 65536;  // 17 fraction bits
    windows[i].first = static_cast<int>((centre - i64{65536} * (length - 2)) / (1 << 17));
    for (i64 sample = windows[i].first; sample < windows[i].first + length; ++sample) {
      const i64 distance = std::abs(sample * (1 << 17) - centre) << 13;
      windows[i].weights.push_back(weight_at(filter, shrinks ? distance * to / from : distance, octaves));
    }
  }
  trim(windows, octaves);
  return windows;
}

// The samples on the borders take the weights beyond them, before those are rounded.
Window within(const Window& window, int samples) {
  const auto length = static_cast<int>(window.weights.size());
  Window inside{std::clamp(window.first, 0, samples - length), std::vector<i64>(length)};
  for (int i = 0; i < length; ++i)
    inside.weights[std::clamp(window.first + i, 0, samples - 1) - inside.first] += window.weights[i];
  return inside;
}

}  // namespace

TapTable add_taps(Filter filter, int from, int to, int total, std::vector<i32>& words) {
  const std::vector<Window> windows = windows_of(filter, from, to);
  const TapTable table{.offset = static_cast<int>(words.size()),
                       .stride = round_up(to, 16),
                       .pairs = divide_up(static_cast<int>(windows[0].weights.size()), 2)};
  words.resize(words.size() + static_cast<std::size_t>(1 + table.pairs) * table.stride);
  for (int i = 0; i < table.stride; ++i) {
    const Window window = within(windows[std::min(i, to - 1)], from);
    i32* const column = &words[table.offset + i];
    column[0] = window.first;
    const i64 unit = (std::reduce(window.weights.begin(), window.weights.end()) + total / 2) / total;
    i64 error = 0;  // each tap's goes on to the next
    for (int k = 0; k < std::ssize(window.weights); ++k) {
      error += window.weights[k];
      const i64 tap = (error + (error < 0 ? -(unit / 2) : unit / 2)) / unit;
      error -= tap * unit;
      column[(1 + k / 2) * table.stride] |= static_cast<i32>(u32{static_cast<u16>(tap)} << 16 * (k % 2));
    }
  }
  return table;
}

}  // namespace acuity::scaling
