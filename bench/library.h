// Calls a libvmaf.so that is loaded at run time, so that the same code drives Acuity's and the peer's.
#pragma once

#include <fmt/core.h>

#include "bench.h"
#include "core/os/module.h"
#include "libvmaf/libvmaf.h"

namespace acuity::bench {

class Library {
 public:
  explicit Library(const std::string& path) : module_(path) {
    if (!module_) throw Error(ErrorKind::input, module_.problem());
  }

  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    auto* const function = module_.find<Function*>(name);
    if (function == nullptr) throw Error(ErrorKind::input, fmt::format("the library has no {}", name));
    return function;
  }

  // For functions that return 0 on success.
  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    if (const int status = find<Function>(name)(arguments...); status != 0)
      throw Error(ErrorKind::device, fmt::format("{} failed with {}", name, status));
  }

 private:
  os::Module module_;
};

#define VMAF_CALL(library, name, ...) (library).call<decltype(name)>(#name, __VA_ARGS__)

// Returns the last model, or null. Models live as long as the process.
inline VmafModel* request_work(const Library& library, VmafContext* context, const Work& work) {
  VmafModel* model = nullptr;
  for (const std::string& version : work.models) {
    VmafModelConfig configuration{.name = version.c_str()};
    VMAF_CALL(library, vmaf_model_load, &model, &configuration, version.c_str());
    VMAF_CALL(library, vmaf_use_features_from_model, context, model);
  }
  for (const FeatureRequest& feature : work.features) {
    VmafFeatureDictionary* options = nullptr;
    for (const auto& [name, value] : feature.options)
      VMAF_CALL(library, vmaf_feature_dictionary_set, &options, name.c_str(), value.c_str());
    VMAF_CALL(library, vmaf_use_feature, context, feature.name.c_str(), options);
  }
  return model;
}

}  // namespace acuity::bench
