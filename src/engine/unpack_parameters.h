// Shared by the host and the kernel that unpacks imported pictures.
#ifndef ACUITY_ENGINE_UNPACK_PARAMETERS_H
#define ACUITY_ENGINE_UNPACK_PARAMETERS_H

// A work item writes one chunk of a row.
CONST i32 kUnpackChunkBytes = 16;
CONST i32 kUnpackThreads = 256;

struct UnpackedPlane {
  Address from;
  Address to;
  i32 aligned;      // 1 if the rows of `from` start at whole chunks
  i32 from_stride;  // in chunks if they do, otherwise in samples
  i32 to_stride;    // in chunks
  i32 width;
  i32 height;   // 0 for a plane that is left out
  i32 partner;  // 0 or 1: which of two interleaved planes to take; -1 for a plain one
};

struct UnpackParameters {
  UnpackedPlane planes[3];
  i32 sample_bits;  // 8 or 16
  i32 shift;        // down, of each 16-bit sample
};

#endif
