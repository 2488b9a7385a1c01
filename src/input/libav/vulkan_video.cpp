#include "input/libav/vulkan_video.h"

// FFmpeg 7.1. Earlier releases name queues otherwise, and we rely on this one's query of each picture's
// status.
#if LIBAVCODEC_VERSION_MAJOR == 61 && LIBAVCODEC_VERSION_MINOR >= 19 && __has_include(<vulkan/vulkan.h>)
extern "C" {
#include <libavutil/hwcontext_vulkan.h>
}

namespace acuity::libav {

AVBufferRef* describe_vulkan_device(const VulkanAccess& access) {
  AVBufferRef* const made = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_VULKAN);
  if (made == nullptr) return nullptr;
  auto& device =
      *static_cast<AVVulkanDeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(made->data)->hwctx);
  device.get_proc_addr = reinterpret_cast<PFN_vkGetInstanceProcAddr>(access.find_function);
  device.inst = static_cast<VkInstance>(access.instance);
  device.phys_dev = static_cast<VkPhysicalDevice>(access.physical_device);
  device.act_dev = static_cast<VkDevice>(access.device);
  device.device_features = *static_cast<const VkPhysicalDeviceFeatures2*>(access.features);
  device.enabled_dev_extensions = access.extensions.data();
  device.nb_enabled_dev_extensions = static_cast<int>(access.extensions.size());
  const auto compute = static_cast<int>(access.compute_family);
  const auto decode = static_cast<int>(access.decode_family);
  device.qf[device.nb_qf++] = {compute, 1, VK_QUEUE_COMPUTE_BIT};
  device.qf[device.nb_qf++] = {compute, 1, VK_QUEUE_TRANSFER_BIT};
  device.qf[device.nb_qf++] = {decode, 1, VK_QUEUE_VIDEO_DECODE_BIT_KHR};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  device.queue_family_index = device.queue_family_encode_index = -1;
  device.queue_family_comp_index = device.queue_family_tx_index = compute;
  device.queue_family_decode_index = decode;
  device.nb_comp_queues = device.nb_tx_queues = device.nb_decode_queues = 1;
#pragma GCC diagnostic pop
  return made;
}

// The decoder has one thread, so the frame needs no lock.
SurfaceImage image_of(const AVFrame& frame) {
  const auto& held = *reinterpret_cast<const AVVkFrame*>(frame.data[0]);
  return {reinterpret_cast<std::uint64_t>(held.img[0]), static_cast<std::uint32_t>(held.layout[0]),
          reinterpret_cast<std::uint64_t>(held.sem[0]), held.sem_value[0]};
}

}  // namespace acuity::libav

#else

namespace acuity::libav {

AVBufferRef* describe_vulkan_device(const VulkanAccess& /*access*/) { return nullptr; }
SurfaceImage image_of(const AVFrame& /*frame*/) { return {}; }

}  // namespace acuity::libav

#endif
