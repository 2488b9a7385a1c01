#include "planes.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>

namespace acuity::python {
namespace {

// Of a full size. Decoders round odd sizes up, and libvmaf rounds them down.
bool is_half(std::int64_t part, std::int64_t whole) { return part == whole / 2 || part == (whole + 1) / 2; }

template <std::size_t bytes>
void gather_row(const std::byte* from, std::int64_t step, std::byte* to, std::int64_t width) {
  for (std::int64_t x = 0; x < width; ++x) std::memcpy(to + x * bytes, from + x * step, bytes);
}

}  // namespace

Planes::Planes(const nb::list& arrays, const nb::str& role) : role_(role.c_str()) {
  if (arrays.size() != 1 && arrays.size() != kMaxPlanes)
    throw refusal(fmt::format("has {} planes; give luma alone, or a tuple of Y, Cb and Cr", arrays.size()));
  for (const nb::handle array : arrays) add(array);
  const Layout& luma = layouts_.front();
  if (std::min(luma.width, luma.height) < 1 || std::max(luma.width, luma.height) > kMaxSide)
    throw refusal(fmt::format("is {}x{}, but each side must be 1 to {}", luma.width, luma.height, kMaxSide));
  if (layouts_.size() > 1) chroma_ = find_chroma();
}

void Planes::add(nb::handle source) {
  nb::ndarray<nb::ro> array;
  if (!nb::try_cast(source, array, false) || !array.is_valid())
    throw refusal(
        "is no array of integers in native byte order that DLPack or the buffer protocol can share");

  // PyTorch has few operations for uint16, so deep video often comes as int16.
  const auto type = array.dtype();
  if (type != nb::dtype<std::uint8_t>() && type != nb::dtype<std::uint16_t>() &&
      type != nb::dtype<std::int16_t>())
    throw refusal("must hold uint8, uint16 or int16; round other samples and convert them");

  const std::size_t axes = array.ndim();
  if (axes != 2 && axes != 3)
    throw refusal(fmt::format("has {} axes; a plane is (height, width) or (frames, height, width)", axes));
  if (axes == 3 && (array.shape(2) == 3 || array.shape(2) == 4) && array.shape(0) > 4 && layouts_.empty())
    throw refusal("looks like RGB, (height, width, channels); convert it to planes of Y, Cb and Cr");

  std::optional<int> device;
  const int place = array.device_type();
  if (place == nb::device::cuda::value || place == nb::device::cuda_managed::value) {
    device = array.device_id();
  } else if (place != nb::device::cpu::value && place != nb::device::cuda_host::value) {
    throw refusal(
        fmt::format("lies on a device of DLPack's type {}; only the host and CUDA are read", place));
  }

  const auto bytes = static_cast<int>(array.itemsize());
  const auto frames = static_cast<std::int64_t>(axes == 3 ? array.shape(0) : 1);
  if (layouts_.empty()) {
    sample_bytes_ = bytes;
    frames_ = frames;
    cuda_device_ = device;
  } else if (bytes != sample_bytes_ || frames != frames_ || device != cuda_device_) {
    throw refusal("has planes that differ in their type, device or number of frames");
  }

  Layout layout{.data = static_cast<const std::byte*>(array.data()),
                .frame_stride = axes == 3 ? array.stride(0) * bytes : 0,
                .row_stride = array.stride(axes - 2) * bytes,
                .step = array.stride(axes - 1) * bytes,
                .width = static_cast<std::int64_t>(array.shape(axes - 1)),
                .height = static_cast<std::int64_t>(array.shape(axes - 2))};
  // DLPack leaves the stride of an axis of length 1 open.
  if (layout.width == 1) layout.step = bytes;
  if (layout.height == 1) layout.row_stride = 0;
  // The unpacking kernel counts in 32 bits.
  if (device && ((layout.step != bytes && layout.step != 2 * bytes) || layout.row_stride < 0 ||
                 layout.row_stride * layout.height > INT_MAX)) {
    throw refusal("has strides that cannot be read on a GPU; make it contiguous");
  }
  arrays_.push_back(std::move(array));
  layouts_.push_back(layout);
}

Chroma Planes::find_chroma() const {
  const Layout& luma = layouts_[0];
  const Layout& cb = layouts_[1];
  const Layout& cr = layouts_[2];
  if (cb.width == cr.width && cb.height == cr.height) {
    if (cb.width == luma.width && cb.height == luma.height) return Chroma::yuv444;
    if (is_half(cb.width, luma.width) && cb.height == luma.height) return Chroma::yuv422;
    if (is_half(cb.width, luma.width) && is_half(cb.height, luma.height)) return Chroma::yuv420;
  }
  throw refusal(fmt::format("has planes of {}x{}, {}x{} and {}x{}, which is not 4:2:0, 4:2:2 or 4:4:4",
                            luma.width, luma.height, cb.width, cb.height, cr.width, cr.height));
}

Format Planes::format(int bits) const {
  if (sample_bytes_ == 2 && bits <= 8) throw refusal("has 16-bit samples, so it needs a bitdepth of 9 to 16");
  if (sample_bytes_ == 1 && bits > 8)
    throw refusal(fmt::format("has 8-bit samples, but the bitdepth is {}", bits));
  return {static_cast<int>(layouts_[0].width), static_cast<int>(layouts_[0].height), std::max(bits, 8),
          chroma_};
}

int Planes::largest_luma(std::int64_t frame) const {
  const Layout& luma = layouts_[0];
  int largest = 0;
  for (std::int64_t y = 0; y < luma.height; ++y) {
    const std::byte* const row = luma.data + frame * luma.frame_stride + y * luma.row_stride;
    for (std::int64_t x = 0; x < luma.width; ++x) {
      std::uint16_t sample = 0;
      if (sample_bytes_ == 2)
        std::memcpy(&sample, row + x * luma.step, 2);
      else
        sample = std::to_integer<std::uint16_t>(row[x * luma.step]);
      largest = std::max<int>(largest, sample);
    }
  }
  return largest;
}

void Planes::copy(std::int64_t frame, const WritablePicture& to) const {
  for (std::size_t plane = 0; plane < layouts_.size(); ++plane) {
    const Layout& from = layouts_[plane];
    const WritablePlane& target = to[plane];
    for (int y = 0; target.data != nullptr && y < target.height; ++y) {
      const std::byte* const row = from.data + frame * from.frame_stride + y * from.row_stride;
      std::byte* const out = target.row<std::byte>(y);
      if (from.step == sample_bytes_) {
        std::memcpy(out, row, static_cast<std::size_t>(target.width) * sample_bytes_);
      } else {
        (sample_bytes_ == 1 ? gather_row<1> : gather_row<2>)(row, from.step, out, target.width);
      }
    }
  }
}

ImportedPicture Planes::imported(std::int64_t frame) const {
  ImportedPicture picture;
  for (std::size_t plane = 0; plane < layouts_.size(); ++plane) {
    const Layout& from = layouts_[plane];
    ImportedPlane& to = picture[plane];
    to.address = reinterpret_cast<Address>(from.data + frame * from.frame_stride);
    to.stride = static_cast<int>(from.row_stride);
    if (from.step == sample_bytes_) continue;
    // One of two interleaved planes, as in NV12. From the start of the pair, rows may be aligned.
    to.partner = static_cast<int>(to.address / sample_bytes_ % 2);
    to.address -= static_cast<Address>(to.partner) * sample_bytes_;
  }
  return picture;
}

Error Planes::refusal(std::string_view reason) const {
  return {ErrorKind::input, fmt::format("{} {}", role_, reason)};
}

}  // namespace acuity::python
