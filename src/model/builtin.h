// The models that have a version name, and where their files are.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace acuity::model {

struct BuiltinModel {
  std::string_view version;
  std::string_view file;      // below model/ in Netflix's repository
  std::string_view revision;  // of that repository
  std::string_view summary;
  std::string_view json;  // empty if the build did not find the file
};

// Defined in a file that the build generates from builtin_models.txt.
[[nodiscard]] std::span<const BuiltinModel> builtin_models();

// Throws ErrorKind::model for an unknown version.
[[nodiscard]] const BuiltinModel& find_builtin(std::string_view version);

// The model's file in ACUITY_MODEL_DIR. Throws ErrorKind::model, with advice, if it is not there.
[[nodiscard]] std::filesystem::path locate_in_model_dir(const BuiltinModel& model);

}  // namespace acuity::model
