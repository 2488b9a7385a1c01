// Planes of floats with packed rows, which lie one after the other. Together they may pass 2^31 values.

FN Address plane_at(Address first, i32 plane, i32 width, i32 height) {
  return first + mul_wide(u32(4 * plane), u32(width * height));
}
