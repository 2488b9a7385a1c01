#include "support/emulated/device.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <new>
#include <stdexcept>

#include "support/emulated/kernels.h"

namespace acuity::test::emulated {
namespace {

// Of the exact size, so that AddressSanitizer sees the first byte beyond it.
class Memory final : public gpu::Buffer {
 public:
  explicit Memory(std::size_t bytes) : data_(::operator new(bytes, kAlignment)) {
    std::memset(data_, kJunk, bytes);
  }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() override { ::operator delete(data_, kAlignment); }

  [[nodiscard]] Address address() const override { return reinterpret_cast<Address>(data_); }
  [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(data_); }

 private:
  static constexpr std::align_val_t kAlignment{256};
  void* data_;
};

class EmulatedProgram final : public gpu::Program {
 public:
  explicit EmulatedProgram(Schedule schedule) : schedule_(schedule) {}

  void record(std::span<const gpu::Stage> stages) override {
    stages_.assign(stages.begin(), stages.end());
    if (!schedule_.backwards) return;
    for (gpu::Stage& stage : stages_) std::ranges::reverse(stage);
  }

  void submit(std::span<const Program* const> /*after*/) override {
    for (const gpu::Stage& stage : stages_) {
      for (const gpu::Step& step : stage) std::visit([this](const auto& chosen) { this->run(chosen); }, step);
    }
  }

  void wait() override {}

 private:
  static std::byte* pointer(const gpu::Location& location) {
    return location.buffer->data() + location.offset;
  }

  static void run(const gpu::Clear& clear) { std::memset(pointer(clear.start), 0, clear.bytes); }
  static void run(const gpu::Copy& copy) { std::memcpy(pointer(copy.to), pointer(copy.from), copy.bytes); }
  static void run(const gpu::ReadImage& /*read*/) { throw std::logic_error("only Vulkan has images"); }

  void run(const gpu::Launch& step) const {
    const auto kernel =
        std::ranges::find(all_kernels(), std::string_view(step.kernel->name), &HostKernel::name);
    alignas(16) const auto parameters = step.parameters;
    launch(*kernel, schedule_, step.groups.x, step.groups.y, step.groups.z, parameters.data());
  }

  Schedule schedule_;
  std::vector<gpu::Stage> stages_;
};

class EmulatedDevice final : public gpu::Device {
 public:
  explicit EmulatedDevice(Schedule schedule) : schedule_(schedule) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpu::Buffer> allocate(std::size_t bytes, gpu::Place /*place*/) override {
    return std::make_unique<Memory>(bytes);
  }
  std::unique_ptr<gpu::Program> make_program(gpu::Queue /*queue*/) override {
    return std::make_unique<EmulatedProgram>(schedule_);
  }

 private:
  DeviceInfo info_{.name = "emulated", .software = true};
  Schedule schedule_;
};

}  // namespace

void launch(const HostKernel& kernel, Schedule schedule, int x, int y, int z, const void* parameters) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const Memory shared(kernel.shared_bytes);
  std::vector<u64> subgroup_sums(divide_up(kernel.threads, schedule.subgroup_size));
  const int count = x * y * z;
  for (int turn = 0; turn < count; ++turn) {
    const int group = schedule.backwards ? count - 1 - turn : turn;
    std::memset(shared.data(), kJunk, kernel.shared_bytes);
    run_group({schedule, kernel.threads, group % x, group / x % y, group / (x * y), kernel.run_item,
               parameters, shared.data(), subgroup_sums.data()});
  }
}

std::unique_ptr<gpu::Device> make_device(Schedule schedule) {
  return std::make_unique<EmulatedDevice>(schedule);
}

}  // namespace acuity::test::emulated
