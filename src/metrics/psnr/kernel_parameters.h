// Shared by the host and the PSNR kernel.
#ifndef ACUITY_PSNR_KERNEL_PARAMETERS_H
#define ACUITY_PSNR_KERNEL_PARAMETERS_H

CONST i32 kGroupRows = 16;

struct ErrorParameters {
  Address reference;
  Address distorted;
  Address sum;
  i32 stride;  // in samples
  i32 width;
  i32 height;
};

#endif
