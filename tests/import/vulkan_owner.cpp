#include "import/vulkan_owner.h"

#include <algorithm>

#include "acuity/error.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/requirements.h"

#define CALL(owner, name) (owner).find<PFN_##name>(#name)

namespace acuity::test {
namespace {

using gpu::vulkan::Owned;

// Hardware before software.
VkPhysicalDevice choose_device(const gpu::vulkan::Instance& instance) {
  std::array<VkPhysicalDevice, 16> devices{};
  u32 count = devices.size();
  instance.check(instance.api().vkEnumeratePhysicalDevices(instance.handle(), &count, devices.data()),
                 "list the devices");
  VkPhysicalDevice chosen = VK_NULL_HANDLE;
  for (VkPhysicalDevice device : std::span(devices).first(count)) {
    VkPhysicalDeviceProperties about{};
    instance.api().vkGetPhysicalDeviceProperties(device, &about);
    if (!find_problem(instance, device).empty()) continue;
    if (about.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU) return device;
    chosen = device;
  }
  if (chosen == VK_NULL_HANDLE) throw Error(ErrorKind::device, "there is no usable Vulkan device");
  return chosen;
}

// The bytes of a plane as an image holds them, without padding.
std::vector<std::byte> pack(const Picture& picture, const Format& format, Packing packing, int plane) {
  const int parts = plane == 1 && packing.interleaved ? 2 : 1;
  const int shift = packing.high_bits ? 8 * format.sample_bytes() - format.bits : 0;
  std::vector<std::byte> bytes;
  for (int y = 0; y < format.plane_height(plane); ++y) {
    for (int x = 0; x < parts * format.plane_width(plane); ++x) {
      const Plane& from = picture[plane + x % parts];
      const int value = (format.bits > 8 ? from.row<u16>(y)[x / parts] : from.row<u8>(y)[x / parts]) << shift;
      bytes.push_back(static_cast<std::byte>(value));
      if (format.bits > 8) bytes.push_back(static_cast<std::byte>(value >> 8));
    }
  }
  return bytes;
}

}  // namespace

VkFormat multi_planar_format(const Format& format) {
  return format.bits > 8 ? VK_FORMAT_G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16
                         : VK_FORMAT_G8_B8R8_2PLANE_420_UNORM;
}

VulkanOwner::VulkanOwner(bool validate)
    : instance_(std::make_shared<gpu::vulkan::Instance>(validate)),
      physical_(choose_device(*instance_)),
      context_(instance_, physical_) {
  for (auto* queue = &context_.next_queue(gpu::Queue::compute); std::ranges::count(queues_, queue) == 0;
       queue = &context_.next_queue(gpu::Queue::compute)) {
    queues_.push_back(queue);
    queue_handles_.push_back(reinterpret_cast<std::uintptr_t>(queue->handle));
  }
}

VmafVulkanExternalHandles VulkanOwner::handles() const {
  return {reinterpret_cast<std::uintptr_t>(instance_->handle()),
          reinterpret_cast<std::uintptr_t>(physical_),
          reinterpret_cast<std::uintptr_t>(context_.device()),
          queue_handles_.front(),
          queues_.front()->family,
          VK_API_VERSION_1_2};
}

VmafVulkanSharing VulkanOwner::sharing(unsigned ring_depth) {
  return {.more_queues = queue_handles_.data() + 1,
          .more_queue_count = static_cast<unsigned>(queues_.size() - 1),
          .lock_queue = [](void* self,
                           unsigned queue) { static_cast<VulkanOwner*>(self)->queues_[queue]->lock(); },
          .unlock_queue = [](void* self,
                             unsigned queue) { static_cast<VulkanOwner*>(self)->queues_[queue]->unlock(); },
          .opaque = this,
          .max_outstanding_frames = ring_depth};
}

bool VulkanOwner::can_copy(VkFormat format) const {
  VkFormatProperties about{};
  context_.api().vkGetPhysicalDeviceFormatProperties(physical_, format, &about);
  return (about.optimalTilingFeatures & VK_FORMAT_FEATURE_TRANSFER_SRC_BIT) != 0;
}

void VulkanOwner::run(const std::function<void(VkCommandBuffer)>& record) {
  const gpu::vulkan::Api& api = context_.api();
  Owned<VkCommandPool> pool(context_.state(), api.vkDestroyCommandPool);
  const VkCommandPoolCreateInfo settings{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = queues_.front()->family};
  context_.check(api.vkCreateCommandPool(context_.device(), &settings, nullptr, pool.out()), "create a pool");
  const VkCommandBufferAllocateInfo one{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandPool = pool.get(),
                                        .commandBufferCount = 1};
  VkCommandBuffer commands = VK_NULL_HANDLE;
  context_.check(api.vkAllocateCommandBuffers(context_.device(), &one, &commands), "allocate commands");
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  context_.check(api.vkBeginCommandBuffer(commands, &begin), "begin commands");
  record(commands);
  context_.check(api.vkEndCommandBuffer(commands), "end commands");
  const VkSubmitInfo work{
      .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  const std::scoped_lock lock(*queues_.front());
  context_.check(api.vkQueueSubmit(queues_.front()->handle, 1, &work, VK_NULL_HANDLE), "submit");
  context_.check(CALL(*this, vkQueueWaitIdle)(queues_.front()->handle), "wait");
}

OwnedImages::OwnedImages(VulkanOwner& owner, const Picture& picture, const Format& format, Packing packing)
    : owner_(owner),
      format_(format),
      packing_(packing),
      frame_{.w = static_cast<unsigned>(format.width),
             .h = static_cast<unsigned>(format.height),
             .bpc = static_cast<unsigned>(format.bits),
             .pix_fmt = std::array{VMAF_PIX_FMT_YUV400P, VMAF_PIX_FMT_YUV420P, VMAF_PIX_FMT_YUV422P,
                                   VMAF_PIX_FMT_YUV444P}
                            .at(static_cast<int>(format.chroma)),
             .plane_count = format.chroma == Chroma::grey ? 1U
                            : packing.interleaved         ? 2U
                                                          : 3U,
             .high_bits = packing.high_bits ? 1 : 0},
      timeline_(owner.context()) {
  const VkFormat single = format.bits > 8 ? VK_FORMAT_R16_UNORM : VK_FORMAT_R8_UNORM;
  const VkFormat paired = format.bits > 8 ? VK_FORMAT_R16G16_UNORM : VK_FORMAT_R8G8_UNORM;
  first_format_ = packing.multi_planar ? multi_planar_format(format) : single;
  add_image(first_format_, 0);
  for (unsigned plane = 1; plane < frame_.plane_count && !packing.multi_planar; ++plane)
    add_image(packing.interleaved ? paired : single, 1);
  write(picture, VK_IMAGE_LAYOUT_UNDEFINED);
}

void OwnedImages::add_image(VkFormat format, int plane) {
  const gpu::vulkan::Context& context = owner_.context();
  // Larger than the picture, as a decoder's are.
  const auto padded = [](int size) { return static_cast<u32>(round_up(size + 1, 16)); };
  const VkImageCreateInfo settings{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .imageType = VK_IMAGE_TYPE_2D,
      .format = format,
      .extent = {padded(format_.plane_width(plane)), padded(format_.plane_height(plane)), 1},
      .mipLevels = 1,
      .arrayLayers = 1,
      .samples = VK_SAMPLE_COUNT_1_BIT,
      .usage =
          VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
  Owned<VkImage>& image = images_.emplace_back(context.state(), CALL(owner_, vkDestroyImage));
  context.check(CALL(owner_, vkCreateImage)(context.device(), &settings, nullptr, image.out()),
                "create an image");

  VkMemoryRequirements needed{};
  CALL(owner_, vkGetImageMemoryRequirements)(context.device(), image.get(), &needed);
  const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .allocationSize = needed.size,
                                        .memoryTypeIndex = gpu::vulkan::choose_memory_type(
                                            context.memory(), needed.memoryTypeBits, gpu::Place::device)};
  Owned<VkDeviceMemory>& memory = memory_.emplace_back(context.state(), context.api().vkFreeMemory);
  context.check(context.api().vkAllocateMemory(context.device(), &allocation, nullptr, memory.out()),
                "allocate an image");
  context.check(CALL(owner_, vkBindImageMemory)(context.device(), image.get(), memory.get(), 0),
                "bind an image");
  frame_.images[frame_.image_count++] = {reinterpret_cast<u64>(image.get()), kLayout};
}

void OwnedImages::write(const Picture& picture, VkImageLayout layout) {
  std::deque<gpu::vulkan::VulkanBuffer> staging;
  owner_.run([&](VkCommandBuffer commands) {
    const gpu::vulkan::Api& api = owner_.context().api();
    for (const Owned<VkImage>& image : images_)
      change_layout(api, commands, image.get(), layout, VK_IMAGE_LAYOUT_GENERAL);
    for (int plane = 0; plane < static_cast<int>(frame_.plane_count); ++plane) {
      const std::vector<std::byte> bytes = pack(picture, format_, packing_, plane);
      std::ranges::copy(bytes, staging.emplace_back(owner_.context(), bytes.size(), gpu::Place::host).data());
      const u32 aspect =
          packing_.multi_planar ? u32{VK_IMAGE_ASPECT_PLANE_0_BIT} << plane : u32{VK_IMAGE_ASPECT_COLOR_BIT};
      const VkBufferImageCopy region{.imageSubresource = {aspect, 0, 0, 1},
                                     .imageExtent = {static_cast<u32>(format_.plane_width(plane)),
                                                     static_cast<u32>(format_.plane_height(plane)), 1}};
      CALL(owner_, vkCmdCopyBufferToImage)
      (commands, staging.back().handle(), images_[packing_.multi_planar ? 0 : plane].get(),
       VK_IMAGE_LAYOUT_GENERAL, 1, &region);
    }
    for (const Owned<VkImage>& image : images_)
      change_layout(api, commands, image.get(), VK_IMAGE_LAYOUT_GENERAL, kLayout);
  });
}

VmafVulkanFrame OwnedImages::frame(u64 wait_value, u64 signal_value) const {
  VmafVulkanFrame timed = frame_;
  for (VmafVulkanImage& image : std::span(timed.images).first(timed.image_count))
    image = {image.image, image.layout, reinterpret_cast<u64>(timeline_.semaphore.get()), wait_value,
             signal_value};
  return timed;
}

void OwnedImages::signal(u64 value) {
  const VkSemaphoreSignalInfo point{VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, nullptr,
                                    timeline_.semaphore.get(), value};
  owner_.context().check(CALL(owner_, vkSignalSemaphore)(owner_.context().device(), &point), "signal");
}

u64 OwnedImages::timeline() const {
  u64 value = 0;
  owner_.context().check(
      CALL(owner_, vkGetSemaphoreCounterValue)(owner_.context().device(), timeline_.semaphore.get(), &value),
      "read a timeline");
  return value;
}

}  // namespace acuity::test
