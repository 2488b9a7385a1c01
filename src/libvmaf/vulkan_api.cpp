// The functions of libvmaf_vulkan.h.
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/image_ring.h"
#include "gpu/drivers.h"
#include "libvmaf/context.h"
#include "libvmaf/libvmaf_vulkan.h"

using namespace acuity;
using namespace acuity::libvmaf;

// A context shares the device and the ring, so it survives a state that is freed too early.
struct VmafVulkanState {
  std::shared_ptr<acuity::gpu::Device> device;
  std::shared_ptr<acuity::ImageRing> ring;
  bool borrowed = false;
};

namespace {

// guarded(), for the functions that a build without Vulkan lacks.
template <class Body>
[[nodiscard]] int guarded_vulkan(std::string_view function, const VmafContext* context,
                                 const Body& body) noexcept {
  return gpu::built_with_vulkan() ? guarded(function, context, body) : -ENOSYS;
}

VmafVulkanState* make_state(const std::shared_ptr<gpu::Device>& device, unsigned wanted_depth,
                            bool borrowed) {
  constexpr unsigned kDefaultDepth = 4;
  constexpr unsigned kMaxDepth = 8;
  const unsigned depth = wanted_depth == 0 ? kDefaultDepth : std::min(wanted_depth, kMaxDepth);
  return new VmafVulkanState{device, std::make_shared<ImageRing>(device, depth), borrowed};
}

std::unique_ptr<gpu::Driver> start_driver(bool validate) {
  try {
    return gpu::load_vulkan_driver(validate);
  } catch (const Error& error) {
    throw Failure(gpu::has_vulkan_loader() ? ENODEV : ENOSYS, error.what());
  }
}

VmafVulkanState* borrow(const VmafVulkanExternalHandles& handles, const VmafVulkanSharing& sharing) {
  require(handles.instance != 0 && handles.physical_device != 0 && handles.device != 0,
          "a Vulkan handle is null");
  require((sharing.lock_queue == nullptr) == (sharing.unlock_queue == nullptr),
          "only one of lock_queue and unlock_queue is given");
  if (sharing.more_queue_count > 0) require_given(sharing.more_queues);
  gpu::BorrowedVulkan borrowed{.instance = handles.instance,
                               .physical_device = handles.physical_device,
                               .device = handles.device,
                               .api_version = handles.api_version,
                               .find_function = sharing.get_instance_proc_addr,
                               .features = sharing.enabled_features,
                               .family = handles.queue_family_index,
                               .queues = {handles.queue}};
  for (const std::uintptr_t queue : std::span(sharing.more_queues, sharing.more_queue_count)) {
    require(std::ranges::count(borrowed.queues, queue) == 0, "a Vulkan queue is given twice");
    borrowed.queues.push_back(queue);
  }
  require(std::ranges::count(borrowed.queues, 0U) == 0, "a Vulkan queue is null");
  if (sharing.lock_queue != nullptr) {
    borrowed.lock_queue = std::bind_front(sharing.lock_queue, sharing.opaque);
    borrowed.unlock_queue = std::bind_front(sharing.unlock_queue, sharing.opaque);
  }
  try {
    return make_state(gpu::borrow_vulkan_device(borrowed), sharing.max_outstanding_frames, true);
  } catch (const Error& error) {
    throw Failure(error.kind() == ErrorKind::unsupported ? ENOTSUP : EIO, error.what());
  }
}

struct VulkanAttachment final : GpuAttachment {
  explicit VulkanAttachment(const VmafVulkanState& lent) : state(lent) { state.ring->copy_chroma(true); }
  VulkanAttachment(const VulkanAttachment&) = delete;
  VulkanAttachment& operator=(const VulkanAttachment&) = delete;
  ~VulkanAttachment() override { state.ring->copy_chroma(true); }

  // The state itself is the ring's other holder.
  [[nodiscard]] bool is_only_reader() const { return state.ring.use_count() <= 2; }
  std::shared_ptr<gpu::Device> device() override { return state.device; }
  void submit(VmafContext& /*context*/, const SharedPicture& /*reference*/,
              const SharedPicture& /*distorted*/, unsigned /*index*/) override {
    throw Failure(EINVAL, "the pictures are on a CUDA device, but the context has a Vulkan state");
  }

