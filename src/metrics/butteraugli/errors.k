// From the bands of two pictures to the map. `r` is always the reference's value, and `d` the other's.

// How far d falls short of the corridor from low r to high r; negative beyond it.
FN Real outside(Real r, Real d, f32 low, f32 high) {
  EXACT Real first = low * r;
  EXACT Real second = high * r;
  EXACT Real distance = min(max(d, min(first, second)), max(first, second)) - d;
  return distance;
}

FN Real weighted_squares(Triple r, Triple d, f32 of_x, f32 of_y, f32 of_b) {
  Triple gap = without(r, d);
  EXACT Real sum = of_x * (gap.x * gap.x) + of_y * (gap.y * gap.y) + of_b * (gap.b * gap.b);
  return sum;
}

FN Real low_error(Triple r, Triple d) {
  return weighted_squares(r, d, 29.2353798f, 0.844626971f, 0.703646628f);
}
FN Real middle_error(Triple r, Triple d) { return weighted_squares(r, d, 2150.0f, 10.6195433f, 16.2176043f); }

FN Real lopsided_square(Real r, Real d) {
  EXACT Real gap = r - d;
  Real beyond = outside(r, d, 0.4f, 1.0f);
  EXACT Real sum = gap * gap + beyond * beyond;
  return sum;
}

FN Real with_high_error(Real ac, FineBands r, FineBands d) {
  EXACT Real sum =
      ac + (320.0f * lopsided_square(r.high_x, d.high_x) + 1.20652562f * lopsided_square(r.high_y, d.high_y));
  return sum;
}

FN Real with_mask_error(Real ac, Real r, Real d) {
  EXACT Real gap = r - d;
  EXACT Real sum = ac + 10.0f * (gap * gap);
  return sum;
}

// The error that is summed along lines. A band's gain is kappa sqrt(w) N / 8.5, and its norm is N.
FN Real line_term(i32 band, Real r, Real d) {
  f32 gains[kLineBands] = {6593125.0f, 57076445.5f, 48205.2359f, 1400634.59f, 3.09198253f, 3.53503966f};
  f32 norms[kLineBands] = {1009002.71f, 130262060.0f, 8051.15833f, 4498534.45f, 5.0f, 71.7800275f};
  EXACT Real term = rounded_quotient(gains[band], norms[band] + 0.5f * (abs(r) + abs(d))) *
                    (0.707106781f * (r - d) + 0.574456265f * outside(r, d, 0.55f, 1.05f));
  return term;
}

// The three smallest of some values, in rising order.
struct Smallest {
  Real first;
  Real second;
  Real third;
};

// Stands for the mask outside the picture.
CONST f32 kNoMask = 1e30f;

FN Smallest start_erosion(Real own) {
  EXACT Smallest smallest;
  smallest.first = own;
  smallest.second = own + own;
  smallest.third = smallest.second;
  return smallest;
}

FN Smallest erode(IN(Smallest) before, Real value) {
  Smallest smallest;
  smallest.first = min(before.first, value);
  smallest.second = min(before.second, max(before.first, value));
  smallest.third = min(before.third, max(before.second, value));
  return smallest;
}

// The weights of the two errors.
struct Masking {
  Real ac;
  Real dc;
};

FN Masking masking_of(Smallest smallest) {
  EXACT Real eroded = 0.45f * smallest.first + 0.3f * smallest.second + 0.25f * smallest.third;
  EXACT Real ac = 1.0f + rounded_quotient(2.54859448f, 0.451936922f * eroded + 0.829591755f);
  EXACT Real dc = 1.0f + rounded_quotient(0.505054525f, 3.87449419f * eroded + 0.200255785f);
  EXACT Masking masking;
  masking.ac = ac * ac;
  masking.dc = dc * dc;
  return masking;
}

FN Real map_value(Masking masking, Real ac, Real dc) {
  EXACT Real value = root_of(masking.ac * ac + masking.dc * dc) * 0.070922241f;
  return value;
}

FN Real with_half_map(Real own, Real of_half) {
  EXACT Real value = 0.85f * own + 0.5f * of_half;
  return value;
}

// From 2^-16 to 2^17, or else 0: what the powers have room for. Black against white is below 2^12.
FN Real pooled_value(Real value) { return pick(value > 1.52587891e-5f, min(value, 131072.0f), 0.0f); }

struct Powers {
  Real of[kPowerSums];
};

// No one float holds all twelfth powers, so values up to 1 are first multiplied by 2^8, and others by 2^-8.
FN Powers powers_of(Real value) {
  EXACT Powers powers;
  powers.of[0] = value * value * value;
  powers.of[1] = powers.of[0] * powers.of[0];
  EXACT Real sixth = powers.of[1] * pick(value > 1.0f, 3.55271368e-15f, 281474976710656.0f);
  EXACT Real twelfth = sixth * sixth;
  powers.of[2] = pick(value > 1.0f, 0.0f, twelfth);
  powers.of[3] = pick(value > 1.0f, twelfth, 0.0f);
  return powers;
}
