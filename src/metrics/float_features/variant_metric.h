// The engine's interface for a metric whose option sets share no work.
#pragma once

#include <bit>

#include "metrics/metric.h"

namespace acuity::float_features {

// Totals that are not integers travel in the sums as the bits of a double.
[[nodiscard]] inline u64 to_sum(double total) { return std::bit_cast<u64>(total); }
[[nodiscard]] inline double from_sum(u64 sum) { return std::bit_cast<double>(sum); }

// `Variant` is made from a format and options, and has kSums, needs(), make_meter(level) and
// score(window, first_sum, values).
template <class Variant>
class VariantMetric final : public Metric {
 public:
  VariantMetric(const Format& format, std::span<const Options> variants) {
    for (const Options& options : variants) variants_.emplace_back(format, options);
  }

  // Variants may differ in their planes only.
  [[nodiscard]] Needs needs() const override {
    Needs all = variants_.front().needs();
    for (const Variant& variant : variants_) all.reference |= variant.needs().reference;
    all.sums = static_cast<int>(variants_.size()) * Variant::kSums;
    return all;
  }

  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel level) const override {
    return std::make_unique<AllMeters>(variants_, level);
  }

  void score(int variant, const SumWindow& window, std::vector<double>& values) const override {
    variants_[variant].score(window, variant * Variant::kSums, values);
  }

 private:
  class AllMeters final : public Meter {
   public:
    AllMeters(const std::vector<Variant>& variants, SimdLevel level) {
      for (const Variant& variant : variants) meters_.push_back(variant.make_meter(level));
    }

    void measure(const FramePictures& frame, std::span<u64> sums) override {
      for (std::size_t i = 0; i < meters_.size(); ++i) {
        meters_[i]->measure(frame, sums.subspan(i * Variant::kSums, Variant::kSums));
      }
    }

   private:
    std::vector<std::unique_ptr<Meter>> meters_;
  };

  std::vector<Variant> variants_;
};

}  // namespace acuity::float_features
