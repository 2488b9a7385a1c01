// Columns for a terminal.
#pragma once

#include <string>
#include <vector>

namespace acuity {

// The first column is flush left, and the others flush right. Cells are valid UTF-8, and rows may be short.
[[nodiscard]] std::string text_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace acuity
