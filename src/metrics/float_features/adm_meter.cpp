// Decoupling, masking and pooling of float ADM. Each scale is one pass down its bands.
#include <cmath>

#include "metrics/float_features/adm.h"
#include "metrics/float_features/variant_metric.h"
#include "metrics/float_features/wavelet.h"

namespace acuity::float_features {
namespace {

constexpr f32 kSquaredCosineOfOneDegree = 0.9996954135095479f;

// The positions of an axis that are pooled: all but a tenth on each side.
struct Interior {
  explicit Interior(int size) : first(static_cast<int>(size * 0.1 - 0.5)), end(size - first) {}
  [[nodiscard]] int size() const { return end - first; }
  // Masking also reads the neighbours.
  [[nodiscard]] bool is_near(int index) const { return index >= first - 1 && index <= end; }

  int first;
  int end;
};

// The part of a distorted coefficient that restores the original. Where the two point the same way, that
// includes enhanced contrast, up to the limit.
f32 restored_part(f32 original, f32 distorted, bool aligned, double gain_limit) {
  const f32 kept = std::min(std::max(distorted / (original + 1e-30f), 0.0f), 1.0f) * original;
  const auto enhanced = static_cast<f32>(kept * gain_limit);
  const f32 limited = kept > 0 ? std::min(enhanced, distorted) : std::max(enhanced, distorted);
  return aligned && kept != 0 ? limited : kept;
}

// Weighted magnitudes of one kind of detail, for three neighbouring rows.
class DetailRows {
 public:
  explicit DetailRows(int width) : rows_(width, kHeight * (kBands + 1)) {}

  [[nodiscard]] f32* band(int y, int index) const { return rows_[y % kHeight * (kBands + 1) + index]; }
  [[nodiscard]] f32* all_bands(int y) const { return band(y, kBands); }

  void add_bands(int y) const {
    f32* const sum = all_bands(y);
    const std::array bands{band(y, 0), band(y, 1), band(y, 2)};
    for (int x = 0; x < rows_.width(); ++x) sum[x] = bands[0][x] + bands[1][x] + bands[2][x];
    reflect_ends_unevenly(sum, rows_.width(), 1);
  }

 private:
  static constexpr int kHeight = 3;
  Rows rows_;
};

class Scale {
 public:
  Scale(const AdmSettings& settings, int scale, int input_width, int input_height, SimdLevel level)
      : settings_(settings),
        weights_(settings.weights[scale]),
        reference_(input_width, input_height, level),
        distorted_(input_width, input_height, level),
        width_(reference_.approximation().width()),
        height_(reference_.approximation().count()),
        columns_(width_),
        rows_(height_),
        original_(width_),
        restored_(width_),
        added_(width_),
        aligned_(width_),
        threshold_(columns_.size(), 1) {
    for (int i = 0; i < kDetailKinds * kBands; ++i) sums_.emplace_back(columns_.size());
  }

  // Replaces the images by those of the next scale.
  void measure(Image& reference, Image& distorted, std::span<u64> sums) {
    int transformed = 0;
    for (int y = 0; y < height_; ++y) {
      for (; transformed < std::min(y + 2, height_); ++transformed) {
        const bool wanted = rows_.is_near(transformed);
        reference_.transform_row(transformed, reference, wanted);
        distorted_.transform_row(transformed, distorted, wanted);
        if (wanted) decouple(transformed);
      }
      if (y < rows_.first || y >= rows_.end) continue;
      pool_row(y, Detail::original, original_, nullptr);
      pool_row(y, Detail::restored, restored_, &added_);
      pool_row(y, Detail::added, added_, &restored_);
    }
    for (const Detail kind : {Detail::original, Detail::restored, Detail::added}) {
      sums[static_cast<int>(kind)] = to_sum(take_pooled(kind));
    }
    reference = Image(reference_.approximation());
    distorted = Image(distorted_.approximation());
  }

 private:
  void decouple(int y) {
    mark_aligned();
    for (int band = 0; band < kBands; ++band) {
      decouple_band(reference_.details()[band], distorted_.details()[band], weights_[band],
                    original_.band(y, band), restored_.band(y, band), added_.band(y, band));
    }
    restored_.add_bands(y);
    added_.add_bands(y);
  }

