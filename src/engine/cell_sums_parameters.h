// Shared by the host and the kernel that sums the cells of a signature.
#ifndef ACUITY_ENGINE_CELL_SUMS_PARAMETERS_H
#define ACUITY_ENGINE_CELL_SUMS_PARAMETERS_H

CONST i32 kCellsAcross = 64;

struct CellSumsParameters {
  Address luma;   // at the first column
  Address bands;  // four words for each row of cells: its first row, their count, and the outer ones' weights
  Address sums;   // two for each cell: of all its columns, and of the first
  i32 stride;     // in samples
  i32 width;
  i32 bits;
};

#endif
