/* Models and bootstrap collections. They belong to the caller, and serve any number of contexts. */
#ifndef ACUITY_LIBVMAF_MODEL_H
#define ACUITY_LIBVMAF_MODEL_H

#include <stdint.h>

#include "feature.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafModel VmafModel;
typedef struct VmafModelCollection VmafModelCollection;

enum VmafModelFlags {
  VMAF_MODEL_FLAGS_DEFAULT = 0,
  VMAF_MODEL_FLAG_DISABLE_CLIP = 1,
  VMAF_MODEL_FLAG_ENABLE_TRANSFORM = 2,
  VMAF_MODEL_FLAG_DISABLE_TRANSFORM = 4
};

typedef struct VmafModelConfig {
  const char* name; /* of its scores; NULL means "vmaf" */
  uint64_t flags;
} VmafModelConfig;

enum VmafModelCollectionScoreType {
  VMAF_MODEL_COLLECTION_SCORE_UNKNOWN = 0,
  VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP = 1
};

typedef struct VmafModelCollectionScore {
  enum VmafModelCollectionScoreType type;
  struct {
    double bagging_score;
    double stddev;
    struct {
      struct {
        double lo, hi;
      } p95;
    } ci;
  } bootstrap;
} VmafModelCollectionScore;

/* All four loaders take NULL for `cfg`, and leave NULL behind if they fail. These two refuse a collection. */
VMAF_EXPORT int vmaf_model_load(VmafModel** model, VmafModelConfig* cfg, const char* version);
VMAF_EXPORT int vmaf_model_load_from_path(VmafModel** model, VmafModelConfig* cfg, const char* path);

/* These two refuse a single model. Each gives two objects to destroy: the main model and the members. */
VMAF_EXPORT int vmaf_model_collection_load(VmafModel** model, VmafModelCollection** model_collection,
                                           VmafModelConfig* cfg, const char* version);
VMAF_EXPORT int vmaf_model_collection_load_from_path(VmafModel** model,
                                                     VmafModelCollection** model_collection,
                                                     VmafModelConfig* cfg, const char* path);

/* Before registration: sets options of the feature, such as "vif", for all inputs that it provides.
 * Success consumes the dictionary, even if the model does not use that feature. */
VMAF_EXPORT int vmaf_model_feature_overload(VmafModel* model, const char* feature_name,
                                            VmafFeatureDictionary* opts_dict);
VMAF_EXPORT int vmaf_model_collection_feature_overload(VmafModel* model,
                                                       VmafModelCollection** model_collection,
                                                       const char* feature_name,
                                                       VmafFeatureDictionary* opts_dict);

/* Both take NULL, and may come before the contexts that used the model are closed. */
VMAF_EXPORT void vmaf_model_destroy(VmafModel* model);
VMAF_EXPORT void vmaf_model_collection_destroy(VmafModelCollection* model_collection);

/* Steps through the built-in versions: pass NULL first, then the last result, until that is NULL.
 * `version`, unless it is NULL, receives a static string. */
VMAF_EXPORT const void* vmaf_model_version_next(const void* prev, const char** version);

#ifdef __cplusplus
}
#endif

#endif
