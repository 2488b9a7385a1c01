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
  for (const nb::handle array : arrays) add(array, arrays.size() == 1);
  const Layout& luma = layouts_.front();
  if (std::min(luma.width, luma.height) < 1 || std::max(luma.width, luma.height) > kMaxSide)
    throw refusal(fmt::format("is {}x{}, but each side must be 1 to {}", luma.width, luma.height, kMaxSide));
  if (layouts_.size() > 1) chroma_ = find_chroma();
}

void Planes::add(nb::handle source, bool alone) {
  nb::ndarray<nb::ro> array;
  if (!nb::try_cast(source, array, false) || !array.is_valid())
    throw refusal(
        "is no array of integers in native byte order that DLPack or the buffer protocol can share");

  // PyTorch has few operations for uint16, so deep video often comes as int16.
  const auto type = array.dtype();
  if (type != nb::dtype<std::uint8_t>() && type != nb::dtype<std::uint16_t>() &&
      type != nb::dtype<std::int16_t>())
    throw refusal("must hold uint8, uint16 or int16; round other samples and convert them");

  // No stack of luma is 3 or 4 samples wide and more than 4 frames long.
  const std::size_t channels = array.ndim() >= 3 ? array.shape(array.ndim() - 1) : 0;
  rgb_ = alone && (channels == 3 || channels == 4) && (array.ndim() == 4 || array.shape(0) > 4);
  const std::size_t axes = array.ndim() - (rgb_ ? 1 : 0);
  if (axes != 2 && axes != 3) {
    throw refusal(fmt::format(
        "has {} axes; a plane is (height, width) or (frames, height, width), and RGB has its channels last",
        array.ndim()));
  }

  std::optional<int> device;
  const int place = array.device_type();
  if (place == nb::device::cuda::value || place == nb::device::cuda_managed::value) {
    device = array.device_id();
  } else if (place != nb::device::cpu::value && place != nb::device::cuda_host::value) {
    throw refusal(
        fmt::format("lies on a device of DLPack's type {}; only the host and CUDA are read", place));
  }

  if (rgb_ && device) throw refusal("is RGB, which is read from host memory only; move it there");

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
  layouts_.push_back(layout);
  for (std::size_t channel = 1; rgb_ && channel < channels; ++channel) {
    layout.data += array.stride(axes) * bytes;
    layouts_.push_back(layout);
  }
  arrays_.push_back(std::move(array));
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

bool Planes::has_whole_chroma() const {
  const Format whole = with_whole_chroma(
      {static_cast<int>(layouts_[0].width), static_cast<int>(layouts_[0].height), 8, chroma_});
  return chroma_ == Chroma::grey ||
         (layouts_[1].width == whole.plane_width(1) && layouts_[1].height == whole.plane_height(1));
}

SourceTraits Planes::traits_with(const Planes& distorted, int bits) const {
  if (rgb_ != distorted.rgb_)
    throw(rgb_ ? *this : distorted).refusal("is RGB, but the other is not; arrays are not converted");
  return {.whole_chroma = has_whole_chroma() && distorted.has_whole_chroma(),
          .rgb_bits = rgb_ ? format(bits).bits : 0,
          .reference_has_alpha = layouts_.size() > kMaxPlanes,
          .encode_has_alpha = distorted.layouts_.size() > kMaxPlanes};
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

void Planes::copy_plane(const Layout& from, std::int64_t frame, const WritablePlane& to) const {
  for (int y = 0; to.data != nullptr && y < to.height; ++y) {
    const std::byte* const row = from.data + frame * from.frame_stride + y * from.row_stride;
    std::byte* const out = to.row<std::byte>(y);
    if (from.step == sample_bytes_) {
      std::memcpy(out, row, static_cast<std::size_t>(to.width) * sample_bytes_);
    } else {
      (sample_bytes_ == 1 ? gather_row<1> : gather_row<2>)(row, from.step, out, to.width);
    }
  }
}

template <class Sample>
void Planes::convert_to_ycbcr(std::int64_t frame, int bits, const WritablePicture& to) const {
  // BT.601 in limited range, on the scale of 8 bits: the code of black, and what R, G and B add at their
  // peak.
  constexpr float kMatrix[kMaxPlanes][4]{
      {16, 65.481F, 128.553F, 24.966F}, {128, -37.797F, -74.203F, 112}, {128, 112, -93.786F, -18.214F}};
  const auto step = static_cast<float>(1 << (bits - 8));
  const auto peak = static_cast<Sample>((1 << bits) - 1);
  const auto width = static_cast<int>(layouts_[0].width);
  std::vector<Sample> rgb(kMaxPlanes * width);
  for (int y = 0; y < layouts_[0].height; ++y) {
    for (int channel = 0; channel < kMaxPlanes; ++channel) {
      const Layout& from = layouts_[channel];
      gather_row<sizeof(Sample)>(from.data + frame * from.frame_stride + y * from.row_stride, from.step,
                                 reinterpret_cast<std::byte*>(&rgb[channel * width]), width);
    }
    for (Sample& code : rgb) code = std::min(code, peak);
    for (int plane = 0; plane < kMaxPlanes; ++plane) {
      if (to[plane].data == nullptr) continue;
      const auto [black, red, green, blue] = kMatrix[plane];
      const Sample* const codes = rgb.data();
      Sample* const row = to[plane].row<Sample>(y);
      for (int x = 0; x < width; ++x) {
        const float sum = red * codes[x] + green * codes[width + x] + blue * codes[2 * width + x];
        row[x] = static_cast<Sample>(sum * (step / peak) + (black * step + 0.5F));
      }
    }
  }
}

void Planes::copy(std::int64_t frame, int bits, const WritablePicture& to) const {
  if (rgb_)
    return sample_bytes_ == 1 ? convert_to_ycbcr<u8>(frame, bits, to)
                              : convert_to_ycbcr<u16>(frame, bits, to);
  for (std::size_t plane = 0; plane < layouts_.size(); ++plane) copy_plane(layouts_[plane], frame, to[plane]);
}

void Planes::copy_rgb(std::int64_t frame, int bits, const WritablePicture& to) const {
  const auto peak = static_cast<u16>((1 << bits) - 1);
  const Layout opaque{.data = reinterpret_cast<const std::byte*>(&peak)};
  for (int channel = 0; channel < kMaxPlanes; ++channel) {
    WritablePlane half = to[channel];
    half.height = static_cast<int>(layouts_[0].height);
    copy_plane(layouts_[channel], frame, half);
    if (half.height == to[channel].height) continue;
    half.data = half.row<std::byte>(half.height);
    copy_plane(layouts_.size() > kMaxPlanes ? layouts_.back() : opaque, frame, half);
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
