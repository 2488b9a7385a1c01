// The interface that every GPU back end implements. It knows no metric. All calls throw ErrorKind::device.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "acuity/device.h"
#include "gpu/launch.h"

namespace acuity::gpu {

class VideoEngines;

enum class Place {
  device,
  host,  // pinned, so that copies run beside kernels
};

// Starts with undefined content.
class Buffer {
 public:
  virtual ~Buffer() = default;
  // For kernels and copies.
  [[nodiscard]] virtual Address address() const = 0;
  // Place::host only.
  [[nodiscard]] virtual std::byte* data() const = 0;
};

struct Location {
  const Buffer* buffer = nullptr;
  std::size_t offset = 0;

  [[nodiscard]] Address address() const { return buffer->address() + offset; }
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

// A Vulkan image of the device's owner.
struct ForeignImage {
  u64 handle = 0;
  u32 layout = 0;        // before and after it is read
  u64 semaphore = 0;     // a timeline, or 0
  u64 wait_value = 0;    // at which the image is ready
  u64 signal_value = 0;  // that says it is free again, or 0

  [[nodiscard]] bool signals() const { return semaphore != 0 && signal_value != 0; }
};

// The top left of one plane. Sizes count texels; the offset is a multiple of 4.
struct ImageRegion {
  Location to;  // no buffer if the plane is not read
  int stride = 0;
  int width = 0;
  int height = 0;
};

// For the intake of a Vulkan device. The program waits for the image, and then signals.
struct ReadImage {
  ForeignImage image;
  bool multi_planar = false;
  std::array<ImageRegion, 3> planes;
};

// How luma lies in an image.
struct ImageFormat {
  bool multi_planar = false;
  int sample_bytes = 0;    // 0 if unknown
  bool high_bits = false;  // the padding of a sample is below it
};

using Step = std::variant<Clear, Copy, Launch, ReadImage>;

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

// Makes runs follow each other in the order of their submission, whatever their queues. It must outlive their
// programs, and one thread at a time uses it.
class Sequence {
 public:
  virtual ~Sequence() = default;
  virtual void submit(Program& program) = 0;
};

enum class Queue {
  transfer,     // copies from the host; runs beside kernels
  device_copy,  // copies within the device, for which the engines that serve the bus are too slow
  compute,
  // For taking in the owner's frames: cheap to record anew, and without Clear. Runs start in the order of
  // their submission, after the end of what is already in CUDA's default stream or the first Vulkan queue.
  intake,
};

// May be called from several threads at once. Must outlive its buffers and programs.
class Device {
 public:
  virtual ~Device() = default;
  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Buffer> allocate(std::size_t bytes, Place place) = 0;
  [[nodiscard]] virtual std::unique_ptr<Program> make_program(Queue queue) = 0;
  // Null on a device that cannot read images.
  [[nodiscard]] virtual std::unique_ptr<Sequence> make_sequence() { return nullptr; }
  // Nothing for a VkFormat without a plane of luma. VK_FORMAT_UNDEFINED stands for a decoder's.
  [[nodiscard]] virtual std::optional<ImageFormat> image_format(u32 /*format*/) const { return std::nullopt; }
  // Null if it has none that Acuity can drive.
  [[nodiscard]] virtual std::shared_ptr<VideoEngines> open_video_engines() { return nullptr; }

 private:
  friend class OwnerCall;
  virtual void begin_owner_call() {}
  virtual void end_owner_call() {}
};

// Marks a scope as a call from the device's owner, during which any thread may use a queue that was borrowed
// without a lock. It must surround whatever submits, waits for workers that submit, or destroys a program.
class OwnerCall {
 public:
  explicit OwnerCall(Device* device) : device_(device) {
    if (device_ != nullptr) device_->begin_owner_call();
  }
  OwnerCall(const OwnerCall&) = delete;
  OwnerCall& operator=(const OwnerCall&) = delete;
  ~OwnerCall() {
    if (device_ != nullptr) device_->end_owner_call();
  }

 private:
  Device* device_;
};

// Returns a device buffer that holds `bytes`, which is not empty. For set-up: it waits for the copy.
[[nodiscard]] std::unique_ptr<Buffer> upload(Device& device, std::span<const std::byte> bytes);

}  // namespace acuity::gpu
