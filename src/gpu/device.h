// The interface that every GPU back end implements. It knows no metric. All calls throw ErrorKind::device.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <variant>
#include <vector>

#include "acuity/device.h"
#include "gpu/kernel.h"

namespace acuity::gpu {

enum class Place {
  device,
  host,  // pinned, so that copies run beside kernels
};

// Starts with undefined content.
class Buffer {
 public:
  virtual ~Buffer() = default;
  // For kernels; Place::device only.
  [[nodiscard]] virtual Address address() const = 0;
  // Place::host only.
  [[nodiscard]] virtual std::byte* data() const = 0;
};

struct Location {
  const Buffer* buffer = nullptr;
  std::size_t offset = 0;
};

// Of device memory. The offset and the size are multiples of 4.
struct Clear {
  Location start;
  std::size_t bytes = 0;
};

struct Copy {
  Location to;
  Location from;
  std::size_t bytes = 0;
};

// Work groups along each axis, 1 to 65535.
struct Groups {
  int x = 1;
  int y = 1;
  int z = 1;
};

// The push constants that every Vulkan device has.
inline constexpr std::size_t kMaxParameterBytes = 128;

struct Launch {
  const Kernel* kernel = nullptr;
  Groups groups;
  std::array<std::byte, kMaxParameterBytes> parameters{};
};

using Step = std::variant<Clear, Copy, Launch>;

// Steps that may run at the same time. They see all that earlier stages wrote.
using Stage = std::vector<Step>;

// Stages that are recorded once and run many times, one run at a time.
class Program {
 public:
  // Waits for a run in progress.
  virtual ~Program() = default;
  // Replaces what was recorded.
  virtual void record(std::span<const Stage> stages) = 0;
  // Starts a run, which waits on the device for the latest run of each of `after`.
  virtual void submit(std::span<const Program* const> after) = 0;
  // Blocks until the latest run has ended and its copies to the host can be read.
  virtual void wait() = 0;
};

enum class Queue {
  transfer,     // copies from the host; runs beside kernels
  device_copy,  // copies within the device, for which the engines that serve the bus are too slow
  compute,
};

// May be called from several threads at once. Must outlive its buffers and programs.
class Device {
 public:
  virtual ~Device() = default;
  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Buffer> allocate(std::size_t bytes, Place place) = 0;
  [[nodiscard]] virtual std::unique_ptr<Program> make_program(Queue queue) = 0;
};

// Returns a device buffer that holds `bytes`, which is not empty. For set-up: it waits for the copy.
[[nodiscard]] std::unique_ptr<Buffer> upload(Device& device, std::span<const std::byte> bytes);

}  // namespace acuity::gpu
