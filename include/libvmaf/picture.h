/* Planar pictures in memory that the library allocates. */
#ifndef ACUITY_LIBVMAF_PICTURE_H
#define ACUITY_LIBVMAF_PICTURE_H

#include <stddef.h>

#include "macros.h"

#ifdef __cplusplus
extern "C" {
#endif

enum VmafPixelFormat {
  VMAF_PIX_FMT_UNKNOWN = 0,
  VMAF_PIX_FMT_YUV420P = 1,
  VMAF_PIX_FMT_YUV422P = 2,
  VMAF_PIX_FMT_YUV444P = 3,
  VMAF_PIX_FMT_YUV400P = 4
};

typedef struct VmafRef VmafRef;

/* Write the samples, and leave the fields as they are. A sample is a byte at 8 bits, otherwise a native
 * 16-bit word with the value in its low bits. Odd chroma sizes round down; YUV400P has no chroma planes. */
typedef struct VmafPicture {
  enum VmafPixelFormat pix_fmt;
  unsigned bpc;
  unsigned w[3], h[3];
  ptrdiff_t stride[3]; /* in bytes */
  void* data[3];
  VmafRef* ref;
  void* priv;
} VmafPicture;

/* Makes a picture whose samples are 0. The depth is 8 to 16 bits, and each side 1 to 16384. */
VMAF_EXPORT int vmaf_picture_alloc(VmafPicture* pic, enum VmafPixelFormat pix_fmt, unsigned bpc, unsigned w,
                                   unsigned h);

/* Gives up a picture that vmaf_read_pictures() has not taken, and zeroes the struct. */
VMAF_EXPORT int vmaf_picture_unref(VmafPicture* pic);

#ifdef __cplusplus
}
#endif

#endif
