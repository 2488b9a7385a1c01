// The visible error of one block: one formula for scalar code, vectors and kernels. After transform.k, the
// includer defines:
//   Site                                     where a block lies in both pictures
//   Line read_row(Site, i32 side, i32 row)   samples of the reference (side 0) or the distorted picture (1)
//   f32 weight(Site, i32 index)              an entry of the plane's tables

struct Block {
  Line rows[8];
};

// 16 times the squared deviations of 16 samples: 16 squares - sum^2, in steps that stay below 2^31.
FN Int quadrant_spread(Int sum, Int squares) {
  Int rest = sum & 15;
  return (squares - (sum >> 4) * (sum + rest)) * 16 - rest * rest;
}

// 16 times the squared deviations of a block's samples from the means of their quadrants, and from its own.
struct Spread {
  Real local;
  Real total;
};

// The block is only read: INOUT spares host code a copy.
FN Spread measure_spread(INOUT(Block) block) {
  Int sums[4];
  EXACT Spread spread;
  spread.local = 0.0f;
  UNROLL for (i32 quadrant = 0; quadrant < 4; ++quadrant) {
    Int sum = 0;
    Int squares = 0;
    UNROLL for (i32 i = 0; i < 16; ++i) {
      Int value = block.rows[quadrant / 2 * 4 + i / 4].at[quadrant % 2 * 4 + i % 4];
      sum = sum + value;
      squares = squares + value * value;
    }
    sums[quadrant] = sum;
    spread.local = spread.local + to_real(quadrant_spread(sum, squares));
  }
  spread.total = spread.local;
  UNROLL for (i32 quadrant = 0; quadrant < 4; ++quadrant) {
    EXACT Real offset = 0.25f * to_real(sums[quadrant] * 4 - (sums[0] + sums[1] + sums[2] + sums[3]));
    spread.total = spread.total + offset * offset;
  }
  return spread;
}

struct BlockError {
  Int coarse;
  Int fine;
};

FN BlockError block_error(Site site) {
  Block changes;  // of the coefficients
  UNROLL for (i32 i = 0; i < 64; ++i) changes.rows[i / 8].at[i % 8] = 0;
  EXACT Real mask = 0.0f;

  ROLLED for (i32 side = 0; side < 2; ++side) {
    Block block;
    UNROLL for (i32 row = 0; row < 8; ++row) block.rows[row] = read_row(site, side, row);
    Spread spread = measure_spread(block);

    UNROLL for (i32 u = 0; u < 8; ++u) {
      Line column;
      UNROLL for (i32 v = 0; v < 8; ++v) column.at[v] = block.rows[v].at[u];
      column = transform(column);
      UNROLL for (i32 v = 0; v < 8; ++v) block.rows[v].at[u] = column.at[v];
    }
    EXACT Real energy = 0.0f;
    UNROLL for (i32 v = 0; v < 8; ++v) {
      Line terms = transform(block.rows[v]);
      UNROLL for (i32 u = 0; u < 8; ++u) {
        Real term = to_real(terms.at[u]);
        energy = energy + term * term * weight(site, kMasking + 8 * v + u);
        changes.rows[v].at[u] = terms.at[u] - changes.rows[v].at[u];
      }
    }

    // Texture hides errors, but an edge does not: sqrt(energy * ratio) / 32, where the ratio of the unbiased
    // variances is (16/15) local / ((64/63) total).
    EXACT Real texture = energy * spread.local * 1.05f;
    mask = max(mask, 0.03125f * texture * inverse_root(texture * spread.total));
  }

  EXACT Real total = 0.0f;
  UNROLL for (i32 v = 0; v < 8; ++v) {
    EXACT Real row_total = 0.0f;
    UNROLL for (i32 u = 0; u < 8; ++u) {
      EXACT Real excess = abs(to_real(changes.rows[v].at[u])) - mask * weight(site, kThreshold + 8 * v + u);
      EXACT Real visible = max(excess, 0.0f) * weight(site, kSensitivity + 8 * v + u);
      row_total = row_total + visible * visible;
    }
    total = total + row_total;
  }

  BlockError error;
  EXACT Real units = total * kInverseCoarseUnit;
  error.coarse = to_int(units);
  EXACT Real rest = (units - to_real(error.coarse)) * kFineUnitsPerCoarse;
  error.fine = to_int(rest);
  return error;
}
