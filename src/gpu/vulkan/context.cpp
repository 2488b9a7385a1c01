#include "gpu/vulkan/context.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace acuity::gpu::vulkan {
namespace {

constexpr u32 kMaxComputeQueues = 4;
constexpr u32 kMaxTransferQueues = 2;
constexpr u32 kSharedBytes = 32768;
constexpr u32 kGroupSize = 256;

// The chain of feature structures, for asking and for enabling.
struct Features {
  Features() = default;
  Features(const Features&) = delete;
  Features& operator=(const Features&) = delete;

  [[nodiscard]] auto required() {
    using Named = std::pair<VkBool32*, const char*>;
    return std::array{Named{&core.features.shaderInt64, "shaderInt64"},
                      Named{&v11.storageBuffer16BitAccess, "storageBuffer16BitAccess"},
                      Named{&v12.storageBuffer8BitAccess, "storageBuffer8BitAccess"},
                      Named{&v12.shaderBufferInt64Atomics, "shaderBufferInt64Atomics"},
                      Named{&v12.shaderSubgroupExtendedTypes, "shaderSubgroupExtendedTypes"},
                      Named{&v12.scalarBlockLayout, "scalarBlockLayout"},
                      Named{&v12.timelineSemaphore, "timelineSemaphore"},
                      Named{&v12.bufferDeviceAddress, "bufferDeviceAddress"}};
  }

  VkPhysicalDeviceVulkan12Features v12{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features v11{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                       .pNext = &v12};
  VkPhysicalDeviceFeatures2 core{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &v11};
};

struct Family {
  u32 index;
  u32 queues;
};

// The first queue family that can do `wanted` and cannot do `unwanted`.
std::optional<Family> find_family(const Api& api, VkPhysicalDevice physical, VkQueueFlags wanted,
                                  VkQueueFlags unwanted) {
  u32 count = 0;
  api.vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, nullptr);
  std::vector<VkQueueFamilyProperties> families(count);
  api.vkGetPhysicalDeviceQueueFamilyProperties(physical, &count, families.data());
  for (u32 i = 0; i < count; ++i) {
    if ((families[i].queueFlags & (wanted | unwanted)) == wanted) return Family{i, families[i].queueCount};
  }
  return std::nullopt;
}

// A family without graphics has queues that run side by side.
std::optional<Family> find_compute_family(const Api& api, VkPhysicalDevice physical) {
  const std::optional<Family> dedicated =
      find_family(api, physical, VK_QUEUE_COMPUTE_BIT, VK_QUEUE_GRAPHICS_BIT);
  return dedicated ? dedicated : find_family(api, physical, VK_QUEUE_COMPUTE_BIT, 0);
}

}  // namespace

