// The functions of libvmaf.h that set up a context and feed it.
#include "acuity/version.h"
#include "libvmaf/context.h"
#include "libvmaf/handles.h"

using namespace acuity;
using namespace acuity::libvmaf;

const char* vmaf_version() { return kLibvmafVersion.data(); }

int vmaf_init(VmafContext** vmaf, VmafConfiguration cfg) {
  set_level_without_context(cfg.log_level);
  return guarded(__func__, nullptr, [&] {
    require_given(vmaf);
    *vmaf = nullptr;
    *vmaf = new VmafContext(cfg);
  });
}

int vmaf_close(VmafContext* vmaf) {
  if (vmaf == nullptr) return -EINVAL;
  delete vmaf;
  return 0;
}

int vmaf_use_features_from_model(VmafContext* vmaf, VmafModel* model) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, model);
    vmaf->use(model->model);
  });
}

int vmaf_use_features_from_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, model_collection);
    vmaf->use(model_collection->model);
  });
}

int vmaf_use_feature(VmafContext* vmaf, const char* feature_name, VmafFeatureDictionary* opts_dict) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf, feature_name);
    vmaf->use(FeatureRequest{feature_name, opts_dict == nullptr ? OptionValues() : opts_dict->values});
    delete opts_dict;
  });
}

int vmaf_read_pictures(VmafContext* vmaf, VmafPicture* ref, VmafPicture* dist, unsigned index) {
  return guarded(__func__, vmaf, [&] {
    require_given(vmaf);
    if (ref == nullptr && dist == nullptr) return vmaf->flush();
    require_given(ref, dist);
    vmaf->submit(storage_of(*ref), storage_of(*dist), index);
    take_back(*ref);
    take_back(*dist);
    *dist = {};  // also if it was a copy of *ref
  });
}
