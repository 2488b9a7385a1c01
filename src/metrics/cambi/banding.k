// The banding map of one tile of any scale, and the histogram of its keys' first digit. The group draws one
// bitmap of the tile and its halo for each of a range of levels, and a window's count is then the number of
// set bits in it. Each work item has a short column of pixels, and visits only the levels near theirs.
// VARIANT 0: radii up to kNarrowRadius; 1: all.
#include "metrics/cambi/kernel_parameters.h"

CONST i32 kRowWords = VARIANT == 0 ? 2 : 3;
CONST i32 kBitmapWords = 6144;  // a multiple of kThreads
CONST i32 kOwnRows = 8;
CONST i32 kNoLevel = 4096;

struct Shared {
  // Each bitmap ends with a word that tells whether it has any pixel. That also spreads them over the banks.
  u32 bitmaps[kBitmapWords];
  u32 histogram[kDigitValues];
  u32 smallest;
};
KERNEL(BandingParameters, Shared, kBandingTileSide* kBandingTileSide / kOwnRows)

#include "metrics/cambi/histogram.k"

struct Tile {
  i32 scale;
  i32 width;  // of the scale
  i32 height;
  i32 first_row;  // of the scale in the pyramid
  i32 left;
  i32 top;
};

// The rows of groups go through the scales in turn.
FN Tile find_tile() {
  Tile tile;
  tile.scale = 0;
  tile.first_row = 0;
  tile.height = p.height;
  tile.left = group_x() * kBandingTileSide;
  tile.top = group_y() * kBandingTileSide;
  while (tile.top >= tile.height) {
    tile.top -= (tile.height + kBandingTileSide - 1) / kBandingTileSide * kBandingTileSide;
    tile.first_row += tile.height;
    tile.height = side_at_scale(tile.height, 1);
    ++tile.scale;
  }
  tile.width = side_at_scale(p.width, tile.scale);
  return tile;
}

// Its first barrier also ends all earlier use of shared memory.
FN i32 group_lowest(i32 level) {
  group_barrier();
  if (local_id() == 0) sh.smallest = u32(kNoLevel);
  group_barrier();
  if (level != kNoLevel) shared_min(sh.smallest, u32(level));
  group_barrier();
  return i32(sh.smallest);
}

// Columns of a bitmap to the left of the tile: the radius, rounded up so that loads are aligned.
FN i32 margin() { return (p.radius + kLoadPixels - 1) / kLoadPixels * kLoadPixels; }
FN i32 bitmap_rows() { return kBandingTileSide + 2 * p.radius; }
FN i32 bitmap_words() { return bitmap_rows() * kRowWords + 1; }

// Of the flat pixels of `levels` levels from `lowest` on.
FN void draw_bitmaps(Tile tile, i32 lowest, i32 levels) {
  UNROLL for (i32 i = 0; i < kBitmapWords; i += kThreads) sh.bitmaps[i + local_id()] = 0u;
  group_barrier();

  i32 row_loads = 32 * kRowWords / kLoadPixels;
  for (i32 i = local_id(); i < bitmap_rows() * row_loads; i += kThreads) {
    i32 row = i / row_loads;
    i32 column = i % row_loads * kLoadPixels;
    i32 x = tile.left - margin() + column;
    i32 y = tile.top - p.radius + row;
    if (x < 0 || x >= min(tile.width, tile.left + kBandingTileSide + p.radius) || y < 0 || y >= tile.height)
      continue;
    u32x4 loaded = load_u32x4(p.pyramid, ((tile.first_row + y) * p.stride + x) / kLoadPixels);
    u32 pairs[4] = {loaded.x, loaded.y, loaded.z, loaded.w};
    u32 pixels[kLoadPixels + 1];
    UNROLL for (i32 k = 0; k < kLoadPixels; ++k) {
      pixels[k] = x + k < tile.width ? pairs[k / 2] >> (k % 2 * 16) & 0xffffu : 0u;
    }
    pixels[kLoadPixels] = 0u;

    // One atomic for each run of equal pixels.
    u32 run_bits = 0u;
    UNROLL for (i32 k = 0; k < kLoadPixels; ++k) {
      run_bits |= 1u << k;
      if (pixels[k] == pixels[k + 1]) continue;
      u32 bitmap = pixels[k] - kFlatBit - u32(lowest);
      if (bitmap < u32(levels)) {
        shared_or(sh.bitmaps[i32(bitmap) * bitmap_words() + row * kRowWords + column / 32],
                  run_bits << column % 32);
        shared_or(sh.bitmaps[(i32(bitmap) + 1) * bitmap_words() - 1], 1u);
      }
      run_bits = 0u;
    }
  }
  group_barrier();
}

