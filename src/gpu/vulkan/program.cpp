// A program is a recorded command buffer, and a timeline semaphore that counts its runs.
#include "acuity/error.h"
#include "gpu/move.h"
#include "gpu/vulkan/commands.h"
#include "gpu/vulkan/context.h"
#include "gpu/vulkan/timeline.h"

namespace acuity::gpu::vulkan {
namespace {

bool reads_images(const Stage& stage) {
  return !stage.empty() && std::holds_alternative<ReadImage>(stage.front());
}

class VulkanProgram final : public Program {
 public:
  VulkanProgram(Context& context, Queue kind)
      : context_(context),
        api_(context.api()),
        queue_(context.next_queue(kind)),
        in_order_(kind == Queue::intake),
        moves_by_kernel_(kind == Queue::compute || kind == Queue::device_copy),
        pool_(context.state(), api_.vkDestroyCommandPool),
        runs_(context),
        drained_(context.state(), api_.vkDestroyFence) {
    // A pool each, so that threads record without a lock.
    const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .queueFamilyIndex = queue_.family};
    context.check(api_.vkCreateCommandPool(context.device(), &pool, nullptr, pool_.out()),
                  "create a command pool");
    const VkCommandBufferAllocateInfo buffer{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                             .commandPool = pool_.get(),
                                             .commandBufferCount = 1};
    context.check(api_.vkAllocateCommandBuffers(context.device(), &buffer, &commands_),
                  "create a command buffer");
    const VkFenceCreateInfo fence{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    context.check(api_.vkCreateFence(context.device(), &fence, nullptr, drained_.out()), "create a fence");
  }
  VulkanProgram(const VulkanProgram&) = delete;
  VulkanProgram& operator=(const VulkanProgram&) = delete;

  // Waiting for the semaphore is not enough: Mesa 22 still uses a run's semaphores after it has signalled.
  // So an empty submission follows, whose wait, unlike vkQueueWaitIdle, needs no lock on the queue.
  ~VulkanProgram() override {
    if (runs_.runs_started == 0 || context_.state().abandoned) return;
    const VkSubmitInfo nothing{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO};
    VkFence drained = drained_.get();
    if (send(nothing, drained) != VK_SUCCESS) return;
    const auto wait_at_most = [&](u64 limit) {
      return api_.vkWaitForFences(context_.device(), 1, &drained, VK_TRUE, limit);
    };
    if (context_.wait(wait_at_most) == VK_TIMEOUT) context_.abandon();
  }

  void record(std::span<const Stage> stages) override {
    // All kernels compile side by side before the first is needed.
    for (const Stage& stage : stages) {
      for (const Step& step : stage) {
        if (const auto* launch = std::get_if<Launch>(&step)) context_.pipeline(*launch->kernel);
      }
    }
    wait();
    context_.check(api_.vkResetCommandPool(context_.device(), pool_.get(), 0), "reset a command pool");
    const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    context_.check(api_.vkBeginCommandBuffer(commands_, &begin), "record commands");
    images_.clear();
    add_stages(stages);
    context_.check(api_.vkEndCommandBuffer(commands_), "record commands");
  }

  void submit(std::span<const Program* const> after) override { submit_after(after, nullptr); }

