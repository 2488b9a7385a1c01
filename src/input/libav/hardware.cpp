#include "input/libav/hardware.h"

#include "acuity/error.h"
#include "input/libav/messages.h"
#include "input/libav/pixel_formats.h"
#include "input/libav/vulkan_video.h"

// In place of cuda.h, which only the toolkit has.
#define CUDA_VERSION 0
using CUcontext = struct CUctx_st*;
using CUstream = struct CUstream_st*;
extern "C" {
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_cuda.h>
}

namespace acuity::libav {
namespace {

// NVDEC conceals damage silently, and libavcodec neither asks it for a picture's status nor shows the handle
// to ask with. That handle is in the record by which a mapped frame is released. The record is private, so
// hardware is used only with releases that are known to have this one.
constexpr bool kKnowsMapping =
    LIBAVCODEC_VERSION_MAJOR == 59 || (LIBAVCODEC_VERSION_MAJOR >= 61 && LIBAVCODEC_VERSION_MAJOR <= 63);
struct Mapping {
  std::array<unsigned, 2> surfaces;
  std::array<void*, 2> holds;
  void* decoder;  // leads to a struct that starts with the handle
};

bool is_clean(const AVFrame& surface, const SurfaceSink& sink) {
  if (surface.format != AV_PIX_FMT_CUDA) return sink.decoded_cleanly(nullptr, 0);
  const AVBufferRef* const record = surface.buf[1];
  if (record == nullptr || record->size != sizeof(Mapping)) return false;
  const auto& mapping = *reinterpret_cast<const Mapping*>(record->data);
  const bool counted = LIBAVCODEC_VERSION_MAJOR == 59;
  void* const decoder = counted ? static_cast<AVBufferRef*>(mapping.decoder)->data : mapping.decoder;
  return sink.decoded_cleanly(*static_cast<void**>(decoder), static_cast<int>(mapping.surfaces[0]));
}

// Left to itself, libavcodec adds three surfaces for frames that its caller holds, each of which takes the
// memory of two pictures. We hold one. The frames of this pool only stand for surfaces, so they need no
// memory.
bool set_surfaces(AVCodecContext& codec) {
  if (avcodec_get_hw_frames_parameters(&codec, codec.hw_device_ctx, AV_PIX_FMT_CUDA, &codec.hw_frames_ctx) <
      0)
    return false;
  auto& frames = *reinterpret_cast<AVHWFramesContext*>(codec.hw_frames_ctx->data);
  ++frames.initial_pool_size;
  frames.pool = av_buffer_pool_init(1, nullptr);
  frames.free = [](AVHWFramesContext* own) { av_buffer_pool_uninit(&own->pool); };
  return frames.pool != nullptr && av_hwframe_ctx_init(codec.hw_frames_ctx) >= 0;
}

// After a failure libavcodec asks again, without that format.
template <AVPixelFormat kWanted>
AVPixelFormat choose_format(AVCodecContext* codec, const AVPixelFormat* offered) {
  while (*offered != AV_PIX_FMT_NONE && *offered != kWanted) ++offered;
  return *offered != AV_PIX_FMT_CUDA || set_surfaces(*codec) ? *offered : AV_PIX_FMT_NONE;
}

// FFmpeg's own way to the primary context insists on flags that ours does not have.
AVBufferRef* describe_cuda_device(const CudaAccess& access) {
  AVBufferRef* const made = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_CUDA);
  if (made == nullptr) return nullptr;
  auto& device = *static_cast<AVCUDADeviceContext*>(reinterpret_cast<AVHWDeviceContext*>(made->data)->hwctx);
  device.cuda_ctx = static_cast<CUcontext>(access.context);
  device.stream = static_cast<CUstream>(access.stream);
  return made;
}

}  // namespace

Owned<AVFrame> on_host(const AVFrame& frame, const DevicePicture* on_device) {
  if (on_device == nullptr) return own(av_frame_clone(&frame));
  Owned<AVFrame> copy =
      allocate_frame(frame.width, frame.height, static_cast<AVPixelFormat>(frame.format), false);
  av_frame_copy_props(copy.get(), &frame);
  on_device->download(planes_of(*copy));
  return copy;
}

// NVDEC also decodes VP9, but gives no status for it, so damage would go unseen.
bool suits_hardware(AVCodecID codec, const AVFrame& picture) {
  const AVPixelFormat pixels = plain_pixel_format(picture);
  return kKnowsMapping && codec != AV_CODEC_ID_VP9 && field_order_of(picture) == FieldOrder::progressive &&
         (pixels == AV_PIX_FMT_YUV420P || (pixels == AV_PIX_FMT_YUV420P10 && codec != AV_CODEC_ID_H264));
}

void use_hardware(AVCodecContext& codec, const SurfaceSink& sink) {
  if (const auto* const cuda = std::get_if<CudaAccess>(&sink.access())) {
    codec.hw_device_ctx = describe_cuda_device(*cuda);
    codec.get_format = choose_format<AV_PIX_FMT_CUDA>;
  } else if (const auto* const vulkan = std::get_if<VulkanAccess>(&sink.access())) {
    codec.hw_device_ctx = describe_vulkan_device(*vulkan);
    codec.get_format = choose_format<AV_PIX_FMT_VULKAN>;
  } else {
    return;
  }
  if (codec.hw_device_ctx == nullptr)
    throw Error(ErrorKind::device, "this FFmpeg cannot decode on that device");
  if (const int code = av_hwdevice_ctx_init(codec.hw_device_ctx); code < 0)
    throw Error(ErrorKind::device, meaning_of(code));
#ifdef AV_HWACCEL_FLAG_UNSAFE_OUTPUT
  codec.hwaccel_flags |= AV_HWACCEL_FLAG_UNSAFE_OUTPUT;  // the surface itself, not a copy
#endif
}

// A crop at the left or the top is not applied to a surface, which then has another size.
Decoded keep_surface(Owned<AVFrame> surface, const AVFrame& model, SurfaceSink& sink) {
  Surface samples{.format = planar_format_of(model), .semi_planar = surface->hw_frames_ctx != nullptr};
  if (samples.semi_planar) {
    const AVPixelFormat stored =
        reinterpret_cast<AVHWFramesContext*>(surface->hw_frames_ctx->data)->sw_format;
    if (stored != (samples.format.bits == 8 ? AV_PIX_FMT_NV12 : AV_PIX_FMT_P010)) return {};
  } else if (!std::holds_alternative<std::monostate>(sink.access()) || surface->format != model.format) {
    return {};
  }
  if (surface->width != model.width || surface->height != model.height ||
      field_order_of(*surface) != FieldOrder::progressive)
    return {};
  for (int plane = 0; plane < kMaxPlanes; ++plane)
    samples.planes[plane] = {reinterpret_cast<const std::byte*>(surface->data[plane]),
                             surface->linesize[plane]};
  if (surface->format == AV_PIX_FMT_VULKAN) samples.image = image_of(*surface);

  Decoded kept{own(av_frame_alloc()), sink.keep(samples)};
  // Only now has the device surely finished the picture.
  if (samples.semi_planar && !is_clean(*surface, sink)) return {};
  av_frame_copy_props(kept.frame.get(), surface.get());
  kept.frame->width = model.width;
  kept.frame->height = model.height;
  kept.frame->format = plain_pixel_format(model);
  return kept;
}

}  // namespace acuity::libav
