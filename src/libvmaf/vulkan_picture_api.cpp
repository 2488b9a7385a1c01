// The functions of libvmaf_vulkan.h that bring pictures to a context.
#include <fmt/core.h>

#include "libvmaf/context.h"
#include "libvmaf/vulkan_state.h"

using namespace acuity;
using namespace acuity::libvmaf;

namespace {

struct VulkanAttachment final : GpuAttachment {
  explicit VulkanAttachment(const VmafVulkanState& lent) : state(lent) {}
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
    ImageRing& ring = *vulkan_of(ctx).state.ring;
    const std::array<ImportedPicture, 2> pictures = ring.pictures(index);
    ctx->submit(*ring.format(), index,
                [&](Engine& engine) { engine.push_imported(pictures, &ring.sequence(index)); });
    ring.release(index);
  });
}
