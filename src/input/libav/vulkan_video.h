// Vulkan Video under libavcodec.
#pragma once

#include "input/device_picture.h"
#include "input/libav/handles.h"

namespace acuity::libav {

// An AVHWDeviceContext that is yet to be initialised. Null if this FFmpeg cannot use one.
[[nodiscard]] AVBufferRef* describe_vulkan_device(const VulkanAccess& access);

// Of a frame of that device.
[[nodiscard]] SurfaceImage image_of(const AVFrame& frame);

}  // namespace acuity::libav
