#include "metrics/speed/measurement.h"

#include <cstring>
#include <limits>
#include <utility>

#include "kernels/speed_blocks.h"
#include "kernels/speed_low_pass.h"
#include "kernels/speed_moments.h"
#include "kernels/speed_patch_sums.h"

namespace acuity::speed {
namespace {

// Floats lie in the sums two to a word.
void put_floats(std::span<u64> words, int at, const f32* values, int count) {
  std::memcpy(std::as_writable_bytes(words).data() + at * sizeof(f32), values, count * sizeof(f32));
}

f32 float_at(std::span<const u64> words, int at) {
  f32 value;
  std::memcpy(&value, std::as_bytes(words).data() + at * sizeof(f32), sizeof value);
  return value;
}

// From digits in two's complement, the most significant first.
__int128_t join_digits(std::span<const u64> digits, int digit_bits) {
  __int128_t value = 0;
  for (const u64 digit : digits) value = value * (i64{1} << digit_bits) + static_cast<i64>(digit);
  return value;
}

Moments read_moments(std::span<const u64> words) {
  Moments moments;
  for (int i = 0; i < kEntries; ++i) moments.products[i] = join_digits(words.subspan(3 * i, 3), kDigitBits);
  for (int p = 0; p < kOrder; ++p) {
    moments.totals[p] = join_digits(words.subspan(kTotalsWord + 2 * p, 2), kLowLimbBits);
    moments.patch_sums[p] = float_at(words.subspan(kPatchSumsWord), p);
  }
  return moments;
}

void write_factors(const Factors& factors, std::span<u64> words) {
  static_assert(kEigenvaluesAt + kOrder <= 2 * kPlaneWords);
  for (int i = 0; i < kOrder; ++i) {
    put_floats(words, i * kOrder, factors.rotation[i].data(), kOrder);
    put_floats(words, kTriangleAt + i * kOrder, factors.triangle[i].data(), kOrder);
  }
  put_floats(words, kEigenvaluesAt, factors.eigenvalues.data(), kOrder);
}

}  // namespace

Measurement::Measurement(Subject subject, Geometry geometry, int bits)
    : subject_(subject), geometry_(std::move(geometry)), bits_(bits) {}

Source Measurement::source(const FramePictures& frame, int pair, int side) const {
  const auto& own = side == 0 ? frame.reference : frame.distorted;
  if (subject_ == Subject::chroma) return {own[0][1 + pair], {}, bits_};
  return {own[1][0], (subject_ == Subject::frame_differences ? own : frame.reference)[0][0], bits_};
}

bool Measurement::analyse(const Source& source, int side, Bench& bench) const {
  const Stages& stages = bench.stages;
  stages.band_pass(source, geometry_, bench.workspace, bench.bands[side]);
  const Moments moments = stages.moments(bench.bands[side], geometry_, bench.workspace);
  if (!factorise(covariance(moments, geometry_.patches()), stages.multiply, bench.factors[side]))
    return false;
  stages.energies(bench.bands[side], geometry_, bench.factors[side], bench.energies);
  bench.blocks[side].resize(geometry_.blocks());
  for (int i = 0; i < geometry_.blocks(); ++i) bench.blocks[side][i].energy = bench.energies[i];
  return true;
}

void Measurement::measure(const FramePictures& frame, Bench& bench, std::span<u64> sums) const {
  const Address table = exact::host_log_table();
  for (int pair = 0; pair < pairs(); ++pair) {
    if (!analyse(source(frame, pair, 0), 0, bench) || !analyse(source(frame, pair, 1), 1, bench)) continue;
    sums[pair] = 1;
    for (int number = 0; number < std::ssize(weightings_); ++number) {
      const Weighting& weighting = weightings_[number];
      for (const int side : {0, 1}) {
        bench.stages.entropies(bench.factors[side].eigenvalues, weighting.noise, bench.blocks[side]);
      }
      for (int i = 0; i < geometry_.blocks(); ++i) {
        const f32 score = exact::block_score(table, bench.blocks[0][i], bench.blocks[1][i], weighting.mode,
                                             weighting.entropy_floor);
        put_floats(sums.subspan(scores_word(number, pair)), i, &score, 1);
      }
    }
  }
}

BandImages Measurement::plan_low_pass(gpu::Plan& plan) const {
  const bool chroma = subject_ == Subject::chroma;
  const std::array planes =
      chroma ? std::array{plan.reference(1), plan.distorted(1), plan.reference(2), plan.distorted(2)}
             : std::array{plan.reference(0, 1), plan.distorted(0, 1), plan.reference(0),
                          subject_ == Subject::frame_differences ? plan.distorted(0) : plan.reference(0)};
  const Source levels{.bits = bits_};
  const LowPassParameters parameters{
      .planes = {planes[0].address, planes[1].address, planes[2].address, planes[3].address},
      .taps = plan.table(geometry_.low_taps),
      .row_indices = plan.table(geometry_.rows.indices),
      .row_weights = plan.table(geometry_.rows.weights),
      .column_indices = plan.table(geometry_.columns.indices),
      .column_weights = plan.table(geometry_.columns.weights),
      .low = plan.scratch<f32>(2 * pairs() * geometry_.low_width * geometry_.low_height),
      .stride = planes[0].stride,
      .width = planes[0].width,
      .height = planes[0].height,
      .differences = chroma ? 0 : 1,
      .grey = levels.grey(),
      .unit = levels.unit(),
      .tap_count = geometry_.low_tap_count(),
      .prescale_taps = geometry_.prescale_taps,
      .normalise = geometry_.resizing == ResizeMethod::lanczos4 ? 1 : 0,
      .low_width = geometry_.low_width,
      .low_height = geometry_.low_height};
  const int kind = geometry_.keeps_size ? 0 : geometry_.resizing == ResizeMethod::bilinear ? 1 : 2;
  plan.launch(kernels::speed_low_pass[2 * kind + (bits_ > 8 ? 1 : 0)],
              {divide_up(geometry_.low_width, kLowPassThreads / geometry_.low_tap_count()),
               geometry_.low_height, 2 * pairs()},
              parameters);
  return {.low = parameters.low,
          .taps = plan.table(geometry_.mean_taps),
          .tap_count = geometry_.mean_tap_count(),
          .low_width = geometry_.low_width,
          .low_height = geometry_.low_height,
          .width = geometry_.width,
          .height = geometry_.height};
}

void Measurement::plan_moments(gpu::Plan& plan, const BandImages& band, Address sums) const {
  const MomentParameters parameters{band, sums + exchange_word(0) * sizeof(u64)};
  plan.launch(kernels::speed_patch_sums[band_variant()], {1, 1, 2 * pairs()}, parameters);
  plan.launch(kernels::speed_moments[band_variant()],
              {kEntryGroups * divide_up(band.width - kSide + 1, kTileWidth),
               divide_up(band.height - kSide + 1, kTileHeight), 2 * pairs()},
              parameters);
}

void Measurement::replace_moments_by_factors(MultiplyRows multiply, std::span<u64> sums) const {
  const auto replace = [&](int plane) {
    const std::span<u64> words = sums.subspan(exchange_word(plane), kPlaneWords);
    Factors factors;
    if (!factorise(covariance(read_moments(words), geometry_.patches()), multiply, factors)) return false;
    write_factors(factors, words);
    return true;
  };
  for (int pair = 0; pair < pairs(); ++pair) sums[pair] = replace(2 * pair) && replace(2 * pair + 1) ? 1 : 0;
}

void Measurement::plan_blocks(gpu::Plan& plan, const BandImages& band, Address sums) const {
  const Address table = plan.table(log_table());
  for (int number = 0; number < std::ssize(weightings_); ++number) {
    plan.launch(kernels::speed_blocks[band_variant()],
                {divide_up(band.width / kSide, kGroupBlocks), band.height / kSide, pairs()},
                BlockParameters{.band = band,
                                .exchange = sums + exchange_word(0) * sizeof(u64),
                                .regular = sums,
                                .log_table = table,
                                .scores = sums + scores_word(number, 0) * sizeof(u64),
                                .score_stride = 2 * score_words(),
                                .weight_mode = weightings_[number].mode,
                                .noise = weightings_[number].noise,
                                .entropy_floor = weightings_[number].entropy_floor});
  }
}

void Measurement::clear_exchange(std::span<u64> sums) const {
  std::ranges::fill(sums.subspan(exchange_word(0), 2 * pairs() * kPlaneWords), 0);
}

std::optional<f32> Measurement::score(std::span<const u64> sums, int weighting, int pair) const {
  if (sums[pair] == 0) return std::nullopt;
  const std::span<const u64> scores = sums.subspan(scores_word(weighting, pair));
  f32 sum = 0;
  for (int i = 0; i < geometry_.blocks(); ++i) {
    if (float_at(scores, i) == kUndefined) return std::numeric_limits<f32>::quiet_NaN();
    sum += float_at(scores, i);
  }
  return sum / static_cast<f32>(geometry_.blocks());
}

}  // namespace acuity::speed
