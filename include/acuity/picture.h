// Picture formats, and views of planar pictures. Views own nothing.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>

namespace acuity {

inline constexpr int kMaxSide = 16384;
inline constexpr int kMaxPlanes = 3;

enum class Chroma { grey, yuv420, yuv422, yuv444 };

// A sample is one byte at 8 bits, otherwise a native 16-bit word with the value in its low bits.
struct Format {
  int width = 0;
  int height = 0;
  int bits = 8;
  Chroma chroma = Chroma::yuv420;

  [[nodiscard]] constexpr int sample_bytes() const { return bits > 8 ? 2 : 1; }
  [[nodiscard]] constexpr int chroma_shift_x() const { return chroma == Chroma::yuv444 ? 0 : 1; }
  [[nodiscard]] constexpr int chroma_shift_y() const { return chroma == Chroma::yuv420 ? 1 : 0; }

  // The measured size of a plane. Odd chroma sizes round down, as in libvmaf; files round them up.
  [[nodiscard]] constexpr int plane_width(int plane) const {
    if (plane == 0) return width;
    return chroma == Chroma::grey ? 0 : width >> chroma_shift_x();
  }
  [[nodiscard]] constexpr int plane_height(int plane) const {
    if (plane == 0) return height;
    return chroma == Chroma::grey ? 0 : height >> chroma_shift_y();
  }

  // False also where the chroma planes are empty, as for 1x1 in 4:2:0.
  [[nodiscard]] constexpr bool has_chroma() const { return plane_width(1) > 0 && plane_height(1) > 0; }

  bool operator==(const Format&) const = default;
};

// Such as "1920x1080 4:2:0 10-bit".
[[nodiscard]] std::string to_string(const Format& format);

// Throws ErrorKind::input unless each side is 1 to kMaxSide and the depth 8 to 16.
void validate(const Format& format);

template <class Byte>
struct BasicPlane {
  Byte* data = nullptr;       // null where the plane is absent or not wanted
  std::ptrdiff_t stride = 0;  // in bytes
  int width = 0;
  int height = 0;

  template <class Sample>
  [[nodiscard]] auto* row(int y) const {
    using Pointee = std::conditional_t<std::is_const_v<Byte>, const Sample, Sample>;
    return reinterpret_cast<Pointee*>(data + y * stride);
  }
};

using Plane = BasicPlane<const std::byte>;
using WritablePlane = BasicPlane<std::byte>;

// Y, Cb, Cr.
using Picture = std::array<Plane, kMaxPlanes>;
using WritablePicture = std::array<WritablePlane, kMaxPlanes>;

}  // namespace acuity
