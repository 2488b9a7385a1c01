// The CIEDE2000 difference of two pixels: one formula for scalar code, vectors and kernels.

struct Lab {
  Real l;
  Real a;
  Real b;
};

// sRGB's transfer function, for values up to 2.4. Negative values stay on its straight part.
FN Real linear_light(Real value) {
  EXACT Real base = max(value, 0.039f) * 0.947867299f + 0.0521327014f;  // (value + 0.055) / 1.055
  EXACT Real light = pick(value > 0.0392156863f, base * base * two_fifths_power(base), value * 0.0773993808f);
  return light;
}

// CIELAB's response to a value relative to white: a cube root, and a line below 216/24389.
FN Real lab_response(Real value) {
  Real root = cube_root(max(value, 0.008f));
  EXACT Real response = pick(value > 0.00885645168f, root, value * 7.78703704f + 0.137931034f);
  return response;
}

// The code on the 8-bit scale, less `zero`. This is exact.
FN Real level(Int code, CodeRange codes, f32 zero) {
  EXACT Real value = to_real(min(code, codes.peak)) * codes.step - zero;
  return value;
}

// Limited range, not clamped to the gamut. The matrix is libvmaf's: analogue BT.709 YUV, applied to Cb and
// Cr.
FN Lab to_lab(Int y_code, Int cb_code, Int cr_code, CodeRange codes) {
  EXACT Real y = level(y_code, codes, 16.0f) * 0.00456621005f;    // / 219
  EXACT Real u = level(cb_code, codes, 128.0f) * 0.00446428571f;  // / 224
  EXACT Real v = level(cr_code, codes, 128.0f) * 0.00446428571f;
  EXACT Real red = linear_light(y + 1.28033f * v);
  EXACT Real green = linear_light(y - (0.21482f * u + 0.38059f * v));
  EXACT Real blue = linear_light(y + 2.12798f * u);

  // Relative to D65, each row of the matrix to XYZ sums to 1. In this form, greys have a = b = 0 exactly.
  EXACT Real fx = lab_response(green + (0.433949982f * (red - green) + 0.189840272f * (blue - green)));
  EXACT Real fy = lab_response(green + (0.212672851f * (red - green) + 0.0721749933f * (blue - green)));
  EXACT Real fz = lab_response(blue + (0.0177565787f * (red - blue) + 0.109467985f * (green - blue)));

  EXACT Lab lab;
  lab.l = 116.0f * fy - 16.0f;
  lab.a = 500.0f * (fx - fy);
  lab.b = 200.0f * (fy - fz);
  return lab;
}

FN Real chroma_of(Real a, Real b) {
  EXACT Real square = a * a + b * b;
  EXACT Real chroma = square * inverse_root(square);
  return chroma;
}

// sqrt(C^7 / (C^7 + 25^7)) for the mean C of two chromas. The floor on C keeps clear of subnormal numbers.
FN Real vividness(Real chroma_sum) {
  EXACT Real ratio = max(chroma_sum * 0.02f, 0.005f);
  EXACT Real square = ratio * ratio;
  EXACT Real seventh = (ratio * square) * (square * square);
  EXACT Real result = seventh * inverse_root(seventh * (seventh + 1.0f));
  return result;
}

// T = 1 - 0.17 cos(h - 30) + 0.24 cos 2h + 0.32 cos(3h + 6) - 0.2 cos(4h - 63), in degrees, expanded in
// c = cos h and s = sin h.
FN Real hue_weight(Real c, Real s) {
  EXACT Real even = 0.6692019f + c * (-1.10196534f + c * (1.2063848f + c * (1.27298803f + c * -0.7263848f)));
  EXACT Real odd = -0.0515508918f + c * (0.712805219f + c * (-0.133796433f + c * -1.42561044f));
  EXACT Real weight = even + s * odd;
  return weight;
}

