// Scores a few neighbouring blocks of a pair. Each side of a block is an item, and has a work item for each
// component. The steps that are one chain take a single work item for each item.
#include "metrics/speed/kernel_parameters.h"

CONST i32 kItems = 2 * kGroupBlocks;
CONST i32 kFactorFloats = kEigenvaluesAt + kOrder;

struct Shared {
  i64 entropy_terms[kItems * kOrder];
  i64 entropies[kItems];
  f32 factors[2 * kFactorFloats];
  f32 samples[kItems * kOrder];
  f32 solutions[kItems * kOrder];  // at first, the right-hand sides
  f32 energies[kItems];
};
KERNEL(BlockParameters, Shared, 256)

#include "metrics/speed/band_pass.k"
#include "metrics/speed/divide.k"

FN void load_factors() {
  UNROLL for (i32 start = 0; start < 2 * kFactorFloats; start += kThreads) {
    i32 i = start + local_id();
    i32 plane = 2 * group_z() + i / kFactorFloats;
    if (i < 2 * kFactorFloats)
      sh.factors[i] = load_f32(p.exchange, 2 * plane * kPlaneWords + i % kFactorFloats);
  }
}

FN f32 rotate(i32 item, i32 component) {
  i32 row = item % 2 * kFactorFloats + component * kOrder;
  EXACT f32 sum = 0.0f;
  UNROLL for (i32 k = 0; k < kOrder; ++k) sum += sh.factors[row + k] * sh.samples[item * kOrder + k];
  return sum;
}

FN void substitute_back(i32 item) {
  i32 triangle = item % 2 * kFactorFloats + kTriangleAt;
  f32 solution[kOrder];
  UNROLL for (i32 i = kOrder - 1; i >= 0; --i) {
    EXACT f32 rest = sh.solutions[item * kOrder + i];
    UNROLL for (i32 k = i + 1; k < kOrder; ++k) rest -= solution[k] * sh.factors[triangle + i * kOrder + k];
    solution[i] = divide(rest, sh.factors[triangle + i * kOrder + i]);
  }
  UNROLL for (i32 i = 0; i < kOrder; ++i) sh.solutions[item * kOrder + i] = solution[i];
}

FN Block block_of(i32 item) {
  Block block;
  block.energy = sh.energies[item];
  block.entropy = sh.entropies[item];
  return block;
}

FN void run() {
  i32 pair = group_z();
  if (load_u64(p.regular, pair) == u64(0)) return;
  i32 lane = local_id();
  i32 item = lane / kOrder;
  i32 component = lane % kOrder;
  i32 blocks_across = p.band.width / kSide;
  i32 first_block = group_x() * kGroupBlocks;
  i32 items = 2 * min(kGroupBlocks, blocks_across - first_block);

  load_factors();
  if (item < items) {
    sh.samples[lane] = band_at(2 * pair + item % 2, (first_block + item / 2) * kSide + component % kSide,
                               group_y() * kSide + component / kSide);
  }
  group_barrier();
  if (item < items) sh.solutions[lane] = rotate(item, component);
  group_barrier();
  if (lane < items) substitute_back(lane);
  group_barrier();
  if (item < items) {
    EXACT f32 product = sh.solutions[lane] * sh.samples[lane];
    sh.samples[lane] = divide(product, f32(kOrder));
  }
  group_barrier();
  if (item < items) {
    EXACT f32 energy = 0.0f;
    UNROLL for (i32 k = 0; k < kOrder; ++k) energy += sh.samples[item * kOrder + k];
    if (component == 0) sh.energies[item] = energy;
    EXACT f32 variance = sh.factors[item % 2 * kFactorFloats + kEigenvaluesAt + component] * energy + p.noise;
    sh.entropy_terms[lane] = entropy_term(p.log_table, variance);
  }
  group_barrier();
  if (lane < items) {
    i64 entropy = i64(0);
    for (i32 k = 0; k < kOrder; ++k) entropy = add_entropy(entropy, sh.entropy_terms[lane * kOrder + k]);
    sh.entropies[lane] = entropy;
  }
  group_barrier();
  if (2 * lane < items) {
    store_f32(
        p.scores, pair * p.score_stride + group_y() * blocks_across + first_block + lane,
        block_score(p.log_table, block_of(2 * lane), block_of(2 * lane + 1), p.weight_mode, p.entropy_floor));
  }
}
