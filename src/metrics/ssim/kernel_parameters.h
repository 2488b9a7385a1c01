// Shared by the host and the SSIM kernels.
#ifndef ACUITY_SSIM_KERNEL_PARAMETERS_H
#define ACUITY_SSIM_KERNEL_PARAMETERS_H

CONST i32 kWindow = 11;
CONST i32 kHalvingRadius = 4;
CONST i32 kHalvingSpan = 2 * kHalvingRadius + 1;

// A Gaussian. The taps add up to 1.000002, and libvmaf's scores depend on the excess.
CONSTANT_FN f32 window_tap(i32 index) {
  const f32 taps[kWindow] = {0.001028f, 0.007599f, 0.036001f, 0.109361f, 0.213006f, 0.266012f,
                             0.213006f, 0.109361f, 0.036001f, 0.007599f, 0.001028f};
  return taps[index];
}

// The low-pass between scales, which is only nearly separable. The table holds one quadrant, centre first.
CONSTANT_FN f32 halving_tap(i32 across, i32 down) {
  const f32 taps[kHalvingRadius + 1][kHalvingRadius + 1] = {
      {0.363505f, 0.160885f, -0.047149f, -0.010146f, 0.016114f},
      {0.160885f, 0.071207f, -0.020867f, -0.004490f, 0.007132f},
      {-0.047149f, -0.020867f, 0.006115f, 0.001316f, -0.002090f},
      {-0.010146f, -0.004490f, 0.001316f, 0.000283f, -0.000450f},
      {0.016114f, 0.007132f, -0.002090f, -0.000450f, 0.000714f}};
  return taps[down < kHalvingRadius ? kHalvingRadius - down : down - kHalvingRadius]
             [across < kHalvingRadius ? kHalvingRadius - across : across - kHalvingRadius];
}

// Reflects and repeats the edge: -1 gives 0, and size gives size - 1. Exact for indices that lie at most
// `size` outside; larger ones give some valid index.
FN i32 mirror(i32 index, i32 size) {
  if (index < 0) return -1 - index;
  if (index < size) return index;
  return index < 2 * size ? 2 * size - 1 - index : 0;
}

// (0.01 * 255)^2, (0.03 * 255)^2 and half of that, with each step in binary32.
CONST f32 kC1 = 6.50249958f;
CONST f32 kC2 = 58.5224953f;
CONST f32 kC3 = 29.2612476f;

// What a window averages: x, y, x * x, y * y and x * y.
CONST i32 kMoments = 5;

// Where compensated sums of samples, and of their products, start: above every term.
CONST f32 kSampleAnchor = 512.0f;
CONST f32 kProductAnchor = 65536.0f;
FN f32 moment_anchor(i32 moment) { return moment < 2 ? kSampleAnchor : kProductAnchor; }

// 2^-100. Too small to show in a sum, and far from the subnormal numbers on which devices differ.
CONST f32 kNegligible = 7.88860905e-31f;

// Keeps the upper 12 bits of a significand. The product of two such halves is exact.
CONST u32 kUpperHalf = 0xfffff000u;

// The sums of one scale. The first four add up losses, which are 1 minus a term, as signed fixed point.
CONST i32 kLuminanceLoss = 0;
CONST i32 kContrastLoss = 1;
CONST i32 kStructureLoss = 2;
CONST i32 kSsimLoss = 3;
CONST i32 kUnequalWindows = 4;  // those whose statistics tell the two planes apart
CONST i32 kScaleSums = 5;

CONST f32 kLossScale = 4294967296.0f;
CONST f32 kLossLimit = 64.0f;  // only samples beyond their bit depth reach it

// What one group writes or sums.
CONST i32 kTileWidth = 32;
CONST i32 kReduceTileHeight = 8;
CONST i32 kCompareTileHeight = 21;

// A reference plane and a distorted one.
struct PlanePair {
  Address reference;
  Address distorted;
  i32 stride;  // in samples
  i32 width;
  i32 height;
  f32 unit;  // of a sample, in 8-bit levels: a power of two
};

struct ReduceParameters {
  PlanePair from;
  PlanePair to;
  i32 box;  // the side; this and the weight are for shrinking only
  f32 box_weight;
};

struct CompareParameters {
  PlanePair planes;
  Address sums;
};

#endif
