#include "run/models.h"

#include "core/sha256.h"
#include "engine/work_plan.h"
#include "model/builtin.h"
#include "model/model_file.h"

namespace acuity {

Settings load_settings(const ComparisonRequest& request) {
  Settings settings = request.settings;
  settings.models.clear();
  for (const ModelRequest& model : request.models) settings.models.push_back(load_model(model));
  check_requests(settings);
  return settings;
}

Model load_model(const ModelRequest& request) {
  return request.version.empty() ? Model::from_file(request.path, request.settings)
                                 : Model::builtin(request.version, request.settings);
}

ModelRecord record_of(const ModelRequest& request) {
  ModelRecord record{request.settings.name, request.version.empty() ? request.path : request.version};
  if (!request.version.empty()) {
    const model::BuiltinModel& builtin = model::find_builtin(request.version);
    record.sha256 = builtin.json.empty() ? sha256(model::read_model_file(model::locate_in_model_dir(builtin)))
                                         : sha256(builtin.json);
  } else if (std::error_code ignored; std::filesystem::is_regular_file(request.path, ignored)) {
    record.sha256 = sha256(model::read_model_file(request.path));
  }
  return record;
}

}  // namespace acuity
