// The two pictures' coefficients at one position.

struct Pair {
  i32 reference;
  i32 distorted;
};

FN Pair load_pair(bool finest, Address band, i32 index) {
  Pair pair;
  if (finest) {
    u32 both = load_u32(band, index);
    pair.reference = i32(both << 16) >> 16;
    pair.distorted = i32(both) >> 16;
  } else {
    u32x2 both = load_u32x2(band, index);
    pair.reference = i32(both.x);
    pair.distorted = i32(both.y);
  }
  return pair;
}

FN void store_pair(bool finest, Address band, i32 index, Pair pair) {
  if (finest) {
    store_u32(band, index, (u32(pair.reference) & 65535u) | u32(pair.distorted) << 16);
  } else {
    u32x2 both = {u32(pair.reference), u32(pair.distorted)};
    store_u32x2(band, index, both);
  }
}
