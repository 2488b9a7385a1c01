/* The libvmaf release whose interface and numbers Acuity gives. */
#ifndef ACUITY_LIBVMAF_VERSION_H
#define ACUITY_LIBVMAF_VERSION_H

#define VMAF_API_VERSION_MAJOR 3
#define VMAF_API_VERSION_MINOR 2
#define VMAF_API_VERSION_PATCH 0

#endif
