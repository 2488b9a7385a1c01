#include "core/spelling.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace acuity {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string spelling_hint(std::string_view name, std::span<const std::string_view> known) {
  if (known.empty()) return "there are none";
  const auto distance = [name](std::string_view candidate) { return edit_distance(name, candidate); };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  if (distance(nearest) <= 1 + nearest.size() / 4) return fmt::format("did you mean '{}'?", nearest);
  return fmt::format("known names are {}", fmt::join(known, ", "));
}

}  // namespace acuity
