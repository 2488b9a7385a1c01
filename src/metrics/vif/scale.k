// The sums of one scale over one tile. VARIANT 0: scale 0 with 8-bit samples; 1 to 4: scales 0 to 3 with 16.
// In each step a work item filters one column into shared memory, and then a run of one row from it.
#include "metrics/vif/constants.h"
#include "metrics/vif/kernel_parameters.h"
#include "metrics/vif/variance_split.k"

CONST i32 kScale = VARIANT == 0 ? 0 : VARIANT - 1;
CONST i32 kRadius = 8 >> kScale;
CONST i32 kRun = 7;
CONST i32 kLineLength = kStepRows + 2 * kRadius;

// With rows 132 words apart and runs 7 apart, 32 neighbouring work items read 32 different banks.
// Channel 0 holds both means, and 1 to 3 the products.
struct Shared {
  u32 filtered[4][kStepRows][132];
  u32 packed_logs[2048];  // two entries in each word; scattered reads are far cheaper here
};
KERNEL(ScaleParameters, Shared, 128)

// A stretch of a column or a row, in registers.
struct Line {
  u32 at[kLineLength];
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
  UNROLL for (i32 i = 0; i < kLineLength; ++i) high.at[i] = line.at[i] >> 16;
  return high;
}

struct RoughLine {
  f32 at[kLineLength];
};

FN RoughLine roughly(IN(Line) line) {
  RoughLine rough;
  UNROLL for (i32 i = 0; i < kLineLength; ++i) rough.at[i] = f32(line.at[i]);
  return rough;
}

// The 48-bit blur of 32-bit values, rounded by 16 bits. The wrapped sum gives the result's low half, and an
// estimate within 2^15 settles the rest. This one is within 2^13, and runs beside the integer units. Above
// 2^32, a float's significand is the upper 23 bits of a word.
FN u32 blur_rounded(IN(Line) line, IN(RoughLine) rough, i32 first) {
  i32 centre = first + kRadius;
  f32 sum = rough_multiply_add(f32(tap_of(kScale, 0)) / 65536.0f, rough.at[centre], 4294967296.0f);
  UNROLL for (i32 k = 1; k <= kRadius; ++k) {
    sum = rough_multiply_add(f32(tap_of(kScale, k)) / 65536.0f, rough.at[centre - k] + rough.at[centre + k],
                             sum);
  }
  u32 estimate = f32_bits(sum) << 9;
  return estimate + u32(i32(blur(line, first) + 32768u - (estimate << 16)) >> 16);
}

FN void filter_products(i32 channel, IN(Line) first, IN(Line) second) {
  Line products;
  UNROLL for (i32 i = 0; i < kLineLength; ++i) products.at[i] = first.at[i] * second.at[i];
  RoughLine rough = roughly(products);
  UNROLL for (i32 row = 0; row < kStepRows; ++row) {
    sh.filtered[channel][row][local_id()] =
        VARIANT == 0 ? blur(products, row) : blur_rounded(products, rough, row);
  }
}

// 8-bit samples stay as they are, since their sums need no rounding. Others are scaled to 16 bits.
FN void filter_column(i32 top) {
  i32 x = reflect_once(group_x() * kTileWidth + local_id() - kRadius, p.level.width);
  Line reference;
  Line distorted;
  LOAD_COLUMN(reference.at, kLineLength, VARIANT != 0, p.level.reference, p.level.stride, x, top - kRadius,
              p.level.height)
  LOAD_COLUMN(distorted.at, kLineLength, VARIANT != 0, p.level.distorted, p.level.stride, x, top - kRadius,
              p.level.height)
  i32 up = VARIANT == 1 ? 16 - p.level.bits : 0;
  UNROLL for (i32 i = 0; i < kLineLength; ++i) {
    reference.at[i] <<= up;
    distorted.at[i] <<= up;
  }
  filter_products(2, reference, distorted);
  filter_products(3, distorted, distorted);
  i32 down = VARIANT == 0 ? 8 : 16;
  u32 rounding = 1u << (down - 1);
  u32 means[kStepRows];
  UNROLL for (i32 row = 0; row < kStepRows; ++row) means[row] =
      (blur(distorted, row) + rounding) >> down << 16;
  if (p.role != kFollows) {
    UNROLL for (i32 row = 0; row < kStepRows; ++row) means[row] |= (blur(reference, row) + rounding) >> down;
    filter_products(1, reference, reference);
  }
  UNROLL for (i32 row = 0; row < kStepRows; ++row) sh.filtered[0][row][local_id()] = means[row];
}

