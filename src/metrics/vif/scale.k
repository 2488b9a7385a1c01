// The sums of one scale over one tile. VARIANT 0: scale 0 with 8-bit samples; 1 to 4: scales 0 to 3 with 16.
// In each step a work item filters one column into shared memory, and then a run of one row from it.
#include "metrics/vif/constants.h"
#include "metrics/vif/kernel_parameters.h"
#include "metrics/vif/variance_split.k"

CONST i32 kScale = VARIANT == 0 ? 0 : VARIANT - 1;
CONST i32 kRadius = 8 >> kScale;
CONST i32 kRun = 7;

// With rows 132 words apart and runs 7 apart, 32 neighbouring work items read 32 different banks.
// Channel 0 holds both means, and 1 to 3 the products.
struct Shared {
  u32 filtered[4][kStepRows][132];
  u32 packed_logs[2048];  // two entries in each word; scattered reads are far cheaper here
};
KERNEL(ScaleParameters, Shared, 128)

// A stretch of a column or a row, in registers.
struct Line {
  u32 at[kStepRows + 2 * kRadius];
};

struct Run {
  u32 at[kRun];
};

// Modulo 2^32.
FN u32 blur(IN(Line) line, i32 first) {
  u32 sum = u32(tap_of(kScale, 0)) * line.at[first + kRadius];
  UNROLL for (i32 k = 1; k <= kRadius; ++k) {
    sum += u32(tap_of(kScale, k)) * (line.at[first + kRadius - k] + line.at[first + kRadius + k]);
  }
  return sum;
}

FN Line high_halves(IN(Line) line) {
  Line high;
  UNROLL for (i32 i = 0; i < kStepRows + 2 * kRadius; ++i) high.at[i] = line.at[i] >> 16;
  return high;
}

// The 48-bit blur of 32-bit values, rounded by 16 bits. The wrapped sum less that of the high halves is
// the sum of the low halves, and both of these fit.
FN u32 blur_rounded(IN(Line) line, IN(Line) high, i32 first) {
  u32 high_sum = blur(high, first);
  return high_sum + ((blur(line, first) - (high_sum << 16) + 32768u) >> 16);
}

FN void filter_products(i32 channel, IN(Line) first, IN(Line) second) {
  Line products;
  UNROLL for (i32 i = 0; i < kStepRows + 2 * kRadius; ++i) products.at[i] = first.at[i] * second.at[i];
  Line high = high_halves(products);
  UNROLL for (i32 row = 0; row < kStepRows; ++row) {
    sh.filtered[channel][row][local_id()] =
        VARIANT == 0 ? blur(products, row) : blur_rounded(products, high, row);
  }
}

// 8-bit samples stay as they are, since their sums need no rounding. Others are scaled to 16 bits.
FN void filter_column(i32 top) {
  i32 x = reflect_once(group_x() * kTileWidth + local_id() - kRadius, p.level.width);
  i32 up = VARIANT == 1 ? 16 - p.level.bits : 0;
  Line reference;
  Line distorted;
  UNROLL for (i32 i = 0; i < kStepRows + 2 * kRadius; ++i) {
    i32 at = reflect_once(top + i - kRadius, p.level.height) * p.level.stride + x;
    reference.at[i] = load_sample(VARIANT != 0, p.level.reference, at) << up;
    distorted.at[i] = load_sample(VARIANT != 0, p.level.distorted, at) << up;
  }
  i32 down = VARIANT == 0 ? 8 : 16;
  u32 rounding = 1u << (down - 1);
  UNROLL for (i32 row = 0; row < kStepRows; ++row) {
    sh.filtered[0][row][local_id()] =
        (blur(reference, row) + rounding) >> down | (blur(distorted, row) + rounding) >> down << 16;
  }
  filter_products(1, reference, reference);
  filter_products(2, distorted, distorted);
  filter_products(3, reference, distorted);
}

FN i32 run_row() { return local_id() & (kStepRows - 1); }
FN i32 run_start() { return (local_id() >> 3) * kRun; }

FN Line read_row(i32 channel) {
  Line line;
  UNROLL for (i32 i = 0; i < kStepRows + 2 * kRadius; ++i) {
    line.at[i] = i < kRun + 2 * kRadius ? sh.filtered[channel][run_row()][run_start() + i] : 0u;
  }
  return line;
}

FN Run covariances(i32 channel, IN(Run) first_mean, IN(Run) second_mean) {
  Line products = read_row(channel);
  Line high = high_halves(products);
  Run result;
  UNROLL for (i32 i = 0; i < kRun; ++i) {
    result.at[i] = blur_rounded(products, high, i) -
                   u32((mul_wide(first_mean.at[i], second_mean.at[i]) + u64(0x80000000u)) >> 32);
  }
  return result;
}

FN void load_logs() {
  UNROLL for (i32 i = 0; i < 2048; i += kThreads) sh.packed_logs[i + local_id()] =
      load_u32(p.packed_logs, i + local_id());
}

