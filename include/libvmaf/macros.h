/* Marks the functions that the shared library exports. */
#ifndef ACUITY_LIBVMAF_MACROS_H
#define ACUITY_LIBVMAF_MACROS_H

#if defined(__GNUC__) && !defined(_WIN32)
#define VMAF_EXPORT __attribute__((visibility("default")))
#else
#define VMAF_EXPORT
#endif

#endif
