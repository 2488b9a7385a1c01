// The formula and its roundings, for kernels.
#include "hdr/rounding.k"

FN f32 look_up(Address table, i32 index) { return load_f32(table, index); }
FN i32 half_bits(f32 value) { return emulated_half_bits(value); }
FN i32 nearest_whole(f32 value) { return emulated_nearest_whole(value); }

#include "hdr/formula.k"

// The square of kFusionProbe is 1 + 2^-11 + 2^-24, of which a rounded product loses the last term.
FN bool device_fuses(f32 probe) { return rough_multiply_add(probe, probe, -1.00048828125f) != 0.0f; }

// With one rounding on every device.
FN f32 multiply_add(bool fuses, f32 a, f32 b, f32 c) {
  if (fuses) return rough_multiply_add(a, b, c);
  return emulated_multiply_add(a, b, c);
}

// To the nearest, ties to even, within 0..65535.
FN u32 nearest_word(f32 value) { return u32(nearest_whole(min(max(value, 0.0f), 65535.0f))); }
