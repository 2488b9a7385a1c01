#include "gpu/vulkan/context.h"

#include <algorithm>
#include <new>
#include <utility>

#include "gpu/vulkan/requirements.h"

namespace acuity::gpu::vulkan {
namespace {

// Of the family for kernels. On an H100, eight score 5 to 12% more frames than five, and take 0.1 s more to
// open.
constexpr u32 kMaxQueues = 8;
// With fewer, kernels lose more by a queue than copies gain.
constexpr u32 kQueuesToSpareOneForCopies = 5;
constexpr u32 kMaxTransferQueues = 2;

// A wait comes in short spells, each of which looks at the state anew, so that a wake-up which the driver
// misses among several waiting threads costs 2 ms and not the run. Deadlines count spells, so the time in
// which the process is stopped or the machine sleeps is no part of them.
constexpr u64 kSpellNanoseconds = 2'000'000;
constexpr int kSpellsPerSecond = 500;
constexpr int kHardwareSeconds = 60;
constexpr int kSoftwareSeconds = 30 * 60;

}  // namespace

Context::Context(std::shared_ptr<const Instance> instance, VkPhysicalDevice physical, bool for_video)
    : instance_(std::move(instance)),
      video_(for_video ? find_video_setup(api(), physical) : nullptr),
      device_(create_device(physical), instance_),
      layout_(device_, api().vkDestroyPipelineLayout) {
  for (std::deque<DeviceQueue>* queues : {&compute_queues_, &transfer_queues_, &decode_queues_}) {
    u32 index = 0;
    for (DeviceQueue& queue : *queues) api().vkGetDeviceQueue(device(), queue.family, index++, &queue.handle);
  }
  // A frame's copy must not wait behind the kernels of another.
  if (compute_queues_.size() > 1) {
    intake_queue_.emplace().handle = compute_queues_.back().handle;
    intake_queue_->family = compute_queues_.back().family;
    compute_queues_.pop_back();
  }
  prepare(physical);
}

Context::Context(std::shared_ptr<const Instance> instance, const BorrowedVulkan& borrowed)
    : instance_(std::move(instance)),
      families_{borrowed.family},
      device_(reinterpret_cast<VkDevice>(borrowed.device), nullptr),
      layout_(device_, api().vkDestroyPipelineLayout) {
  if (!borrowed.lock_queue) gate_.emplace();
  const std::size_t count = std::min<std::size_t>(borrowed.queues.size(), kMaxQueues);
  for (unsigned index = 0; index < count; ++index) {
    // Imports, and the copies that follow them, wait for the owner's semaphores. Kernels must not queue
    // behind them.
    DeviceQueue& queue = index == 0 && count > 1                             ? intake_queue_.emplace()
                         : index == 1 && count >= kQueuesToSpareOneForCopies ? copy_queue_.emplace()
                                                                             : compute_queues_.emplace_back();
    queue.handle = reinterpret_cast<VkQueue>(borrowed.queues[index]);
    queue.family = borrowed.family;
    if (gate_) {
      queue.ask_owner = [this] { gate_->enter(); };
      queue.return_to_owner = [this] { gate_->leave(); };
    } else {
      queue.ask_owner = std::bind_front(borrowed.lock_queue, index);
      queue.return_to_owner = std::bind_front(borrowed.unlock_queue, index);
    }
  }
  prepare(reinterpret_cast<VkPhysicalDevice>(borrowed.physical_device));
}

Context::HeldDevice::~HeldDevice() {
  if (!instance) return;
  if (!abandoned) {
    instance->api().vkDestroyDevice(handle, nullptr);
    return;
  }
  // An instance must outlive its devices.
  static_cast<void>(new (std::nothrow) auto(instance));
}

VkResult Context::wait(const std::function<VkResult(u64)>& wait_at_most) {
  for (int spell = 0; spell < patience_ && !device_.abandoned; ++spell) {
    if (const VkResult result = wait_at_most(kSpellNanoseconds); result != VK_TIMEOUT) return result;
  }
  // The frames behind this one must not each wait as long.
  patience_ = kSpellsPerSecond;
  return VK_TIMEOUT;
}

void Context::prepare(VkPhysicalDevice physical) {
  VkPhysicalDeviceProperties about{};
  api().vkGetPhysicalDeviceProperties(physical, &about);
  patience_ = kSpellsPerSecond *
              (about.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU ? kSoftwareSeconds : kHardwareSeconds);
  api().vkGetPhysicalDeviceMemoryProperties(physical, &memory_);
  // Kernels reach buffers by address, so there are no descriptor sets.
  const VkPushConstantRange parameters{VK_SHADER_STAGE_COMPUTE_BIT, 0, kMaxParameterBytes};
  const VkPipelineLayoutCreateInfo settings{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                            .pushConstantRangeCount = 1,
                                            .pPushConstantRanges = &parameters};
  check(api().vkCreatePipelineLayout(device(), &settings, nullptr, layout_.out()),
        "create a pipeline layout");
}

VkDevice Context::create_device(VkPhysicalDevice physical) {
  std::array<float, kMaxQueues> priorities{};
  priorities.fill(1);
  std::vector<VkDeviceQueueCreateInfo> requests;
  const auto request = [&](std::optional<Family> family, u32 most, std::deque<DeviceQueue>& queues) {
    if (!family) return;
    requests.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                        .queueFamilyIndex = family->index,
                        .queueCount = std::min(family->queues, most),
                        .pQueuePriorities = priorities.data()});
    while (queues.size() < requests.back().queueCount) queues.emplace_back().family = family->index;
  };
  request(find_compute_family(api(), physical), kMaxQueues, compute_queues_);
  const std::optional<Family> for_transfers =
      find_family(api(), physical, VK_QUEUE_TRANSFER_BIT, VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT);
  // A decoders' family may copy too, and can be asked for only once.
  if (!video_ || !for_transfers || for_transfers->index != video_->family.index)
    request(for_transfers, kMaxTransferQueues, transfer_queues_);
  for (const VkDeviceQueueCreateInfo& made : requests) families_.push_back(made.queueFamilyIndex);
  if (video_) request(video_->family, kMaxQueues, decode_queues_);

  Features own;
  Features& features = video_ ? video_->features : own;
  for (const auto& [enabled, name] : features.required()) *enabled = VK_TRUE;
  const VkDeviceCreateInfo settings{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &features.core,
      .queueCreateInfoCount = static_cast<u32>(requests.size()),
      .pQueueCreateInfos = requests.data(),
      .enabledExtensionCount = video_ ? static_cast<u32>(video_->extensions.size()) : 0,
      .ppEnabledExtensionNames = video_ ? video_->extensions.data() : nullptr};
  VkDevice created = VK_NULL_HANDLE;
  // A complaint of the validation layer waits for the next check, by when the device has an owner.
  const VkResult result = api().vkCreateDevice(physical, &settings, nullptr, &created);
  if (result != VK_SUCCESS) check(result, "open the device");
  return created;
}

