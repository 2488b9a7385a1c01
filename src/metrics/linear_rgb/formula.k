// From codes to linear RGB: one formula for scalar code, vectors and kernels. Nothing is clipped to the
// gamut.
#include "metrics/linear_rgb/rgb.k"

// The Catmull-Rom cubic a quarter of a chroma row from `close`, towards `other`. The outer two lie behind
// them.
FN Int between_rows(Int behind_close, Int close, Int other, Int behind_other) {
  return close * 111 + other * 29 - behind_close * 9 - behind_other * 3;
}

// The same, halfway between the inner two.
FN Int between_columns(Int first, Int second, Int third, Int fourth) {
  return (second + third) * 9 - (first + fourth);
}

// Luma, or one of R, G and B, with black at 0 and white at 1.
FN Real level(Int code, Decoding decoding) {
  EXACT Real value = (to_real(code) - decoding.black) * decoding.gain;
  return value;
}

FN Rgb from_ycbcr(Int luma, Int cb, Int cr, Decoding decoding) {
  Real y = level(luma, decoding);
  Real u = to_real(cb - decoding.chroma_zero);
  Real v = to_real(cr - decoding.chroma_zero);
  EXACT Rgb coded;
  coded.r = y + decoding.red_of_cr * v;
  coded.g = y + (decoding.green_of_cb * u + decoding.green_of_cr * v);
  coded.b = y + decoding.blue_of_cb * u;
  return coded;
}

// Before the curve, as libjxl blends. An opaque pixel keeps its bits.
FN Real over_backdrop(Real coded, Int opacity, Decoding decoding) {
  EXACT Real blended = coded + to_real(decoding.peak - opacity) * decoding.gain * (decoding.backdrop - coded);
  return blended;
}

// x^(2/5) within 4e-7 of itself, for 0 and up to 10. As in roots.k, but with one Chebyshev interpolant for
// the two steps, which is a fifth less work.
FN Real quick_two_fifths_power(Real x) {
  Real r = guess_inverse_root(x, 5, 0x4c2b2000);
  EXACT Real square = r * r;
  EXACT Real guess = x * r * square;
  EXACT Real e = 1.0f - guess * square;
  EXACT Real tail = 0.415904856f + e * (0.386576303f + e * 0.355458689f);
  EXACT Real power = guess * (1.00000016f + e * (0.600000092f + e * (0.479886761f + e * tail)));
  return power;
}

// Both curves are odd.
FN Real bt1886_light(Real coded) {
  EXACT Real light = coded * abs(coded) * quick_two_fifths_power(abs(coded));
  return light;
}

FN Real srgb_light(Real coded) {
  EXACT Real base = abs(coded) * 0.947867299f + 0.0521327014f;  // (t + 0.055) / 1.055
  EXACT Real curved = pick(coded < 0.0f, 0.0f - base, base) * base * quick_two_fifths_power(base);
  EXACT Real light = pick(abs(coded) > 0.04045f, curved, coded * 0.0773993808f);
  return light;
}

FN Real linear_light(Real coded, Decoding decoding) {
  return decoding.is_srgb != 0 ? srgb_light(coded) : bt1886_light(coded);
}

// Of a cell of 2x2, from the sums of its two columns.
FN Real cell_mean(Real left, Real right) {
  EXACT Real mean = (left + right) * 0.25f;
  return mean;
}
