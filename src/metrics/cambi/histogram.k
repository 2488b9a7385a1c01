// Histograms of one digit of the keys, for kernels that have sh.histogram and p.histograms.

// Digit 0 is the highest.
FN u32 key_prefix(u32 key, i32 digits) { return key >> (kKeyDigits - digits) * kDigitBits; }
FN u32 key_digit(u32 key, i32 digit) { return key_prefix(key, digit + 1) % u32(kDigitValues); }

FN i32 first_counter(i32 scale, i32 digit) { return (scale * kKeyDigits + digit) * kDigitValues; }

// Every work item must reach these two.
FN void clear_histogram() {
  for (i32 i = local_id(); i < kDigitValues; i += kThreads) sh.histogram[i] = 0u;
  group_barrier();
}

FN void publish_histogram(i32 scale, i32 digit) {
  group_barrier();
  for (i32 i = local_id(); i < kDigitValues; i += kThreads) {
    if (sh.histogram[i] != 0u) atomic_add_u32(p.histograms, first_counter(scale, digit) + i, sh.histogram[i]);
  }
}
