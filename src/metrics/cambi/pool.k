// One pass of the radix selection over kPoolValues values of one scale's map. Each group first reads the
// known digits of the smallest pooled key from the histograms. It then counts the next digit of the keys that
// begin so, or, in the last pass, adds up the pooled values. Usually fewer values are above 0 than are
// pooled, and only the last pass has work.
#include "metrics/cambi/kernel_parameters.h"

CONST i32 kRunLength = 16;

struct Shared {
  u32 histogram[kDigitValues];
  u32 run_totals[kDigitValues / kRunLength];
  u32 digit;
  u32 rank;
};
KERNEL(PoolParameters, Shared, 256)

#include "metrics/cambi/histogram.k"

// Returns the histogram's total. If that is at least `rank`, sh.digit is the digit of the key with that rank
// from the top, and sh.rank is its rank among the keys that share the digit.
FN u32 find_rank(i32 scale, i32 digit, u32 rank) {
  for (i32 i = local_id(); i < kDigitValues; i += kThreads) {
    sh.histogram[i] = load_u32(p.histograms, first_counter(scale, digit) + i);
  }
  group_barrier();
  if (local_id() < kDigitValues / kRunLength) {
    u32 run_total = 0u;
    UNROLL for (i32 i = 0; i < kRunLength; ++i) run_total += sh.histogram[local_id() * kRunLength + i];
    sh.run_totals[local_id()] = run_total;
  }
  group_barrier();

  u32 total = 0u;
  u32 above = 0u;
  UNROLL for (i32 i = 0; i < kDigitValues / kRunLength; ++i) {
    total += sh.run_totals[i];
    above += i > local_id() ? sh.run_totals[i] : 0u;
  }
  if (local_id() < kDigitValues / kRunLength && above < rank && rank <= above + sh.run_totals[local_id()]) {
    i32 value = (local_id() + 1) * kRunLength - 1;
    for (; above + sh.histogram[value] < rank; --value) above += sh.histogram[value];
    sh.digit = u32(value);
    sh.rank = rank - above;
  }
  group_barrier();
  return total;
}

// Negative for a value of 0, and past the end of the map.
FN i32 load_key(i32 first_value, i32 index, i32 count) {
  u32 pattern = load_u32(p.maps, first_value + min(index, count - 1));
  return index < count ? i32(pattern - kHalfPattern) : -1;
}

FN void run() {
  i32 scale = group_y();
  i32 count = side_at_scale(p.width, scale) * side_at_scale(p.height, scale);
  if (group_x() * kPoolValues >= count) return;
  bool last = p.known_digits == kKeyDigits;

  u32 rank = u32(p.pooled[scale]);
  u32 prefix = 0u;
  bool takes_all = false;
  for (i32 digit = 0; digit < p.known_digits && !takes_all; ++digit) {
    u32 total = find_rank(scale, digit, rank);
    takes_all = total < rank;
    if (takes_all && (total == 0u || !last)) return;
    if (!takes_all) {
      prefix = prefix << kDigitBits | sh.digit;
      rank = sh.rank;
    }
  }

  i32 first_value = first_value_of_scale(p.width, p.height, scale);
  i32 keys[kPoolValues / kThreads];
  UNROLL for (i32 i = 0; i < kPoolValues / kThreads; ++i) {
    keys[i] = load_key(first_value, group_x() * kPoolValues + i * kThreads + local_id(), count);
  }
  if (last) {
    // The values that tie with the smallest pooled one are added all at once.
    u64 sum = !takes_all && group_x() == 0 && local_id() == 0 ? u64(rank) * key_to_fixed(prefix) : u64(0);
    i32 smallest = takes_all ? 0 : i32(prefix) + 1;
    UNROLL for (i32 i = 0; i < kPoolValues / kThreads; ++i) {
      sum += keys[i] >= smallest ? key_to_fixed(u32(keys[i])) : u64(0);
    }
    group_sum_into(p.sums, scale, sum);
  } else {
    clear_histogram();
    UNROLL for (i32 i = 0; i < kPoolValues / kThreads; ++i) {
      if (key_prefix(u32(keys[i]), p.known_digits) == prefix) {
        shared_add(sh.histogram[key_digit(u32(keys[i]), p.known_digits)], 1u);
      }
    }
    publish_histogram(scale, p.known_digits);
  }
}
