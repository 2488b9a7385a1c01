#include <fmt/core.h>

#include <utility>

#include "acuity/error.h"
#include "acuity/model.h"
#include "model/builtin.h"
#include "model/model_file.h"
#include "model/model_json.h"
#include "model/predictor.h"

namespace acuity {
namespace {

std::vector<std::string> output_names(const std::string& name, std::size_t members) {
  std::vector<std::string> names = {name};
  if (members == 0) return names;
  for (std::size_t number = 1; number <= members; ++number) {
    names.push_back(fmt::format("{}_{:04}", name, number));
  }
  for (const std::string_view suffix : model::kBootstrapSuffixes) names.push_back(name + std::string(suffix));
  return names;
}

}  // namespace

struct Model::Data {
  std::string label;
  ModelSettings settings;
  model::ParsedModel parsed;
  std::vector<std::string> outputs;
};

Model::Model(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

Model Model::builtin(std::string_view version, ModelSettings settings) {
  const model::BuiltinModel& builtin = model::find_builtin(version);
  if (!builtin.json.empty()) return from_json(builtin.json, std::string(version), std::move(settings));

  // An error should name the file, but the model goes by its version.
  Data data = *from_file(model::locate_in_model_dir(builtin), std::move(settings)).data_;
  data.label = version;
  return Model(std::make_shared<const Data>(std::move(data)));
}

Model Model::from_file(const std::filesystem::path& path, ModelSettings settings) {
  if (path.extension() == ".pkl") {
    throw Error(ErrorKind::model,
                fmt::format("model '{}': .pkl files are not supported; use its .json form", path.string()));
  }
  return from_json(model::read_model_file(path), path.string(), std::move(settings));
}

Model Model::from_json(std::string_view json, std::string label, ModelSettings settings) {
  model::check_model_size(json.size(), label);
  Data data{.label = std::move(label), .settings = std::move(settings)};
  try {
    data.parsed = model::parse_model_json(json, data.settings);
  } catch (const Error& error) {
    throw Error(ErrorKind::model, fmt::format("model '{}': {}", data.label, error.what()));
  }
  data.outputs = output_names(data.settings.name, data.parsed.members.size());
  return Model(std::make_shared<const Data>(std::move(data)));
}

Model Model::with_overload(const std::string& metric, const OptionValues& options) const {
  Data data = *data_;
  for (const auto& [name, value] : options) data.settings.overloads[metric][name] = value;
  return Model(std::make_shared<const Data>(std::move(data)));
}

const ModelSettings& Model::settings() const { return data_->settings; }

const std::string& Model::label() const { return data_->label; }

bool Model::is_collection() const { return !data_->parsed.members.empty(); }

const std::optional<ConversionTarget>& Model::conversion_target() const { return data_->parsed.target; }

std::span<const ModelInput> Model::inputs() const { return data_->parsed.inputs; }

std::span<const std::string> Model::outputs() const { return data_->outputs; }

void Model::predict(std::span<const double> features, std::span<double> scores) const {
  if (features.size() != inputs().size() || scores.size() != outputs().size()) {
    throw Error(ErrorKind::usage,
                fmt::format("model '{}' takes {} features and gives {} scores, not {} and {}", label(),
                            inputs().size(), outputs().size(), features.size(), scores.size()));
  }
  const model::ParsedModel& parsed = data_->parsed;
  scores[0] = parsed.main.finish(parsed.main.raw_score(features));
  if (is_collection()) model::predict_bootstrap(parsed.members, features, scores.subspan(1));
}

}  // namespace acuity
