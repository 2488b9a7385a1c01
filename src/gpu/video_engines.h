// A device's hardware decoders, as far as libavcodec needs the device's help to drive them.
#pragma once

#include <functional>

#include "core/decoder_access.h"
#include "gpu/device.h"

namespace acuity::gpu {

// May be called from several threads at once. It must not outlive its device.
class VideoEngines {
 public:
  // The queue of one decoder. Runs of the program follow what the decoder has put there.
  struct Port {
    DecoderAccess access;
    std::unique_ptr<Program> program;
    // Whether the decoder met no error in a picture. NVDEC needs the CUvideodecoder and its surface's index.
    std::function<bool(void* decoder, int surface)> decoded_cleanly;
  };

  virtual ~VideoEngines() = default;
  [[nodiscard]] virtual int count() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  // It must not outlive this, nor leave the calling thread.
  [[nodiscard]] virtual Port open_port() = 0;
};

}  // namespace acuity::gpu