// The value has at least 18 bits, unless samples exceed their depth; then too the table is not overrun.
FN u32 fixed_log(u32 value) {
  i32 exponent = bit_length(value | 1u) - 1;
  u32 top = value << (31 - exponent);
  u32 entry = sh.packed_logs[top >> 20 & 2047u] >> (top >> 15 & 16u) & 65535u;
  return 2048u * u32(exponent) + ((entry + (top >> 16 & 7u)) >> 3);
}

// Of one work item.
struct Totals {
  u32 flat_count;
  u64 flat_variance;
  u32 reference;
  u32 first_kept;
  u32 second_kept;
};

FN void add_kept(u32 residual, u32 first_signal, u32 second_signal, INOUT(Totals) totals) {
  u32 noise = residual + u32(kNoiseVariance);
  u32 noise_log = fixed_log(noise);
  totals.first_kept += fixed_log(noise + first_signal) - noise_log;
  if (p.limit_count > 1) totals.second_kept += fixed_log(noise + second_signal) - noise_log;
}

// Returns true, and adds no kept information, where only binary64 can tell it. Neighbouring work items seldom
// agree, so nothing branches: a pixel that keeps no information gets no signal.
FN bool add_pixel(bool inside, u32 a, u32 b, u32 c, INOUT(Totals) totals) {
  bool detailed = inside && i32(a) >= kNoiseVariance;
  bool is_flat = inside && !detailed;
  u32 distorted = u32(max(i32(b), 0));
  totals.flat_count += is_flat ? 1u : 0u;
  totals.flat_variance += u64(is_flat ? distorted : 0u);
  u32 variance = u32(max(i32(a), kNoiseVariance));
  u32 information = fixed_log(variance + u32(kNoiseVariance)) - u32(kLogOfNoise);
  totals.reference += detailed ? information : 0u;

  bool keeps = detailed && min(i32(b), i32(c)) > 0;
  u32 covariance = keeps ? c : 1u;
  Split split = split_in_integers(variance, distorted, covariance);
  bool doubtful = keeps && (split.doubtful || f32(i32(covariance)) >= f32(i32(variance)) * p.exact_gain);
  u32 signal = doubtful ? 0u : split.signal;
  add_kept(split.residual, limit_signal(signal, variance, p.first_limit),
           limit_signal(signal, variance, p.second_limit), totals);
  return doubtful;
}

// An index that is not a constant would move the run out of registers.
FN u32 pick(IN(Run) values, i32 index) {
  u32 value = 0u;
  UNROLL for (i32 i = 0; i < kRun; ++i) value += values.at[i] * (1u << index >> i & 1u);
  return value;
}

FN void add_run(i32 pixels, INOUT(Totals) totals) {
  Line means = read_row(0);
  Line distorted_means = high_halves(means);
  Run reference_mean;
  Run distorted_mean;
  UNROLL for (i32 i = 0; i < kRun; ++i) {
    distorted_mean.at[i] = blur(distorted_means, i);
    reference_mean.at[i] = blur(means, i) - (distorted_mean.at[i] << 16);
  }
  Run a = covariances(1, reference_mean, reference_mean);
  Run b = covariances(2, distorted_mean, distorted_mean);
  Run c = covariances(3, reference_mean, distorted_mean);

  u32 doubtful = 0u;
  UNROLL for (i32 i = 0; i < kRun; ++i) {
    doubtful |= add_pixel(i < pixels, a.at[i], b.at[i], c.at[i], totals) ? 1u << i : 0u;
  }
  while (doubtful != 0u) {
    i32 i = bit_length(doubtful) - 1;
    doubtful ^= 1u << i;
    u32 variance = pick(a, i);
    Split split = split_in_binary64(variance, pick(b, i), pick(c, i));
    add_kept(split.residual, limit_signal_exactly(split.signal, variance, p.first_limit),
             limit_signal_exactly(split.signal, variance, p.second_limit), totals);
  }
}

FN void run() {
  load_logs();
  Totals totals = {0u, u64(0), 0u, 0u, 0u};
  i32 first_row = group_y() * p.steps * kStepRows;
  i32 end_row = min(first_row + p.steps * kStepRows, p.level.height);
  i32 pixels = p.level.width - group_x() * kTileWidth - run_start();
  ROLLED for (i32 top = first_row; top < end_row; top += kStepRows) {
    filter_column(top);
    group_barrier();
    if (pixels > 0 && top + run_row() < end_row) add_run(pixels, totals);
    group_barrier();
  }
  if (p.first_limit_sum == kKeptInformation) {
    group_sum_into(p.sums, kFlatCount, u64(totals.flat_count));
    group_sum_into(p.sums, kFlatVariance, totals.flat_variance);
    group_sum_into(p.sums, kReferenceInformation, u64(totals.reference));
  }
  group_sum_into(p.sums, p.first_limit_sum, u64(totals.first_kept));
  if (p.limit_count > 1) group_sum_into(p.sums, p.first_limit_sum + 1, u64(totals.second_kept));
}
