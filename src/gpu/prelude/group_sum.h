// group_sum_into() from shuffles, for subgroups of 8, 16, 32 or 64. CUDA, HIP and the tests' emulated device
// include this among their primitives, so that the tests cover every size.

FN static void group_sum_into(Address base, i32 index, u64 value) {
  const u32 item = local_id();
  UNROLL for (u32 distance = 32; distance > 0; distance /= 2) {
    if (distance >= subgroup_size()) continue;
    const u64 other = shuffle_down(value, distance);
    // Groups are multiples of 32, so the upper half of a subgroup of 64 may be absent.
    if (distance < 32 || item + distance < group_size()) value += other;
  }
  if (item % subgroup_size() == 0) subgroup_sums()[item / subgroup_size()] = value;
  group_barrier();
  if (item == 0) {
    ROLLED for (u32 i = 1; i * subgroup_size() < group_size(); ++i) value += subgroup_sums()[i];
    if (value != 0) atomic_add_u64(base, index, value);
  }
  group_barrier();
}
