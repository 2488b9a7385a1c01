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

// No table, since nvcc would keep one this large in memory.
CONSTANT_FN i32 one_of_five(i32 index, i32 a, i32 b, i32 c, i32 d, i32 e) {
  return index == 0 ? a : index == 1 ? b : index == 2 ? c : index == 3 ? d : e;
}

// For a distance from the centre up to the radius.
CONSTANT_FN i32 tap_of(i32 scale, i32 distance) {
  if (scale == 3) return one_of_five(distance, 43728, 10904, 0, 0, 0);
  if (scale == 2) return one_of_five(distance, 26386, 16004, 3571, 0, 0);
  if (scale == 1) return one_of_five(distance, 14692, 12590, 7925, 3663, 1244);
  if (distance < 5) return one_of_five(distance, 7784, 7455, 6547, 5274, 3896);
  return one_of_five(distance - 5, 2640, 1640, 935, 489, 0);
}

#endif
