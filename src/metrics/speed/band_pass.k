// For kernels whose parameters have `band`. VARIANT 0: the local mean has three taps; 1: any number.

// Costs less than the barrier that a kernel of its own would need.
FN f32 band_at(i32 plane, i32 x, i32 y) {
  i32 count = VARIANT == 0 ? 3 : p.band.tap_count;
  i32 top = plane * p.band.low_height;
  EXACT f32 mean = 0.0f;
  for (i32 across = 0; across < count; ++across) {
    i32 low_x = reflect_once(x + across - count / 2, p.band.low_width);
    EXACT f32 column = 0.0f;
    for (i32 down = 0; down < count; ++down) {
      i32 low_y = top + reflect_once(y + down - count / 2, p.band.low_height);
      column += load_f32(p.band.taps, down) * load_f32(p.band.low, low_y * p.band.low_width + low_x);
    }
    mean += load_f32(p.band.taps, across) * column;
  }
  EXACT f32 value = load_f32(p.band.low, (top + y) * p.band.low_width + x) - mean;
  return value;
}
