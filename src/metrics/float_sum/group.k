// The device's half of words.k, for a group of 8 runs whose work items each have one column of a run.
// The includer's shared memory has `values`, with kRunValues for each sum.

FN void put_column_sum(i32 sum, f32 value) {
  sh.values[sum * kRunValues + local_id() + local_id() / kRunColumns] = value;
}

// Follows put_column_sum() of each of `count` sums by every work item.
FN void add_runs(Address words, i32 count) {
  group_barrier();
  if (local_id() >= count * kGroupRuns) return;
  f32 parts[kRunParts] = {0.0f, 0.0f, 0.0f, 0.0f};
  UNROLL for (i32 i = 0; i < kRunColumns; ++i) {
    EXACT f32 part = parts[i % kRunParts] + sh.values[local_id() * (kRunColumns + 1) + i];
    parts[i % kRunParts] = part;
  }
  EXACT f32 total = (parts[0] + parts[2]) + (parts[1] + parts[3]);
  u32 bits = f32_bits(total);
  if (total > 0.0f)
    atomic_add_u64(words, local_id() / kGroupRuns * kSumWords + word_of(bits), share_of(bits));
}