std::string find_problem(const Instance& instance, VkPhysicalDevice physical) {
  const Api& api = instance.api();
  VkPhysicalDeviceSubgroupProperties subgroups{.sType =
                                                   VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 all{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                  .pNext = &subgroups};
  api.vkGetPhysicalDeviceProperties(physical, &all.properties);
  if (all.properties.apiVersion < VK_API_VERSION_1_2) return "its driver is older than Vulkan 1.2";
  if (!find_compute_family(api, physical)) return "it has no compute queue";

  Features features;
  api.vkGetPhysicalDeviceFeatures2(physical, &features.core);
  for (const auto& [present, name] : features.required()) {
    if (*present == VK_FALSE) return fmt::format("it lacks the Vulkan feature {}", name);
  }
  api.vkGetPhysicalDeviceProperties2(physical, &all);
  if ((subgroups.supportedOperations & VK_SUBGROUP_FEATURE_ARITHMETIC_BIT) == 0 ||
      subgroups.subgroupSize < 4) {
    return "it lacks arithmetic in subgroups of at least 4";
  }
  const VkPhysicalDeviceLimits& limits = all.properties.limits;
  if (limits.maxComputeSharedMemorySize < kSharedBytes || limits.maxComputeWorkGroupSize[0] < kGroupSize ||
      limits.maxComputeWorkGroupInvocations < kGroupSize) {
    return fmt::format("it lacks work groups of {} with {} bytes of shared memory", kGroupSize, kSharedBytes);
  }
  return {};
}

Context::Context(std::shared_ptr<const Instance> instance, VkPhysicalDevice physical)
    : instance_(std::move(instance)),
      device_(create_device(physical), {api().vkDestroyDevice}),
      layout_(device(), api().vkDestroyPipelineLayout) {
  api().vkGetPhysicalDeviceMemoryProperties(physical, &memory_);
  for (std::deque<DeviceQueue>* queues : {&compute_queues_, &transfer_queues_}) {
    u32 index = 0;
    for (DeviceQueue& queue : *queues) api().vkGetDeviceQueue(device(), queue.family, index++, &queue.handle);
  }
  // Kernels reach buffers by address, so there are no descriptor sets.
  const VkPushConstantRange parameters{VK_SHADER_STAGE_COMPUTE_BIT, 0, kMaxParameterBytes};
  const VkPipelineLayoutCreateInfo settings{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &parameters};
  check(api().vkCreatePipelineLayout(device(), &settings, nullptr, layout_.out()),
        "create a pipeline layout");
}

VkDevice Context::create_device(VkPhysicalDevice physical) {
  std::array<float, kMaxComputeQueues> priorities{};
  priorities.fill(1);
  std::vector<VkDeviceQueueCreateInfo> requests;
  const auto request = [&](std::optional<Family> family, u32 most, std::deque<DeviceQueue>& queues) {
    if (!family) return;
    families_.push_back(family->index);
    requests.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                        .queueFamilyIndex = family->index,
                        .queueCount = std::min(family->queues, most),
                        .pQueuePriorities = priorities.data()});
    while (queues.size() < requests.back().queueCount) queues.emplace_back().family = family->index;
  };
  request(find_compute_family(api(), physical), kMaxComputeQueues, compute_queues_);
  request(find_family(api(), physical, VK_QUEUE_TRANSFER_BIT, VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT),
          kMaxTransferQueues, transfer_queues_);

  Features features;
  for (const auto& [enabled, name] : features.required()) *enabled = VK_TRUE;
  const VkDeviceCreateInfo settings{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &features.core,
                                    .queueCreateInfoCount = static_cast<u32>(requests.size()),
                                    .pQueueCreateInfos = requests.data()};
  VkDevice created = VK_NULL_HANDLE;
  check(api().vkCreateDevice(physical, &settings, nullptr, &created), "open the device");
  return created;
}

DeviceQueue& Context::next_queue(Queue kind) {
  const std::scoped_lock lock(mutex_);
  if (kind == Queue::device_copy) return compute_queues_[transfer_turn_++ % compute_queues_.size()];
  if (kind == Queue::compute) return compute_queues_[compute_turn_++ % compute_queues_.size()];
  std::deque<DeviceQueue>& queues = transfer_queues_.empty() ? compute_queues_ : transfer_queues_;
  return queues[transfer_turn_++ % queues.size()];
}

std::shared_future<VkPipeline> Context::pipeline(const Kernel& kernel) {
  const std::scoped_lock lock(mutex_);
  std::shared_future<VkPipeline>& compilation = compilations_[&kernel];
  if (!compilation.valid()) {
    Owned<VkPipeline>& pipeline =
        pipelines_.try_emplace(&kernel, device(), api().vkDestroyPipeline).first->second;
    compilation =
        std::async(std::launch::async, [this, &kernel, &pipeline] { return compile(kernel, pipeline); });
  }
  return compilation;
}

VkPipeline Context::compile(const Kernel& kernel, Owned<VkPipeline>& pipeline) const {
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = (kernel.spirv_end - kernel.spirv) * sizeof(u32),
                                      .pCode = kernel.spirv};
  Owned<VkShaderModule> shader(device(), api().vkDestroyShaderModule);
  check(api().vkCreateShaderModule(device(), &code, nullptr, shader.out()), "load a kernel");
  const VkComputePipelineCreateInfo settings{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader.get(),
                .pName = "main"},
      .layout = layout()};
  check(api().vkCreateComputePipelines(device(), VK_NULL_HANDLE, 1, &settings, nullptr, pipeline.out()),
        "compile a kernel");
  return pipeline.get();
}

}  // namespace acuity::gpu::vulkan
