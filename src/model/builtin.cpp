#include "model/builtin.h"

#include <cstdlib>
#include <optional>
#include <system_error>
#include <vector>

#include <fmt/core.h>

#include "acuity/error.h"
#include "acuity/model.h"
#include "core/spelling.h"

namespace acuity {
namespace model {
namespace {

std::string model_dir() {
  const char* folder = std::getenv("ACUITY_MODEL_DIR");
  return folder == nullptr ? "" : folder;
}

// The folder may be flat, or laid out like Netflix's.
std::optional<std::filesystem::path> search_model_dir(const BuiltinModel& model) {
  const std::filesystem::path folder = model_dir();
  if (folder.empty()) return std::nullopt;
  const std::filesystem::path file = model.file;
  for (const std::filesystem::path& candidate : {folder / file, folder / file.filename()}) {
    if (std::error_code ignored; std::filesystem::is_regular_file(candidate, ignored)) return candidate;
  }
  return std::nullopt;
}

}  // namespace

const BuiltinModel& find_builtin(std::string_view version) {
  std::vector<std::string_view> known;
  for (const BuiltinModel& model : builtin_models()) {
    if (model.version == version) return model;
    known.push_back(model.version);
  }
  throw Error(ErrorKind::model,
              fmt::format("there is no built-in model '{}'; {}", version, spelling_hint(version, known)));
}

std::filesystem::path locate_in_model_dir(const BuiltinModel& model) {
  if (const auto path = search_model_dir(model)) return *path;
  const std::string folder = model_dir();
  const std::string place = folder.empty() ? "a folder, and set ACUITY_MODEL_DIR to that folder"
                                           : fmt::format("'{}', the folder in ACUITY_MODEL_DIR", folder);
  throw Error(ErrorKind::model,
              fmt::format("the model '{}' is not part of this build: put the file model/{} from "
                          "https://github.com/Netflix/vmaf (at {}) into {}",
                          model.version, model.file, model.revision, place));
}

}  // namespace model

std::vector<BuiltinModelInfo> list_models() {
  std::vector<BuiltinModelInfo> list;
  for (const model::BuiltinModel& builtin : model::builtin_models()) {
    list.push_back({.version = std::string(builtin.version),
                    .summary = std::string(builtin.summary),
                    .available = !builtin.json.empty() || model::search_model_dir(builtin).has_value()});
  }
  return list;
}

}  // namespace acuity
