// A logical Vulkan device, with its queues and the pipelines in use on it.
#pragma once

#include <atomic>
#include <deque>
#include <future>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "gpu/device.h"
#include "gpu/vulkan/queue.h"
#include "gpu/vulkan/video.h"

namespace acuity::gpu::vulkan {

// A device whose work never ends may still use its objects, and destroying them can block for ever. So once
// it is abandoned, they are left to the end of the process.
struct DeviceState {
  VkDevice handle = VK_NULL_HANDLE;
  std::atomic<bool> abandoned = false;
};

// Destroys a device's object with the function that it is given.
template <class Handle>
class Owned {
 public:
  using Destroy = void(VKAPI_PTR*)(VkDevice, Handle, const VkAllocationCallbacks*);
  Owned(const DeviceState& device, Destroy destroy) : device_(device), destroy_(destroy) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() {
    if (!device_.abandoned) destroy_(device_.handle, handle_, nullptr);
  }

  [[nodiscard]] Handle get() const { return handle_; }
  // For the call that creates the object.
  [[nodiscard]] Handle* out() { return &handle_; }

 private:
  const DeviceState& device_;
  Destroy destroy_;
  Handle handle_ = VK_NULL_HANDLE;
};

class Context {
 public:
  Context(std::shared_ptr<const Instance> instance, VkPhysicalDevice physical, bool for_video = false);
  Context(std::shared_ptr<const Instance> instance, const BorrowedVulkan& borrowed);

  [[nodiscard]] const Instance& instance() const { return *instance_; }
  [[nodiscard]] const Api& api() const { return instance_->api(); }
  void check(VkResult result, const char* action) const { instance_->check(result, action); }
  [[nodiscard]] VkDevice device() const { return device_.handle; }
  [[nodiscard]] const DeviceState& state() const { return device_; }
  [[nodiscard]] const VkPhysicalDeviceMemoryProperties& memory() const { return memory_; }
  // The queue families in use: the one for kernels, then the one for transfers if it is another.
  [[nodiscard]] const std::vector<u32>& families() const { return families_; }
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  // Only for queues that are borrowed without a lock.
  [[nodiscard]] std::optional<CallGate>& gate() { return gate_; }

  [[nodiscard]] BriefMutex& submitting() { return submitting_; }

  // Calls `wait_at_most` with nanoseconds until it gives something other than VK_TIMEOUT, or the device's
  // deadline has passed.
  [[nodiscard]] VkResult wait(const std::function<VkResult(u64)>& wait_at_most);
  void abandon() { device_.abandoned = true; }

  // Programs take turns at several queues, so that one frame's barriers do not hold up the others.
  DeviceQueue& next_queue(Queue kind);
  [[nodiscard]] DeviceQueue& first_compute_queue() { return compute_queues_.front(); }
  // Null and empty unless it was created for video, and can decode.
  [[nodiscard]] const VideoSetup* video() const { return video_.get(); }
  [[nodiscard]] std::deque<DeviceQueue>& decode_queues() { return decode_queues_; }
  // Starts compiling a kernel on a thread of its own, unless that is done: a driver takes up to a second
  // for one that is not in its cache.
  std::shared_future<VkPipeline> pipeline(const Kernel& kernel);

 private:
  struct HeldDevice : DeviceState {
    // `owner` is null for a borrowed device.
    HeldDevice(VkDevice device, std::shared_ptr<const Instance> owner)
        : DeviceState{device}, instance(std::move(owner)) {}
    ~HeldDevice();
    std::shared_ptr<const Instance> instance;
  };
  VkDevice create_device(VkPhysicalDevice physical);
  void prepare(VkPhysicalDevice physical);
  VkPipeline compile(const Kernel& kernel, Owned<VkPipeline>& pipeline) const;

  std::shared_ptr<const Instance> instance_;
  std::unique_ptr<VideoSetup> video_;
  VkPhysicalDeviceMemoryProperties memory_{};
  std::vector<u32> families_;
  std::optional<CallGate> gate_;
  std::optional<DeviceQueue> intake_queue_;
  std::optional<DeviceQueue> copy_queue_;
  std::deque<DeviceQueue> compute_queues_;
  std::deque<DeviceQueue> transfer_queues_;
  std::deque<DeviceQueue> decode_queues_;
  HeldDevice device_;
  std::atomic<int> patience_ = 0;  // in spells
  Owned<VkPipelineLayout> layout_;
  BriefMutex submitting_;
  std::mutex mutex_;  // for all below
  std::size_t compute_turn_ = 0;
  std::size_t transfer_turn_ = 0;
  std::map<const Kernel*, Owned<VkPipeline>> pipelines_;
  std::map<const Kernel*, std::shared_future<VkPipeline>> compilations_;  // last, since it waits for them
};

// Among the types whose bits are set in `allowed`.
[[nodiscard]] u32 choose_memory_type(const VkPhysicalDeviceMemoryProperties& memory, u32 allowed,
                                     Place place);

class VulkanBuffer final : public Buffer {
 public:
  VulkanBuffer(const Context& context, std::size_t bytes, Place place);

  [[nodiscard]] Address address() const override { return address_; }
  [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(mapped_); }
  [[nodiscard]] VkBuffer handle() const { return buffer_.get(); }

 private:
  Owned<VkDeviceMemory> memory_;
  Owned<VkBuffer> buffer_;
  Address address_ = 0;
  void* mapped_ = nullptr;
};

[[nodiscard]] inline VkBuffer handle_of(const Location& location) {
  return static_cast<const VulkanBuffer*>(location.buffer)->handle();
}

[[nodiscard]] std::unique_ptr<Program> make_program(Context& context, Queue queue);
[[nodiscard]] std::unique_ptr<Sequence> make_sequence(const Context& context);

}  // namespace acuity::gpu::vulkan