  // The run also follows those of `sequence`, if there is one, and counts among them.
  void submit_after(std::span<const Program* const> after, Timeline* sequence) {
    // A command buffer may not be submitted while it is pending.
    wait();
    awaited_.clear();
    signalled_.clear();
    for (const Program* program : after) {
      const Timeline& earlier = static_cast<const VulkanProgram*>(program)->runs_;
      awaited_.add(earlier.semaphore.get(), earlier.runs_started);
    }
    for (const ForeignImage& image : images_) {
      auto* const semaphore = reinterpret_cast<VkSemaphore>(image.semaphore);
      if (image.semaphore != 0) awaited_.add(semaphore, image.wait_value);
      if (image.signals()) signalled_.add(semaphore, image.signal_value);
    }
    if (sequence != nullptr) {
      awaited_.add(sequence->semaphore.get(), sequence->runs_started);
      signalled_.add(sequence->semaphore.get(), sequence->runs_started + 1);
    }
    signalled_.add(runs_.semaphore.get(), runs_.runs_started + 1);
    waiting_stages_.resize(awaited_.count(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                               .waitSemaphoreValueCount = awaited_.count(),
                                               .pWaitSemaphoreValues = awaited_.values.data(),
                                               .signalSemaphoreValueCount = signalled_.count(),
                                               .pSignalSemaphoreValues = signalled_.values.data()};
    const VkSubmitInfo submission{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                  .pNext = &values,
                                  .waitSemaphoreCount = awaited_.count(),
                                  .pWaitSemaphores = awaited_.semaphores.data(),
                                  .pWaitDstStageMask = waiting_stages_.data(),
                                  .commandBufferCount = 1,
                                  .pCommandBuffers = &commands_,
                                  .signalSemaphoreCount = signalled_.count(),
                                  .pSignalSemaphores = signalled_.semaphores.data()};
    const VkResult result = send(submission, VK_NULL_HANDLE);
    if (result == VK_SUCCESS) {
      ++runs_.runs_started;
      if (sequence != nullptr) ++sequence->runs_started;
    }
    context_.check(result, "submit work");
  }

  void wait() override {
    if (runs_seen_ == runs_.runs_started) return;
    VkSemaphore ended = runs_.semaphore.get();
    const VkSemaphoreWaitInfo latest{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                     .semaphoreCount = 1,
                                     .pSemaphores = &ended,
                                     .pValues = &runs_.runs_started};
    const VkResult result =
        context_.wait([&](u64 limit) { return api_.vkWaitSemaphores(context_.device(), &latest, limit); });
    if (result == VK_TIMEOUT)
      throw Error(ErrorKind::device,
                  "Vulkan did not finish its work in time: the device hangs, or a semaphore of an imported "
                  "image was never signalled");
    context_.check(result, "finish its work");
    runs_seen_ = runs_.runs_started;
  }

 private:
  // One at a time, though Vulkan allows more: NVIDIA's Linux driver is known to hang now and then when
  // threads submit to different queues at once (vkd3d-proton, pull request 1484).
  VkResult send(const VkSubmitInfo& submission, VkFence fence) {
    const std::scoped_lock queue_lock(queue_);
    const std::scoped_lock device_lock(context_.submitting());
    return api_.vkQueueSubmit(queue_.handle, 1, &submission, fence);
  }

  [[nodiscard]] Step as_recorded(const Step& step) const { return moves_by_kernel_ ? by_kernel(step) : step; }

  void add_stages(std::span<const Stage> stages) {
    Scope so_far;
    bool copies_to_host = false;
    for (const Stage& stage : stages) {
      const Scope earlier = so_far;
      for (const Step& step : stage) so_far.include(as_recorded(step));
      // The read of an image starts with such a barrier of its own.
      const bool follows_queue = in_order_ && earlier.stages == 0 && !reads_images(stage);
      record_barrier(api_, commands_, follows_queue ? kAllCommands : earlier, so_far);
      for (const Step& step : stage) {
        std::visit([this](const auto& typed) { add(typed); }, as_recorded(step));
        const auto* const copy = std::get_if<Copy>(&step);
        copies_to_host |= copy != nullptr && copy->to.buffer->data() != nullptr;
      }
    }
    if (copies_to_host) record_barrier(api_, commands_, so_far, kHostReads);
  }

  void add(const Clear& clear) {
    api_.vkCmdFillBuffer(commands_, handle_of(clear.start), clear.start.offset, clear.bytes, 0);
  }

  void add(const Copy& copy) {
    const VkBufferCopy region{copy.from.offset, copy.to.offset, copy.bytes};
    api_.vkCmdCopyBuffer(commands_, handle_of(copy.from), handle_of(copy.to), 1, &region);
  }

  void add(const Launch& launch) {
    api_.vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE,
                           context_.pipeline(*launch.kernel).get());
    api_.vkCmdPushConstants(commands_, context_.layout(), VK_SHADER_STAGE_COMPUTE_BIT, 0, kMaxParameterBytes,
                            launch.parameters.data());
    api_.vkCmdDispatch(commands_, launch.groups.x, launch.groups.y, launch.groups.z);
  }

  void add(const ReadImage& read) {
    record_read(api_, commands_, read);
    images_.push_back(read.image);
  }

  Context& context_;
  const Api& api_;
  DeviceQueue& queue_;
  bool in_order_;
  bool moves_by_kernel_;
  Owned<VkCommandPool> pool_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  Timeline runs_;
  Owned<VkFence> drained_;
  std::vector<ForeignImage> images_;  // that the commands read
  u64 runs_seen_ = 0;                 // that the host has waited for
  // Kept between submissions, to spare their allocation.
  Points awaited_;
  Points signalled_;
  std::vector<VkPipelineStageFlags> waiting_stages_;
};

class VulkanSequence final : public Sequence {
 public:
  explicit VulkanSequence(const Context& context) : runs_(context) {}
  void submit(Program& program) override { static_cast<VulkanProgram&>(program).submit_after({}, &runs_); }

 private:
  Timeline runs_;
};

}  // namespace

std::unique_ptr<Sequence> make_sequence(const Context& context) {
  return std::make_unique<VulkanSequence>(context);
}

std::unique_ptr<Program> make_program(Context& context, Queue queue) {
  return std::make_unique<VulkanProgram>(context, queue);
}

}  // namespace acuity::gpu::vulkan
