/* Options of features, as pairs of strings. */
#ifndef ACUITY_LIBVMAF_FEATURE_H
#define ACUITY_LIBVMAF_FEATURE_H

#include "macros.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafFeatureDictionary VmafFeatureDictionary;

/* Start with *dict as NULL. A key that is set twice keeps its later value. Nothing is checked until the
 * feature or its model is registered. */
VMAF_EXPORT int vmaf_feature_dictionary_set(VmafFeatureDictionary** dict, const char* key, const char* val);

/* For a dictionary that no call has consumed. Leaves *dict as NULL, which it may be already. */
VMAF_EXPORT int vmaf_feature_dictionary_free(VmafFeatureDictionary** dict);

#ifdef __cplusplus
}
#endif

#endif
