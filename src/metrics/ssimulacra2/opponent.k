// X, Y and B at one scale, and the linear RGB of the next. The variants are those of cells.k.
#include "metrics/lanes/one_lane.k"
#include "metrics/linear_rgb/kernel_parameters.h"
#include "metrics/linear_rgb/planes.k"

KERNEL(CellParameters, NoShared, 256)

#include "metrics/linear_rgb/formula.k"
#include "metrics/ssimulacra2/opponent_formula.k"

FN Rgb to_stored(Rgb light) { return to_opponent(light); }

#include "metrics/linear_rgb/cells.k"
