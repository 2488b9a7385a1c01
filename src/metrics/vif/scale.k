// The sums of one scale over one tile. VARIANT 0: scale 0 with 8-bit samples; 1 to 4: scales 0 to 3 with 16.
// VARIANT 5 to 9: the same for a ladder's followers. Branches around the filters make NVIDIA's Vulkan
// code take a quarter longer. In each step a work item filters one column into shared memory, and then a run
// of one row from it.
#include "metrics/vif/constants.h"
#include "metrics/vif/kernel_parameters.h"
#include "metrics/vif/variance_split.k"

CONST bool kFollows = VARIANT >= kFirstFollower;
CONST i32 kForm = VARIANT % kFirstFollower;
CONST i32 kScale = kForm == 0 ? 0 : kForm - 1;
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
        kForm == 0 ? blur(products, row) : blur_rounded(products, high, row);
  }
}

// 8-bit samples stay as they are, since their sums need no rounding. Others are scaled to 16 bits.
FN void filter_column(i32 top) {
  i32 x = reflect_once(group_x() * kTileWidth + local_id() - kRadius, p.level.width);
  i32 up = kForm == 1 ? 16 - p.level.bits : 0;
  Line reference;
  Line distorted;
  UNROLL for (i32 i = 0; i < kStepRows + 2 * kRadius; ++i) {
    i32 at = reflect_once(top + i - kRadius, p.level.height) * p.level.stride + x;
    reference.at[i] = load_sample(kForm != 0, p.level.reference, at) << up;
    distorted.at[i] = load_sample(kForm != 0, p.level.distorted, at) << up;
  }
  i32 down = kForm == 0 ? 8 : 16;
  u32 rounding = 1u << (down - 1);
  UNROLL for (i32 row = 0; row < kStepRows; ++row) {
    u32 reference_mean = kFollows ? 0u : (blur(reference, row) + rounding) >> down;
    sh.filtered[0][row][local_id()] = reference_mean | (blur(distorted, row) + rounding) >> down << 16;
  }
  if (!kFollows) filter_products(1, reference, reference);
  filter_products(2, reference, distorted);
  filter_products(3, distorted, distorted);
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

// Takes a run of the reference's means, or with `part` 1 of its variances, from a ladder's leader, or leaves
// it for the followers.
FN void share(i32 top, i32 part, INOUT(Run) values) {
  i32 first = (top / kStepRows * p.columns + group_x()) * kStepWords + part * kRun * kThreads + local_id();
  if (kFollows) {
    UNROLL for (i32 i = 0; i < kRun; ++i) values.at[i] = load_u32(p.reference_moments, first + i * kThreads);
  } else if (p.reference_moments != Address(0)) {
    UNROLL for (i32 i = 0; i < kRun; ++i) store_u32(p.reference_moments, first + i * kThreads, values.at[i]);
  }
}

FN void share_variances(i32 top) {
  if (!kFollows && p.reference_moments == Address(0)) return;
  Run variances;
  UNROLL for (i32 i = 0; i < kRun; ++i) variances.at[i] = sh.filtered[0][run_row()][run_start() + i];
  share(top, 1, variances);
  UNROLL for (i32 i = 0; i < kRun; ++i) sh.filtered[0][run_row()][run_start() + i] = variances.at[i];
}

// Each run's variances and covariance replace channels 0 to 2, once every work item has read the channel.
// Loops stay rolled where they can, since the kernel would otherwise outgrow the instruction cache.
FN void filter_run(i32 top) {
  Line means = read_row(0);
  Line distorted_means = high_halves(means);
  Run first_mean;
  Run distorted_mean;
  UNROLL for (i32 i = 0; i < kRun; ++i) {
    distorted_mean.at[i] = blur(distorted_means, i);
    first_mean.at[i] = kFollows ? 0u : blur(means, i) - (distorted_mean.at[i] << 16);
  }
  share(top, 0, first_mean);
  Run second_mean = kFollows ? distorted_mean : first_mean;
  ROLLED for (i32 channel = kFollows ? 2 : 1; channel < 4; ++channel) {
    Line products = read_row(channel);
    Line high = high_halves(products);
    group_barrier();
    UNROLL for (i32 i = 0; i < kRun; ++i) {
      u32 product_of_means = u32((mul_wide(first_mean.at[i], second_mean.at[i]) + u64(0x80000000u)) >> 32);
      sh.filtered[channel - 1][run_row()][run_start() + i] =
          blur_rounded(products, high, i) - product_of_means;
    }
    first_mean = second_mean;
    second_mean = distorted_mean;
  }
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

FN void add_pixel(i32 a, i32 b, i32 c, INOUT(Totals) totals) {
  if (a < kNoiseVariance) {
    totals.flat_count += 1u;
    totals.flat_variance += u64(u32(max(b, 0)));
    return;
  }
  u32 variance = u32(a);
  totals.reference += fixed_log(variance + u32(kNoiseVariance)) - u32(kLogOfNoise);
  if (min(b, c) <= 0) return;

  Split split = split_in_integers(variance, u32(b), u32(c));
  u32 first_signal = limit_signal(split.signal, variance, p.first_limit);
  u32 second_signal = limit_signal(split.signal, variance, p.second_limit);
  if (split.doubtful || f32(c) >= f32(a) * p.exact_gain) {
    split = split_in_binary64(variance, u32(b), u32(c));
    first_signal = limit_signal_exactly(split.signal, variance, p.first_limit);
    second_signal = limit_signal_exactly(split.signal, variance, p.second_limit);
  }
  u32 noise = split.residual + u32(kNoiseVariance);
  u32 noise_log = fixed_log(noise);
  totals.first_kept += fixed_log(noise + first_signal) - noise_log;
  if (p.limit_count > 1) totals.second_kept += fixed_log(noise + second_signal) - noise_log;
}

FN i32 result_at(i32 channel, i32 i) { return i32(sh.filtered[channel][run_row()][run_start() + i]); }

FN void run() {
  load_logs();
  Totals totals = {0u, u64(0), 0u, 0u, 0u};
  i32 first_row = group_y() * p.steps * kStepRows;
  i32 end_row = min(first_row + p.steps * kStepRows, p.level.height);
  i32 pixels = p.level.width - group_x() * kTileWidth - run_start();
  ROLLED for (i32 top = first_row; top < end_row; top += kStepRows) {
    filter_column(top);
    group_barrier();
    filter_run(top);
    share_variances(top);
    i32 count = top + run_row() < end_row ? min(pixels, kRun) : 0;
    ROLLED for (i32 i = 0; i < count; ++i)
        add_pixel(result_at(0, i), result_at(2, i), result_at(1, i), totals);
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
