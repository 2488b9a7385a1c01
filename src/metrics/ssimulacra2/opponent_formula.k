// From linear RGB to the planes X, Y and B, which take the places of r, g and b.

// x^(1/3) within 5e-7 of itself, for x from 1e-27 to 100: a guess, and a Chebyshev interpolant of what it
// lacks.
FN Real quick_cube_root(Real x) {
  Real r = guess_inverse_root(x, 3, 0x54a1b000);
  EXACT Real guess = x * (r * r);
  EXACT Real e = 1.0f - guess * r;
  EXACT Real root =
      guess * (1.0f + e * (0.666650721f + e * (0.555541295f + e * (0.499652501f + e * 0.458079586f))));
  return root;
}

FN Real cone_response(Real light) {
  // The floor stands for 0, and its root is lost in rounding.
  EXACT Real response = quick_cube_root(max(light + 0.00379307326f, 1e-27f)) - 0.155954201f;
  return response;
}

FN Rgb to_opponent(Rgb light) {
  EXACT Real from_blue = 0.078f * light.b;
  EXACT Real l = cone_response(0.3f * light.r + 0.622f * light.g + from_blue);
  EXACT Real m = cone_response(0.23f * light.r + 0.692f * light.g + from_blue);
  EXACT Real s = cone_response(0.243422689f * light.r + 0.204767444f * light.g + 0.551809867f * light.b);
  EXACT Real luminance = 0.5f * (l + m);
  EXACT Rgb planes;
  planes.r = 7.0f * (l - m) + 0.42f;
  planes.g = luminance + 0.01f;
  planes.b = (s - luminance) + 0.55f;
  return planes;
}
