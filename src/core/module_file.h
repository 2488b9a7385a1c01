// Where the shared libraries lie that Acuity loads on demand.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace acuity {

// libacuity_<name>.so, in ACUITY_MODULE_DIR if that is set, or else near this code or where it is installed.
[[nodiscard]] std::optional<std::filesystem::path> find_module_file(std::string_view name);

}  // namespace acuity
