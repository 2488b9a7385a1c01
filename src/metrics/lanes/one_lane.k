// The lane types of a shared formula where each holds one number: in kernels and in scalar code.

#define Real f32
#define Int i32

FN Real pick(bool condition, Real if_true, Real if_false) { return condition ? if_true : if_false; }

// To the nearest.
FN Real to_real(Int value) { return f32(value); }

// Towards zero. The result must fit.
FN Int to_int(Real value) { return i32(value); }

FN Int real_bits(Real value) { return i32(f32_bits(value)); }
FN Real real_from_bits(Int bits) { return f32_from_bits(u32(bits)); }

// For a factor up to 2^15. Vectors do this in one instruction.
FN Int less_upper_half(i32 start, Int bits, i32 factor) { return start - (bits >> 16) * factor; }

#include "metrics/lanes/roots.k"
