#include "support/faulty_device.h"

#include <algorithm>

#include "support/emulated/device.h"

namespace acuity::test {
namespace {

class FaultyProgram final : public gpu::Program {
 public:
  FaultyProgram(std::unique_ptr<Program> inner, const Faults& faults)
      : inner_(std::move(inner)), faults_(faults) {}

  // A program of metrics ends with its copy to the host. A conversion has none.
  void record(std::span<const gpu::Stage> stages) override {
    std::vector<gpu::Stage> kept(stages.begin(), stages.end());
    for (gpu::Stage& stage : kept) {
      std::erase_if(stage, [this](const gpu::Step& step) {
        const auto* const launch = std::get_if<gpu::Launch>(&step);
        return launch != nullptr && launch->kernel->name == faults_.idle_kernel;
      });
    }
    inner_->record(kept);
    if (const auto* const copy = std::get_if<gpu::Copy>(&stages.back().back()))
      results_ = {reinterpret_cast<u64*>(copy->to.buffer->data() + copy->to.offset),
                  copy->bytes / sizeof(u64)};
  }
  void submit(std::span<const Program* const> /*after*/) override { inner_->submit({}); }
  void wait() override {
    if (faults_.after_run) faults_.after_run(results_);
  }

 private:
  std::unique_ptr<Program> inner_;
  const Faults& faults_;
  std::span<u64> results_;
};

class FaultyDevice final : public gpu::Device {
 public:
  FaultyDevice(Faults faults, DeviceInfo info) : faults_(std::move(faults)), info_(std::move(info)) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpu::Buffer> allocate(std::size_t bytes, gpu::Place place) override {
    if (faults_.before_allocation) faults_.before_allocation(place);
    return inner_->allocate(bytes, place);
  }
  std::unique_ptr<gpu::Program> make_program(gpu::Queue queue) override {
    if (queue != gpu::Queue::compute) return inner_->make_program(queue);
    return std::make_unique<FaultyProgram>(inner_->make_program(queue), faults_);
  }

 private:
  std::unique_ptr<Device> inner_ = emulated::make_device({});
  Faults faults_;
  DeviceInfo info_;
};

class OfferingDriver final : public gpu::Driver {
 public:
  OfferingDriver(Backend backend, std::vector<OfferedDevice> devices) : devices_(std::move(devices)) {
    std::erase_if(devices_,
                  [backend](const OfferedDevice& device) { return device.info.backend != backend; });
  }

  [[nodiscard]] std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> found(devices_.size());
    std::ranges::transform(devices_, found.begin(), &OfferedDevice::info);
    return found;
  }
  [[nodiscard]] std::unique_ptr<gpu::Device> open(const DeviceInfo& device) const override {
    return make_faulty_device(devices_.at(device.index).faults, device);
  }

 private:
  std::vector<OfferedDevice> devices_;
};

}  // namespace

std::unique_ptr<gpu::Device> make_faulty_device(Faults faults, DeviceInfo info) {
  return std::make_unique<FaultyDevice>(std::move(faults), std::move(info));
}

gpu::DriverLoader offer(std::vector<OfferedDevice> devices) {
  return [devices = std::move(devices)](Backend backend) {
    return std::make_unique<OfferingDriver>(backend, devices);
  };
}

}  // namespace acuity::test