  VmafVulkanState state;
  std::optional<Format> preallocated;
};

VulkanAttachment& vulkan_of(VmafContext* vmaf) {
  require_given(vmaf);
  auto* const attachment = dynamic_cast<VulkanAttachment*>(vmaf->attachment());
  require(attachment != nullptr, "the context has no Vulkan state");
  return *attachment;
}

void import_picture(const VmafVulkanState& state, const ForeignPicture& picture, int is_ref, unsigned index) {
  require(state.borrowed, "the state has a device of its own, so the image is another device's");
  state.ring->import(picture, is_ref != 0 ? ImageRing::Side::reference : ImageRing::Side::distorted, index);
}

}  // namespace

int vmaf_vulkan_available() { return gpu::built_with_vulkan() ? 1 : 0; }

int vmaf_vulkan_list_devices() {
  int count = 0;
  const int status = guarded_vulkan(__func__, nullptr, [&] {
    for (const DeviceInfo& device : start_driver(false)->devices()) {
      fmt::print(stderr, "Vulkan device {}: {}{}{}\n", count++, device.name,
                 device.problem.empty() ? "" : ", unusable: ", device.problem);
    }
  });
  return gpu::built_with_vulkan() ? count : status;
}

int vmaf_vulkan_state_init(VmafVulkanState** out, VmafVulkanConfiguration cfg) {
  return guarded_vulkan(__func__, nullptr, [&] {
    require_given(out);
    *out = nullptr;
    const std::unique_ptr<gpu::Driver> driver = start_driver(cfg.enable_validation != 0);
    const std::vector<DeviceInfo> devices = driver->devices();
    if (devices.empty()) throw Failure(ENODEV, "the Vulkan driver finds no device");
    if (cfg.device_index >= std::ssize(devices)) {
      throw Failure(EINVAL, fmt::format("there is no Vulkan device {}: the last is {}", cfg.device_index,
                                        devices.size() - 1));
    }
    const DeviceInfo& device = devices[std::max(cfg.device_index, 0)];
    if (!device.problem.empty())
      throw Failure(ENOTSUP, fmt::format("{} cannot be used: {}", device.name, device.problem));
    const std::shared_ptr<gpu::Device> opened = driver->open(device);
    if (const std::string problem = gpu::self_test(*opened); !problem.empty())
      throw Failure(ENOTSUP, fmt::format("{} cannot be used: {}", device.name, problem));
    *out = make_state(opened, cfg.max_outstanding_frames, false);
  });
}

int vmaf_vulkan_state_init_external(VmafVulkanState** out, VmafVulkanExternalHandles handles) {
  const VmafVulkanSharing nothing_more{};
  return vmaf_vulkan_state_init_shared(out, handles, &nothing_more);
}

int vmaf_vulkan_state_init_shared(VmafVulkanState** out, VmafVulkanExternalHandles handles,
                                  const VmafVulkanSharing* sharing) {
  return guarded_vulkan("borrowing a Vulkan device", nullptr, [&] {
    require_given(out, sharing);
    *out = nullptr;
    *out = borrow(handles, *sharing);
  });
}

unsigned vmaf_vulkan_state_max_outstanding_frames(const VmafVulkanState* state) {
  return state == nullptr ? 0 : state->ring->depth();
}

void vmaf_vulkan_state_free(VmafVulkanState** state) {
  if (state != nullptr) delete std::exchange(*state, nullptr);
}

int vmaf_vulkan_import_state(VmafContext* ctx, VmafVulkanState* state) {
  return guarded_vulkan(__func__, ctx, [&] {
    require_given(ctx, state);
    ctx->attach(std::make_shared<VulkanAttachment>(*state), Backend::vulkan);
  });
}

