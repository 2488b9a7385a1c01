// Finds and numbers the Vulkan devices.
#include <algorithm>
#include <utility>

#include "gpu/drivers.h"
#include "gpu/vulkan/context.h"

namespace acuity::gpu {
namespace vulkan {
namespace {

class VulkanDevice final : public Device {
 public:
  VulkanDevice(DeviceInfo info, std::shared_ptr<const Instance> instance, VkPhysicalDevice physical)
      : info_(std::move(info)), context_(std::move(instance), physical) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Buffer> allocate(std::size_t bytes, Place place) override {
    return std::make_unique<VulkanBuffer>(context_, bytes, place);
  }
  std::unique_ptr<Program> make_program(Queue queue) override {
    return vulkan::make_program(context_, queue);
  }

 private:
  DeviceInfo info_;
  Context context_;
};

class VulkanDriver final : public Driver {
 public:
  VulkanDriver() {
    const Api& api = instance_->api();
    u32 count = 0;
    instance_->check(api.vkEnumeratePhysicalDevices(instance_->handle(), &count, nullptr),
                     "list the devices");
    physical_.resize(count);
    instance_->check(api.vkEnumeratePhysicalDevices(instance_->handle(), &count, physical_.data()),
                     "list the devices");
    physical_.resize(count);
    std::ranges::stable_sort(physical_, {}, [this](VkPhysicalDevice device) {
      constexpr std::array kBestFirst{VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                                      VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                                      VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU, VK_PHYSICAL_DEVICE_TYPE_CPU};
      return std::ranges::find(kBestFirst, properties(device).deviceType) - kBestFirst.begin();
    });
  }

  [[nodiscard]] std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> found;
    for (VkPhysicalDevice device : physical_) {
      const VkPhysicalDeviceProperties about = properties(device);
      found.push_back({.backend = Backend::vulkan,
                       .index = static_cast<int>(found.size()),
                       .name = about.deviceName,
                       .software = about.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
                       .problem = find_problem(*instance_, device)});
    }
    return found;
  }

  [[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& device) const override {
    return std::make_unique<VulkanDevice>(device, instance_, physical_.at(device.index));
  }

 private:
  [[nodiscard]] VkPhysicalDeviceProperties properties(VkPhysicalDevice device) const {
    VkPhysicalDeviceProperties about{};
    instance_->api().vkGetPhysicalDeviceProperties(device, &about);
    return about;
  }

  std::shared_ptr<const Instance> instance_ = std::make_shared<Instance>();
  std::vector<VkPhysicalDevice> physical_;
};

}  // namespace
}  // namespace vulkan

std::unique_ptr<Driver> load_vulkan_driver() { return std::make_unique<vulkan::VulkanDriver>(); }

}  // namespace acuity::gpu
