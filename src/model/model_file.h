// Brings a model file into memory, within the size limit.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace acuity::model {

// Netflix's largest file has 0.5 MB. The shortest support vectors take eight times their text in memory.
inline constexpr std::uintmax_t kMaxModelBytes = std::uintmax_t{8} << 20;

// Throws ErrorKind::model for more than kMaxModelBytes.
void check_model_size(std::uintmax_t bytes, std::string_view label);

// Reads pipes too. Throws ErrorKind::model.
[[nodiscard]] std::string read_model_file(const std::filesystem::path& path);

}  // namespace acuity::model
