// A device's hardware decoders, as far as libavcodec needs the device's help to drive them.
#pragma once

#include "gpu/device.h"

namespace acuity::gpu {

// May be called from several threads at once. It must not outlive its device.
class VideoEngines {
 public:
  // The queue of one decoder. Runs of the program follow what the decoder has put there.
  struct Port {
    void* context = nullptr;  // CUcontext
    void* stream = nullptr;   // CUstream
    std::unique_ptr<Program> program;
  };

  virtual ~VideoEngines() = default;
  [[nodiscard]] virtual int count() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  // Its program must not outlive this.
  [[nodiscard]] virtual Port open_port() = 0;
  // Whether a CUvideodecoder met no error in the picture on its surface of that index.
  [[nodiscard]] virtual bool decoded_cleanly(void* decoder, int surface) const = 0;
};

}  // namespace acuity::gpu
