// libavcodec would send all decoders to the first two queues, knows nothing of our locks, and reads a
// picture's status only two pictures later. So it gets its functions from us, and we stand in for two of
// them.
#include "gpu/vulkan/video.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "gpu/vulkan/context.h"

namespace acuity::gpu::vulkan {

#ifdef VK_KHR_video_decode_h265

namespace {

// One decoder, on the thread that made this.
class DecoderQueue {
 public:
  DecoderQueue(Context& context, DeviceQueue& queue) : context_(context), queue_(queue) { current = this; }
  DecoderQueue(const DecoderQueue&) = delete;
  DecoderQueue& operator=(const DecoderQueue&) = delete;
  ~DecoderQueue() { current = nullptr; }

  // Whether the driver has reported no error so far. Not all drivers look for any.
  [[nodiscard]] bool is_clean() const { return clean_; }

  static PFN_vkVoidFunction VKAPI_CALL find_function(VkInstance /*instance*/, const char* name) {
    if (std::string_view(name) == "vkGetDeviceProcAddr")
      return reinterpret_cast<PFN_vkVoidFunction>(find_device_function);
    return current->context_.instance().find(name);
  }

 private:
  static PFN_vkVoidFunction VKAPI_CALL find_device_function(VkDevice device, const char* name) {
    if (std::string_view(name) == "vkQueueSubmit2") return reinterpret_cast<PFN_vkVoidFunction>(submit);
    if (std::string_view(name) == "vkCmdEndQuery") return reinterpret_cast<PFN_vkVoidFunction>(end_query);
    return current->context_.api().vkGetDeviceProcAddr(device, name);
  }

  static void VKAPI_CALL end_query(VkCommandBuffer commands, VkQueryPool pool, u32 index) {
    current->query_ = {pool, index};
    current->context_.api().vkCmdEndQuery(commands, pool, index);
  }

  static VkResult VKAPI_CALL submit(VkQueue wanted, u32 count, const VkSubmitInfo2* work, VkFence fence) {
    return current->send(wanted, count, work, fence);
  }

  // It waits for a picture, so that no read of one holds up the queue that all decoders' reads share.
  VkResult send(VkQueue wanted, u32 count, const VkSubmitInfo2* work, VkFence fence) {
    const bool decodes = wanted == context_.decode_queues().front().handle;
    DeviceQueue& queue = decodes ? queue_ : context_.first_compute_queue();
    std::unique_lock queue_lock(queue);
    std::unique_lock device_lock(context_.submitting());
    const VkResult result = submit_(queue.handle, count, work, fence);
    device_lock.unlock();
    queue_lock.unlock();
    if (result == VK_SUCCESS && decodes) clean_ = ends_cleanly(fence) && clean_;
    return result;
  }

  bool ends_cleanly(VkFence fence) {
    const Api& api = context_.api();
    const auto [pool, index] = std::exchange(query_, {});
    const auto wait_at_most = [&](u64 limit) {
      return api.vkWaitForFences(context_.device(), 1, &fence, VK_TRUE, limit);
    };
    if (context_.wait(wait_at_most) != VK_SUCCESS) return false;
    if (pool == VK_NULL_HANDLE) return true;
    i32 status = VK_QUERY_RESULT_STATUS_NOT_READY_KHR;
    api.vkGetQueryPoolResults(context_.device(), pool, index, 1, sizeof status, &status, sizeof status,
                              VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_STATUS_BIT_KHR);
    return status == VK_QUERY_RESULT_STATUS_COMPLETE_KHR;
  }

  static inline thread_local DecoderQueue* current = nullptr;

  Context& context_;
  DeviceQueue& queue_;
  PFN_vkQueueSubmit2 submit_ =
      reinterpret_cast<PFN_vkQueueSubmit2>(context_.instance().find("vkQueueSubmit2"));
  std::pair<VkQueryPool, u32> query_{};  // in the commands that are being recorded
  bool clean_ = true;
};

class VulkanVideo final : public VideoEngines {
 public:
  VulkanVideo(Context& context, VkPhysicalDevice physical) : context_(context), physical_(physical) {}

