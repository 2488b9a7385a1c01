// The mode filter, for kernels that hold a tile in sh.levels.

FN u32 mode(u32 a, u32 b, u32 c) { return a == b || a == c ? a : (b == c ? b : min(a, min(b, c))); }

FN u32 mode_across(i32 at, i32 right) {
  return mode(sh.levels[at - right], sh.levels[at], sh.levels[at + right]);
}

// Of pixel (x, y) of a scale, which lies at `at` in the tile, with neighbours `right` and `down` away.
// Nothing outside the scale reaches the result of a pixel inside it.
FN u32 mode_filter(i32 at, i32 right, i32 down, i32 x, i32 y, i32 width, i32 height) {
  if (y == 0 || y == height - 1) return sh.levels[at];
  i32 beside = x == 0 || x == width - 1 ? 0 : right;
  return mode(mode_across(at - down, beside), mode_across(at, beside), mode_across(at + down, beside));
}