FN i32 run_row() { return local_id() & (kStepRows - 1); }
FN i32 run_start() { return (local_id() >> 3) * kRun; }

FN Line read_row(i32 channel) {
  Line line;
  UNROLL for (i32 i = 0; i < kLineLength; ++i) {
    line.at[i] = i < kRun + 2 * kRadius ? sh.filtered[channel][run_row()][run_start() + i] : 0u;
  }
  return line;
}

// Of the reference's means along this work item's run. Its variances follow.
FN i32 first_moment(i32 top) { return (top / kStepRows * p.columns + group_x()) * kStepWords + local_id(); }

FN void find_means(i32 top, OUT(Run) reference, OUT(Run) distorted) {
  Line means = read_row(0);
  Line distorted_means = high_halves(means);
  UNROLL for (i32 i = 0; i < kRun; ++i) distorted.at[i] = blur(distorted_means, i);
  if (p.role == kFollows) {
    UNROLL for (i32 i = 0; i < kRun; ++i) reference.at[i] =
        load_u32(p.reference_moments, first_moment(top) + i * kThreads);
    return;
  }
  UNROLL for (i32 i = 0; i < kRun; ++i) reference.at[i] = blur(means, i) - (distorted.at[i] << 16);
  if (p.role == kAlone) return;
  UNROLL for (i32 i = 0; i < kRun; ++i)
      store_u32(p.reference_moments, first_moment(top) + i * kThreads, reference.at[i]);
}

FN void share_variances(i32 top) {
  i32 first = first_moment(top) + kRun * kThreads;
  if (p.role == kLeads) {
    UNROLL for (i32 i = 0; i < kRun; ++i)
        store_u32(p.reference_moments, first + i * kThreads, sh.filtered[0][run_row()][run_start() + i]);
  } else if (p.role == kFollows) {
    UNROLL for (i32 i = 0; i < kRun; ++i) sh.filtered[0][run_row()][run_start() + i] =
        load_u32(p.reference_moments, first + i * kThreads);
  }
}

// Each run's variances and covariance replace channels 0 to 2, once every work item has read the channel.
// Loops stay rolled where they can, since the kernel would otherwise outgrow the instruction cache.
FN void filter_run(i32 top, bool in_picture) {
  Run first_mean;
  UNROLL for (i32 i = 0; i < kRun; ++i) first_mean.at[i] = 0u;
  Run distorted_mean = first_mean;
  if (in_picture) find_means(top, first_mean, distorted_mean);
  Run second_mean = first_mean;
  if (p.role == kFollows) second_mean = distorted_mean;
  ROLLED for (i32 channel = p.role == kFollows ? 2 : 1; channel < 4; ++channel) {
    Line products = read_row(channel);
    group_barrier();
    if (in_picture) {
      RoughLine rough = roughly(products);
      UNROLL for (i32 i = 0; i < kRun; ++i) {
        u32 product_of_means = u32((mul_wide(first_mean.at[i], second_mean.at[i]) + u64(0x80000000u)) >> 32);
        sh.filtered[channel - 1][run_row()][run_start() + i] =
            blur_rounded(products, rough, i) - product_of_means;
      }
    }
    first_mean = second_mean;
    second_mean = distorted_mean;
  }
  if (in_picture) share_variances(top);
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
  // Most work items have nothing to do in a narrow last tile, as that of 1920 columns.
  i32 columns = p.level.width - group_x() * kTileWidth;
  i32 pixels = columns - run_start();
  ROLLED for (i32 top = first_row; top < end_row; top += kStepRows) {
    if (local_id() < columns + 2 * kRadius) filter_column(top);
    group_barrier();
    filter_run(top, pixels > 0);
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