// A work item's pixels.
struct Column {
  i32 levels[kOwnRows];   // -kNoLevel where a pixel cannot score
  u32 window[kRowWords];  // their windows' part of a bitmap's row
};

// For each of a column's pixels, the window count of its own level, and for each step of a group the larger
// count above or below.
struct Counts {
  i32 same[kOwnRows];
  i32 other[kOwnRows * kStepGroup];
};

FN u32 bits_below(i32 count) { return count >= 32 ? 0xffffffffu : (1u << max(count, 0)) - 1u; }

FN Column load_column(Tile tile, i32 x, i32 top) {
  Column column;
  UNROLL for (i32 i = 0; i < kOwnRows; ++i) {
    i32 at = (tile.first_row + min(top + i, tile.height - 1)) * p.stride + min(x, tile.width - 1);
    i32 level = i32(load_u16(p.pyramid, at) - kFlatBit);
    bool scores =
        x < tile.width && top + i < tile.height && level >= p.lowest_level && level <= p.highest_level;
    column.levels[i] = scores ? level : -kNoLevel;
  }
  UNROLL for (i32 i = 0; i < kRowWords; ++i) {
    i32 centre = margin() + x - tile.left - 32 * i;
    column.window[i] = bits_below(centre + p.radius + 1) & ~bits_below(centre - p.radius);
  }
  return column;
}

// The first level from `from` on that lies within `reach` of any of the column's.
FN i32 next_level(Column column, i32 from, i32 reach) {
  i32 next = kNoLevel;
  UNROLL for (i32 i = 0; i < kOwnRows; ++i) {
    next = min(next, from <= column.levels[i] + reach ? column.levels[i] - reach : kNoLevel);
  }
  next = max(next, from);
  return next > p.highest_level ? kNoLevel : next;
}

FN i32 count_row(Column column, i32 at) {
  i32 count = 0;
  UNROLL for (i32 i = 0; i < kRowWords; ++i) count += count_bits(sh.bitmaps[at + i] & column.window[i]);
  return count;
}

FN i32 count_run(Column column, i32 at, i32 rows) {
  i32 count = 0;
  UNROLL for (i32 i = 0; i < rows; ++i) count += count_row(column, at + i * kRowWords);
  return count;
}

// For an even number of rows. The runs are long because lavapipe silently ends a work item's loops after
// 65,535 iterations in all, and this may run for each of 1,025 levels in each of 8 groups of steps.
FN i32 count_rows(Column column, i32 at, i32 rows) {
  i32 count = 0;
  i32 done = 0;
  ROLLED for (; done + 16 <= rows; done += 16) count += count_run(column, at + done * kRowWords, 16);
  if ((rows & 8) != 0) count += count_run(column, at + done * kRowWords, 8);
  if ((rows & 4) != 0) count += count_run(column, at + (rows & ~7) * kRowWords, 4);
  if ((rows & 2) != 0) count += count_run(column, at + (rows & ~3) * kRowWords, 2);
  return count;
}

