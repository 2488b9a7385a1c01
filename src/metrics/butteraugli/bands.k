// From linear RGB to four bands of frequency: one formula for scalar code, vectors and kernels.

// X, Y and B; or R, G and B; or the three cones.
struct Triple {
  Real x;
  Real y;
  Real b;
};

FN Triple triple(Real x, Real y, Real b) {
  Triple all;
  all.x = x;
  all.y = y;
  all.b = b;
  return all;
}

CONST f32 kLongFloor = 1.75574836f;
CONST f32 kShortFloor = 12.2264547f;

FN Triple cones_of(Triple light, f32 intensity) {
  EXACT Triple cones;
  cones.x =
      intensity * (0.299565503f * light.x + 0.633730878f * light.y + 0.0777056178f * light.b) + kLongFloor;
  cones.y =
      intensity * (0.221586911f * light.x + 0.69391388f * light.y + 0.0987313588f * light.b) + kLongFloor;
  cones.b = intensity * (0.02f * (light.x + light.y) + 0.20480129f * light.b) + kShortFloor;
  return cones;
}

// A cone's response, times a gain that falls with the light around it. The gain has libjxl's logarithm, a
// ratio of quadratics in a significand from 2/3 to 4/3, over the same denominator.
FN Real adapted(Real own, Real around, f32 least) {
  Real level = max(around, least);
  EXACT Real argument = level + 9.97106358f;
  Int offset_bits = real_bits(argument) - 0x3f2aaaab;
  EXACT Real f = real_from_bits((offset_bits & 0x7fffff) + 0x3f2aaaab) - 1.0f;
  EXACT Real above = -1.85038334e-6f + f * (1.42871605f + f * 0.742458733f);
  EXACT Real below = 0.990328143f + f * (1.00967186f + f * 0.17409343f);
  EXACT Real gamma = (13.3396267f * to_real(offset_bits >> 23) - 23.1604624f) * below + 13.3396267f * above;
  EXACT Real response = own * max(rounded_quotient(gamma, below * level), 0.0001f);
  return max(response, least);
}

FN Triple to_opponent(Triple light, Triple blurred_light, f32 intensity) {
  Triple own = cones_of(light, intensity);
  Triple around = cones_of(blurred_light, intensity);
  Real first = adapted(own.x, around.x, kLongFloor);
  Real second = adapted(own.y, around.y, kLongFloor);
  EXACT Triple planes;
  planes.x = first - second;
  planes.y = first + second;
  planes.b = adapted(own.b, around.b, kShortFloor);
  return planes;
}

FN Triple without(Triple planes, Triple blurred) {
  EXACT Triple rest;
  rest.x = planes.x - blurred.x;
  rest.y = planes.y - blurred.y;
  rest.b = planes.b - blurred.b;
  return rest;
}

FN Real within(Real value, f32 limit) { return min(max(value, -limit), limit); }

FN Real shrink(Real value, f32 limit) {
  EXACT Real result = value - within(value, limit);
  return result;
}

FN Real boost(Real value, f32 limit) {
  EXACT Real result = value + within(value, limit);
  return result;
}

FN Real knee(Real value, f32 limit) {
  Real inner = within(value, limit);
  EXACT Real result = inner + 0.724216146f * (value - inner);
  return result;
}

FN Triple low_band(Triple low) {
  EXACT Triple band;
  band.x = 33.8328372f * low.x;
  band.y = 14.4582681f * low.y;
  band.b = 49.8798465f * (low.b - 0.362267052f * low.y);
  return band;
}

FN Triple middle_band(Triple middle) {
  return triple(shrink(middle.x, 0.29f), boost(middle.y, 0.1f), middle.b);
}

// What is left above the middle band, where Y weakens X. B has no such part.
FN Triple top_planes(Triple rest, Triple middle) {
  EXACT Triple top = without(rest, middle);
  top.x = top.x * (0.653020556f + rounded_quotient(15.9610544f, 46.0f + top.y * top.y));
  return top;
}

struct FineBands {
  Real high_x;
  Real high_y;
  Real ultra_x;
  Real ultra_y;
};

FN FineBands fine_bands(Real top_x, Real top_y, Real blurred_x, Real blurred_y) {
  Real high_y = knee(blurred_y, 28.4691807f);
  EXACT FineBands bands;
  bands.high_x = shrink(blurred_x, 1.5f);
  bands.high_y = boost(2.155f * high_y, 0.132f);
  bands.ultra_x = shrink(top_x - blurred_x, 0.04f);
  bands.ultra_y = 2.69313764f * knee(top_y - high_y, 5.19175295f);
  return bands;
}

FN Real root_of(Real value) {
  EXACT Real root = value * inverse_root(value);
  return root;
}

// What the mask is blurred from. The subtrahend is the root at no detail.
FN Real activity(FineBands bands) {
  EXACT Real x = 2.5f * (bands.ultra_x + bands.high_x);
  EXACT Real y = 0.4f * (bands.ultra_y + bands.high_y);
  EXACT Real excess = root_of(6.1942408f * (root_of(x * x + y * y) + 12.6105059f)) - 8.83812822f;
  return max(excess, 0.0f);
}
