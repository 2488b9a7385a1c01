// The constants of VIF, for the host and the kernels.
#ifndef ACUITY_VIF_CONSTANTS_H
#define ACUITY_VIF_CONSTANTS_H

CONST i32 kScales = 4;

// Of the visual noise, with the 16 fraction bits that all variances have.
CONST i32 kNoiseVariance = 131072;
CONST i32 kLogOfNoise = 34816;  // 2048 log2 of it

// The sums of one scale. A pixel is flat where the reference's variance is below the noise.
CONST i32 kFlatCount = 0;
CONST i32 kFlatVariance = 1;  // of the distorted picture
CONST i32 kReferenceInformation = 2;
CONST i32 kKeptInformation = 3;  // this and the following: one for each gain limit

// Each scale's Gaussian is symmetric, has this radius, and sums to 65536.
CONSTANT_FN i32 radius_of(i32 scale) { return 8 >> scale; }

CONSTANT_FN i32 tap_of(i32 scale, i32 distance) {
  const i32 taps[4][9] = {{7784, 7455, 6547, 5274, 3896, 2640, 1640, 935, 489},
                          {14692, 12590, 7925, 3663, 1244, 0, 0, 0, 0},
                          {26386, 16004, 3571, 0, 0, 0, 0, 0, 0},
                          {43728, 10904, 0, 0, 0, 0, 0, 0, 0}};
  return taps[scale][distance];
}

#endif
