// The functions of model.h and feature.h.
#include <fmt/core.h>

#include <memory>

#include "libvmaf/boundary.h"
#include "model/builtin.h"

using namespace acuity;
using namespace acuity::libvmaf;

namespace {

enum class ModelSource { builtin, file };

Model load(ModelSource source, const VmafModelConfig* config, const char* name) {
  require_given(name);
  ModelSettings settings;
  if (config != nullptr) {
    if (config->name != nullptr) settings.name = config->name;
    settings.disable_clip = (config->flags & VMAF_MODEL_FLAG_DISABLE_CLIP) != 0;
    settings.enable_transform = (config->flags & VMAF_MODEL_FLAG_ENABLE_TRANSFORM) != 0;
    settings.disable_transform = (config->flags & VMAF_MODEL_FLAG_DISABLE_TRANSFORM) != 0;
  }
  return source == ModelSource::builtin ? Model::builtin(name, settings) : Model::from_file(name, settings);
}

int load_single(const char* function, VmafModel** handle, ModelSource source, const VmafModelConfig* config,
                const char* name) {
  const int result = guarded(function, nullptr, [&] {
    require_given(handle);
    *handle = nullptr;
    const Model loaded = load(source, config, name);
    // No error message, since this is how callers find out that they have a collection.
    if (loaded.is_collection()) {
      say(nullptr, VMAF_LOG_LEVEL_INFO, fmt::format("model '{}' is a collection, not a single model", name));
    } else {
      *handle = new VmafModel{loaded};
    }
  });
  return result == 0 && *handle == nullptr ? -EINVAL : result;
}

void load_collection(VmafModel** main, VmafModelCollection** members, ModelSource source,
                     const VmafModelConfig* config, const char* name) {
  if (main != nullptr) *main = nullptr;
  if (members != nullptr) *members = nullptr;
  require_given(main, members);
  const Model loaded = load(source, config, name);
  if (!loaded.is_collection()) throw Failure(EINVAL, fmt::format("model '{}' is not a collection", name));
  auto main_handle = std::make_unique<VmafModel>(VmafModel{loaded});
  *members = new VmafModelCollection{loaded};
  *main = main_handle.release();
}

}  // namespace

int vmaf_feature_dictionary_set(VmafFeatureDictionary** dict, const char* key, const char* val) {
  return guarded(__func__, nullptr, [&] {
    require_given(dict, key, val);
    if (*dict == nullptr) *dict = new VmafFeatureDictionary;
    (*dict)->values[key] = val;
  });
}

int vmaf_feature_dictionary_free(VmafFeatureDictionary** dict) {
  if (dict == nullptr) return -EINVAL;
  delete *dict;
  *dict = nullptr;
  return 0;
}

int vmaf_model_load(VmafModel** model, VmafModelConfig* cfg, const char* version) {
  return load_single(__func__, model, ModelSource::builtin, cfg, version);
}

int vmaf_model_load_from_path(VmafModel** model, VmafModelConfig* cfg, const char* path) {
  return load_single(__func__, model, ModelSource::file, cfg, path);
}

int vmaf_model_collection_load(VmafModel** model, VmafModelCollection** model_collection,
                               VmafModelConfig* cfg, const char* version) {
  return guarded(__func__, nullptr,
                 [&] { load_collection(model, model_collection, ModelSource::builtin, cfg, version); });
}

int vmaf_model_collection_load_from_path(VmafModel** model, VmafModelCollection** model_collection,
                                         VmafModelConfig* cfg, const char* path) {
  return guarded(__func__, nullptr,
                 [&] { load_collection(model, model_collection, ModelSource::file, cfg, path); });
}

int vmaf_model_feature_overload(VmafModel* model, const char* feature_name,
                                VmafFeatureDictionary* opts_dict) {
  return guarded(__func__, nullptr, [&] {
    require_given(model, feature_name, opts_dict);
    model->model = model->model.with_overload(feature_name, opts_dict->values);
    delete opts_dict;
  });
}

int vmaf_model_collection_feature_overload(VmafModel* model, VmafModelCollection** model_collection,
                                           const char* feature_name, VmafFeatureDictionary* opts_dict) {
  return guarded(__func__, nullptr, [&] {
    require_given(model, model_collection, feature_name, opts_dict);
    require_given(*model_collection);
    const Model members = (*model_collection)->model.with_overload(feature_name, opts_dict->values);
    model->model = model->model.with_overload(feature_name, opts_dict->values);
    (*model_collection)->model = members;
    delete opts_dict;
  });
}

void vmaf_model_destroy(VmafModel* model) { delete model; }

void vmaf_model_collection_destroy(VmafModelCollection* model_collection) { delete model_collection; }

const void* vmaf_model_version_next(const void* prev, const char** version) {
  const void* before = nullptr;
  for (const model::BuiltinModel& builtin : model::builtin_models()) {
    if (before == prev) {
      if (version != nullptr) *version = builtin.version.data();  // a literal, so it ends with a null
      return &builtin;
    }
    before = &builtin;
  }
  return nullptr;
}
