#include "run/models.h"

#include <fmt/core.h>

#include "core/sha256.h"
#include "engine/work_plan.h"
#include "model/builtin.h"
#include "model/model_file.h"

namespace acuity {

Settings load_settings(const ComparisonRequest& request) {
  Settings settings = request.settings;
  settings.convert_all = request.as_libvmaf;
  settings.models.clear();
  for (const ModelRequest& model : request.models) settings.models.push_back(load_model(model));
  check_requests(settings);
  return settings;
}

Settings load_array_settings(const ComparisonRequest& request) {
  Settings settings = load_settings(request);
  Colour reference = request.pairing.reference.colour;
  Colour encode = request.pairing.encode.colour;
  settings.reference_colour = reference;
  settings.encode_colours = {encode};
  if (hdr::wants_hdr_model(reference, false) && hdr::wants_hdr_model(encode, false))
    prefer_hdr_model(request, settings);

  const std::optional<ConversionTarget> target = common_target(settings);
  if (!target || hdr::assume_colour(target->assumed_colour, reference, encode)) return settings;
  const std::string of_reference = hdr::unknown_parts(reference, "color_", "_ref");
  const std::string of_encode = hdr::unknown_parts(encode, "color_", "_dist");
  if (of_reference.empty() && of_encode.empty()) return settings;
  throw Error(
      ErrorKind::usage,
      fmt::format("an HDR model needs to know the colour of the arrays; state it with {}{}{}", of_reference,
                  of_reference.empty() || of_encode.empty() ? "" : ", and ", of_encode));
}

void prefer_hdr_model(const ComparisonRequest& request, Settings& settings) {
  if (request.models.empty() || !request.models.front().is_default) return;
  Model& model = settings.models.front();
  if (!model.conversion_target()) model = Model::builtin(kDefaultHdrModel, model.settings());
}

std::vector<ModelRecord> records_of(const ComparisonRequest& request, const Settings& settings) {
  std::vector<ModelRecord> records;
  for (ModelRequest model : request.models) {
    if (model.is_default) model.version = settings.models[records.size()].label();
    records.push_back(record_of(model));
  }
  return records;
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