// `at` is the top row of the first pixel's window in the level's bitmap.
FN void count_level(Column column, i32 level, i32 at, i32 first_step, INOUT(Counts) counts) {
  i32 count = count_rows(column, at, 2 * p.radius);
  i32 bottom = at + 2 * p.radius * kRowWords;
  UNROLL for (i32 i = 0; i < kOwnRows; ++i) {
    count += count_row(column, bottom + i * kRowWords);
    counts.same[i] = level == column.levels[i] ? count : counts.same[i];
    i32 step = abs(level - column.levels[i]) - 1 - first_step;
    UNROLL for (i32 k = 0; k < kStepGroup; ++k) {
      counts.other[i * kStepGroup + k] = max(counts.other[i * kStepGroup + k], step == k ? count : 0);
    }
    count -= count_row(column, at + i * kRowWords);
  }
}

FN Counts count_windows(Tile tile, Column column, i32 first_row, i32 first_step) {
  Counts counts;
  UNROLL for (i32 i = 0; i < kOwnRows; ++i) counts.same[i] = 0;
  UNROLL for (i32 i = 0; i < kOwnRows * kStepGroup; ++i) counts.other[i] = 0;
  i32 reach = min(first_step + kStepGroup, p.step_count);
  i32 levels = kBitmapWords / bitmap_words();
  i32 level = next_level(column, p.lowest_level, reach);
  while (true) {
    i32 lowest = group_lowest(level);
    if (lowest == kNoLevel) break;
    draw_bitmaps(tile, lowest, levels);
    for (; level < lowest + levels; level = next_level(column, level + 1, reach)) {
      i32 bitmap = (level - lowest) * bitmap_words();
      if (sh.bitmaps[bitmap + bitmap_words() - 1] == 0u) continue;
      count_level(column, level, bitmap + first_row * kRowWords, first_step, counts);
    }
  }
  return counts;
}

FN void run() {
  Tile tile = find_tile();
  if (tile.left >= tile.width) return;
  i32 x = tile.left + local_id() % kBandingTileSide;
  i32 first_row = local_id() / kBandingTileSide * kOwnRows;
  Column column = load_column(tile, x, tile.top + first_row);
  bool empty = group_lowest(next_level(column, p.lowest_level, 0)) == kNoLevel;

  f32 values[kOwnRows];
  UNROLL for (i32 i = 0; i < kOwnRows; ++i) values[i] = 0.0f;
  for (i32 first_step = 0; first_step < (empty ? 0 : p.step_count); first_step += kStepGroup) {
    Counts counts = count_windows(tile, column, first_row, first_step);
    UNROLL for (i32 k = 0; k < kStepGroup; ++k) {
      i32 lowest = load_i32(p.steps, 3 * (first_step + k));
      i32 highest = load_i32(p.steps, 3 * (first_step + k) + 1);
      i32 weight = load_i32(p.steps, 3 * (first_step + k) + 2);
      UNROLL for (i32 i = 0; i < kOwnRows; ++i) {
        i32 other =
            column.levels[i] >= lowest && column.levels[i] <= highest ? counts.other[i * kStepGroup + k] : 0;
        // Both factors are exact, so their product rounds once.
        EXACT f32 product = f32(weight * counts.same[i]) * f32(other);
        EXACT f32 value = product * load_f32(p.reciprocals, counts.same[i] + other);
        values[i] = max(values[i], value);
      }
    }
  }

  i32 first_value = first_value_of_scale(p.width, p.height, tile.scale);
  UNROLL for (i32 i = 0; i < kOwnRows; ++i) {
    i32 y = tile.top + first_row + i;
    if (x < tile.width && y < tile.height) store_f32(p.maps, first_value + y * tile.width + x, values[i]);
  }
  if (empty) return;

  clear_histogram();
  UNROLL for (i32 i = 0; i < kOwnRows; ++i) {
    if (values[i] > 0.0f) shared_add(sh.histogram[key_digit(f32_bits(values[i]) - kHalfPattern, 0)], 1u);
  }
  publish_histogram(tile.scale, 0);
}
