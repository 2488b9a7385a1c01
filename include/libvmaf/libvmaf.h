/* libvmaf's C interface, served by Acuity.
 *
 * A function that returns int gives 0 or a negative errno value, and tells the cause on standard error if
 * the log level allows. Strings are copied. Use a context from one thread at a time. */
#ifndef ACUITY_LIBVMAF_LIBVMAF_H
#define ACUITY_LIBVMAF_LIBVMAF_H

#include <stdint.h>
#include <stdio.h>

#include "feature.h"
#include "model.h"
#include "picture.h"

#ifdef __cplusplus
extern "C" {
#endif

enum VmafLogLevel {
  VMAF_LOG_LEVEL_NONE = 0,
  VMAF_LOG_LEVEL_ERROR = 1,
  VMAF_LOG_LEVEL_WARNING = 2,
  VMAF_LOG_LEVEL_INFO = 3,
  VMAF_LOG_LEVEL_DEBUG = 4
};

enum VmafOutputFormat {
  VMAF_OUTPUT_FORMAT_NONE = 0,
  VMAF_OUTPUT_FORMAT_XML = 1,
  VMAF_OUTPUT_FORMAT_JSON = 2,
  VMAF_OUTPUT_FORMAT_CSV = 3,
  VMAF_OUTPUT_FORMAT_SUB = 4
};

enum VmafPoolingMethod {
  VMAF_POOL_METHOD_UNKNOWN = 0,
  VMAF_POOL_METHOD_MIN = 1,
  VMAF_POOL_METHOD_MAX = 2,
  VMAF_POOL_METHOD_MEAN = 3,
  VMAF_POOL_METHOD_HARMONIC_MEAN = 4,
  VMAF_POOL_METHOD_NB = 5
};

/* All zero is valid. ACUITY_BACKEND, ACUITY_DEVICE and ACUITY_THREADS in the environment take precedence. */
typedef struct VmafConfiguration {
  enum VmafLogLevel log_level;
  unsigned n_threads;   /* 0 and 1: the calling thread does the work */
  unsigned n_subsample; /* keep the indices that are a multiple of this; 0 keeps all */
  uint64_t cpumask;     /* a set bit turns an instruction set off */
  uint64_t gpumask;
} VmafConfiguration;

typedef struct VmafPictureConfiguration {
  struct {
    unsigned w, h;
    unsigned bpc;
    enum VmafPixelFormat pix_fmt;
  } pic_params;
  unsigned pic_cnt;
} VmafPictureConfiguration;

typedef struct VmafContext VmafContext;

VMAF_EXPORT const char* vmaf_version(void);

/* Threads and devices start only with the first pair of pictures. */
VMAF_EXPORT int vmaf_init(VmafContext** vmaf, VmafConfiguration cfg);
/* Drops the frames in flight. Pictures that the caller holds stay valid. */
VMAF_EXPORT int vmaf_close(VmafContext* vmaf);

/* Registration, before the first pair. vmaf_use_feature() consumes the dictionary, which may be NULL, only
 * if it succeeds. */
VMAF_EXPORT int vmaf_use_features_from_model(VmafContext* vmaf, VmafModel* model);
VMAF_EXPORT int vmaf_use_features_from_model_collection(VmafContext* vmaf,
                                                        VmafModelCollection* model_collection);
VMAF_EXPORT int vmaf_use_feature(VmafContext* vmaf, const char* feature_name,
                                 VmafFeatureDictionary* opts_dict);

/* An addition to libvmaf: states the colour of all pictures of each side, before the first pair. An HDR model
 * needs all four parts of both, and any other model none. It replaces what ACUITY_COLOR says. */
VMAF_EXPORT int vmaf_set_color(VmafContext* vmaf, const VmafColor* ref, const VmafColor* dist);

/* Stores a score from elsewhere, for logs and models. Fails if the name has one at this index. */
VMAF_EXPORT int vmaf_import_feature_score(VmafContext* vmaf, const char* feature_name, double value,
                                          unsigned index);

/* Submits the pair with index 0, 1, 2 and so on, all in the formats of the first. Its pictures have one
 * format, unless an HDR model converts them. Success takes both pictures and zeroes the structs; failure
 * leaves them with the caller. Two NULLs are the flush: it ends the clip and completes its scores. A failure
 * on a worker thread is returned by a later call. */
VMAF_EXPORT int vmaf_read_pictures(VmafContext* vmaf, VmafPicture* ref, VmafPicture* dist, unsigned index);

/* Scores of one frame. They exist once the pairs that temporal features look ahead to are submitted (one,
 * or two for the five-frame motion window), or after the flush. From then on a call waits for the frame if
 * it is in flight; before, it gives -EINVAL. A model's score is stored when it is first asked for.
 * A feature goes by its name in logs or in model files. */
VMAF_EXPORT int vmaf_feature_score_at_index(VmafContext* vmaf, const char* feature_name, double* score,
                                            unsigned index);
VMAF_EXPORT int vmaf_score_at_index(VmafContext* vmaf, VmafModel* model, double* score, unsigned index);
VMAF_EXPORT int vmaf_score_at_index_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection,
                                                     VmafModelCollectionScore* score, unsigned index);

/* The same over a range, both ends included. It must hold a kept index, and each of them a score. */
VMAF_EXPORT int vmaf_feature_score_pooled(VmafContext* vmaf, const char* feature_name,
                                          enum VmafPoolingMethod pool_method, double* score,
                                          unsigned index_low, unsigned index_high);
VMAF_EXPORT int vmaf_score_pooled(VmafContext* vmaf, VmafModel* model, enum VmafPoolingMethod pool_method,
                                  double* score, unsigned index_low, unsigned index_high);
VMAF_EXPORT int vmaf_score_pooled_model_collection(VmafContext* vmaf, VmafModelCollection* model_collection,
                                                   enum VmafPoolingMethod pool_method,
                                                   VmafModelCollectionScore* score, unsigned index_low,
                                                   unsigned index_high);

/* A pool of pictures that are reused with their old samples. It grows when all of them are in use. */
VMAF_EXPORT int vmaf_preallocate_pictures(VmafContext* vmaf, VmafPictureConfiguration cfg);
VMAF_EXPORT int vmaf_fetch_preallocated_picture(VmafContext* vmaf, VmafPicture* pic);

/* Logs the scores so far; a model appears only where its score was asked for. `score_format` is one printf
 * conversion of a double and nothing else, such as "%.17g"; NULL means "%.6f". */
VMAF_EXPORT int vmaf_write_output(VmafContext* vmaf, const char* output_path, enum VmafOutputFormat fmt);
VMAF_EXPORT int vmaf_write_output_with_format(VmafContext* vmaf, const char* output_path,
                                              enum VmafOutputFormat fmt, const char* score_format);

#ifdef __cplusplus
}
#endif

#endif
