// Hardware decoders under libavcodec, and the frames that they leave on the device.
#pragma once

#include "input/libav/handles.h"
#include "input/source.h"

namespace acuity::libav {

// A picture. If it is on the device, `frame` describes it and has no samples.
struct Decoded {
  Owned<AVFrame> frame;
  std::shared_ptr<const DevicePicture> on_device;
};

// With its samples on the host.
[[nodiscard]] Owned<AVFrame> on_host(const AVFrame& frame, const DevicePicture* on_device);

// Whether the standard fixes every bit of such pictures, and hardware may know them.
[[nodiscard]] bool suits_hardware(AVCodecID codec, const AVFrame& picture);

// Makes a decoder that is not yet open use the sink's device. Throws ErrorKind::device.
void use_hardware(AVCodecContext& codec, const SurfaceSink& sink);

// Frees the decoder's surface. Gives nothing for a damaged picture, or one of another size or format than
// `model`. Throws ErrorKind::device.
[[nodiscard]] Decoded keep_surface(Owned<AVFrame> surface, const AVFrame& model, SurfaceSink& sink);

}  // namespace acuity::libav
