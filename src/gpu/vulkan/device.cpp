// Finds and numbers the Vulkan devices, and borrows the caller's.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "acuity/error.h"
#include "gpu/drivers.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/context.h"
#include "gpu/vulkan/requirements.h"

namespace acuity::gpu {
namespace vulkan {
namespace {

VkPhysicalDeviceProperties properties(const Instance& instance, VkPhysicalDevice device) {
  VkPhysicalDeviceProperties about{};
  instance.api().vkGetPhysicalDeviceProperties(device, &about);
  return about;
}

DeviceInfo describe(const Instance& instance, VkPhysicalDevice device, int index, std::string problem) {
  const VkPhysicalDeviceProperties about = properties(instance, device);
  return {.backend = Backend::vulkan,
          .index = index,
          .name = about.deviceName,
          .software = about.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU,
          .problem = std::move(problem)};
}

class VulkanDevice final : public Device {
 public:
  VulkanDevice(DeviceInfo info, std::shared_ptr<const Instance> instance, VkPhysicalDevice physical,
               bool for_video)
      : info_(std::move(info)), physical_(physical), context_(std::move(instance), physical, for_video) {}
  VulkanDevice(DeviceInfo info, std::shared_ptr<const Instance> instance, const BorrowedVulkan& borrowed)
      : info_(std::move(info)),
        physical_(reinterpret_cast<VkPhysicalDevice>(borrowed.physical_device)),
        context_(std::move(instance), borrowed) {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<Buffer> allocate(std::size_t bytes, Place place) override {
    return std::make_unique<VulkanBuffer>(context_, bytes, place);
  }
  std::unique_ptr<Program> make_program(Queue queue) override {
    return vulkan::make_program(context_, queue);
  }
  std::unique_ptr<Sequence> make_sequence() override { return vulkan::make_sequence(context_); }
  [[nodiscard]] std::optional<ImageFormat> image_format(u32 format) const override {
    return describe_format(context_.api(), physical_, static_cast<VkFormat>(format));
  }
  std::shared_ptr<VideoEngines> open_video_engines() override { return open_video(context_, physical_); }

 private:
  void begin_owner_call() override {
    if (context_.gate()) context_.gate()->begin_call();
  }
  void end_owner_call() override {
    if (context_.gate()) context_.gate()->end_call();
  }

  DeviceInfo info_;
  VkPhysicalDevice physical_;
  Context context_;
};

class VulkanDriver final : public Driver {
 public:
  VulkanDriver(bool validate, bool for_video)
      : instance_(std::make_shared<Instance>(validate, for_video)), for_video_(for_video) {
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
      return std::ranges::find(kBestFirst, properties(*instance_, device).deviceType) - kBestFirst.begin();
    });
  }

  [[nodiscard]] std::vector<DeviceInfo> devices() const override {
    std::vector<DeviceInfo> found;
    for (VkPhysicalDevice device : physical_) {
      found.push_back(
          describe(*instance_, device, static_cast<int>(found.size()), find_problem(*instance_, device)));
    }
    return found;
  }

  [[nodiscard]] std::unique_ptr<Device> open(const DeviceInfo& device) const override {
    return std::make_unique<VulkanDevice>(device, instance_, physical_.at(device.index), for_video_);
  }

 private:
  std::shared_ptr<const Instance> instance_;
  bool for_video_;
  std::vector<VkPhysicalDevice> physical_;
};

}  // namespace
}  // namespace vulkan

bool has_vulkan_loader() { return vulkan::open_loader() != nullptr; }

std::unique_ptr<Driver> load_vulkan_driver(bool validate, bool for_video) {
  return std::make_unique<vulkan::VulkanDriver>(validate, for_video);
}

std::unique_ptr<Device> borrow_vulkan_device(const BorrowedVulkan& borrowed) {
  const auto instance = std::make_shared<const vulkan::Instance>(borrowed);
  DeviceInfo info = vulkan::describe(*instance, reinterpret_cast<VkPhysicalDevice>(borrowed.physical_device),
                                     0, find_problem(*instance, borrowed));
  if (info.problem.empty()) {
    auto device = std::make_unique<vulkan::VulkanDevice>(info, instance, borrowed);
    info.problem = self_test(*device);
    if (info.problem.empty()) return device;
  }
  throw Error(ErrorKind::unsupported,
              fmt::format("the Vulkan device ({}) cannot be used: {}", info.name, info.problem));
}

}  // namespace acuity::gpu
