// A feature that measures nothing, for timing everything else.
#include "metrics/metric.h"

namespace acuity {
namespace {

class IdleMeter final : public Meter {
 public:
  void measure(const FramePictures& /*frame*/, std::span<u64> /*sums*/) override {}
};

class Null final : public Metric {
 public:
  Null(const Format& /*format*/, std::span<const Options> /*variants*/) {}

  [[nodiscard]] Needs needs() const override { return {}; }
  [[nodiscard]] std::unique_ptr<Meter> make_meter(SimdLevel /*level*/) const override {
    return std::make_unique<IdleMeter>();
  }
  void score(int /*variant*/, const SumWindow& /*window*/, std::vector<double>& /*values*/) const override {}
};

}  // namespace

MetricDefinition define_null() {
  return {.name = "null",
          .summary = "measures nothing",
          .outputs = [](const Options&, const Format&) { return std::vector<Output>(); },
          .create = create_metric<Null>};
}

}  // namespace acuity
