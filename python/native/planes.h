// The planes of a picture, or of a stack of pictures, in another library's memory.
#pragma once

#include <nanobind/ndarray.h>

#include <optional>

#include "engine/unpacking.h"
#include "values.h"

namespace acuity::python {

// Keeps its arrays alive. Making, copying and destroying it need the GIL; the rest does not.
class Planes {
 public:
  // Luma, or Y, Cb and Cr: arrays or DLPack capsules of (height, width) or (frames, height, width). Messages
  // call them `role`. Throws ErrorKind::input.
  Planes(const nb::list& arrays, const nb::str& role);

  [[nodiscard]] const std::string& role() const { return role_; }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  // None in host memory.
  [[nodiscard]] std::optional<int> cuda_device() const { return cuda_device_; }
  // `bits` is the caller's depth, or 0 if none was given. Throws if the samples do not suit it.
  [[nodiscard]] Format format(int bits) const;

  // In host memory.
  [[nodiscard]] int largest_luma(std::int64_t frame) const;
  void copy(std::int64_t frame, const WritablePicture& to) const;
  // On a CUDA device.
  [[nodiscard]] ImportedPicture imported(std::int64_t frame) const;

 private:
  // Distances are in bytes, and may be 0 or negative.
  struct Layout {
    const std::byte* data = nullptr;
    std::int64_t frame_stride = 0;
    std::int64_t row_stride = 0;
    std::int64_t step = 0;
    std::int64_t width = 0;
    std::int64_t height = 0;
  };

  void add(nb::handle source);
  [[nodiscard]] Chroma find_chroma() const;
  [[nodiscard]] Error refusal(std::string_view reason) const;

  std::string role_;
  std::vector<nb::ndarray<nb::ro>> arrays_;
  std::vector<Layout> layouts_;
  std::int64_t frames_ = 1;
  int sample_bytes_ = 1;
  std::optional<int> cuda_device_;
  Chroma chroma_ = Chroma::grey;
};

}  // namespace acuity::python
