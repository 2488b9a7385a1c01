// A context's scores, by name and frame index. Each is written once, in any order.
#pragma once

#include <array>
#include <bitset>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/score_table.h"

namespace acuity::libvmaf {

// A name is that of logs, or the key that model files use for it.
class ScoreStore {
 public:
  // The number of the name's series, which is added if it is new. Logs list series in this order.
  int series(std::string_view name);
  // False, and no change, if the series has a score there.
  bool add(int series, unsigned index, double score);
  [[nodiscard]] std::optional<double> find(std::string_view name, unsigned index) const;

  // For logs: the indices that are a multiple of `step`.
  [[nodiscard]] ScoreTable to_table(unsigned step) const;

 private:
  // Pages keep memory in proportion to the scores, however far apart their indices are.
  static constexpr unsigned kPageSize = 256;
  struct Page {
    std::array<double, kPageSize> scores{};
    std::bitset<kPageSize> present;
  };
  struct Series {
    std::string name;
    std::map<unsigned, Page> pages;

    [[nodiscard]] std::optional<double> at(unsigned index) const;
  };

  std::vector<Series> series_;
  std::map<std::string, int, std::less<>> numbers_;
};

}  // namespace acuity::libvmaf
