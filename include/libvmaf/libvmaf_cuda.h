/* Scoring on a CUDA device, of pictures on the host or on the device. No CUDA header is needed. */
#ifndef ACUITY_LIBVMAF_CUDA_H
#define ACUITY_LIBVMAF_CUDA_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct VmafCudaState VmafCudaState;

typedef struct VmafCudaConfiguration {
  void* cu_ctx; /* a CUcontext that outlives vmaf_close(), or NULL for the primary context of device 0 */
} VmafCudaConfiguration;

enum VmafCudaPicturePreallocationMethod {
  VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_NONE = 0,
  VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE = 1,
  VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST = 2,
  VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED = 3
};

typedef struct VmafCudaPictureConfiguration {
  struct {
    unsigned w, h;
    unsigned bpc;
    enum VmafPixelFormat pix_fmt;
  } pic_params;
  enum VmafCudaPicturePreallocationMethod pic_prealloc_method;
} VmafCudaPictureConfiguration;

/* -EINVAL without a driver or a usable device. No call changes the thread's current CUDA context. */
VMAF_EXPORT int vmaf_cuda_state_init(VmafCudaState** cu_state, VmafCudaConfiguration cfg);

/* Hands the state's device to a context that has had no picture yet. A state serves one context, and
 * vmaf_close() releases the device. */
VMAF_EXPORT int vmaf_cuda_import_state(VmafContext* vmaf, VmafCudaState* cu_state);

/* Optional: once its context is closed, a state holds only a few bytes. Accepts NULL. */
VMAF_EXPORT int vmaf_cuda_state_free(VmafCudaState* cu_state);

/* Chooses what vmaf_cuda_fetch_preallocated_picture() returns. Needs an imported state. */
VMAF_EXPORT int vmaf_cuda_preallocate_pictures(VmafContext* vmaf, VmafCudaPictureConfiguration cfg);

/* Returns a picture for vmaf_read_pictures() or vmaf_picture_unref(). In a device picture, each `data` is a
 * CUdeviceptr of the state's context. Fill it on the legacy default stream, with no need to synchronise, or
 * on another stream that you wait for. */
VMAF_EXPORT int vmaf_cuda_fetch_preallocated_picture(VmafContext* vmaf, VmafPicture* pic);

/* An addition of Acuity's: promises, before the first pair, that the chroma planes of device pictures are
 * filled. FFmpeg fills only luma, so without this call device pictures count as VMAF_PIX_FMT_YUV400P, and a
 * metric that needs chroma fails. */
VMAF_EXPORT int vmaf_cuda_enable_chroma(VmafContext* vmaf);

#ifdef __cplusplus
}
#endif

#endif
