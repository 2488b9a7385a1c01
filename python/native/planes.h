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
  // Luma, or Y, Cb and Cr: arrays or DLPack capsules of (height, width) or (frames, height, width). Or one
  // with a last axis of R, G, B and perhaps alpha. Messages call them `role`. Throws ErrorKind::input.
  Planes(const nb::list& arrays, const nb::str& role);

  [[nodiscard]] const std::string& role() const { return role_; }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  // None in host memory.
  [[nodiscard]] std::optional<int> cuda_device() const { return cuda_device_; }
  // `bits` is the caller's depth, or 0 if none was given. Throws if the samples do not suit it.
  [[nodiscard]] Format format(int bits) const;
  // Of this as the reference of `distorted`, which has the same format. Throws if only one is RGB.
  [[nodiscard]] SourceTraits traits_with(const Planes& distorted, int bits) const;

  // In host memory. RGB is copied as limited-range BT.601 with `bits` bits, and by copy_rgb() as it is.
  [[nodiscard]] int largest_luma(std::int64_t frame) const;
  void copy(std::int64_t frame, int bits, const WritablePicture& to) const;
  void copy_rgb(std::int64_t frame, int bits, const WritablePicture& to) const;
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

  void add(nb::handle source, bool alone);
  void copy_plane(const Layout& from, std::int64_t frame, const WritablePlane& to) const;
  template <class Sample>
  void convert_to_ycbcr(std::int64_t frame, int bits, const WritablePicture& to) const;
  [[nodiscard]] bool has_whole_chroma() const;
  [[nodiscard]] Chroma find_chroma() const;
  [[nodiscard]] Error refusal(std::string_view reason) const;

  std::string role_;
  std::vector<nb::ndarray<nb::ro>> arrays_;
  std::vector<Layout> layouts_;
  std::int64_t frames_ = 1;
  int sample_bytes_ = 1;
  std::optional<int> cuda_device_;
  Chroma chroma_ = Chroma::grey;
  bool rgb_ = false;  // then the layouts are those of its channels
};

}  // namespace acuity::python