  // Whether the horizontal and vertical coefficients of both pictures point within a degree of each other.
  void mark_aligned() {
    const std::array o{reference_.details()[0], reference_.details()[1]};
    const std::array t{distorted_.details()[0], distorted_.details()[1]};
    for (int x = 0, width = width_; x < width; ++x) {
      const f32 dot = o[0][x] * t[0][x] + o[1][x] * t[1][x];
      const f32 least = kSquaredCosineOfOneDegree * (o[0][x] * o[0][x] + o[1][x] * o[1][x]) *
                        (t[0][x] * t[0][x] + t[1][x] * t[1][x]);
      aligned_[x] = dot >= 0 && dot * dot >= least;
    }
  }

  void decouple_band(const f32* reference, const f32* distorted, f32 weight, f32* __restrict original,
                     f32* __restrict restored, f32* __restrict added) const {
    for (int x = 0; x < width_; ++x) {
      const f32 part = restored_part(reference[x], distorted[x], aligned_[x] != 0, settings_.gain_limit);
      original[x] = std::abs(weight * reference[x]);
      restored[x] = std::abs(weight * part);
      added[x] = std::abs(weight * (distorted[x] - part));
    }
  }

  // A thirtieth of the 3x3 neighbourhood in all bands, with the centre counted twice.
  void set_threshold(int y, const DetailRows& masker) {
    const auto row = [&](int offset) {
      return masker.all_bands(reflect_unevenly(y + offset, height_)) + columns_.first;
    };
    const f32* const above = row(-1);
    const f32* const centre = row(0);
    const f32* const below = row(1);
    const auto column = [=](int x) { return above[x] + centre[x] + below[x]; };
    f32* const threshold = threshold_[0];
    for (int x = 0; x < columns_.size(); ++x) {
      threshold[x] = (column(x - 1) + column(x) + column(x + 1) + centre[x]) * (1.0f / 30);
    }
  }

  void pool_row(int y, Detail kind, const DetailRows& detail, const DetailRows* masker) {
    const int count = columns_.size();
    if (masker != nullptr && settings_.masking) {
      set_threshold(y, *masker);
    } else {
      std::fill_n(threshold_[0], count, 0.0f);
    }
    for (int band = 0; band < kBands; ++band) {
      const auto write_terms = [&](auto power) {
        const f32* const magnitudes = detail.band(y, band) + columns_.first;
        std::transform(
            magnitudes, magnitudes + count, threshold_[0], sum(kind, band).next_row(),
            [=](f32 magnitude, f32 threshold) { return power(std::max(magnitude - threshold, 0.0f)); });
      };
      if (settings_.norm == 3) {
        write_terms([](f32 value) { return value * value * value; });
      } else {
        write_terms([norm = static_cast<f32>(settings_.norm)](f32 value) { return std::pow(value, norm); });
      }
    }
  }

  [[nodiscard]] f32 take_pooled(Detail kind) {
    const auto root = [this](f32 value) { return std::pow(value, static_cast<f32>(1 / settings_.norm)); };
    const double noise = kind == Detail::added ? 0 : settings_.noise_weight * columns_.size() * rows_.size();
    f32 pooled = 0;
    for (int band = 0; band < kBands; ++band)
      pooled += root(sum(kind, band).take()) + root(static_cast<f32>(noise));
    return pooled;
  }

  OrderedSum& sum(Detail kind, int band) { return sums_[static_cast<int>(kind) * kBands + band]; }

  const AdmSettings& settings_;
  BandWeights weights_;
  Wavelet reference_;
  Wavelet distorted_;
  int width_;  // of the bands
  int height_;
  Interior columns_;
  Interior rows_;
  DetailRows original_;
  DetailRows restored_;
  DetailRows added_;
  std::vector<i32> aligned_;
  Rows threshold_;
  std::vector<OrderedSum> sums_;
};

class AdmMeter final : public Meter {
 public:
  AdmMeter(const AdmSettings& settings, SimdLevel level) : bits_(settings.format.bits) {
    for (int scale = 0; scale < kAdmScales; ++scale) {
      scales_.emplace_back(settings, scale, divide_up(settings.format.width, 1 << scale),
                           divide_up(settings.format.height, 1 << scale), level);
    }
  }

  void measure(const FramePictures& frame, std::span<u64> sums) override {
    Image reference(frame.reference[0][0], bits_);
    Image distorted(frame.distorted[0][0], bits_);
    for (int scale = 0; scale < kAdmScales; ++scale) {
      scales_[scale].measure(reference, distorted, sums.subspan(scale * kDetailKinds));
    }
  }

 private:
  int bits_;
  std::vector<Scale> scales_;
};

}  // namespace

std::unique_ptr<Meter> make_adm_meter(const AdmSettings& settings, SimdLevel level) {
  return std::make_unique<AdmMeter>(settings, level);
}

}  // namespace acuity::float_features
