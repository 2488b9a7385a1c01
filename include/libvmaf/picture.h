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

enum VmafColorRange { VMAF_COLOR_RANGE_UNKNOWN = 0, VMAF_COLOR_RANGE_LIMITED = 1, VMAF_COLOR_RANGE_FULL = 2 };

enum VmafColorPrimaries {
  VMAF_COLOR_PRIMARIES_UNKNOWN = 0,
  VMAF_COLOR_PRIMARIES_BT709 = 1,
  VMAF_COLOR_PRIMARIES_BT2020 = 2,
  VMAF_COLOR_PRIMARIES_SMPTE432 = 3
};

enum VmafColorTransferCharacteristic {
  VMAF_COLOR_TRC_UNKNOWN = 0,
  VMAF_COLOR_TRC_BT709 = 1,
  VMAF_COLOR_TRC_SMPTE2084 = 2
};

enum VmafColorMatrixCoefficients {
  VMAF_COLOR_MATRIX_UNKNOWN = 0,
  VMAF_COLOR_MATRIX_BT709 = 1,
  VMAF_COLOR_MATRIX_BT2020_NCL = 2,
  VMAF_COLOR_MATRIX_ICTCP = 3
};

/* For vmaf_set_color(). VmafPicture has no such member, so it keeps the 96 bytes of libvmaf 3.2. */
typedef struct VmafColor {
  enum VmafColorRange range;
  enum VmafColorPrimaries primaries;
  enum VmafColorTransferCharacteristic trc;
  enum VmafColorMatrixCoefficients matrix;
} VmafColor;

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