DeviceQueue& Context::next_queue(Queue kind) {
  const std::scoped_lock lock(mutex_);
  if (kind == Queue::device_copy && copy_queue_) return *copy_queue_;
  if (kind == Queue::device_copy || kind == Queue::intake)
    return intake_queue_ ? *intake_queue_ : compute_queues_.front();
  if (kind == Queue::compute) return compute_queues_[compute_turn_++ % compute_queues_.size()];
  std::deque<DeviceQueue>& queues = transfer_queues_.empty() ? compute_queues_ : transfer_queues_;
  return queues[transfer_turn_++ % queues.size()];
}

std::shared_future<VkPipeline> Context::pipeline(const Kernel& kernel) {
  const std::scoped_lock lock(mutex_);
  std::shared_future<VkPipeline>& compilation = compilations_[&kernel];
  if (!compilation.valid()) {
    Owned<VkPipeline>& pipeline =
        pipelines_.try_emplace(&kernel, device_, api().vkDestroyPipeline).first->second;
    compilation =
        std::async(std::launch::async, [this, &kernel, &pipeline] { return compile(kernel, pipeline); });
  }
  return compilation;
}

VkPipeline Context::compile(const Kernel& kernel, Owned<VkPipeline>& pipeline) const {
  const VkShaderModuleCreateInfo code{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                      .codeSize = (kernel.spirv_end - kernel.spirv) * sizeof(u32),
                                      .pCode = kernel.spirv};
  Owned<VkShaderModule> shader(device_, api().vkDestroyShaderModule);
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
