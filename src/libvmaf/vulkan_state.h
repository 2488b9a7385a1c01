// What stands behind a VmafVulkanState.
#pragma once

#include <memory>

#include "engine/image_ring.h"
#include "gpu/drivers.h"
#include "libvmaf/boundary.h"
#include "libvmaf/libvmaf_vulkan.h"

// A context shares the device and the ring, so it survives a state that is freed too early.
struct VmafVulkanState {
  std::shared_ptr<acuity::gpu::Device> device;
  std::shared_ptr<acuity::ImageRing> ring;
  bool borrowed = false;
};

namespace acuity::libvmaf {

// guarded(), for the functions that a build without Vulkan lacks.
template <class Body>
[[nodiscard]] int guarded_vulkan(std::string_view function, const VmafContext* context,
                                 const Body& body) noexcept {
  return gpu::built_with_vulkan() ? guarded(function, context, body) : -ENOSYS;
}

}  // namespace acuity::libvmaf
