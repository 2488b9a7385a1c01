// Vulkan buffers, each with memory of its own: the engine asks for few and large ones.
#include "acuity/error.h"
#include "gpu/vulkan/context.h"

namespace acuity::gpu::vulkan {

u32 choose_memory_type(const VkPhysicalDeviceMemoryProperties& memory, u32 allowed, Place place) {
  constexpr VkMemoryPropertyFlags kMapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  // Cached memory first, because the host reads sums from it, and CPU metrics pictures.
  constexpr std::array<VkMemoryPropertyFlags, 2> kForHost{kMapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
                                                          kMapped};
  constexpr std::array<VkMemoryPropertyFlags, 2> kForDevice{VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  for (const VkMemoryPropertyFlags wanted : place == Place::host ? kForHost : kForDevice) {
    for (u32 type = 0; type < memory.memoryTypeCount; ++type) {
      if ((allowed >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
    }
  }
  throw Error(ErrorKind::device, "the Vulkan device has no suitable kind of memory");
}

VulkanBuffer::VulkanBuffer(const Context& context, std::size_t bytes, Place place)
    : memory_(context.state(), context.api().vkFreeMemory),
      buffer_(context.state(), context.api().vkDestroyBuffer) {
  const Api& api = context.api();
  VkDevice device = context.device();

  // Host buffers have addresses too, for move.k.
  const VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                                   VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                   VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  const std::vector<u32>& families = context.families();
  const VkBufferCreateInfo settings{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = bytes,
      .usage = usage,
      .sharingMode = families.size() > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
      .queueFamilyIndexCount = static_cast<u32>(families.size()),
      .pQueueFamilyIndices = families.data()};
  context.check(api.vkCreateBuffer(device, &settings, nullptr, buffer_.out()), "create a buffer");

  VkMemoryRequirements needed{};
  api.vkGetBufferMemoryRequirements(device, handle(), &needed);
  const VkMemoryAllocateFlagsInfo addressable{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                              .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
      .pNext = &addressable,
      .allocationSize = needed.size,
      .memoryTypeIndex = choose_memory_type(context.memory(), needed.memoryTypeBits, place)};
  context.check(api.vkAllocateMemory(device, &allocation, nullptr, memory_.out()), "allocate memory");
  context.check(api.vkBindBufferMemory(device, handle(), memory_.get(), 0), "bind memory");

  const VkBufferDeviceAddressInfo query{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                        .buffer = handle()};
  address_ = api.vkGetBufferDeviceAddress(device, &query);
  if (place == Place::host) {
    context.check(api.vkMapMemory(device, memory_.get(), 0, VK_WHOLE_SIZE, 0, &mapped_), "map memory");
  }
}

}  // namespace acuity::gpu::vulkan