int vmaf_vulkan_preallocate_pictures(VmafContext* vmaf, VmafVulkanPictureConfiguration cfg) {
  return guarded_vulkan(__func__, vmaf, [&] {
    VulkanAttachment& vulkan = vulkan_of(vmaf);
    if (cfg.pic_prealloc_method == VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_NONE) return;
    require(cfg.pic_prealloc_method == VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_HOST ||
                cfg.pic_prealloc_method == VMAF_VULKAN_PICTURE_PREALLOCATION_METHOD_DEVICE,
            "the method of preallocation is unknown");
    if (vulkan.preallocated) throw Failure(EBUSY, "pictures were preallocated already");
    vulkan.preallocated =
        to_format(cfg.pic_params.pix_fmt, cfg.pic_params.bpc, cfg.pic_params.w, cfg.pic_params.h);
  });
}

int vmaf_vulkan_picture_fetch(VmafContext* vmaf, VmafPicture* pic) {
  return guarded_vulkan(__func__, vmaf, [&] {
    require_given(vmaf, pic);
    const auto* const vulkan = dynamic_cast<const VulkanAttachment*>(vmaf->attachment());
    const std::optional<Format>& format =
        vulkan != nullptr && vulkan->preallocated ? vulkan->preallocated : vmaf->format();
    require(format.has_value(), "no pictures were preallocated or submitted");
    hand_out(make_host_picture(*format, BlockCache::shared(), false), *pic);
  });
}

int vmaf_vulkan_import_image(VmafVulkanState* state, uintptr_t vk_image, uint32_t vk_format,
                             uint32_t vk_layout, uintptr_t vk_semaphore, uint64_t vk_semaphore_value,
                             unsigned w, unsigned h, unsigned bpc, int is_ref, unsigned index) {
  return guarded_vulkan(__func__, nullptr, [&] {
    require_given(state);
    const Format format = to_format(VMAF_PIX_FMT_YUV400P, bpc, w, h);
    const std::optional<gpu::ImageFormat> packing = state->device->image_format(vk_format);
    if (!packing || (packing->sample_bytes != 0 && packing->sample_bytes != format.sample_bytes())) {
      throw Failure(EINVAL, fmt::format("VkFormat {} has no plane of {}-bit luma", vk_format, bpc));
    }
    const ForeignPicture picture{.format = format,
                                 .multi_planar = packing->multi_planar,
                                 .high_bits = packing->high_bits,
                                 .images = {{{vk_image, vk_layout, vk_semaphore, vk_semaphore_value}}}};
    import_picture(*state, picture, is_ref, index);
  });
}

int vmaf_vulkan_import_frame(VmafVulkanState* state, const VmafVulkanFrame* frame, int is_ref,
                             unsigned index) {
  return guarded_vulkan(__func__, nullptr, [&] {
    require_given(state, frame);
    ForeignPicture picture{.format = to_format(frame->pix_fmt, frame->bpc, frame->w, frame->h),
                           .interleaved = frame->plane_count == 2,
                           .multi_planar = frame->image_count < frame->plane_count,
                           .high_bits = frame->high_bits != 0};
    require(frame->plane_count == static_cast<unsigned>(picture.planes()),
            "the planes do not suit the pixel format");
    require(frame->image_count == 1 || frame->image_count == frame->plane_count,
            "a frame has one image, or one for each plane");
    for (unsigned i = 0; i < frame->image_count; ++i) {
      const VmafVulkanImage& image = frame->images[i];
      picture.images[i] = {image.image, image.layout, image.semaphore, image.wait_value, image.signal_value};
    }
    import_picture(*state, picture, is_ref, index);
  });
}

int vmaf_vulkan_wait_compute(VmafVulkanState* state) {
  return guarded_vulkan(__func__, nullptr, [&] {
    require_given(state);
    state->ring->wait_for_copies();
  });
}

int vmaf_vulkan_read_imported_pictures(VmafContext* ctx, unsigned index) {
  return guarded_vulkan(__func__, ctx, [&] {
    const VulkanAttachment& vulkan = vulkan_of(ctx);
    ImageRing& ring = *vulkan.state.ring;
    const std::array<ImportedPicture, 2> pictures = ring.pictures(index);
    ctx->submit(*ring.format(), index, [&](Engine& engine) {
      engine.push_imported(pictures, &ring.sequence(index));
      const Needs& needs = engine.plan().needs;
      ring.copy_chroma(!vulkan.is_only_reader() ||
                       ((needs.reference | needs.distorted) & kChromaPlanes).any());
    });
    ring.release(index);
  });
}
