// Makes the linear RGB of a cell of 2x2 pixels in each work item, and stores their mean as the next scale.
// VARIANT 0: 8-bit samples; 1: 16-bit; 2: linear RGB of a picture for each group_z().
// The includer defines to_stored(), which gives what the planes of this scale hold.

FN i32 code_at(Address plane, i32 index) {
  return min(i32(load_sample(VARIANT == 1, plane, index)), p.decoding.peak);
}

FN i32 chroma_at(Address plane, i32 x, i32 y) {
  return code_at(plane, clamp(y, 0, p.samples.chroma_height - 1) * p.chroma_stride +
                            clamp(x, 0, p.samples.chroma_width - 1));
}

// In 128ths, at the height of a cell's upper or lower row.
FN i32 chroma_column(Address plane, i32 x, i32 cell_y, bool lower) {
  i32 y = p.samples.shift_y == 0 ? 2 * cell_y : cell_y;
  i32 above = chroma_at(plane, x, y - 1);
  i32 own = chroma_at(plane, x, y);
  i32 below = chroma_at(plane, x, y + 1);
  i32 between = lower ? between_rows(above, own, below, chroma_at(plane, x, y + 2))
                      : between_rows(below, own, above, chroma_at(plane, x, y - 2));
  return p.samples.shift_y == 0 ? 128 * (lower ? below : own) : between;
}

// Of one of a cell's pixels. The compiler shares the loads among the four.
FN i32 cell_chroma(Address plane, i32 cell_x, i32 cell_y, bool right, bool lower) {
  i32 x = p.samples.shift_x == 0 ? 2 * cell_x : cell_x;
  i32 own = chroma_column(plane, x, cell_y, lower);
  if (!right) return 16 * own;
  i32 next = chroma_column(plane, x + 1, cell_y, lower);
  i32 between = between_columns(chroma_column(plane, x - 1, cell_y, lower), own, next,
                                chroma_column(plane, x + 2, cell_y, lower));
  return p.samples.shift_x == 0 ? 16 * next : between;
}

FN f32 component_at(Address plane, i32 index) {
  f32 coded = level(code_at(plane, index), p.decoding);
  if (p.decoding.backdrop < 0.0f) return coded;
  return over_backdrop(coded, code_at(plane, index + p.samples.height * p.luma_stride), p.decoding);
}

FN Address own_plane(Address first, i32 plane, i32 width, i32 height) {
  return plane_at(first, 3 * group_z() + plane, width, height);
}

FN Rgb light_at(i32 x, i32 y, i32 cb, i32 cr) {
  i32 index = y * p.luma_stride + x;
  Rgb pixel;
  if (VARIANT == 2) {
    pixel.r = load_f32(own_plane(p.first, 0, p.samples.width, p.samples.height), index);
    pixel.g = load_f32(own_plane(p.first, 1, p.samples.width, p.samples.height), index);
    pixel.b = load_f32(own_plane(p.first, 2, p.samples.width, p.samples.height), index);
    return pixel;
  }
  if (p.decoding.is_rgb != 0) {
    pixel.r = component_at(p.first, index);
    pixel.g = component_at(p.second, index);
    pixel.b = component_at(p.third, index);
  } else {
    pixel = from_ycbcr(code_at(p.first, index), cb, cr, p.decoding);
  }
  pixel.r = linear_light(pixel.r, p.decoding);
  pixel.g = linear_light(pixel.g, p.decoding);
  pixel.b = linear_light(pixel.b, p.decoding);
  return pixel;
}

FN void store_pixel(Address first, i32 x, i32 y, i32 width, i32 height, Rgb pixel) {
  store_f32(own_plane(first, 0, width, height), y * width + x, pixel.r);
  store_f32(own_plane(first, 1, width, height), y * width + x, pixel.g);
  store_f32(own_plane(first, 2, width, height), y * width + x, pixel.b);
}

FN void run() {
  i32 cell_x = group_x() * kCellColumns + local_id() % kCellColumns;
  i32 cell_y = group_y() * kCellRows + local_id() / kCellColumns;
  i32 width = p.samples.width;
  i32 height = p.samples.height;
  if (2 * cell_x >= width || 2 * cell_y >= height) return;
  i32 cb[4];
  i32 cr[4];
  UNROLL for (i32 i = 0; i < 4; ++i) cb[i] = cr[i] = p.decoding.chroma_zero;
  if (VARIANT != 2 && p.decoding.is_rgb == 0 && p.samples.chroma_width != 0) {
    UNROLL for (i32 i = 0; i < 4; ++i) {
      cb[i] = cell_chroma(p.second, cell_x, cell_y, i % 2 == 1, i >= 2);
      cr[i] = cell_chroma(p.third, cell_x, cell_y, i % 2 == 1, i >= 2);
    }
  }

  Rgb pixels[4];
  UNROLL for (i32 i = 0; i < 4; ++i) {
    i32 x = 2 * cell_x + i % 2;
    i32 y = 2 * cell_y + i / 2;
    // The last column or row of an odd size counts twice.
    if (x < width && y < height) {
      pixels[i] = light_at(x, y, cb[i], cr[i]);
      store_pixel(p.whole, x, y, width, height, to_stored(pixels[i]));
    } else {
      pixels[i] = x < width ? pixels[i & 1] : pixels[i & 2];
    }
  }
  if (p.halved == u64(0)) return;
  EXACT Rgb mean;
  mean.r = cell_mean(pixels[0].r + pixels[2].r, pixels[1].r + pixels[3].r);
  mean.g = cell_mean(pixels[0].g + pixels[2].g, pixels[1].g + pixels[3].g);
  mean.b = cell_mean(pixels[0].b + pixels[2].b, pixels[1].b + pixels[3].b);
  store_pixel(p.halved, cell_x, cell_y, (width + 1) / 2, (height + 1) / 2, mean);
}