// -2 sin(60 exp(-((h - 275) / 25)^2)), in degrees, to 1e-5. Both polynomials are Chebyshev interpolants.
FN Real blue_rotation(Real c, Real s) {
  // The exponential's 16th root is smooth in the squared chord from 275 degrees to h.
  EXACT Real dx = c - 0.0871557427f;
  EXACT Real dy = s + 0.996194698f;
  EXACT Real chord = min(dx * dx + dy * dy, 2.5f);
  EXACT Real bell = -0.000566196212f + chord * (-3.82725894e-7f + chord * -4.60127156e-6f);
  bell = 1.0f + chord * (-0.328280725f + chord * (0.0265282309f + chord * bell));
  UNROLL for (i32 i = 0; i < 4; ++i) bell = bell * bell;

  EXACT Real square = bell * bell;
  EXACT Real rotation =
      bell * (-2.09439504f + square * (0.382791493f + square * (-0.0209787564f + square * 0.000531557432f)));
  return rotation;
}

struct Hues {
  Real difference;  // 2 sqrt(C1 C2) sin((h2 - h1) / 2)
  Real mean_cos;    // these two are 0 if either colour is grey, and so is the difference
  Real mean_sin;
};

// Vectors take the place of angles. Of two forms, each is used where it does not cancel.
FN Hues compare_hues(Lab first, Real chroma1, Lab second, Real chroma2) {
  EXACT Real inner = first.a * second.a + first.b * second.b;
  EXACT Real outer = first.a * (second.b - first.b) - first.b * (second.a - first.a);
  EXACT Real span = chroma1 * chroma2 + abs(inner);
  Real turn = pick(outer < 0.0f, -1.0f, 1.0f);

  // The two colours at equal length: the mean hue lies along their sum, and across their difference.
  EXACT Real a1 = first.a * chroma2;
  EXACT Real b1 = first.b * chroma2;
  EXACT Real a2 = second.a * chroma1;
  EXACT Real b2 = second.b * chroma1;
  EXACT Real x = pick(inner > 0.0f, a1 + a2, turn * (b2 - b1));
  EXACT Real y = pick(inner > 0.0f, b1 + b2, turn * (a1 - a2));
  EXACT Real to_unit = inverse_root(x * x + y * y);

  EXACT Hues hues;
  hues.difference = pick(inner > 0.0f, outer, turn * span) * inverse_root(0.5f * span);
  hues.mean_cos = x * to_unit;
  hues.mean_sin = y * to_unit;
  return hues;
}

// With kL = 0.65, kC = 1 and kH = 4, in units of 1 / kDifferenceScale. Equal colours give exactly 0.
FN Int colour_difference(Lab reference, Lab distorted) {
  EXACT Real stretch =
      1.5f - 0.5f * vividness(chroma_of(reference.a, reference.b) + chroma_of(distorted.a, distorted.b));
  EXACT Lab first = reference;
  EXACT Lab second = distorted;
  first.a = first.a * stretch;
  second.a = second.a * stretch;
  Real chroma1 = chroma_of(first.a, first.b);
  Real chroma2 = chroma_of(second.a, second.b);
  EXACT Real chroma_sum = chroma1 + chroma2;
  Hues hues = compare_hues(first, chroma1, second, chroma2);

  // kL SL, kC SC and kH SH.
  EXACT Real from_middle = 0.5f * (first.l + second.l) - 50.0f;
  EXACT Real square = from_middle * from_middle;
  EXACT Real lightness_scale = 0.65f + 0.00975f * square * inverse_root(20.0f + square);
  EXACT Real chroma_scale = 1.0f + 0.0225f * chroma_sum;
  EXACT Real hue_scale = 4.0f + 0.03f * chroma_sum * hue_weight(hues.mean_cos, hues.mean_sin);
  EXACT Real rotation = vividness(chroma_sum) * blue_rotation(hues.mean_cos, hues.mean_sin);

  // Over a common denominator, one inverse root does the three divisions and the square root.
  EXACT Real denominator = lightness_scale * (chroma_scale * hue_scale);
  EXACT Real lightness = (second.l - first.l) * (chroma_scale * hue_scale);
  EXACT Real chroma = (chroma2 - chroma1) * (lightness_scale * hue_scale);
  EXACT Real hue = hues.difference * (lightness_scale * chroma_scale);
  EXACT Real total = lightness * lightness + chroma * chroma + hue * (hue + rotation * chroma);
  EXACT Real units = total * kDifferenceScale * inverse_root(total * (denominator * denominator)) + 0.5f;
  return to_int(units);
}
