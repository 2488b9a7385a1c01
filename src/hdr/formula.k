// One pixel from Y'CbCr to ICtCp (ITU-R BT.2100), with zimg's roundings: no sum is fused, and no two matrices
// are merged. The includer defines look_up(), half_bits() and nearest_whole().

struct Triple {
  Real x;
  Real y;
  Real z;
};

FN Triple triple(Real x, Real y, Real z) {
  Triple made;
  made.x = x;
  made.y = y;
  made.z = z;
  return made;
}

FN Real weigh(Triple v, f32 x, f32 y, f32 z) {
  EXACT Real sum = (v.x * x + v.y * y) + v.z * z;
  return sum;
}

// Places in a table.
struct Entries {
  Int x;
  Int y;
  Int z;
};

FN Entries entries(Int x, Int y, Int z) {
  Entries made;
  made.x = x;
  made.y = y;
  made.z = z;
  return made;
}

FN Triple look_up_all(Address tables, i32 table, Entries places) {
  Address start = tables + u64(kRealBytes * table);
  return triple(look_up(start, places.x), look_up(start, places.y), look_up(start, places.z));
}

// The table has steps of 2^-15 from -0.5. The product is exact, so fusing it changes nothing. All entries up
// to that of 0 are black, and using only one of them saves room in the cache.
FN Int light_entry(Real signal_value) {
  Real steps = rough_multiply_add(signal_value, Real(32768.0f), Real(16384.0f));
  return nearest_whole(min(max(steps, Real(16384.0f)), Real(65536.0f)));
}

// Of red, green and blue.
FN Entries light_entries(Triple codes, ColourMap map) {
  EXACT Real red = codes.x + codes.z * map.red_cr;
  EXACT Real green = (codes.x + codes.y * map.green_cb) + codes.z * map.green_cr;
  EXACT Real blue = codes.x + codes.y * map.blue_cb;
  return entries(light_entry(red), light_entry(green), light_entry(blue));
}

// From those entries' values to BT.2020 on the display, in units of 100 cd/m^2.
FN Triple on_display(Triple light, ColourMap map, Address tables) {
  if (map.primaries == kBt709Primaries) {
    light = triple(weigh(light, 0.627403915f, 0.329283029f, 0.0433130674f),
                   weigh(light, 0.069097288f, 0.919540405f, 0.0113623152f),
                   weigh(light, 0.0163914394f, 0.0880133063f, 0.895595253f));
  } else if (map.primaries == kP3Primaries) {
    light = triple(weigh(light, 0.753833055f, 0.198597372f, 0.0475695953f),
                   weigh(light, 0.0457438491f, 0.941777229f, 0.0124789309f),
                   weigh(light, -0.0012103403f, 0.0176017173f, 0.983608603f));
  }
  if (map.is_hlg != 0) {
    Real gain =
        look_up(tables + u64(kRealBytes * kGainTable), half_bits(weigh(light, 0.2627f, 0.678f, 0.0593f)));
    EXACT Real shown_red = light.x * gain;
    EXACT Real shown_green = light.y * gain;
    EXACT Real shown_blue = light.z * gain;
    light = triple(shown_red, shown_green, shown_blue);
  }
  return light;
}

// Of L, M and S. This matrix and the next are in 4096ths. Light stays below 31,500, so its binary16 is
// finite. No cone or luminance is negative: red's one negative weight, for P3's blue, is outweighed in each.
FN Triple cones_of(Triple light) {
  return triple(weigh(light, 0.412109375f, 0.52392578125f, 0.06396484375f),
                weigh(light, 0.166748046875f, 0.720458984375f, 0.11279296875f),
                weigh(light, 0.024169921875f, 0.075439453125f, 0.900390625f));
}

FN Entries cone_entries(Triple light) {
  Triple cones = cones_of(light);
  return entries(half_bits(cones.x), half_bits(cones.y), half_bits(cones.z));
}

FN Triple ictcp_of(Triple cones) {
  EXACT Real intensity = (cones.x + cones.y) * 0.5f;
  return triple(intensity, weigh(cones, 1.61376953125f, -3.323486328125f, 1.709716796875f),
                weigh(cones, 4.378173828125f, -4.24560546875f, -0.132568359375f));
}

FN Triple display_light(Triple codes, ColourMap map, Address tables) {
  return on_display(look_up_all(tables, kLightTable, light_entries(codes, map)), map, tables);
}

FN Triple to_ictcp(Triple codes, ColourMap map, Address tables) {
  return ictcp_of(look_up_all(tables, kPqTable, cone_entries(display_light(codes, map, tables))));
}
