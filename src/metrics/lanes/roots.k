// Roots from sums and products alone, which every processor rounds alike. They are within 3 ulp.
//
// If r is near x^(-1/n) and e = 1 - x r^n, the root is r (1 - e)^(-1/n). Each function starts from a guess,
// and twice applies the first terms of that series.

// Within 4% of x^(-1/n), since a float's bits are nearly linear in its logarithm. `bias` is found by search.
FN Real guess_inverse_root(Real x, i32 n, i32 bias) {
  return real_from_bits(less_upper_half(bias, real_bits(x), 65536 / n));
}

// x^(-1/2), with x raised to 1e-30 if it is less. So x * inverse_root(x) is a square root that is 0 at 0.
FN Real inverse_root(Real x) {
  Real safe = max(x, 1e-30f);
  EXACT Real r = guess_inverse_root(safe, 2, 0x5f36f000);
  EXACT Real e = 1.0f - safe * r * r;
  r = r + r * e * (0.5f + 0.375f * e);
  r = r + 0.5f * r * (1.0f - safe * r * r);
  return r;
}

// x^(1/3), for x from 2^-7 to 8.
FN Real cube_root(Real x) {
  EXACT Real r = guess_inverse_root(x, 3, 0x54a1b000);
  EXACT Real e = 1.0f - (x * r) * (r * r);
  r = r + r * e * (0.333333333f + 0.222222222f * e);
  EXACT Real root = x * r * r;
  e = 1.0f - root * r;
  root = root + root * e * (0.666666667f + 0.555555556f * e);
  return root;
}

// x^(2/5), for x from 0.08 to 2.6.
FN Real two_fifths_power(Real x) {
  EXACT Real r = guess_inverse_root(x, 5, 0x4c2b2000);
  EXACT Real square = r * r;
  EXACT Real e = 1.0f - (x * r) * (square * square);
  r = r + r * e * (0.2f + 0.12f * e);
  square = r * r;
  EXACT Real power = x * r * square;
  e = 1.0f - power * square;
  power = power + power * e * (0.6f + 0.48f * e);
  return power;
}
