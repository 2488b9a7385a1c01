// Linear RGB at both sizes. The variants are the first two of cells.k.
#include "metrics/lanes/one_lane.k"
#include "metrics/linear_rgb/kernel_parameters.h"
#include "metrics/linear_rgb/planes.k"

KERNEL(CellParameters, NoShared, 256)

#include "metrics/linear_rgb/formula.k"

FN Rgb to_stored(Rgb light) { return light; }

#include "metrics/linear_rgb/cells.k"
