// From linear RGB to the planes X, Y and B, which take the places of r, g and b.

CONST f32 kConeBias = 0.00379307326f;

// x^(1/3) within 5e-7 of itself, for 0 and up to 100: a guess, and a Chebyshev interpolant of what it
// lacks.
FN Real quick_cube_root(Real x) {
  Real r = guess_inverse_root(x, 3, 0x54a1b000);
  EXACT Real guess = x * (r * r);
  EXACT Real e = 1.0f - guess * r;
  EXACT Real root =
      guess * (1.0f + e * (0.666650721f + e * (0.555541295f + e * (0.499652501f + e * 0.458079586f))));
  return root;
}

FN Rgb to_opponent(Rgb light) {
  EXACT Real long_cone = 0.3f * light.r + 0.622f * light.g + (0.078f * light.b + kConeBias);
  EXACT Real middle_cone = long_cone + 0.07f * (light.g - light.r);
  EXACT Real short_cone =
      0.243422689f * light.r + 0.204767444f * light.g + (0.551809867f * light.b + kConeBias);
  Real l = quick_cube_root(max(long_cone, 0.0f));
  Real m = quick_cube_root(max(middle_cone, 0.0f));
  Real s = quick_cube_root(max(short_cone, 0.0f));
  EXACT Real luminance = 0.5f * (l + m);
  EXACT Rgb planes;
  planes.r = 7.0f * (l - m) + 0.42f;
  planes.g = luminance - 0.145954201f;  // 0.01, less the response to black, which cancels in the other two
  planes.b = (s - luminance) + 0.55f;
  return planes;
}
