// Pictures in a device's memory, or in its pinned host memory.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "engine/engine.h"
#include "libvmaf/picture_storage.h"

namespace acuity::libvmaf {

// Grows while the caller holds pictures, so a fetch never waits for the caller. Pictures keep it alive.
class PicturePool : public std::enable_shared_from_this<PicturePool> {
 public:
  PicturePool(std::shared_ptr<gpu::Device> device, const Format& format, gpu::Place place);

  // Waits until the device has read the picture that was released longest ago.
  [[nodiscard]] SharedPicture fetch();

 private:
  friend class PooledPicture;
  struct Block {
    std::unique_ptr<gpu::Buffer> memory;
    std::unique_ptr<gpu::Program> read;  // empty; it runs after the engine's read
  };

  std::shared_ptr<gpu::Device> device_;
  Format format_;
  gpu::Place place_;
  std::mutex mutex_;
  std::list<Block> free_;  // a list, so that a release cannot fail
};

// Pushes two pictures that are on_device(). Throws Failure unless they are on `device`, which is the
// engine's.
void push_pooled(Engine& engine, const gpu::Device& device, PictureStorage& reference,
                 PictureStorage& distorted);

}  // namespace acuity::libvmaf
