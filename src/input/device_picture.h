// Pictures that a hardware decoder leaves on a GPU. The run provides the memory, since it knows the device.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "acuity/picture.h"
#include "core/decoder_access.h"

namespace acuity {

// The rows of luma that a signature reads: a band through each row of its cells.
struct Bands {
  static constexpr int kColumns = 64;
  static constexpr int kRows = 36;

  struct Band {
    std::int32_t first = 0;
    std::int32_t count = 1;
    std::int32_t first_weight = 16;  // the rows between the outer two have 16
    std::int32_t last_weight = 16;

    [[nodiscard]] int weight(int row) const {
      return row == 0 ? first_weight : row + 1 == count ? last_weight : 16;
    }
    bool operator==(const Band&) const = default;
  };

  int left = 0;
  int width = 0;
  std::array<Band, kRows> rows;

  bool operator==(const Bands&) const = default;
};

// Weighted sums over a band. Cell i starts at column floor(i width / kColumns).
struct CellSum {
  std::uint64_t whole;
  std::uint64_t first_column;
};
using CellSums = std::array<CellSum, std::size_t{Bands::kRows} * Bands::kColumns>;

// Planar, with chroma rounded up. Any thread may use it. Its calls throw ErrorKind::device.
class DevicePicture {
 public:
  virtual ~DevicePicture() = default;
  // Fills the planes that have data.
  virtual void download(const WritablePicture& picture) const = 0;
  [[nodiscard]] virtual CellSums sum_cells(const Bands& bands) const = 0;
};

// A Vulkan image, which is ready once its timeline semaphore has that value.
struct SurfaceImage {
  std::uint64_t handle = 0;
  std::uint32_t layout = 0;
  std::uint64_t semaphore = 0;
  std::uint64_t value = 0;
};

// A decoder's own output: an image, or else planes whose pointers are addresses on the device.
struct Surface {
  Format format;
  Picture planes;
  SurfaceImage image;
  // NV12 or P010: the second plane has both of chroma, and samples lie in high bits.
  bool semi_planar = false;
};

// Takes the surfaces of one decoder, which has only a few. All sinks of an input get one format.
class SurfaceSink {
 public:
  virtual ~SurfaceSink() = default;
  [[nodiscard]] virtual const DecoderAccess& access() const = 0;
  // As gpu::VideoEngines::Port has it.
  [[nodiscard]] virtual bool decoded_cleanly(void* decoder, int surface) const = 0;
  // The surface is free again when this returns. Throws ErrorKind::device.
  [[nodiscard]] virtual std::shared_ptr<const DevicePicture> keep(Surface surface) = 0;
};

}  // namespace acuity