  [[nodiscard]] int count() const override { return static_cast<int>(context_.decode_queues().size()); }

  // A driver without VK_EXT_memory_budget tells only the heap's size.
  [[nodiscard]] std::size_t free_bytes() const override {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT use{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2,
                                          .pNext = &use};
    context_.api().vkGetPhysicalDeviceMemoryProperties2(physical_, &all);
    const VkPhysicalDeviceMemoryProperties& memory = all.memoryProperties;
    const u32 heap = memory.memoryTypes[choose_memory_type(memory, ~0U, Place::device)].heapIndex;
    const VkDeviceSize budget =
        use.heapBudget[heap] > 0 ? use.heapBudget[heap] : memory.memoryHeaps[heap].size;
    return budget - std::min(use.heapUsage[heap], budget);
  }

  Port open_port() override {
    const VideoSetup& setup = *context_.video();
    std::deque<DeviceQueue>& queues = context_.decode_queues();
    const auto queue = std::make_shared<DecoderQueue>(context_, queues[turn_++ % queues.size()]);
    return {VulkanAccess{.find_function = reinterpret_cast<void (*)()>(DecoderQueue::find_function),
                         .instance = context_.instance().handle(),
                         .physical_device = physical_,
                         .device = context_.device(),
                         .features = &setup.features.core,
                         .extensions = setup.extensions,
                         .compute_family = context_.first_compute_queue().family,
                         .decode_family = setup.family.index},
            make_program(context_, Queue::device_copy),
            [queue](void* /*decoder*/, int /*surface*/) { return queue->is_clean(); }};
  }

 private:
  Context& context_;
  VkPhysicalDevice physical_;
  std::atomic<std::size_t> turn_ = 0;
};

std::vector<const char*> offered_among(const Api& api, VkPhysicalDevice physical,
                                       std::vector<const char*> names) {
  u32 count = 0;
  api.vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  api.vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, offered.data());
  std::erase_if(names, [&offered](std::string_view name) {
    return std::ranges::none_of(
        offered, [name](const VkExtensionProperties& one) { return name == one.extensionName; });
  });
  return names;
}

}  // namespace

std::unique_ptr<VideoSetup> find_video_setup(const Api& api, VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties about{};
  api.vkGetPhysicalDeviceProperties(physical, &about);
  const std::optional<Family> family = find_family(api, physical, VK_QUEUE_VIDEO_DECODE_BIT_KHR, 0);
  auto setup = std::make_unique<VideoSetup>();
  setup->extensions = offered_among(
      api, physical, {VK_KHR_VIDEO_DECODE_H264_EXTENSION_NAME, VK_KHR_VIDEO_DECODE_H265_EXTENSION_NAME});
  setup->features.v12.pNext = &setup->v13;
  if (about.apiVersion < VK_API_VERSION_1_3 || !family || setup->extensions.empty()) return nullptr;
  // Either codec's extension implies these two, and Vulkan 1.3 with them the features.
  setup->extensions.insert(setup->extensions.end(),
                           {VK_KHR_VIDEO_QUEUE_EXTENSION_NAME, VK_KHR_VIDEO_DECODE_QUEUE_EXTENSION_NAME});
  setup->family = *family;
  setup->v13.synchronization2 = setup->features.v11.samplerYcbcrConversion = VK_TRUE;
  return setup;
}

std::unique_ptr<VideoEngines> open_video(Context& context, VkPhysicalDevice physical) {
  return context.video() != nullptr ? std::make_unique<VulkanVideo>(context, physical) : nullptr;
}

#else

std::unique_ptr<VideoSetup> find_video_setup(const Api& /*api*/, VkPhysicalDevice /*physical*/) {
  return nullptr;
}
std::unique_ptr<VideoEngines> open_video(Context& /*context*/, VkPhysicalDevice /*physical*/) {
  return nullptr;
}

#endif

}  // namespace acuity::gpu::vulkan
